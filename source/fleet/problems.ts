import type {Profile} from '../basics/profile.js';
import {emptyContainersOf} from './hooks.js';
import {journalOf} from './journal.js';
import {labelsOf} from './labels.js';
import {pinsOf} from './pins.js';
import {lastRunsOf} from './schedule.js';
import {servicesOf} from './services.js';
import type {StoreProblem} from './store.js';

/** Our own files that are damaged, or from a newer version. Everything else passes over them. */
export function storeProblems(profile: Profile): StoreProblem[] {
	const stores = [
		pinsOf(profile),
		servicesOf(profile),
		lastRunsOf(profile),
		emptyContainersOf(profile),
		...Object.values(labelsOf(profile)),
		...Object.values(journalOf(profile.dataDir)),
	];
	return stores.flatMap(store => store.problems());
}
