// The key that opens the row's menu, and the actions that features add to it.
import {UserError} from '../../basics/errors.js';
import {fixKey, fixTargetOfRow} from '../actions/fix.js';
import {handoffKey} from '../actions/handoff.js';
import {keepingKeys} from '../actions/keeping.js';
import type {Binding, Screen} from '../app.js';
import {menuEntries} from '../menu.js';
import {selectedRow, selectedSession, type ListState} from './state.js';

/** In the order of the menu, after the list's own. */
export const featureKeys: Array<Binding<ListState>> = [
	{...handoffKey(['alt+h'], selectedSession), menu: {letter: 'n', label: 'Hand off to a new session…'}},
	{...fixKey([], state => fixTargetOfRow(selectedRow(state))), menu: {letter: 'F', label: 'Have Claude fix it…'}},
	...keepingKeys<ListState>(state => state.marked.length > 0 ? state.marked : [selectedSession(state) ?? []].flat(), list => list.set({marked: []})),
];

export const menuKey: Binding<ListState> = {
	action: 'menu',
	keys: ['right', 'ctrl+s'],
	description: 'Open the menu of actions',
	hint: list => menuEntries(list).length > 0 && 'actions',
	// Someone who holds `right` down to reach the end of the query is about to type, and their letters must not run actions.
	when: ({app}) => app.lastAction !== 'cursorRight',
	run: openMenu,
};

export async function openMenu(list: Screen<ListState>): Promise<void> {
	if (menuEntries(list).length === 0) {
		throw new UserError('Select a row first.', '');
	}

	const key = selectedRow(list.state)?.key;
	await list.app.open({view: 'menu', title: getTitle(list.state), subject: list, isSameRow: () => selectedRow(list.state)?.key === key});
}

function getTitle(state: ListState): string {
	const row = selectedRow(state);
	if (state.marked.length > 0) {
		return `${state.marked.length} marked`;
	}

	switch (row?.type) {
		case 'session': {
			return row.session.title;
		}

		case 'agent': {
			return row.agent.name;
		}

		case 'finding': {
			return row.finding.message;
		}

		case 'change':
		case undefined: {
			return 'Actions';
		}
	}
}
