import {diffWordsWithSpace, structuredPatch} from 'diff';
import type {Hunk} from '../../claude/entry.js';
import type {CallItem} from '../../transcript/item.js';
import {indent} from '../layout.js';
import {span, styles, type Line, type Style} from '../text.js';
import {flow, narrower, type Look} from './look.js';

/** Line numbers are known only where Claude Code recorded the diff, or the whole file is new. */
export type Diff = {hunks: Hunk[]; isNumbered: boolean};

const signStyles: Record<string, Style> = {'+': styles.good, '-': styles.bad};

export function diffOf({tool, edit, result}: CallItem): Diff | undefined {
	if (!edit) {
		return undefined;
	}

	const hunks = result?.patch ?? edit.changes.flatMap(({before, after}) => hunksBetween(before, after));
	return {
		// A backslash starts “No newline at end of file”.
		hunks: hunks.map(hunk => ({...hunk, lines: hunk.lines.filter(row => !row.startsWith('\\'))})),
		isNumbered: result?.patch !== undefined || tool === 'Write',
	};
}

export function diffTotals({hunks}: Diff): Line {
	const count = (sign: string) => hunks.reduce((sum, {lines}) => sum + lines.filter(row => row.startsWith(sign)).length, 0);
	return [span(`+${count('+')}`, styles.good), ...count('-') > 0 ? [span(` -${count('-')}`, styles.bad)] : []];
}

export function diffLines({hunks, isNumbered}: Diff, look: Look): Line[] {
	const digits = String(Math.max(0, ...hunks.map(({oldStart, newStart, lines}) => Math.max(oldStart, newStart) + lines.length - 1))).length;
	return hunks.flatMap(({oldStart, newStart, lines}, hunkIndex) => {
		let [before, after] = [oldStart, newStart];
		const rows = lines.flatMap((row, index) => {
			const sign = row[0] ?? ' ';
			const number = isNumbered ? `${String(sign === '-' ? before : after).padStart(digits)} ` : '';
			before += Number(sign !== '+');
			after += Number(sign !== '-');
			return indent(flow(changedWords(lines, index), narrower(look, number.length + 2)), [span(number, styles.faint), span(`${sign} `, signStyles[sign])]);
		});
		return hunkIndex === 0 ? rows : [[span('…', styles.faint)], ...rows];
	});
}

function hunksBetween(before: string, after: string): Hunk[] {
	const signed = (text: string, sign: string) => text === '' ? [] : text.replace(/\n$/, '').split('\n').map(row => sign + row);
	const patch = before === '' ? undefined : structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {context: 3, maxEditLength: 500});
	return patch?.hunks ?? [{oldStart: 1, newStart: 1, lines: [...signed(before, '-'), ...signed(after, '+')]}];
}

// Where one line replaces one, the words that differ are in bold.
function changedWords(rows: string[], index: number): Line {
	const row = rows[index]!;
	const style = signStyles[row[0] ?? ''];
	const first = row.startsWith('+') ? index - 1 : index;
	const signs = [-1, 0, 1, 2].map(step => rows[first + step]?.[0] ?? ' ').join('');
	const words = /^[^-]-\+[^+]$/.test(signs) && row.length < 1000
		? diffWordsWithSpace(rows[first]!.slice(1), rows[first + 1]!.slice(1), {maxEditLength: 40})
		: undefined;
	return words
		?.filter(({added, removed}) => row.startsWith('+') ? !removed : !added)
		.map(({value, added, removed}) => span(value, {...style, bold: added || removed})) ?? [span(row.slice(1), style)];
}
