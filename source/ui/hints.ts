// What a key would do just now, in a word or two for the footer.
import {views} from '../engine/protocol.js';
import type {ReaderView} from './reader/reader.js';
import {currentList, currentSession, selectedRow, type State} from './state.js';

/** `selected` is what is under the cursor in the reader. Nothing leaves the key out of the footer. */
export type Hint = (state: State, selected?: ReaderView['selected']) => string | false | undefined;

export const acceptHint: Hint = state => {
	const screen = state.screens.at(-1);
	if (state.dialog) {
		return state.dialog.kind === 'choice' ? 'choose' : 'go on';
	}

	if (screen?.kind === 'checklist') {
		return `open ${screen.items.filter(({isTicked}) => isTicked).length} in tmux`;
	}

	if (screen) {
		return screen.finding ? 'search' : (screen.kind === 'reader' ? 'resume' : screen.pane.selected?.target && 'open');
	}

	return state.marked.length > 0 ? `open ${state.marked.length} in tmux` : rowHint(state);
};

function rowHint(state: State): string | false {
	const row = selectedRow(state);
	if (row?.type !== 'session') {
		return row ? 'open' : offersDemo(state) && 'try the demo';
	}

	if (row.fold) {
		return row.fold.isOpen ? 'fold' : 'expand';
	}

	return row.session.state === 'expired' ? 'show prompts' : (row.session.process?.isBackground ? 'attach' : 'resume');
}

export function offersDemo({isIndexed, isDemo, fleet, view}: State): boolean {
	return isIndexed && !isDemo && fleet?.sessions === 0 && fleet.expired === 0 && view === 'sessions';
}

export const readHint: Hint = state => {
	const screen = state.screens.at(-1);
	if (screen?.kind === 'page') {
		return screen.pane.write && 'read the write';
	}

	return !screen && currentSession(state)?.path !== undefined && 'read';
};

/** For what can be done to a session in the list. The reader's footer has enough of its own. */
export function listHint(word: string): Hint {
	return state => state.screens.length === 0 && currentSession(state)?.path !== undefined && word;
}

export const pinHint: Hint = state => listHint(currentSession(state)?.isPinned ? 'unpin' : 'pin')(state);

export const markHint: Hint = ({screens, marked}) => screens.length > 0 ? 'tick' : marked.length > 0 && 'mark';

export const dismissHint: Hint = state => currentSession(state)?.state === 'interrupted' && 'dismiss';

export const viewHint: Hint = ({view}) => views[(views.indexOf(view) + 1) % views.length];

export const projectHint: Hint = ({view, isProjectOnly}) => view !== 'doctor' && (isProjectOnly ? 'all projects' : 'this project');

export function foldHint(word: 'expand' | 'fold'): Hint {
	return (_, selected) => (word === 'expand' ? selected?.canExpand : selected?.canFold) && (word === 'expand' && selected?.isRun ? 'open the run' : word);
}

export const matchHint: Hint = ({screens}) => {
	const screen = screens.at(-1);
	return screen?.kind !== 'checklist' && screen?.sought !== undefined && 'next match';
};

export const editHint: Hint = state => {
	const screen = state.screens.at(-1);
	return (screen ? screen.kind === 'page' && screen.pane.file !== undefined : (selectedRow(state)?.type ?? 'session') !== 'session') && 'edit';
};

export const backHint: Hint = state => {
	const screen = state.screens.at(-1);
	if (state.dialog ?? (screen?.kind === 'checklist' || screen?.finding)) {
		return 'cancel';
	}

	return screen ? 'back' : (currentList(state).field.text === '' && state.marked.length === 0 ? 'quit' : 'clear');
};
