// Indexing ignores a time that is over a day ahead of the clock, and stores the outcome. If the clock itself was wrong, so is the index:
// a session written while the clock ran a year fast would stay on top for a year. So the index records when it can be believed.
import {day} from '../basics/time.js';
import {readMeta, writeMeta, type IndexStore} from './index-store.js';

type Validity = {from: number; until?: number};

/** `modifiedTimes` are the mtimes of the files that were just indexed. The writer must hold the lock. */
export function recordClock(store: IndexStore, modifiedTimes: number[]): void {
	const now = Date.now();
	const earlier = readMeta<Validity>(store, 'clock');
	// A file from the future had its times ignored, and must be read again once the clock has caught up with it.
	const limits = modifiedTimes.filter(time => time > now + day).map(time => time - day);
	const until = [...limits, earlier?.until].filter(time => time !== undefined).sort((a, b) => a - b)[0];
	writeMeta(store, 'clock', {from: Math.max(now - day, earlier?.from ?? 0), until} satisfies Validity);
}

/** Whether today's clock would give the stored times differently, so that the index must be built again. */
export function hasClockJumped(store: IndexStore): boolean {
	const {from = 0, until = Number.POSITIVE_INFINITY} = readMeta<Validity>(store, 'clock') ?? {};
	return Date.now() < from || Date.now() > until;
}
