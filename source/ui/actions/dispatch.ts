// A key becomes a named action, and the action a change of state.
import process from 'node:process';
import {longestQuery} from '../../search/query.js';
import type {App} from '../app.js';
import {failureOf} from '../../engine/failure.js';
import {edits, insert, type Field} from '../field.js';
import type {Key} from '../input.js';
import {actionFor, contextOf, takesText, type Action} from '../keys.js';
import type {Lister} from '../lister.js';
import {Page} from '../page.js';
import {currentList, isAnswered, withList, withTopScreen, type State} from '../state.js';
import type {Handler, Handlers} from './handlers.js';
import {listHandlers} from './list.js';
import {findingHandlers, pageHandlers, readerHandlers, soughtAs} from './panes.js';
import {checklistHandlers, dialogHandlers} from './questions.js';

const anywhere: Handlers = {
	help(app) {
		const screen = app.state.screens.at(-1);
		if (screen?.kind === 'page' && screen.pane.detail.kind === 'keys') {
			app.pop();
		} else {
			app.push({kind: 'page', pane: new Page({detail: {kind: 'keys', isReading: screen !== undefined}, hasCursor: false})});
		}
	},
	quit: app => app.host.finish({kind: 'quit'}),
	// The whole group, as the terminal would: we may be running under `npm start`.
	suspend: async app => app.host.terminal.lend(() => process.kill(0, 'SIGTSTP')),
	redraw: app => app.host.terminal.repaint(),
};

// These do not depend on which rows there are, so they need not wait for a search.
const needsNoRows = new Set<Action | undefined>(['back', 'help', 'quit', 'suspend', 'redraw', 'nextView', 'previousView', 'toggleProject', 'restore']);

export class Dispatcher {
	/** The action under way, which may be waiting for the answer to a question. */
	private running: Promise<void> | undefined;

	constructor(private readonly app: App, private readonly lister: Lister) {}

	/** A promise while the next key should wait. */
	press(key: Key): Promise<void> | undefined {
		const {app} = this;
		const context = contextOf(app.state);
		const action = actionFor(app.state, key.name);
		app.set({message: undefined});
		if (action !== undefined && action in edits) {
			this.edit(edits[action as keyof typeof edits]);
		} else if (action === undefined && key.text !== undefined && takesText(context)) {
			this.type(key.text);
		} else if (action !== undefined) {
			const handler = anywhere[action] ?? handlersOf(app.state)[action];
			const mustWait = context === 'list' && !needsNoRows.has(action) && !this.lister.isReady();
			return handler && this.run(mustWait ? this.onceAnswered(handler) : handler, key, action === 'accept' || action === 'back');
		}

		return undefined;
	}

	private run(handler: Handler, key: Key, mayAnswer: boolean): Promise<void> | undefined {
		const {app} = this;
		const report = (error: unknown) => {
			const {message, hint} = failureOf(error);
			app.say(`${message} ${hint}`, true);
		};

		const asked = new Promise<void>(resolve => {
			app.onQuestion = resolve;
		});
		const isInQuestion = app.state.dialog !== undefined || contextOf(app.state) === 'checklist';
		try {
			const work = handler(app, key)?.catch(report);
			this.running = isInQuestion ? this.running : work;
			// An answer lets the action that asked go on, and keys wait for that as they did before it asked.
			const awaited = isInQuestion && mayAnswer ? this.running : work;
			return awaited && Promise.race([awaited, asked]);
		} catch (error) {
			report(error);
			return undefined;
		}
	}

	// Someone who types a query and Enter without looking means the best match for it, not for what was on screen.
	private onceAnswered(handler: Handler): Handler {
		return async (app, key) => {
			await this.lister.ready();
			if (isAnswered(app.state)) {
				await handler(app, key);
			}
		};
	}

	private type(text: string): void {
		this.edit(field => {
			if (field.text.length + text.length > longestQuery) {
				this.app.say(`Only ${longestQuery} characters fit, so the rest was left out.`, true);
			}

			return insert(field, text);
		});
	}

	private edit(change: (field: Field) => Field): void {
		const {app} = this;
		const {dialog, screens} = app.state;
		const screen = screens.at(-1);
		if (dialog?.kind === 'input') {
			app.set({dialog: {...dialog, field: change(dialog.field)}});
		} else if (screen && screen.kind !== 'checklist') {
			const finding = change(screen.finding!);
			app.set(withTopScreen(app.state, {finding}));
			screen.pane.search(soughtAs(finding.text)?.highlighter);
		} else {
			const field = change(currentList(app.state).field);
			app.set(withList(app.state, {field}));
		}
	}
}

function handlersOf(state: State): Handlers {
	if (state.dialog) {
		return dialogHandlers;
	}

	const handlers = {list: listHandlers, reader: readerHandlers, page: pageHandlers, checklist: checklistHandlers, prompt: findingHandlers, choice: {}, field: {}};
	return handlers[contextOf(state)];
}
