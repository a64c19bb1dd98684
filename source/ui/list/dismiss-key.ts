import type {Binding} from '../app.js';
import {selectedIndex, selectedSession, withSelection, type ListState} from './state.js';

export const dismissKey: Binding<ListState> = {
	action: 'dismiss',
	keys: [],
	description: 'If it was interrupted, do not offer to restore',
	hint: 'dismiss',
	menu: {letter: 'd', label: 'Dismiss'},
	when: ({state}) => state.marked.length === 0 && selectedSession(state)?.state === 'interrupted' && !selectedSession(state)!.isHidden,
	async run(list) {
		const session = selectedSession(list.state)!;
		await list.app.host.ask('dismiss', session);
		// The row is about to leave the top of the list, and the next one to dismiss is below it.
		list.set(withSelection(list.state, selectedIndex(list.state) + 1));
		list.app.say(`Dismissed “${session.title}”. It can still be resumed.`);
		await list.app.refresh();
	},
};
