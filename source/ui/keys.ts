// From a key to the binding that takes it. The footer, the help and docs/keys.md read the same bindings.
import {configError, type Config} from '../config/config.js';
import {getOrAdd} from '../basics/maps.js';
import {longestQuery} from '../search/query.js';
import type {App, Binding, Host, Screen, View} from './app.js';
import {edits, insert, type Field} from './field.js';
import {layOutHints, type Hint} from './hints.js';
import {menuEntries} from './menu.js';
import {isKeyName, type Key} from './terminal/decoder.js';

type TypingState = {field: Field};

type KeyMap = Map<string, Array<Binding<any>>>;

// An editing key that would change nothing is free for the view: ctrl+k moves up when there is nothing to delete.
const editingKey = (action: keyof typeof edits, keys: string[], description: string): Binding<TypingState> => ({
	action,
	keys,
	description,
	when({state: {field}}) {
		const {text, cursor} = edits[action](field);
		return text !== field.text || cursor !== field.cursor;
	},
	run: screen => screen.set({field: edits[action](screen.state.field)}),
});

const typingKeys = [
	editingKey('cursorLeft', ['left', 'ctrl+b'], 'Move one character left'),
	editingKey('cursorRight', ['right', 'ctrl+f'], 'Move one character right'),
	editingKey('wordLeft', ['alt+b', 'ctrl+left', 'alt+left'], 'Move one word left'),
	editingKey('wordRight', ['alt+f', 'ctrl+right', 'alt+right'], 'Move one word right'),
	editingKey('cursorStart', ['home', 'ctrl+a'], 'Move to the start of the line'),
	editingKey('cursorEnd', ['end', 'ctrl+e'], 'Move to the end of the line'),
	editingKey('deleteLeft', ['backspace'], 'Delete the previous character'),
	editingKey('deleteRight', ['delete', 'ctrl+d'], 'Delete the next character'),
	editingKey('deleteWord', ['ctrl+w', 'alt+backspace'], 'Delete the previous word'),
	editingKey('deleteToStart', ['ctrl+u'], 'Delete to the start of the line'),
	editingKey('deleteToEnd', ['ctrl+k'], 'Delete to the end of the line'),
];

const globalKeys: Array<Binding<any>> = [
	{
		action: 'help',
		keys: ['?', 'ctrl+_', 'f1'],
		description: 'Show or close this help',
		hint: ({app, view}) => view !== app.host.views.help && 'help',
		when: ({view}) => !view.placement,
		run: async screen => screen.view === screen.app.host.views.help ? screen.app.back() : screen.app.open({view: 'help', screen}),
	},
	{
		action: 'back',
		keys: ['esc', 'q'],
		description: 'Go back',
		hint: ({view}) => view.placement ? 'cancel' : 'back',
		run: ({app}) => app.back(),
	},
	{action: 'quit', keys: ['ctrl+c'], description: 'Quit', run: ({app}) => app.host.finish({kind: 'quit'})},
	{action: 'suspend', keys: ['ctrl+z'], description: 'Suspend to the shell', run: async ({app}) => app.host.terminal.suspend()},
	{action: 'redraw', keys: ['ctrl+l'], description: 'Redraw the screen', run: ({app}) => app.host.terminal.repaint()},
];

/** A view's own keys and those that every view has, by their headings. */
export function keySections(view: View<any, any>): Array<[heading: string, bindings: Array<Binding<any>>]> {
	return Object.entries({...view.keys, ...view.takesText && {Typing: typingKeys}, Everywhere: globalKeys});
}

/** Runs the binding for a key, or types its text. Returns a promise if the next key has to wait for the action to finish. */
export function press(app: App, key: Key): Promise<void> | undefined {
	const screen = app.state.screens.at(-1)!;
	const clicked = findClickedHint(screen, key);
	if (app.state.message) {
		app.set({message: undefined});
	}

	// Ctrl+C quits whatever the settings say.
	const binding = key.name === 'ctrl+c' ? globalKeys.find(({action}) => action === 'quit') : clicked ?? findBinding(screen, key.name);
	app.lastAction = binding?.action ?? (key.name === 'right' ? app.lastAction : undefined);
	try {
		const done = binding ? binding.run(screen, clicked ? {name: ''} : key) : typeText(screen, key);
		return done ? done.then(async () => app.launching, app.report) : app.launching;
	} catch (error) {
		app.report(error);
		return undefined;
	}
}

/** The second click of a double click is ignored, because the first may have put another hint in that place. */
function findClickedHint(screen: Screen, {name, row, column = 0, isDoubleClick}: Key): Binding<any> | undefined {
	const {size, message} = screen.app.state;
	const isOnHints = name === 'click' && !isDoubleClick && row === size.height - 1 && !message && screen.view.placement !== 'footer';
	return isOnHints ? layOutHints(screen, footerHints(screen)).find(({start, end}) => column >= start && column < end)?.binding : undefined;
}

function typeText(screen: Screen, {text}: Key): Promise<void> | undefined {
	if (text === undefined || !screen.view.takesText) {
		return text === undefined ? undefined : screen.view.onText?.(screen, text);
	}

	const {field} = screen.state as TypingState;
	if (field.text.length + text.length > longestQuery) {
		screen.app.say(`Only ${longestQuery} characters fit, so the rest was left out.`, true);
	}

	screen.set({field: insert(field, text)});
	return undefined;
}

function findBinding(screen: Screen, key: string): Binding<any> | undefined {
	const {app, view} = screen;
	const isQuestionInText = key === '?' && view.takesText && (screen as Screen<TypingState>).state.field.text !== '';
	return isQuestionInText ? undefined : getKeyMap(app, view).get(key)?.find(binding => binding.when?.(screen) ?? true);
}

// Each view's key map is cached, because the footer looks up many keys in every frame.
const keyMaps = new WeakMap<App, Map<View<any, any>, KeyMap>>();

function getKeyMap(app: App, view: View<any, any>): KeyMap {
	return getOrAdd(getOrAdd(keyMaps, app, () => new Map<View<any, any>, KeyMap>()), view, () => {
		const map: KeyMap = new Map();
		for (const binding of [...view.takesText ? typingKeys : [], ...Object.values(view.keys).flat(), ...globalKeys]) {
			for (const key of boundKeys(binding, view, app.host.keys)) {
				getOrAdd(map, key, () => []).push(binding);
			}
		}

		return map;
	});
}

/**
The keys of a binding after the `keys` setting. A key that the user gave to one action is taken from the others.
In a view that takes text, characters are typed and so are not keys, except `?`.
*/
export function boundKeys({action, keys}: Binding<any>, view: View<any, any>, rebound: Host['keys']): string[] {
	const taken = new Set([...rebound.values()].flat());
	const all = rebound.get(action) ?? keys.filter(key => !taken.has(key));
	return view.takesText ? all.filter(key => key === '?' || ([...key].length > 1 && key !== 'space')) : all;
}

/** What the footer offers: each binding that has a hint, with the keys that would reach it just now. */
export function footerHints(screen: Screen): Hint[] {
	return [...Object.values(screen.view.keys).flat(), ...globalKeys].flatMap(binding => {
		const text = typeof binding.hint === 'function' ? binding.hint(screen) : binding.hint;
		const key = text && describeKeys(screen, binding);
		return text && key ? [{binding, key, text}] : [];
	});
}

/** The keys that reach an action, for a message that names them. */
export function keyFor(screen: Screen, action: string): string {
	const {app, view} = screen;
	const binding = keySections(view).flatMap(([, bindings]) => bindings).find(binding => binding.action === action)!;
	return describeKeys(screen, binding) ?? boundKeys(binding, view, app.host.keys)[0] ?? `“${action}” in the help`;
}

// A Mac as it comes sends none of these: Option types a character, and the system takes Ctrl+Space and the function keys.
const keysThatMayNotArrive = /^(?:alt\+.*|f\d+|ctrl\+space)$/;
const arrows: Record<string, string> = {left: '←', right: '→'};

/** One key, such as `ctrl+o`, or the menu's key and a letter, such as `→ p`. */
function describeKeys(screen: Screen, binding: Binding<any>): string | undefined {
	const {app, view} = screen;
	const key = boundKeys(binding, view, app.host.keys).find(key => findBinding(screen, key) === binding);
	const isReliable = key !== undefined && (app.host.keys.has(binding.action) || !keysThatMayNotArrive.test(key));
	const opener = isReliable || !binding.menu ? undefined : Object.values(view.keys).flat().find(({action}) => action === 'menu');
	const menuKey = opener && menuEntries(screen).some(entry => entry.binding === binding) && describeKeys(screen, opener);
	return menuKey ? `${menuKey} ${binding.menu!.letter}` : key && (arrows[key] ?? key);
}

/** Checks the `keys` setting against the actions that exist. */
export function reboundKeys(setting: Config['keys'], views: Host['views']): Host['keys'] {
	const actions = new Set(Object.values(views).flatMap(view => keySections(view).flatMap(([, bindings]) => bindings.map(({action}) => action))));
	return new Map(Object.entries(setting).map(([action, given]) => {
		// Most terminals send the same byte for both. Terminal.app sends it only for the second, so that is its name here.
		const keys = [given].flat().map(key => key === 'ctrl+/' ? 'ctrl+_' : key);
		const invalid = keys.find(key => !isKeyName(key));
		if (!actions.has(action)) {
			throw configError(`“keys.${action}” is not an action`, `The actions are ${[...actions].sort().join(', ')}.`, ['keys', action]);
		}

		if (invalid !== undefined) {
			const hint = 'Write keys as the help does: "p", "ctrl+s", "alt+p", "f3", "shift+up".';
			throw configError(`“keys.${action}” has “${invalid}”, which is not a key that can be used`, hint, ['keys', action]);
		}

		return [action, keys];
	}));
}
