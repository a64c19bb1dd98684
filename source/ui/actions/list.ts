import {UserError} from '../../basics/errors.js';
import {checklistItems} from '../../render/restore.js';
import type {App} from '../app.js';
import {contentOf, openPage, openTranscript, soughtBy} from '../contents.js';
import {views} from '../../engine/protocol.js';
import {foldKey} from '../../engine/opening.js';
import {fieldOf} from '../field.js';
import {geometryOf, rowHeight} from '../frame/geometry.js';
import {offersDemo} from '../hints.js';
import type {Key} from '../input.js';
import {currentList, currentSession, scrolledTo, selectedIndex, selectedRow, withList, withSelection, withView} from '../state.js';
import {edit} from './editor.js';
import type {Handlers} from './handlers.js';
import {sessionHandlers} from './launch.js';

const wheelLines = 3;

export const listHandlers: Handlers = {
	...sessionHandlers,
	async accept(app, key) {
		const row = selectedRow(app.state);
		if (app.state.marked.length > 0) {
			app.host.finish({kind: 'open', sessions: app.state.marked});
		} else if (row?.type === 'session' && row.fold) {
			setFold(app, !row.fold.isOpen);
		} else if (row?.type === 'session' && row.session.state !== 'expired') {
			await sessionHandlers.accept(app, key);
		} else if (row) {
			await open(app);
		} else if (offersDemo(app.state)) {
			app.host.finish({kind: 'demo'});
		}
	},
	read: open,
	async restore(app) {
		const candidates = await app.host.ask('restoreCandidates');
		if (candidates.length === 0) {
			app.say('Nothing to restore: no session was interrupted.');
			return;
		}

		const ids = await app.checklist('Reopen these sessions in tmux', checklistItems(candidates, Date.now())) ?? [];
		if (ids.length > 0) {
			app.host.finish({kind: 'open', sessions: candidates.filter(({id}) => ids.includes(id))});
		}
	},
	mark(app) {
		const row = selectedRow(app.state);
		if (row?.type !== 'session' || row.fold !== undefined || row.session.state === 'expired') {
			throw new UserError('Only a session that can be resumed can be marked.', '');
		}

		const {marked} = app.state;
		const others = marked.filter(({id}) => id !== row.key);
		app.set({marked: others.length < marked.length ? others : [...marked, row.session]});
		move(app, 1);
	},
	async dismiss(app) {
		const session = currentSession(app.state);
		if (session?.state !== 'interrupted') {
			throw new UserError('Only an interrupted session can be dismissed.', '');
		}

		await app.host.ask('dismiss', session);
		// It is about to leave the top of the list, and the next one to dismiss is below it.
		move(app, 1);
		app.say(`Dismissed “${session.title}”. It can still be resumed.`);
		await app.host.onStale();
	},
	async edit(app) {
		const row = selectedRow(app.state);
		const content = row && row.type !== 'session' ? await contentOf(app, row, false) : undefined;
		const file = content?.kind === 'page' ? content.pane.file : undefined;
		await edit(app, row?.type === 'agent' && row.match ? row.match : file);
	},
	nextView: app => turn(app, 1),
	previousView: app => turn(app, -1),
	toggleProject: app => app.set({isProjectOnly: !app.state.isProjectOnly}),
	expand: app => setFold(app, true),
	fold: app => setFold(app, false),
	down: app => move(app, 1),
	up: app => move(app, -1),
	pageDown: app => move(app, geometryOf(app.state).visibleRows),
	pageUp: app => move(app, -geometryOf(app.state).visibleRows),
	scrollDown: (app, key) => scroll(app, key, 1),
	scrollUp: (app, key) => scroll(app, key, -1),
	select(app, key) {
		const index = rowUnder(app, key);
		if (index !== undefined) {
			move(app, index - selectedIndex(currentList(app.state)));
		}
	},
	back(app) {
		if (currentList(app.state).field.text !== '') {
			app.set(withList(app.state, {field: fieldOf('')}));
		} else if (app.state.marked.length > 0) {
			app.set({marked: []});
		} else {
			app.host.finish({kind: 'quit'});
		}
	},
};

// A match in a run or a note opens on top of its session or its agent, so that going back leads there.
async function open(app: App): Promise<void> {
	const row = selectedRow(app.state);
	if (!row) {
		return;
	}

	const sought = soughtBy(app.state, row);
	const look = {highlighter: sought?.highlighter, hasCursor: true};
	const content = await contentOf(app, row, true);
	if (row.type === 'session' && row.place?.isRun && row.session.path !== undefined) {
		app.push({...await openTranscript(app, row.session, look), sought});
	} else if (row.type === 'agent' && row.match && app.state.view === 'agents') {
		app.push({...await openPage(app, {kind: 'agent', key: row.key}, look), sought});
	}

	app.push({...content, sought});
}

function move(app: App, by: number): void {
	const state = withSelection(app.state, selectedIndex(currentList(app.state)) + by);
	const list = currentList(state);
	app.set(withList(state, {top: scrolledTo(selectedIndex(list), list.top, list.listing?.rows.length ?? 0, geometryOf(state).visibleRows)}));
}

function turn(app: App, by: number): void {
	app.set(withView(app.state, views.at((views.indexOf(app.state.view) + by) % views.length)!));
}

function setFold(app: App, isOpen: boolean): void {
	const row = selectedRow(app.state);
	const key = row?.type === 'session' && (row.fold ?? row.isInFold) ? foldKey(row.session) : undefined;
	if (key !== undefined) {
		const openFolds = [...app.state.openFolds.filter(other => other !== key), ...isOpen ? [key] : []];
		app.set(withList({...app.state, openFolds}, isOpen ? {} : {selectedKey: key}));
	}
}

// The wheel acts on whatever it is over.
function scroll(app: App, key: Key, direction: number): void {
	if (key.row === undefined || rowUnder(app, key) === undefined) {
		app.state.preview?.pane.scroll(direction * (key.row === undefined ? 1 : wheelLines));
		app.host.onChange();
	} else {
		move(app, direction);
	}
}

function rowUnder({state}: App, {row = -1, column = 0}: Key): number | undefined {
	const {top, list: area, visibleRows} = geometryOf(state);
	const list = currentList(state);
	const first = scrolledTo(selectedIndex(list), list.top, list.listing?.rows.length ?? 0, visibleRows);
	return row >= top && row < top + area.height && column <= area.width ? first + Math.floor((row - top) / rowHeight) : undefined;
}
