// Dialogs and the checklist.
import type {App} from '../app.js';
import {withTopScreen, type Dialog, type Screen} from '../state.js';
import type {Handlers} from './handlers.js';

type Checklist = Extract<Screen, {kind: 'checklist'}>;

export const dialogHandlers: Handlers = {
	accept({state}) {
		const dialog = state.dialog!;
		if (dialog.kind === 'input') {
			dialog.answer(dialog.field.text.trim());
		} else {
			dialog.answer(dialog.index);
		}
	},
	back: ({state}) => state.dialog!.answer(undefined),
	down: app => app.set({dialog: stepped(app.state.dialog!, 1)}),
	up: app => app.set({dialog: stepped(app.state.dialog!, -1)}),
};

export const checklistHandlers: Handlers = {
	accept: app => checklistOf(app).answer(checklistOf(app).items.filter(({isTicked}) => isTicked).map(({key}) => key)),
	back: app => checklistOf(app).answer(undefined),
	down: app => change(app, ({index, items}) => ({index: Math.min(items.length - 1, index + 1)})),
	up: app => change(app, ({index}) => ({index: Math.max(0, index - 1)})),
	mark: app => change(app, ({index, items}) => ({items: items.with(index, {...items[index]!, isTicked: !items[index]!.isTicked})})),
	markAll: app => change(app, ({items}) => ({items: items.map(item => ({...item, isTicked: items.some(({isTicked}) => !isTicked)}))})),
};

function stepped(dialog: Dialog, by: number): Dialog {
	return dialog.kind === 'choice' ? {...dialog, index: (dialog.index + by + dialog.options.length) % dialog.options.length} : dialog;
}

function checklistOf({state}: App): Checklist {
	return state.screens.at(-1) as Checklist;
}

function change(app: App, changeOf: (checklist: Checklist) => Partial<Checklist>): void {
	app.set(withTopScreen(app.state, changeOf(checklistOf(app))));
}
