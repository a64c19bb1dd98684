import {formatCount} from '../../basics/wording.js';
import type {Tab} from '../../engine/protocol.js';
import {blank, lineWidth} from '../../render/text/layout.js';
import {line, span, styles, type Line} from '../../render/text/line.js';
import type {ListState} from './state.js';

type TabDefinition = {
	title: string;
	placeholder: string;
	count: (state: ListState) => number | undefined;
	/** A headline and some advice, for when it has no rows and nothing is typed. */
	empty: string[];
};

export const tabs: Record<Tab, TabDefinition> = {
	sessions: {
		title: 'Sessions',
		placeholder: 'Type any words that you remember',
		count: ({fleet}) => fleet?.sessions,
		empty: ['Only expired or hidden sessions are left', 'Type is:expired or is:hidden to see them.'],
	},
	agents: {
		title: 'Agents',
		placeholder: 'Who knows about…',
		count: ({counts}) => counts?.agents,
		empty: ['No agents or memory yet', 'Put `memory: project` in the front matter of an agent in .claude/agents/, and its notes will show here.'],
	},
	learned: {
		title: 'Learned',
		placeholder: 'Filter what agents wrote to their memories',
		count: () => undefined,
		empty: ['Nothing learned yet', 'When an agent writes to its memory, the change will show here.'],
	},
	doctor: {
		title: 'Doctor',
		placeholder: 'Filter the problems',
		count: ({counts}) => counts?.findings,
		empty: ['✓ No problems found', 'Every memory loads in full, and no named session is about to expire.'],
	},
};

const tabNames = Object.keys(tabs) as Tab[];

export function tabsLine(state: ListState, width: number): Line {
	return tabNames.flatMap((name, index) => line(index > 0 && blank(tabGap(width)), tabLabel(state, name)));
}

/** The tab whose label is at a column of the terminal. */
export function tabAt(state: ListState, width: number, column: number): Tab | undefined {
	let end = 0;
	return tabNames.find(name => {
		end += lineWidth(tabLabel(state, name)) + tabGap(width);
		return column < end;
	});
}

function tabLabel(state: ListState, name: Tab): Line {
	const count = tabs[name].count(state);
	const countStyle = name === 'doctor' && state.counts?.hasErrors ? styles.bad : styles.faint;
	return line(span(tabs[name].title, name === state.tab ? styles.tab : undefined), count !== undefined && span(` ${formatCount(count)}`, countStyle));
}

/** The columns between two tabs. In a narrow terminal they close up, so that the last keeps its count. */
function tabGap(width: number): number {
	return width < 60 ? 2 : 3;
}

export function adjacentTab(tab: Tab, by: 1 | -1): Tab {
	return tabNames.at((tabNames.indexOf(tab) + by) % tabNames.length)!;
}
