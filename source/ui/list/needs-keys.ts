// The keys for working through the sessions that need the user.
import {UserError} from '../../basics/errors.js';
import {titleOrCount} from '../../basics/wording.js';
import type {FleetSession} from '../../fleet/types.js';
import {reportUndoable} from '../actions/labels.js';
import type {Binding} from '../app.js';
import {createField} from '../field.js';
import {currentListing, selectedIndex, selectedSession, withSelection, withTab, type List, type ListState} from './state.js';
import {waitForResults} from './wait-for-results.js';

export const nextNeedKey: Binding<ListState> = {
	action: 'nextNeed',
	keys: ['ctrl+y'],
	description: 'Go to the next session that needs you',
	hint: ({state}) => Boolean(state.fleet?.needsYou) && !selectedSession(state)?.need && 'needs you',
	run: selectNextNeed,
};

export const dismissKey: Binding<ListState> = {
	action: 'dismiss',
	keys: [],
	description: 'Take it out of Needs you until its next turn, or do not offer to restore it',
	hint: 'dismiss',
	menu: {letter: 'd', label: 'Dismiss'},
	when: ({state}) => getDismissible(state).length > 0,
	run: dismiss,
};

/** From anywhere in the list: it leaves another tab, a query or one project's sessions, any of which may hide the row. */
async function selectNextNeed(list: List): Promise<void> {
	if (!list.state.fleet?.needsYou) {
		list.app.say('No session needs you.');
		return;
	}

	const isOnOpeningList = list.state.tab === 'sessions' && list.state.field.text === '' && !list.state.isProjectOnly;
	if (!isOnOpeningList) {
		list.set({...withTab(list.state, 'sessions'), field: createField(''), isProjectOnly: false});
	}

	await waitForResults(list);
	// The sessions that need the user are the first rows, so after the last of them it starts again at the top.
	const from = isOnOpeningList ? selectedIndex(list.state) : Number.POSITIVE_INFINITY;
	const next = currentListing(list.state)!.rows.findIndex((row, index) => index > from && row.type === 'session' && row.session.need);
	list.set(withSelection(list.state, Math.max(0, next)));
}

/** Of the marked sessions, or else of the selected one. */
function getDismissible(state: ListState): FleetSession[] {
	const sessions = state.marked.length > 0 ? state.marked : [selectedSession(state) ?? []].flat();
	return sessions.filter(({need, state, isHidden}) => need?.isDismissible ?? (state === 'interrupted' && !isHidden));
}

async function dismiss(list: List): Promise<void> {
	const {app, state} = list;
	const sessions = getDismissible(state);
	if (sessions.length === 0) {
		throw new UserError('There is nothing to dismiss here.', '');
	}

	const needing = sessions.filter(({need}) => need);
	await app.host.ask('setDismissed', needing, true);
	await Promise.all(sessions.filter(({state}) => state === 'interrupted').map(async session => app.host.ask('dismiss', session)));
	// The row is about to move down the list, and the next one to deal with is below it.
	list.set({marked: [], ...state.marked.length === 0 && withSelection(list.state, selectedIndex(list.state) + 1)});
	const what = titleOrCount(sessions);
	if (needing.length < sessions.length) {
		app.say(`Dismissed ${what}. ${sessions.length === 1 ? 'It' : 'They'} can still be resumed.`);
		await app.refresh();
		return;
	}

	await reportUndoable(app, `Dismissed ${what} until the next turn.`, async () => {
		await app.host.ask('setDismissed', needing, false);
		return `Brought back ${what}.`;
	});
}
