import type {Catalog} from '../catalog/catalog.js';
import {describeFleet, peekAtFleet} from '../fleet/status.js';
import type {FleetSession} from '../fleet/types.js';
import type {Invocation} from './command.js';

/** An index that was not refreshed may be behind the disk, so nothing is recorded from it. */
export function fleetOf({profiles, flags}: Invocation, catalog: Catalog): FleetSession[] {
	return (flags.has('no-refresh') ? peekAtFleet : describeFleet)(profiles, catalog.sessions());
}
