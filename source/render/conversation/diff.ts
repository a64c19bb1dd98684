import {diffWordsWithSpace} from 'diff';
import type {Hunk} from '../../claude/records/entry.js';
import {countLines, diffFragment, type Diff} from '../../transcript/diff.js';
import type {CallItem} from '../../transcript/item.js';
import {indent} from '../text/layout.js';
import {highlight, line, plainText, printable, restyle, span, styles, type Line, type Style} from '../text/line.js';
import {codeRows} from './code.js';
import {flow, narrower, type RenderOptions} from './render-options.js';

const signStyles: Record<string, Style> = {'+': styles.good, '-': styles.bad};

// The limit is low because the reader lays a call out between two keystrokes.
const maxChangedLines = 500;

// Code is coloured this many rows at a time, since a long text is not coloured at all.
const rowsColoured = 150;

export function getDiff({tool, edit, result}: CallItem): Diff | undefined {
	if (!edit) {
		return undefined;
	}

	const hunks = result?.patch ?? edit.replacements.flatMap(replacement => diffFragment(replacement, {maxChangedLines}));
	return {hunks: hunks.map(hunk => withoutRemarks(hunk)), isNumbered: result?.patch !== undefined || tool === 'Write'};
}

export function diffTotals({hunks}: Diff): Line {
	return lineTotals(countLines(hunks, '+'), countLines(hunks, '-'));
}

export function lineTotals(added: number, removed: number): Line {
	const hasAdded = added > 0 || removed === 0;
	return line(hasAdded && span(`+${added}`, styles.good), removed > 0 && span(`${hasAdded ? ' ' : ''}-${removed}`, styles.bad));
}

/** With the file's `path`, the code is in syntax colours. */
export function diffLines({hunks, isNumbered}: Diff, options: RenderOptions, path?: string): Line[] {
	const lastNumbers = hunks.map(({oldStart, newStart, lines}) => Math.max(oldStart, newStart) + lines.length - 1);
	const digits = String(Math.max(0, ...lastNumbers)).length;
	return hunks.map(hunk => withoutRemarks(hunk)).flatMap(({oldStart, newStart, lines}, hunkIndex) => {
		const coloured = path === undefined || !options.hasColour ? undefined : inSyntaxColours(lines, path, options);
		let [before, after] = [oldStart, newStart];
		const rows = lines.flatMap((row, index) => {
			const sign = row[0] ?? ' ';
			const number = isNumbered ? `${String(sign === '-' ? before : after).padStart(digits)} ` : '';
			before += Number(sign !== '+');
			after += Number(sign !== '-');
			const text = withChangedWords(coloured?.[index] ?? [span(row.slice(1), signStyles[sign])], lines, index);
			const margin = [span(number, (coloured && signStyles[sign]) ?? styles.faint), span(`${sign} `, signStyles[sign])];
			return indent(flow(text, narrower(options, number.length + 2)), margin);
		});
		return hunkIndex === 0 ? rows : [[span('…', styles.faint)], ...rows];
	});
}

// A backslash starts “No newline at end of file”.
function withoutRemarks(hunk: Hunk): Hunk {
	return {...hunk, lines: hunk.lines.filter(row => !row.startsWith('\\'))};
}

/** The added and unchanged rows in syntax colours, the unchanged ones faint. A removed row has no entry, and so stays red. */
function inSyntaxColours(rows: string[], path: string, options: RenderOptions): Array<Line | undefined> {
	const language = path.split(/[./\\]/).at(-1)!;
	const kept = rows.map((row, index) => ({index, code: printable(row.slice(1))})).filter(({index}) => !rows[index]!.startsWith('-'));
	const coloured: Array<Line | undefined> = [];
	for (let from = 0; from < kept.length; from += rowsColoured) {
		const part = kept.slice(from, from + rowsColoured).filter(({code}) => code.trim() !== '');
		const drawn = codeRows(part.map(({code}) => code).join('\n'), language, options);
		for (const [place, {index}] of part.entries()) {
			coloured[index] = rows[index]!.startsWith('+') ? drawn[place] : restyle(drawn[place]!, styles.faint);
		}
	}

	return coloured;
}

// Where one line replaces one, the words that differ are in bold.
function withChangedWords(text: Line, rows: string[], index: number): Line {
	const isAdded = rows[index]!.startsWith('+');
	const first = isAdded ? index - 1 : index;
	const signs = [-1, 0, 1, 2].map(step => rows[first + step]?.[0] ?? ' ').join('');
	if (!/^[^-]-\+[^+]$/.test(signs) || rows[index]!.length >= 1000) {
		return text;
	}

	const other = span(rows[isAdded ? first : first + 1]!.slice(1)).text;
	const ranges: Array<[number, number]> = [];
	let offset = 0;
	for (const {value, added, removed} of diffWordsWithSpace(other, plainText(text), {maxEditLength: 40}) ?? []) {
		if (added) {
			ranges.push([offset, offset + value.length]);
		}

		offset += removed ? 0 : value.length;
	}

	return highlight(text, () => ranges, styles.strong);
}
