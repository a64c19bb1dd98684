// What each kind of row looks like, and where it leads.
import {plural} from '../../basics/wording.js';
import {fold} from '../../catalog/words/words.js';
import type {ListRow} from '../../engine/protocol.js';
import {findingRowLines} from '../../render/memory/findings.js';
import {fit, lineWidth} from '../../render/text/layout.js';
import {agentRowLines, foldedLine, type AgentRowOptions} from '../../render/memory/agent-row.js';
import {changeRowLines} from '../../render/memory/change.js';
import {briefDetails, compactSessionLine, sessionRowLines} from '../../render/sessions/session-row.js';
import {line, selectionBar, span, styles, type Line} from '../../render/text/line.js';
import {highlighterFor} from '../../search/matcher.js';
import type {Section} from '../../fleet/status/order.js';
import {needText} from '../../render/sessions/status-words.js';
import type {ViewRequest} from '../app.js';
import type {FindQuery} from '../reader/pane.js';
import {currentListing, type ListState} from './state.js';

type RowDrawingOptions = {width: number; now: number; isCompact: boolean};

// When a row has one line, this share of it goes to its match or its details, if the list is wide enough.
const besideTitle = {minListWidth: 70, share: 0.4};

const headings: Record<Section, Line> = {
	'needs-you': line(span('Needs you', styles.attention)),
	running: line(span('Running', styles.strong)),
	earlier: line(span('Earlier', styles.strong)),
};

export function rowDrawer(state: ListState, {width, now, isCompact}: RowDrawingOptions): (row: ListRow, isSelected: boolean) => Line[] {
	const {terms = [], rows = []} = currentListing(state) ?? {};
	const highlighter = terms.length > 0 ? highlighterFor(terms) : undefined;
	return (row, isSelected) => {
		const isMarked = row.type === 'session' && !row.fold && state.marked.some(({id}) => id === row.key);
		const nesting = line(row.isInFold && span('│ ', styles.faint));
		const gutter = line(isSelected ? '❯' : ' ', span(isMarked ? '✓' : ' ', styles.selected), nesting);
		const options = {width: width - lineWidth(gutter), now, highlighter, isSelected, isLabelled: state.tab === 'sessions'};
		// What a session needs is worth a line of its own.
		const hasReason = row.type === 'session' && !row.snippet && needText(row.session) !== undefined;
		const [title, details] = isCompact && !hasReason ? [compactLine(row, options)] : rowLines(row, options);
		const heading = row.type === 'session' && row.heading ? [...isCompact || row === rows[0] ? [] : [[]], headings[row.heading]] : [];
		const first = line(gutter, title);
		return [...heading, isSelected ? selectionBar(fit(first, width)) : first, ...details ? [line('  ', nesting, details)] : []];
	};
}

function compactLine(row: ListRow, options: AgentRowOptions): Line {
	const hasDetails = options.highlighter !== undefined && options.width >= besideTitle.minListWidth;
	const detailsWidth = hasDetails ? Math.floor(options.width * besideTitle.share) : 0;
	const forTitle = {...options, width: options.width - detailsWidth};
	const forDetails = {...options, width: detailsWidth - 2};
	if (row.type === 'session') {
		return line(compactSessionLine(row, forTitle), hasDetails && line('  ', briefDetails(row, forDetails, forTitle.width)));
	}

	return line(rowLines(row, forTitle)[0], hasDetails && line('  ', rowLines(row, forDetails)[1]));
}

function rowLines(row: ListRow, options: AgentRowOptions): [Line, Line?] {
	if (row.type === 'session') {
		return sessionRowLines(row, options);
	}

	if (row.type !== 'agent') {
		return row.type === 'change' ? changeRowLines(row.change, options) : findingRowLines(row.finding, options);
	}

	const {agent, match, missing, fold} = row;
	return fold
		? [line(span(fold.isOpen ? '▾ ' : '▸ ', styles.accent), foldedLine(fold.agents, options.width - 2))]
		: agentRowLines(agent, {...options, match, missing});
}

/** What a row stands for, at its match. The preview shows it, and a key opens it. */
export function viewRequestFor(row: ListRow, state: ListState): ViewRequest {
	const sought = getFindQuery(row, state);
	if (row.type === 'finding') {
		return {view: 'page', subject: {kind: 'finding', finding: row.finding}, sought};
	}

	if (row.type === 'change') {
		return {view: 'page', subject: {kind: 'change', change: row.change}, sought};
	}

	if (row.type === 'agent') {
		const {agent: {key}, match} = row;
		return {view: 'page', subject: match ? {kind: 'file', key, path: match.path} : {kind: 'agent', key}, startLine: match?.line, sought};
	}

	const {session, place} = row;
	return session.path === undefined
		? {view: 'page', subject: {kind: 'prompts', session}, sought}
		: {view: 'reader', session, path: place?.path, start: place?.start, sought};
}

/** The words of the query without its filters and exclusions, a misspelt one as this row spells it. */
function getFindQuery(row: ListRow, state: ListState): FindQuery | undefined {
	const {terms: all = [], near} = currentListing(state) ?? {};
	const terms = all.filter(({isNegated, isFiller}) => !isNegated && !isFiller);
	const snippet = row.type === 'session' ? row.snippet : (row.type === 'agent' ? row.match?.snippet : undefined);
	const seen = [...snippet?.ranges.map(range => fold(snippet.text.slice(...range))) ?? [], ...near?.spellings ?? []];
	const words = terms.map(({text, spellings}) => seen.find(word => word === text || spellings?.has(word)) ?? text).join(' ');
	return terms.length > 0 ? {words, highlighter: highlighterFor(terms)} : undefined;
}

export function interruptedText({fleet, tab}: ListState, width: number): string | undefined {
	const how = fleet?.areAllShutDown && width >= 100 ? 'open when this machine or its terminal went down' : 'interrupted';
	return tab === 'sessions' && fleet?.interrupted ? `◆ ${plural(fleet.interrupted, 'session was', 'sessions were')} ${how}` : undefined;
}
