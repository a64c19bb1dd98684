// Replays the edits of one file, to get from what it held before the first to what it held after the last.
import {structuredPatch} from 'diff';
import type {Hunk} from '../claude/records/entry.js';
import {withReplacement, type Replacement} from '../claude/records/replacement.js';
import type {RecordedEdit} from './recorded.js';

/** One diff, and the edits that add up to it. Line numbers are unknown where only an edit's own text was recorded. */
type Stretch = {edits: RecordedEdit[]; hunks: Hunk[]; isNumbered: boolean; isExact: boolean; isNew: boolean};

/** `before` is null for a new file, and both are unknown when the file's text is in no record. */
type Replay = {edits: RecordedEdit[]; before?: string | null; after?: string};

// The time that a diff takes grows with the square of this.
const mostChangedLines = 4000;

/**
One stretch, unless the file's text is unknown or something else changed it between two edits.
`backup` stands in for the first edit's `original`, which is not recorded for a large file.
*/
export function groupConsecutiveEdits(edits: RecordedEdit[], backup: string | null | undefined): Stretch[] {
	const replays: Replay[] = [];
	for (const edit of edits) {
		const last = replays.at(-1);
		const assumed = last ? last.after : backup;
		const before = edit.original === undefined ? assumed : edit.original;
		const after = edit.written ?? (before === undefined || edit.tool === 'NotebookEdit' ? undefined : replaced(before ?? '', edit.replacements));
		if (last && after !== undefined && before !== undefined && before === last.after) {
			last.edits.push(edit);
			last.after = after;
		} else {
			replays.push({edits: [edit], before, after});
		}
	}

	return replays.map(replay => stretchOf(replay));
}

function stretchOf({edits, before, after}: Replay): Stretch {
	if (after !== undefined && before !== undefined) {
		return {edits, hunks: hunksBetween(before ?? '', after), isNumbered: true, isExact: true, isNew: before === null};
	}

	const {patch, replacements} = edits[0]!;
	const inexact = {edits, isExact: false, isNew: false};
	if (patch && edits.length === 1) {
		return {...inexact, hunks: patch, isNumbered: true};
	}

	return after === undefined
		? {...inexact, hunks: replacements.flatMap(piece => diffFragment(piece)), isNumbered: false}
		: {...inexact, hunks: hunksBetween('', after), isNumbered: true};
}

/** Nothing, if the text does not hold what the edit replaced. */
function replaced(original: string, replacements: Replacement[]): string | undefined {
	let text = original;
	for (const replacement of replacements) {
		// Replacing nothing fills a file that is empty.
		const next = replacement.before === '' ? (text.trim() === '' ? replacement.after : undefined) : withReplacement(text, replacement);
		if (next === undefined) {
			return undefined;
		}

		text = next;
	}

	return text;
}

/** For a piece of a file, whose end is not the file's. */
export function diffFragment({before, after}: Pick<Replacement, 'before' | 'after'>, limit = mostChangedLines): Hunk[] {
	const ended = (text: string) => text === '' || text.endsWith('\n') ? text : `${text}\n`;
	return hunksBetween(ended(before), ended(after), limit);
}

function hunksBetween(before: string, after: string, maxEditLength = mostChangedLines): Hunk[] {
	if (before === after) {
		return [];
	}

	const patch = before === '' || after === '' ? undefined : structuredPatch('', '', before, after, '', '', {context: 3, maxEditLength});
	return patch?.hunks ?? [{oldStart: 1, newStart: 1, lines: [...signed(before, '-'), ...signed(after, '+')]}];
}

function signed(text: string, sign: string): string[] {
	const rows = text === '' ? [] : text.replace(/\n$/, '').split('\n').map(row => sign + row);
	return text === '' || text.endsWith('\n') ? rows : [...rows, String.raw`\ No newline at end of file`];
}

export function countLines(hunks: Hunk[], sign: '+' | '-'): number {
	return hunks.reduce((sum, {lines}) => sum + lines.filter(row => row.startsWith(sign)).length, 0);
}
