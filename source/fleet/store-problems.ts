import type {Profile} from '../basics/profile.js';
import {emptyContainersOf} from './hooks/install.js';
import {journalOf} from './restore/journal.js';
import {labelsOf} from './status/labels.js';
import {pinsOf} from './pins/pins.js';
import {lastRunsOf} from './services/schedule.js';
import {servicesOf} from './services/services.js';
import type {StoreProblem} from './record-store.js';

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
