import type {Profile} from '../basics/profile.js';
import {journalOf} from './journal.js';
import {pinsOf} from './pins.js';
import {servicesOf} from './services.js';
import type {StoreProblem} from './store.js';

/** Our own files that are damaged, or from a newer version. Everything else passes over them. */
export function storeProblems(profile: Profile): StoreProblem[] {
	return [pinsOf(profile), servicesOf(profile), ...Object.values(journalOf(profile.dataDir))].flatMap(store => store.problems());
}
