// The list of agents as columns, for `agents` without words.
import {formatCount, plural} from '../../basics/wording.js';
import {placeLabel, type AgentRow} from '../../memory/row.js';
import {formatAge} from '../text/format.js';
import {
	fit, lineWidth, spread, truncate,
} from '../text/layout.js';
import {
	line, restyle, span, styles, type Line,
} from '../text/line.js';
import {agentRowLines, gauge} from './agent-row.js';
import type {PageOptions} from './page.js';

const titles = ['AGENT', 'PROJECT', 'SCOPE', 'NOTES', 'RUNS', 'MEMORY.md', 'CHANGED'];
const firstNumber = titles.indexOf('NOTES');
const narrowest = {table: 75, remark: 24};

/** Where the terminal is too narrow for columns, the picker's two-line rows are used instead. */
export function agentTableLines(rows: AgentRow[], options: PageOptions): Line[] {
	const {width, now} = options;
	if (width < narrowest.table || rows.length === 0) {
		return rows.flatMap(row => agentRowLines(row, options));
	}

	const table = [titles.map(title => restyle(line(title), styles.faint)), ...rows.map(row => cells(row, now))];
	const widths = titles.map((_, column) => Math.max(...table.map(cells => lineWidth(cells[column]!))));
	const total = () => widths.reduce((sum, columns) => sum + columns + 2, -2);
	// The wider of the agent and project columns gives way.
	while (total() > width) {
		widths[widths[0]! > widths[1]! ? 0 : 1]!--;
	}

	const align = (cell: Line, column: number) => column < firstNumber ? fit(cell, widths[column]!) : spread([], cell, widths[column]!);
	const [header, ...body] = table.map(cells => cells.flatMap((cell, column) => line(column > 0 && '  ', align(cell, column))));
	return [header!, ...body.flatMap((columns, index) => withRemark(columns, rows[index]!, width))];
}

function cells({name, scope, notes, runs = 0, usage, changedAt, ...row}: AgentRow, now: number): Line[] {
	const none = span('–', styles.faint);
	return [
		line(span(name, styles.strong)),
		line(span(placeLabel({...row, name, scope}), row.project === undefined ? styles.faint : styles.place)),
		line(scope ?? none),
		line(notes === undefined ? none : formatCount(notes)),
		line(formatCount(runs)),
		usage === undefined ? line(none) : gauge(usage),
		line(changedAt === undefined ? none : span(formatAge(now - changedAt), styles.faint)),
	];
}

/** A status is never dropped: where it does not fit beside its row, it goes below. */
function withRemark(columns: Line, {status, description, worktrees}: AgentRow, width: number): Line[] {
	const room = width - lineWidth(columns) - 2;
	const copies = worktrees === undefined ? undefined : `same in ${plural(worktrees, 'worktree')}`;
	const remark = line(span(status?.text ?? copies ?? description ?? '', status?.isFault ? styles.bad : styles.faint));
	if (status && lineWidth(remark) > room) {
		return [columns, truncate(line(span('  └ ', styles.faint), remark), width)];
	}

	return [status ?? room >= narrowest.remark ? line(columns, '  ', truncate(remark, room)) : columns];
}
