// The keys that rename and hide: the marked sessions if there are any, and otherwise the selected one.
import {UserError} from '../../basics/errors.js';
import type {FleetSession} from '../../fleet/types.js';
import {askForNames, hideOrUnhide, undo} from '../actions/labels.js';
import {withFreshSession} from '../actions/session.js';
import type {Binding, Screen} from '../app.js';
import {selectedRow, selectedSession, type ListState} from './state.js';

export const renameHideKeys: Array<Binding<ListState>> = [
	{
		action: 'hide',
		keys: [],
		description: 'Hide or unhide it, or all that are marked',
		hint: ({state}) => areHidden(getTargets(state)) ? 'unhide' : state.marked.length > 0 && 'hide',
		menu: {letter: 'h', label: ({state}) => getTargets(state).length > 0 && (areHidden(getTargets(state)) ? 'Unhide' : 'Hide')},
		run: hide,
	},
	{
		action: 'rename',
		keys: ['f2', 'alt+n'],
		description: 'Rename it, or each that is marked',
		hint: ({state}) => state.marked.length > 0 && 'rename',
		menu: {letter: 'r', label: ({state}) => getTargets(state).some(({state}) => state !== 'expired') && 'Rename…'},
		run: async list => list.state.marked.length > 0
			? askForNames(list.app, list.state.marked, () => list.set({marked: []}))
			: withFreshSession(list.app, selectedSession(list.state), async session => askForNames(list.app, [session])),
	},
	{
		action: 'undo',
		keys: ['ctrl+q'],
		description: 'Undo the last hide, rename or dismissal',
		hint: ({app}) => app.state.undoSteps.length > 0 && 'undo',
		menu: {letter: 'u', label: ({app}) => app.state.undoSteps.length > 0 && 'Undo'},
		run: undo,
	},
];

async function hide(list: Screen<ListState>): Promise<void> {
	const sessions = getTargets(list.state);
	if (sessions.length === 0) {
		const isGroup = selectedSession(list.state) !== undefined;
		throw new UserError('Select a session first.', isGroup ? 'To hide every run of a job, use `hide` in the configuration.' : '');
	}

	await hideOrUnhide(list.app, sessions, !areHidden(sessions));
	list.set({marked: []});
}

/** The marked sessions, or else the selected one. A team's lead brings its teammates. */
function getTargets(state: ListState): FleetSession[] {
	const row = selectedRow(state);
	if (state.marked.length > 0) {
		return state.marked;
	}

	return row?.type === 'session' && !row.fold ? [row.session, ...row.team?.teammates ?? []] : [];
}

function areHidden(sessions: FleetSession[]): boolean {
	return sessions.length > 0 && sessions.every(({isHidden, isArchived}) => isHidden || isArchived);
}
