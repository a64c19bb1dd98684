// Every key, once. Dispatch, the footer, the help screen and docs/keys.md all read this table.
import {acceptHint, backHint, dismissHint, editHint, foldHint, listHint, markHint, matchHint, pinHint, projectHint, readHint, viewHint, type Hint} from './hints.js';
import type {ReaderView} from './reader/reader.js';
import {currentList, type State} from './state.js';

/** `field` is wherever text is typed, `prompt` a question that takes text, and `choice` one that takes an option. */
export type Context = 'list' | 'reader' | 'page' | 'checklist' | 'choice' | 'prompt' | 'field';

export type Binding<Name extends string = string> = {
	action: Name;
	keys: string[];
	/** Further keys for where nothing is being typed, so that letters are free. */
	letters?: string[];
	contexts: Context[];
	description: string;
	/** Its word in the footer, while it has one. */
	hint?: string | Hint;
};

const everywhere: Context[] = ['list', 'reader', 'page', 'checklist', 'choice', 'prompt'];
const panes: Context[] = ['reader', 'page'];
const withSession: Context[] = ['list', 'reader'];

const sections = {
	Sessions: [
		{action: 'accept', keys: ['enter'], contexts: everywhere, description: 'Resume the session, or open what is selected', hint: acceptHint},
		{action: 'read', keys: ['ctrl+o'], letters: ['o'], contexts: ['list', ...panes], description: 'Read the transcript, a subagent’s run, or where a note was written', hint: readHint},
		{action: 'restore', keys: ['ctrl+r'], contexts: ['list'], description: 'Restore the interrupted sessions in tmux'},
		{action: 'fork', keys: ['ctrl+t'], contexts: withSession, description: 'Fork the session under a new name', hint: listHint('fork')},
		{action: 'copyCommand', keys: ['ctrl+y'], contexts: withSession, description: 'Copy the command that resumes it', hint: listHint('copy command')},
		{action: 'rename', keys: ['f2', 'alt+n'], contexts: withSession, description: 'Resume it under a new name'},
		{action: 'pin', keys: ['f3', 'alt+p'], contexts: withSession, description: 'Pin it, so that it never expires, or unpin it', hint: pinHint},
		{action: 'mark', keys: ['ctrl+x'], letters: ['space', 'x'], contexts: ['list', 'checklist'], description: 'Mark or unmark it, to open several in tmux', hint: markHint},
		{action: 'markAll', keys: [], letters: ['a'], contexts: ['checklist'], description: 'Tick all, or none', hint: 'all'},
		{action: 'dismiss', keys: ['ctrl+d'], contexts: ['list'], description: 'Dismiss an interrupted session', hint: dismissHint},
	],
	Finding: [
		{action: 'nextView', keys: ['tab'], contexts: ['list'], description: 'Next view: Sessions, Agents, Doctor', hint: viewHint},
		{action: 'previousView', keys: ['shift+tab'], contexts: ['list'], description: 'Previous view'},
		{action: 'toggleProject', keys: ['ctrl+g'], contexts: ['list'], description: 'This project only, or all projects', hint: projectHint},
		{action: 'search', keys: [], letters: ['/'], contexts: panes, description: 'Search in what is being read', hint: 'search'},
		{action: 'nextMatch', keys: [], letters: ['n'], contexts: panes, description: 'Next match', hint: matchHint},
		{action: 'previousMatch', keys: [], letters: ['N'], contexts: panes, description: 'Previous match'},
	],
	Reading: [
		{action: 'expand', keys: ['right'], letters: ['l'], contexts: ['list', ...panes], description: 'Expand a call or a row of repeated runs; follow a link', hint: foldHint('expand')},
		{action: 'fold', keys: ['left'], letters: ['h'], contexts: ['list', ...panes], description: 'Fold it again; come back from a link', hint: foldHint('fold')},
		{action: 'nextPrompt', keys: [], letters: [']', '}'], contexts: ['reader'], description: 'Next prompt', hint: 'next prompt'},
		{action: 'previousPrompt', keys: [], letters: ['[', '{'], contexts: ['reader'], description: 'Previous prompt'},
		{action: 'toggleTools', keys: [], letters: ['t'], contexts: ['reader'], description: 'Expand or fold every tool call', hint: 'tools'},
		{action: 'toggleThinking', keys: [], letters: ['T'], contexts: ['reader'], description: 'Show or hide thinking', hint: 'thinking'},
		{action: 'copyMessage', keys: [], letters: ['y'], contexts: ['reader'], description: 'Copy the message', hint: 'copy'},
		{action: 'edit', keys: ['f4'], letters: ['e'], contexts: ['list', 'page'], description: 'Open the file in $VISUAL or $EDITOR', hint: editHint},
	],
	Moving: [
		{action: 'down', keys: ['down', 'ctrl+n'], letters: ['j'], contexts: everywhere, description: 'Down'},
		{action: 'up', keys: ['up', 'ctrl+p'], letters: ['k'], contexts: everywhere, description: 'Up'},
		{action: 'pageDown', keys: ['pagedown'], letters: ['space', 'f', 'ctrl+f'], contexts: ['list', ...panes], description: 'A screen down'},
		{action: 'pageUp', keys: ['pageup'], letters: ['b', 'ctrl+b'], contexts: ['list', ...panes], description: 'A screen up'},
		{action: 'halfDown', keys: [], letters: ['d', 'ctrl+d'], contexts: panes, description: 'Half a screen down'},
		{action: 'halfUp', keys: [], letters: ['u', 'ctrl+u'], contexts: panes, description: 'Half a screen up'},
		{action: 'scrollDown', keys: ['shift+down', 'wheeldown'], letters: ['J'], contexts: ['list', ...panes], description: 'Scroll the text or the preview down'},
		{action: 'scrollUp', keys: ['shift+up', 'wheelup'], letters: ['K'], contexts: ['list', ...panes], description: 'Scroll it up'},
		{action: 'toStart', keys: [], letters: ['g', 'home', '<'], contexts: panes, description: 'To the start'},
		{action: 'toEnd', keys: [], letters: ['G', 'end', '>', 'F'], contexts: panes, description: 'To the end, where a running session is followed'},
		{action: 'select', keys: ['click'], contexts: ['list'], description: 'Select a row'},
	],
	Typing: [
		{action: 'cursorLeft', keys: ['left', 'ctrl+b'], contexts: ['field'], description: 'A character left'},
		{action: 'cursorRight', keys: ['right', 'ctrl+f'], contexts: ['field'], description: 'A character right'},
		{action: 'wordLeft', keys: ['alt+b', 'ctrl+left', 'alt+left'], contexts: ['field'], description: 'A word left'},
		{action: 'wordRight', keys: ['alt+f', 'ctrl+right', 'alt+right'], contexts: ['field'], description: 'A word right'},
		{action: 'cursorStart', keys: ['home', 'ctrl+a'], contexts: ['field'], description: 'To the start of the line'},
		{action: 'cursorEnd', keys: ['end', 'ctrl+e'], contexts: ['field'], description: 'To its end'},
		{action: 'deleteLeft', keys: ['backspace'], contexts: ['field'], description: 'Delete a character'},
		{action: 'deleteRight', keys: ['delete'], contexts: ['field'], description: 'Delete the next one'},
		{action: 'deleteWord', keys: ['ctrl+w', 'alt+backspace'], contexts: ['field'], description: 'Delete a word'},
		{action: 'deleteToStart', keys: ['ctrl+u'], contexts: ['field'], description: 'Delete to the start'},
		{action: 'deleteToEnd', keys: ['ctrl+k'], contexts: ['field'], description: 'Delete to the end'},
	],
	Everywhere: [
		{action: 'help', keys: ['f1'], letters: ['?'], contexts: ['list', ...panes], description: 'These keys', hint: 'keys'},
		{action: 'back', keys: ['esc'], letters: ['q'], contexts: everywhere, description: 'Go back; in the list, clear the query and then quit', hint: backHint},
		{action: 'quit', keys: ['ctrl+c'], contexts: everywhere, description: 'Quit'},
		{action: 'suspend', keys: ['ctrl+z'], contexts: everywhere, description: 'Suspend'},
		{action: 'redraw', keys: ['ctrl+l'], contexts: everywhere, description: 'Redraw'},
	],
} as const satisfies Record<string, Binding[]>;

export type Action = typeof sections[keyof typeof sections][number]['action'];

export const keySections = Object.entries(sections) as Array<[title: string, bindings: Array<Binding<Action>>]>;

const bindings = keySections.flatMap(([, section]) => section);

export function contextOf({dialog, screens}: State): Context {
	const screen = screens.at(-1);
	if (dialog) {
		return dialog.kind === 'input' ? 'prompt' : 'choice';
	}

	return screen && 'finding' in screen && screen.finding ? 'prompt' : screen?.kind ?? 'list';
}

export function takesText(context: Context): boolean {
	return context === 'list' || context === 'prompt';
}

export function keysIn(context: Context, {keys, letters = []}: Binding): string[] {
	return takesText(context) ? keys : [...keys, ...letters];
}

export function actionFor(state: State, key: string): Action | undefined {
	const context = contextOf(state);
	const find = (wanted: Context) => bindings.find(binding => binding.contexts.includes(wanted) && keysIn(context, binding).includes(key))?.action;
	// Left and right fold rows only while there is no query for them to move in.
	const isEditing = context === 'prompt' || (context === 'list' && currentList(state).field.text !== '');
	return isEditing ? find('field') ?? find(context) : find(context);
}

/** In the order of the table. */
export function hintsFor(state: State, selected?: ReaderView['selected']): Array<{action: Action; key: string; word: string}> {
	const context = contextOf(state);
	return bindings.filter(({contexts}) => contexts.includes(context)).flatMap(({action, keys, letters, hint}) => {
		const word = typeof hint === 'function' ? hint(state, selected) : hint;
		const key = (action === 'mark' && !takesText(context) ? undefined : keys[0]) ?? letters![0]!;
		return word ? [{action, key, word}] : [];
	});
}

export function keyFor(action: Action): string {
	return bindings.find(binding => binding.action === action)!.keys[0]!;
}
