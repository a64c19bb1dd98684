import type {Profile} from '../config/profile.js';
import {emptyContainerStore} from './hooks/install.js';
import {openJournal} from './restore/journal.js';
import {openLabels} from './status/labels.js';
import {pinStore} from './pins/pins.js';
import {syncLogStore} from './pins/sync-log.js';
import {lastRunStore} from './services/schedule.js';
import {serviceStore} from './services/services.js';
import type {StoreProblem} from './record-store.js';

/** Our own records that are damaged, or that a newer version wrote. Other readers skip them silently, so the doctor and `restore` report them. */
export function storeProblems(profile: Profile): StoreProblem[] {
	const stores = [
		pinStore(profile),
		syncLogStore(profile),
		serviceStore(profile),
		lastRunStore(profile),
		emptyContainerStore(profile),
		...Object.values(openLabels(profile)),
		...Object.values(openJournal(profile.dataDir)),
	];
	return stores.flatMap(store => store.problems());
}
