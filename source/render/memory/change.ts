// One change to a memory: as a row of the feed, and as a page with its diff.
import path from 'node:path';
import type {MemoryChange} from '../../memory/learned.js';
import {formatAgo, shortId} from '../text/format.js';
import {spread, truncate} from '../text/layout.js';
import {fitMissingWords, missingWords} from '../sessions/session-row.js';
import {
	dotted, highlight, line, span, styles, type Line,
} from '../text/line.js';
import {age, nameAndPlace, type AgentRowOptions} from './agent-row.js';
import {differenceRows, totals} from './difference.js';
import {
	fileTarget, remark, transcriptTarget, type PageOptions, type PageRow,
} from './page.js';

/** A change that a search found. `missing` are the query's words that it lacks. */
type FoundChange = MemoryChange & {missing?: string[]};

/** Two lines, each at most `width` wide: whose memory and which file, then the line that says the most. */
export function changeRowLines(change: FoundChange, options: AgentRowOptions): [Line, Line] {
	const {width, now, highlighter} = options;
	const title = dotted(nameAndPlace({...change, name: change.agent}, options), path.relative(change.key, change.path));
	const rows = [...change.added, ...change.removed].filter(text => text.trim() !== '');
	const bestRow = rows.find(text => highlighter?.(text).length) ?? rows.find(text => !/^(?:---|\s*[\w-]+:)/.test(text)) ?? rows[0] ?? '';
	return [
		spread(title, line(totals(change), age(change.time, now)), width),
		truncate(dotted(fitMissingWords(change.missing, width), laterChangeLabel(change), highlight(line(span(bestRow.trim(), styles.faint)), highlighter)), width),
	];
}

/** The rows of a change's page. The first leads to the turn that wrote it. `lineLimit` shortens a long diff. */
export function changePageRows(change: FoundChange, options: PageOptions & {lineLimit?: number}): PageRow[] {
	const {width, now, lineLimit} = options;
	const {location, time, sessionTitle, kind} = change;
	const when = line(time !== undefined && span(formatAgo(time, now), styles.faint));
	const file = dotted(span(`${kind} ${path.relative(change.key, change.path)}`), totals(change), laterChangeLabel(change), missingWords(change.missing));
	const session = line(span('  in ', styles.faint), span(shortId(location.sessionId), styles.accent), span(` ${sessionTitle ?? ''}`, styles.faint));
	const write = transcriptTarget(location);
	return [
		{line: spread(nameAndPlace({...change, name: change.agent}, options), when, width), target: write},
		{line: truncate(line('  ', file), width), target: change.isDeleted ? undefined : fileTarget(change.path), write},
		{line: spread(session, line(width >= 70 && span(`at ${change.at}`, styles.faint)), width), target: write},
		...kind === 'replaced' ? remark('No transcript holds the text that this replaced.', width) : [],
		...differenceRows(change, options, lineLimit),
	];
}

function laterChangeLabel({isDeleted, isChangedByHand}: MemoryChange): Line {
	return line((isDeleted || isChangedByHand) && span(isDeleted ? 'deleted since' : 'changed since', styles.warning));
}
