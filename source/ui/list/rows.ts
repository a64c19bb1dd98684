// What each kind of row looks like, and where it leads.
import {fold} from '../../catalog/words/words.js';
import type {ListRow} from '../../engine/protocol.js';
import {findingRowLines} from '../../render/memory/findings.js';
import {plural} from '../../render/text/format.js';
import {lineWidth} from '../../render/text/layout.js';
import {agentRowLines, foldedLine, type AgentRowOptions} from '../../render/memory/agent-row.js';
import {changeRowLines} from '../../render/memory/change.js';
import {briefDetails, sessionRowLines} from '../../render/sessions/session-row.js';
import {line, span, styles, type Line} from '../../render/text/line.js';
import {highlighterFor} from '../../search/matcher.js';
import type {ViewRequest} from '../app.js';
import type {FindQuery} from '../reader/pane.js';
import {currentListing, type ListState} from './state.js';

type RowDrawingOptions = {width: number; now: number; isCompact: boolean};

export function rowDrawer(state: ListState, {width, now, isCompact}: RowDrawingOptions): (row: ListRow, isSelected: boolean) => Line[] {
	const terms = currentListing(state)?.terms ?? [];
	const highlighter = terms.length > 0 ? highlighterFor(terms) : undefined;
	return (row, isSelected) => {
		const isMarked = row.type === 'session' && !row.fold && state.marked.some(({id}) => id === row.key);
		const nesting = line(row.isInFold && span('│ ', styles.faint));
		const gutter = line(span(isSelected ? '❯' : ' ', styles.selected), span(isMarked ? '✓' : ' ', styles.good), nesting);
		const linesAt = (width: number) => rowLines(row, {width, now, highlighter, isSelected, isLabelled: state.tab === 'sessions'});
		const heading = row.type === 'session' && row.heading ? headingLines(row.heading, isCompact) : [];
		// The question of a session that waits is worth a line of its own.
		if (!isCompact || (row.type === 'session' && row.session.wait)) {
			const [title, details] = linesAt(width - lineWidth(gutter));
			return [...heading, line(gutter, title), ...details ? [line('  ', nesting, details)] : []];
		}

		// The details go beside the title, with more room when they hold the match.
		const beside = width < 70 ? 0 : Math.floor(width * (highlighter ? 0.4 : 0.24));
		const details = beside > 0 && line('  ', row.type === 'session' ? briefDetails(row, {width: beside - 2, now, highlighter}) : linesAt(beside - 2)[1]);
		return [...heading, line(gutter, linesAt(width - beside - lineWidth(gutter))[0], details)];
	};
}

function headingLines(section: 'waiting' | 'others', isCompact: boolean): Line[] {
	return section === 'waiting' ? [line(span('Needs you', styles.attention))] : [...isCompact ? [] : [[]], line(span('Everything else', styles.faint))];
}

function rowLines(row: ListRow, options: AgentRowOptions): [Line, Line?] {
	if (row.type === 'session') {
		return sessionRowLines(row, {...options, titleStyle: options.isSelected ? styles.selected : undefined});
	}

	if (row.type !== 'agent') {
		return row.type === 'change' ? changeRowLines(row.change, options) : findingRowLines(row.finding, options);
	}

	const {agent, match, missing, fold} = row;
	return fold ? [line(span(fold.isOpen ? '▾ ' : '▸ ', styles.accent), foldedLine(fold.agents, options.width - 2))] : agentRowLines(agent, {...options, match, missing});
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
