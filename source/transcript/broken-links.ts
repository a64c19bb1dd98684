// A resume loads a conversation by following parent links back from its last message. Where a parent is missing from
// the file, as after a crash or an edit by hand, Claude gets only the turns from there on, though all can be read.
import {second} from '../basics/time.js';
import {pushBounded} from './bounded-list.js';

/** A record whose parent has not been seen. It counts once the conversation has gone on from it. */
type BrokenLink = {at: number; parentId: number; isContinued: boolean};

export type LinkState = {
	broken: BrokenLink[];
	/** False if the first record already lacks its parent, as when only the end of a file is read. Then nothing is known. */
	hasRoot?: boolean;
	lastTime?: number;
};

/** The ids are hashes. `parentAt` is given only where the parent is an earlier record than the one just before. */
type LinkedRecord = {
	id: number;
	start: number;
	timestamp?: number;
	parentId?: number;
	parentAt?: number;
	isParentMissing: boolean;
	/** It is a prompt, a response or a result, as against a note such as a hook's progress. */
	isMessage: boolean;
	followsTurn: boolean;
};

// Claude Code 2.1.358 stands in for a missing parent with a record from at most this long before.
const bridgedGap = 5 * second;
const linksRemembered = 16;

export function trackLink(state: LinkState, record: LinkedRecord): void {
	const {id, start, timestamp, parentId, parentAt = start} = record;
	state.hasRoot ??= !record.isParentMissing;
	// A link is mended when its parent comes late, and no longer matters once the conversation goes on from before it.
	if (state.broken.length > 0) {
		state.broken = state.broken.filter(link => link.parentId !== id && link.at <= parentAt);
	}

	const isBridged = timestamp === undefined || state.lastTime === undefined || timestamp - state.lastTime <= bridgedGap;
	if (record.isParentMissing && record.followsTurn && !isBridged) {
		pushBounded(state.broken, {at: start, parentId: parentId!, isContinued: false}, linksRemembered);
	}

	const last = state.broken.at(-1);
	if (last && record.isMessage) {
		last.isContinued = true;
	}

	state.lastTime = timestamp ?? state.lastTime;
}

/** The offset of the first record that a resume would load. A link before the last compaction is not followed anyway. */
export function findBrokenLink(state: LinkState | undefined, compactedAt = -1): number | undefined {
	return state?.hasRoot ? state.broken.findLast(({at, isContinued}) => isContinued && at > compactedAt)?.at : undefined;
}
