import type {Profile} from '../basics/profile.js';
import type {Catalog} from '../catalog/catalog.js';
import type {FleetSession} from '../fleet/types.js';
import type {Agent} from '../memory/agents.js';
import type {Survey} from '../memory/config-reader.js';
import type {Finding} from './finding.js';

/** What every check may look at. */
export type Evidence = {
	profiles: Profile[];
	sessions: FleetSession[];
	catalog: Catalog;
	survey: Survey;
	agents: Agent[];
};

/** A check only reads. */
export type Check = (evidence: Evidence) => Finding[] | Promise<Finding[]>;
