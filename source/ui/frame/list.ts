// The rows of the list, and what stands in their place when there are none.
import {baseName} from '../../claude/paths.js';
import {findingRowLines} from '../../render/findings.js';
import {formatPath} from '../../render/format.js';
import {blank, indent, lineWidth, wrapText} from '../../render/layout.js';
import {agentRowLines} from '../../render/memory/agent-row.js';
import {sessionRowLines} from '../../render/session-row.js';
import {line, span, styles, type Line} from '../../render/text.js';
import {highlighterFor} from '../../search/matcher.js';
import type {Row} from '../../engine/protocol.js';
import {offersDemo} from '../hints.js';
import {keyFor} from '../keys.js';
import {currentList, scrolledTo, selectedIndex, type State} from '../state.js';
import type {Geometry} from './geometry.js';

export function listLines(state: State, {list: area, visibleRows}: Geometry): Line[] {
	const list = currentList(state);
	if (!list.listing?.rows.length) {
		return centred(emptyText(state), area);
	}

	const {rows, terms} = list.listing;
	const selected = selectedIndex(list);
	const top = scrolledTo(selected, list.top, rows.length, visibleRows);
	const highlighter = terms.length > 0 ? highlighterFor(terms) : undefined;
	// An odd line at the bottom shows the title of the next row.
	return rows.slice(top, top + visibleRows + 1).flatMap((row, offset) => {
		const isSelected = top + offset === selected;
		const isMarked = row.type === 'session' && !row.fold && state.marked.some(({id}) => id === row.key);
		const nesting = row.type === 'session' && row.isInFold ? [span('│ ', styles.faint)] : [];
		const [first, second] = rowLines(row, {width: area.width - 2 - lineWidth(nesting), now: state.now, highlighter, isSelected, isLabelled: state.view === 'sessions'});
		return [
			line(span(isSelected ? '❯' : ' ', styles.selected), span(isMarked ? '✓' : ' ', styles.good), nesting, first),
			line('  ', nesting, second),
		];
	}).slice(0, area.height);
}

function rowLines(row: Row, look: Parameters<typeof agentRowLines>[1]): [Line, Line] {
	if (row.type === 'session') {
		return sessionRowLines(row, {...look, titleStyle: look.isSelected ? styles.selected : undefined});
	}

	return row.type === 'agent' ? agentRowLines(row.agent, {...look, match: row.match}) : findingRowLines(row.finding, look);
}

/** A headline, then what to do about it. */
function emptyText(state: State): string[] {
	const {failure, isIndexed, view, isProjectOnly, project, claudeDirs} = state;
	const {listing} = currentList(state);
	const query = listing?.question.text.trim() ?? '';
	const widen = `${keyFor('toggleProject')} takes in every project.`;
	if (failure) {
		return [failure.message, failure.hint];
	}

	if (offersDemo(state)) {
		const folders = claudeDirs.map(directory => formatPath(directory)).join(' or ');
		return [
			'No sessions yet',
			`There are none in ${folders}. If Claude Code keeps them elsewhere, name that folder with --claude-dir.`,
			`Press ${keyFor('accept')} to look around a sample fleet.`,
		];
	}

	if (!listing || !isIndexed) {
		return query === '' || !state.progress ? ['Reading your sessions…'] : ['No matches so far', 'Indexing goes on, from the newest session back.'];
	}

	if (query !== '') {
		return [`Nothing matches “${query}”`, isProjectOnly ? `Only ${baseName(project)} was searched: ${widen}` : 'Every word has to match. Try fewer or other words.'];
	}

	if (view === 'doctor') {
		return ['✓ Nothing is wrong', 'Every memory is loaded whole, and no named session is about to expire.'];
	}

	if (isProjectOnly) {
		return [`No ${view} in ${formatPath(project)}`, widen];
	}

	return view === 'agents'
		? ['No agents or memory yet', 'Put `memory: project` in the front matter of an agent in .claude/agents/, and its notes will show here.']
		: ['Only expired sessions are left', 'Type to search their prompts, or is:expired to see them all.'];
}

function centred([headline = '', ...advice]: string[], {width, height}: Geometry['list']): Line[] {
	const textWidth = Math.min(width - 2, 64);
	const lines = [...wrapText(headline, textWidth, styles.strong).slice(0, 3), ...advice.flatMap(text => [[], ...wrapText(text, textWidth)])];
	const margin = Array.from({length: Math.max(0, Math.floor((height - lines.length) / 3))}, (): Line => []);
	return [...margin, ...lines.flatMap(text => indent([text], [blank(Math.floor((width - lineWidth(text)) / 2))]))].slice(0, height);
}
