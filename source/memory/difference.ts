// How two texts of a note differ, by line. Line endings, and blank space at either end, are no difference.
import type {Hunk} from '../claude/records/entry.js';
import {changedLines, diffFragment} from '../transcript/diff.js';

/** A diff's hunks, with the lines that it adds and removes listed for searching and for JSON. The hunks' line numbers are not the file's. */
export type Difference = {hunks: Hunk[]; added: string[]; removed: string[]};

// This many characters are kept on each side of what differs, and then the rest of the line.
const marginLength = 1000;

export function diffTexts(before: string, after: string): Difference {
	const middle = withoutCommonEnds(normalizeText(before), normalizeText(after));
	return fromHunks(diffFragment(middle, {context: 1, maxChangedLines: 2000}));
}

export function fromHunks(hunks: Hunk[]): Difference {
	return {hunks, added: changedLines(hunks, '+'), removed: changedLines(hunks, '-')};
}

/** The form in which two texts are compared. */
export function normalizeText(text: string): string {
	return text.replaceAll('\r\n', '\n').trim();
}

/** Adding one line to a long `MEMORY.md` should not cost a comparison of all its lines, since there may be thousands of such edits. */
function withoutCommonEnds(before: string, after: string): {before: string; after: string} {
	const shorter = Math.min(before.length, after.length);
	const prefix = commonLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
	const fromEnd = (text: string, from: number, to: number) => text.slice(text.length - to, text.length - from);
	const suffix = commonLength(shorter - prefix, (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to));
	const start = prefix > marginLength ? before.lastIndexOf('\n', prefix - marginLength) + 1 : 0;
	const lineEnd = before.indexOf('\n', before.length - suffix + marginLength);
	const droppedFromEnd = lineEnd === -1 ? 0 : before.length - lineEnd - 1;
	return {before: before.slice(start, before.length - droppedFromEnd), after: after.slice(start, after.length - droppedFromEnd)};
}

/** A binary search, because V8 compares two slices many times quicker than a loop compares their characters. */
function commonLength(limit: number, isSame: (from: number, to: number) => boolean): number {
	let [low, high] = [0, limit];
	while (low < high) {
		const middle = Math.ceil((low + high) / 2);
		[low, high] = isSame(low, middle) ? [middle, high] : [low, middle - 1];
	}

	return low;
}
