// How two texts of a note differ, by line. Line endings, and blank space at either end, are no difference.
import type {Hunk} from '../claude/records/entry.js';
import {changedLines, diffFragment} from '../transcript/diff.js';

/** A diff's hunks, with the lines that it adds and removes listed for searching and for JSON. */
export type Difference = {hunks: Hunk[]; added: string[]; removed: string[]};

export function diffTexts(before: string, after: string): Difference {
	return fromHunks(diffFragment({before: normalizeText(before), after: normalizeText(after)}, {context: 1, maxChangedLines: 2000}));
}

export function fromHunks(hunks: Hunk[]): Difference {
	return {hunks, added: changedLines(hunks, '+'), removed: changedLines(hunks, '-')};
}

/** The form in which two texts are compared. */
export function normalizeText(text: string): string {
	return text.replaceAll('\r\n', '\n').trim();
}
