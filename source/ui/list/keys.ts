import {UserError} from '../../basics/errors.js';
import type {ListRow} from '../../engine/protocol.js';
import {chooseDestination} from '../../fleet/restore/destination.js';
import {checklistItems} from '../../render/sessions/restore.js';
import {changesKey} from '../actions/changes.js';
import {openInEditor} from '../actions/editor.js';
import {openTurn} from '../actions/memory.js';
import {sessionKeys} from '../actions/session.js';
import type {Binding} from '../app.js';
import {createField} from '../field.js';
import {complete, shownCompletions} from './completion.js';
import {getEnterAction, readRow} from './enter.js';
import {featureKeys} from './menu-keys.js';
import {layout, step} from './moving-keys.js';
import {dismissKey, nextNeedKey} from './needs-keys.js';
import {renameHideKeys} from './rename-hide-keys.js';
import {
	selectedRow, selectedSession, withTab, type List, type ListState,
} from './state.js';
import {adjacentTab, tabs} from './tabs.js';
import {afterResults} from './wait-for-results.js';

export const rowKeys = afterResults([
	{
		action: 'accept',
		keys: ['enter'],
		description: 'Resume the session, or open what is selected',
		hint: list => getEnterAction(list)?.hint,
		run: async list => getEnterAction(list)?.run(),
	},
	dismissKey,
	{
		action: 'read',
		keys: ['ctrl+o'],
		description: 'Read the transcript',
		hint: ({state}) => selectedRow(state)?.type === 'change' ? 'read the turn' : selectedSession(state)?.path && 'read',
		menu: {letter: 'o', label: ({state}) => selectedRow(state)?.type === 'change' ? 'Read the turn' : selectedRow(state) && 'Read'},
		async run(list) {
			const row = selectedRow(list.state);
			await (row?.type === 'change' ? openTurn(list.app, row.change.location) : readRow(list));
		},
	},
	{
		action: 'briefing',
		keys: ['ctrl+space', 'alt+i'],
		description: 'Show where it stands, in a page',
		menu: {letter: 'i', label: 'Show where it stands'},
		when: ({state}) => selectedSession(state) !== undefined,
		run: async ({app, state}) => app.open({view: 'page', subject: {kind: 'briefing', session: selectedSession(state)!}}),
	},
	{...changesKey(['ctrl+f', 'alt+c'], selectedSession), menu: {letter: 'c', label: ({state}) => selectedSession(state)?.path && 'Show its changes'}},
	{
		action: 'edit',
		keys: ['f4'],
		description: 'Open an agent’s or a problem’s file in $EDITOR',
		hint: 'edit',
		menu: {letter: 'e', label: 'Edit the file'},
		when: ({state}) => (selectedRow(state)?.type ?? 'session') !== 'session',
		run: async ({app, state}) => openInEditor(app, await findFileToEdit(app, selectedRow(state))),
	},
	{
		action: 'mark',
		keys: ['ctrl+x'],
		description: 'Mark it, to open, rename or hide several',
		hint: ({state}) => state.marked.length > 0 && 'mark',
		menu: {letter: 'x', label: ({state}) => selectedSession(state)?.path && 'Mark or unmark'},
		run: mark,
	},
	...renameHideKeys,
]);

// The list has its own `rename`, which takes the marked sessions too. Its footer leaves these to the menu.
const sharedWithReader = sessionKeys(selectedSession).filter(({action}) => action !== 'rename').map(binding => ({...binding, hint: undefined}));

export const moreSessionKeys = afterResults([...sharedWithReader, ...featureKeys]);

export const searchKeys: Array<Binding<ListState>> = [
	{
		action: 'nextView',
		keys: ['tab'],
		description: 'Complete a filter, or go to the next tab',
		hint: ({state}) => shownCompletions(state).words.length > 0 ? 'complete' : tabs[adjacentTab(state.tab, 1)].title.toLowerCase(),
		async run(list) {
			if (!await complete(list)) {
				list.set(withTab(list.state, adjacentTab(list.state.tab, 1)));
			}
		},
	},
	{
		action: 'previousView',
		keys: ['shift+tab'],
		description: 'Go to the previous tab',
		run: list => list.set(withTab(list.state, adjacentTab(list.state.tab, -1))),
	},
	nextNeedKey,
	{action: 'restore', keys: ['ctrl+r'], description: 'Restore the interrupted sessions', run: restore},
	{
		action: 'toggleProject',
		keys: ['ctrl+g'],
		description: 'Show only this project, or all projects',
		hint: ({state}) => state.tab !== 'doctor' && (state.isProjectOnly ? 'all projects' : 'this project'),
		run: list => list.set({isProjectOnly: !list.state.isProjectOnly}),
	},
	{
		action: 'togglePreview',
		keys: ['ctrl+v', 'alt+v'],
		description: 'Show or hide the preview',
		hint: ({state}) => state.hasPreview === false && 'show preview',
		run: list => list.set({hasPreview: !(list.state.hasPreview ?? layout(list).preview)}),
	},
	{
		action: 'toggleCompact',
		keys: ['ctrl+]', 'alt+l'],
		description: 'Show one line per session, or two',
		run: list => list.set({isCompact: !layout(list).isCompact}),
	},
	{
		action: 'back',
		keys: ['esc'],
		description: 'Clear the query, then the marks, then quit',
		hint: ({state}) => state.field.text === '' ? (state.marked.length > 0 ? 'unmark' : 'quit') : 'clear',
		run(list) {
			if (list.state.field.text !== '') {
				list.set({field: createField('')});
			} else if (list.state.marked.length > 0) {
				list.set({marked: []});
			} else {
				list.app.back();
			}
		},
	},
	{
		action: 'quit',
		keys: ['ctrl+d'],
		description: 'Quit, if nothing is typed',
		when: ({state}) => state.field.text === '',
		run: ({app}) => app.host.finish({kind: 'quit'}),
	},
];

async function findFileToEdit(app: List['app'], row: ListRow | undefined): Promise<{path: string} | undefined> {
	if (row?.type !== 'agent') {
		return row?.type === 'finding' ? row.finding : (row?.type === 'change' ? row.change : undefined);
	}

	if (row.match) {
		return row.match;
	}

	const detail = await app.host.ask('detail', {kind: 'agent', key: row.agent.key});
	return detail.kind === 'agent' ? detail.agent.memoryIndex ?? detail.agent.definition : undefined;
}

async function restore({app}: List): Promise<void> {
	const candidates = await app.host.ask('restoreCandidates', app.host.passedOn);
	if (candidates.length === 0) {
		app.say('Nothing to restore: no session was interrupted.');
		return;
	}

	await app.open({
		view: 'checklist',
		destination: app.host.isDemo ? {layout: 'single'} : chooseDestination(),
		items: checklistItems(candidates, Date.now()),
		onAnswer: ({keys, layout}) => keys.length > 0 && app.host.finish({kind: 'open', sessions: candidates.filter(({id}) => keys.includes(id)), layout}),
	});
}

function mark(list: List): void {
	const row = selectedRow(list.state);
	if (row?.type !== 'session' || row.fold !== undefined || row.session.state === 'expired') {
		throw new UserError('Only a session that can be resumed can be marked.', '');
	}

	const {marked} = list.state;
	const others = marked.filter(({id}) => id !== row.key);
	list.set({marked: others.length < marked.length ? others : [...marked, row.session]});
	step(list, 1);
}
