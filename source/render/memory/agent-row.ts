import path from 'node:path';
import {plural} from '../../basics/wording.js';
import {nearlyFull} from '../../claude/memory/cut-off.js';
import {placeLabel, type AgentIdentity, type AgentRow} from '../../memory/row.js';
import {describeDeletion, type DeletedFile} from '../../memory/stale-line.js';
import {matchLimit, type MemoryMatch} from '../../search/memory-text.js';
import type {MarkedResult} from '../../search/who.js';
import {formatAge} from '../text/format.js';
import {
	blank, fit, indent, lineWidth, spread, truncate, wrapText,
} from '../text/layout.js';
import {fitMissingWords} from '../sessions/session-row.js';
import {snippetLine} from '../sessions/snippet.js';
import {
	dotted, highlight, line, span, styles, type Line,
} from '../text/line.js';
import type {PageOptions} from './page.js';

export type AgentRowOptions = PageOptions & {
	/** A search hit, shown in place of the counts and the description. */
	match?: MemoryMatch;
	/** The words of the query that the memory lacks. */
	missing?: string[];
	isSelected?: boolean;
	/** Among sessions, the row says that it is a memory. */
	isLabelled?: boolean;
};

const gaugeCells = 5;
const matchesShown = 5;

/** An agent's two lines in a list, each at most `width` wide. */
export function agentRowLines(row: AgentRow, options: AgentRowOptions): [Line, Line] {
	const {width, now, highlighter, match, missing, isLabelled} = options;
	const scope = span(row.scope === undefined ? 'no memory' : `${row.scope} memory`, styles.faint);
	const right = line(isLabelled ? span('memory', styles.accent) : gauge(row.usage, width >= 55), age(row.changedAt, now));
	const lead = line(fitMissingWords(missing, width));
	const room = width - (lead.length > 0 ? lineWidth(lead) + 3 : 0);
	const second = dotted(lead, match ? matchLine(match, room) : summaryLine(row, [scope], room, highlighter));
	return [spread(nameAndPlace(row, options), right, width), truncate(second, width)];
}

/** Many projects have an agent of one name, and every project has a `main`, so the two go together. */
export function nameAndPlace(row: AgentIdentity, {highlighter, isSelected}: AgentRowOptions): Line {
	const place = span(placeLabel(row), row.project === undefined ? styles.faint : styles.place);
	return highlight(dotted(span(row.name, isSelected ? styles.selected : styles.strong), place), highlighter);
}

/** The one line that stands for the memories that `foldEmpty` put away. */
export function foldedLine(rows: AgentRow[], width: number): Line {
	const names = rows.map(row => row.project === undefined ? row.name : `${row.name} (${placeLabel(row)})`);
	return truncate(line(span(`${plural(rows.length, 'empty memory', 'empty memories')}: ${names.join(', ')}`, styles.faint)), width);
}

/** A matching line, marked if it is past the cut-off. */
function matchLine(match: MemoryMatch, width: number): Line {
	const mark = line(match.isPastCutOff && span(width < 50 ? 'cut off: ' : 'past the cut-off: ', styles.bad));
	return line(mark, snippetLine(match.snippet, width - lineWidth(mark)));
}

/** For `agents` with words: the row, then its best lines with their places. */
export function agentMatchLines({row, matches, missing}: MarkedResult, options: PageOptions): Line[] {
	const shown = matches.slice(0, matches.length === matchesShown + 1 ? undefined : matchesShown);
	const place = (match: MemoryMatch) => line(span(`${path.relative(row.key, match.path)}:${match.line}`, styles.faint));
	const places = shown.map(match => truncate(place(match), Math.floor(options.width / 2.5)));
	const column = Math.max(0, ...places.map(place => lineWidth(place)));
	const more = `  and ${matches.length - shown.length}${matches.length < matchLimit ? '' : '+'} more lines`;
	return [
		...agentRowLines(row, {...options, missing}),
		...shown.flatMap((match, index) => [
			line('  ', fit(places[index]!, column), '  ', matchLine(match, options.width - column - 4)),
			...deletedFileLines(match.deletedFiles ?? [], column + 4, options.width),
		]),
		...matches.length > shown.length ? [line(span(more, styles.faint))] : [],
	];
}

/** What goes under a line that names files which git has deleted, `margin` columns in. */
export function deletedFileLines(files: DeletedFile[], margin: number, width: number): Line[] {
	const mark = line(blank(margin), span('! ', styles.warning));
	return files.flatMap(file => indent(wrapText(describeDeletion(file), Math.max(1, width - margin - 2), styles.warning), mark)).map(row => truncate(row, width));
}

/** How full MEMORY.md is: a warning from 80% of the limit, and an error once something is cut off. */
export function gauge(usage: number | undefined, hasBar = true): Line {
	if (usage === undefined) {
		return [];
	}

	const style = usage > 1 ? styles.bad : (usage >= nearlyFull ? styles.warning : undefined);
	const filled = Math.min(gaugeCells, Math.max(Number(usage > 0), Math.round(usage * gaugeCells)));
	// Rounded down, so that 100% is exactly full.
	const percent = Math.max(Number(usage > 0), Math.floor((usage * 100) + 1e-9));
	return line(
		hasBar && line(span('▰'.repeat(filled), style ?? styles.good), span('▱'.repeat(gaugeCells - filled), styles.faint)),
		span((usage > 1 ? 'too long' : `${percent}% full`).padStart(10), style ?? styles.faint),
	);
}

/** How long ago, padded so that the ages line up in a column. */
export function age(time: number | undefined, now: number): Line {
	return line(span((time === undefined ? '' : formatAge(now - time)).padStart(5), styles.faint));
}

function summaryLine(row: AgentRow, scope: Line, width: number, highlighter: PageOptions['highlighter']): Line {
	const {notes, runs, status, description, worktrees} = row;
	const isEmpty = row.scope !== undefined && (notes ?? 0) === 0 && row.usage === undefined;
	const counts = dotted(
		isEmpty ? span('nothing saved', styles.faint) : notes !== undefined && notes > 0 && span(plural(notes, 'note'), styles.faint),
		runs !== undefined && span(runs === 0 ? 'no runs' : plural(runs, 'run'), styles.faint),
		worktrees !== undefined && span(`same in ${plural(worktrees, 'worktree')}`, styles.faint),
	);
	const remark = status && line(span(status.text, status.isFault ? styles.bad : styles.faint));
	// A status matters more than the counts.
	const hasRoom = !status || lineWidth(dotted(scope, counts, remark)) <= width;
	const isDescribed = description !== undefined && lineWidth(dotted(scope, counts)) + 16 <= width;
	return dotted(scope, hasRoom && counts, remark ?? (isDescribed && highlight(line(span(description, styles.faint)), highlighter)));
}
