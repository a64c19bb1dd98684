// How two texts of a note differ, by line. Line endings and blank space at either end are no difference.
import {structuredPatch} from 'diff';

/** Each hunk is a list of lines that start with `+`, `-` or a space. */
export type Difference = {added: string[]; removed: string[]; hunks: string[][]};

// Beyond this many changed lines the search for the shortest diff is slow, and the text counts as replaced.
const editLimit = 2000;

export function diffTexts(before: string, after: string): Difference {
	const [old, next] = [linesOf(before), linesOf(after)];
	const ended = (lines: string[]) => lines.map(text => `${text}\n`).join('');
	const patch = structuredPatch('', '', ended(old), ended(next), '', '', {context: 1, maxEditLength: editLimit});
	return fromHunks(patch?.hunks.map(hunk => hunk.lines) ?? [[...old.map(text => `-${text}`), ...next.map(text => `+${text}`)]]);
}

export function fromHunks(hunks: string[][]): Difference {
	const signed = (sign: string) => hunks.flat().filter(text => text.startsWith(sign)).map(text => text.slice(1));
	return {added: signed('+'), removed: signed('-'), hunks};
}

/** The form in which two texts are compared. */
export function normalizeText(text: string): string {
	return text.replaceAll('\r\n', '\n').trim();
}

function linesOf(text: string): string[] {
	const whole = normalizeText(text);
	return whole === '' ? [] : whole.split('\n');
}
