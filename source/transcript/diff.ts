// The one kind of diff, for a call in the reader, a session's changes and a memory's history alike.
import {structuredPatch} from 'diff';
import type {Hunk, Replacement} from '../claude/records/entry.js';

/** The hunks' line numbers are the file's only if `isNumbered`. They are unknown where only the replaced text was recorded. */
export type Diff = {hunks: Hunk[]; isNumbered: boolean};

type DiffOptions = {
	/** How many unchanged lines are kept around a change. */
	context?: number;
	/** The time that a diff takes grows with the square of its changed lines. Past this many, the whole text counts as replaced. */
	maxChangedLines?: number;
};

export function diffHunks(before: string, after: string, {context = 3, maxChangedLines = 4000}: DiffOptions = {}): Hunk[] {
	if (before === after) {
		return [];
	}

	const isAllOneSign = before === '' || after === '';
	const patch = isAllOneSign ? undefined : structuredPatch('', '', before, after, '', '', {context, maxEditLength: maxChangedLines});
	return patch?.hunks ?? [{oldStart: 1, newStart: 1, lines: [...withSign(before, '-'), ...withSign(after, '+')]}];
}

/** Compares two parts of a file. Their ends are not the file's end, so a missing last newline is no difference. */
export function diffFragment({before, after}: Pick<Replacement, 'before' | 'after'>, options?: DiffOptions): Hunk[] {
	const withLastNewline = (text: string) => text === '' || text.endsWith('\n') ? text : `${text}\n`;
	return diffHunks(withLastNewline(before), withLastNewline(after), options);
}

/** The lines that were added or removed, without their sign. */
export function changedLines(hunks: Hunk[], sign: '+' | '-'): string[] {
	return hunks.flatMap(({lines}) => lines).filter(row => row.startsWith(sign)).map(row => row.slice(1));
}

export function countLines(hunks: Hunk[], sign: '+' | '-'): number {
	return changedLines(hunks, sign).length;
}

function withSign(text: string, sign: string): string[] {
	const rows = text === '' ? [] : text.replace(/\n$/, '').split('\n').map(row => sign + row);
	return text === '' || text.endsWith('\n') ? rows : [...rows, String.raw`\ No newline at end of file`];
}
