// Tells an edited transcript from a new one of the same name. An edit, such as scrubbing a secret, replaces the kept text. A new file is appended to it.
import type {OpenFile} from '../../catalog/overlap.js';
import {readLineIds, type IdentifiedLine} from '../../claude/records/record-ids.js';

/** How the kept file related to the source at the last refresh. Only then do we know that lines missing from an end were cut off by the user. */
export type SharedEnds = {
	/** Both began at the same line. If not, the kept file may begin with turns that the clean-up took. */
	sharesStart: boolean;
	/** Both ended at the same line. If not, the conversation may have gone on in the kept file. */
	sharesEnd: boolean;
};

/**
The byte range of the kept file that the source is an edited version of, or nothing if the source is a new file.
Only its first message decides. A file that was begun after a clean-up starts with a new prompt, though it may repeat old messages later.
*/
export function findEditedRange(kept: OpenFile, source: OpenFile, {sharesStart, sharesEnd}: SharedEnds): [start: number, end: number] | undefined {
	const sourceLines = readLineIds(source);
	const linesBeforeFirst = sourceLines.findIndex(({id}) => id !== undefined);
	if (linesBeforeFirst === -1) {
		return undefined;
	}

	const keptLines = readLineIds(kept);
	const first = keptLines.findLastIndex(({id}) => id === sourceLines[linesBeforeFirst]!.id);
	if (first === -1) {
		return undefined;
	}

	const sourceIds = new Set(sourceLines.map(({id}) => id));
	const last = keptLines.findLastIndex(({id}) => id !== undefined && sourceIds.has(id));
	const nextMessage = keptLines.slice(last + 1).find(({id}) => id !== undefined);
	return [
		sharesStart ? 0 : startOfBookkeeping(keptLines, first, linesBeforeFirst),
		sharesEnd || !nextMessage ? kept.size : nextMessage.start,
	];
}

/** Steps back from a message over at most `limit` bookkeeping lines, which the source has its own versions of. */
function startOfBookkeeping(lines: IdentifiedLine[], message: number, limit: number): number {
	const previousMessage = lines.slice(0, message).findLastIndex(({id}) => id !== undefined);
	return lines[Math.max(previousMessage + 1, message - limit)]!.start;
}
