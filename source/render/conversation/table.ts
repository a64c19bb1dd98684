import type {Tokens} from 'marked';
import {blank, lineWidth} from '../text/layout.js';
import {line, span, styles, type Line} from '../text/line.js';
import {inlineRows} from './inline.js';
import {flow, type RenderOptions} from './render-options.js';

const divider = span(' │ ', styles.faint);
const narrowestColumn = 10;

/** Draws a table, narrowing its widest columns first. If it still cannot fit, each row becomes a list. */
export function tableLines({header, rows, align}: Tokens.Table, options: RenderOptions): Line[] {
	const head = header.map(cell => inlineRows(cell.tokens, options, styles.strong).flat());
	const body = rows.map(row => row.map(cell => inlineRows(cell.tokens, options).flat()));
	const natural = head.map((cell, column) => Math.max(2, lineWidth(cell), ...body.map(row => lineWidth(row[column] ?? []))));
	const widths = distributeWidths(natural, options.width - (divider.text.length * (head.length - 1)));
	if (body.length > 0 && widths.some((width, column) => width < Math.min(narrowestColumn, natural[column]!))) {
		return body.flatMap(row => [[], ...row.flatMap((cell, column) => flow(line(head[column], ': ', cell), options))]).slice(1);
	}

	const rowLines = (row: Line[]) => {
		const cells = widths.map((width, column) => flow(row[column] ?? [], {...options, width}));
		return Array.from({length: Math.max(...cells.map(cell => cell.length))}, (_, index) =>
			cells.flatMap((cell, column) => line(column > 0 && divider, aligned(cell[index] ?? [], widths[column]!, align[column]))));
	};

	const rule = [span(widths.map(width => '─'.repeat(width)).join('─┼─'), styles.faint)];
	const drawn = body.map(row => rowLines(row));
	const hasTallRows = drawn.some(row => row.length > 1);
	return [...rowLines(head), ...drawn.flatMap((row, index) => index === 0 || hasTallRows ? [rule, ...row] : row)];
}

function distributeWidths(natural: number[], room: number): number[] {
	const widths = [...natural];
	let left = room;
	for (const [done, column] of [...natural.keys()].sort((a, b) => natural[a]! - natural[b]!).entries()) {
		widths[column] = Math.max(2, Math.min(natural[column]!, Math.floor(left / (natural.length - done))));
		left -= widths[column];
	}

	return widths;
}

function aligned(cell: Line, width: number, align: Tokens.TableCell['align'] | undefined): Line {
	const spare = width - lineWidth(cell);
	const before = align === 'right' ? spare : (align === 'center' ? Math.floor(spare / 2) : 0);
	return [blank(before), ...cell, blank(spare - before)];
}
