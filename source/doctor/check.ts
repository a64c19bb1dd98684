import type {Profile} from '../config/profile.js';
import type {Catalog} from '../catalog/catalog.js';
import type {FleetSession} from '../fleet/types.js';
import type {Agent} from '../memory/agents.js';
import type {ConfigReader} from '../memory/config-reader.js';
import type {Finding} from './finding.js';

/** What every check may look at. */
export type CheckContext = {
	profiles: Profile[];
	sessions: FleetSession[];
	catalog: Catalog;
	configReader: ConfigReader;
	agents: Agent[];
};

/** A check only reads. */
export type Check = (context: CheckContext) => Finding[] | Promise<Finding[]>;
