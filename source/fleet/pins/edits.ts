// Tells an edited transcript from a new one of the same name. An edit, such as scrubbing a secret, replaces the kept text. A new file is appended to it.
import type {OpenFile} from '../../basics/files.js';
import {readLineIds, type IdentifiedLine} from '../../claude/records/record-ids.js';

/**
The byte range of the kept file that the source is an edited version of, or nothing if the source is a new file.
Only its first message decides. A file that was begun after a clean-up starts with a new prompt, though it may repeat old messages later.

`lastStart` says that at the last refresh the source was the kept file from that offset to its end. Only then do we know that turns missing
from either end were cut off by the user. Without it, the clean-up may have taken the earlier ones, and the later ones may be the pin's own.
*/
export function findEditedRange(kept: OpenFile, source: OpenFile, lastStart: number | undefined): [start: number, end: number] | undefined {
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

	if (lastStart !== undefined && keptLines[first]!.start >= lastStart) {
		return [lastStart, kept.size];
	}

	const sourceIds = new Set(sourceLines.map(({id}) => id));
	const last = keptLines.findLastIndex(({id}) => id !== undefined && sourceIds.has(id));
	const nextMessage = keptLines.slice(last + 1).find(({id}) => id !== undefined);
	return [startOfBookkeeping(keptLines, first, linesBeforeFirst), nextMessage?.start ?? kept.size];
}

/** Steps back from a message over at most `limit` bookkeeping lines, which the source has its own versions of. */
function startOfBookkeeping(lines: IdentifiedLine[], message: number, limit: number): number {
	const previousMessage = lines.slice(0, message).findLastIndex(({id}) => id !== undefined);
	return lines[Math.max(previousMessage + 1, message - limit)]!.start;
}
