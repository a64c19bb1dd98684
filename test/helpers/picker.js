// The picker in ink-testing-library, with the real engine and index in the test's own process. Keys go in as a terminal's bytes.
import {setImmediate as nextTurn} from 'node:timers/promises';
import {stripVTControlCharacters} from 'node:util';
import {render} from 'ink-testing-library';
import {createElement} from 'react';
import {expect, onTestFinished, vi} from 'vitest';
import {Catalog} from '../../source/catalog/catalog.js';
import {Engine} from '../../source/engine/engine.js';
import {App} from '../../source/ui/app.js';
import {Root} from '../../source/ui/components/root.js';
import {press, reboundKeys} from '../../source/ui/keys.js';
import {initialState} from '../../source/ui/list/initial-state.js';
import {readKeys} from '../../source/ui/terminal/keyboard.js';
import {views} from '../../source/ui/views/index.js';

const sequences = {up: '[A', down: '[B', right: '[C', left: '[D', 'alt+left': '[1;3D', 'shift+tab': '[Z', f1: 'OP', f2: 'OQ', f3: 'OR', esc: ''};
const characters = {enter: '\r', tab: '\t', space: ' ', backspace: '\u007F', 'ctrl+/': '\u001F', 'ctrl+space': '\0'};

function keyBytes(name) {
	if (Object.hasOwn(sequences, name)) {
		return `\u001B${sequences[name]}`;
	}

	return characters[name] ?? (name.startsWith('ctrl+') ? String.fromCodePoint(name.codePointAt(5) & 0x1F) : name);
}

/** The picker takes an escape character for the Esc key only after a pause, so this makes that timer fire at once. */
async function pressEscape(stdin) {
	vi.useFakeTimers({toFake: ['setTimeout']});
	stdin.write('\u001B');
	vi.runOnlyPendingTimers();
	vi.useRealTimers();
	await nextTurn();
}

/** The library's screen is 100 columns wide, so `columns` cannot be more. `keys` is the setting of that name. */
export async function openPicker(home, {columns = 100, rows = 30, query = '', isIndexed = true, keys = {}} = {}) {
	const profiles = [await home.profile()];
	const size = {width: columns, height: rows};
	const catalog = new Catalog(profiles);
	const engine = new Engine({profiles, shouldRefresh: true}, news => app.refresh(news));
	const app = new App({
		views,
		profiles,
		ask: async (method, ...parameters) => structuredClone(await engine[method](...parameters)),
		terminal: {copy: async text => `Copied ${picker.copied.push(text)}.`, placeCursor() {}},
		palette: 'colour',
		keys: reboundKeys(keys, views),
		passedOn: [],
		isDemo: false,
		finish(outcome) {
			picker.outcome ??= outcome;
		},
	}, size);
	const firstState = initialState({profiles, query, isExact: false}, size);
	await app.open({view: 'list', state: firstState});
	const ink = render(createElement(Root, {app}));
	let isPaused = false;
	ink.stdin.pause = () => {
		isPaused = true;
	};

	ink.stdin.resume = () => {
		isPaused = false;
	};

	const stopReading = readKeys(ink.stdin, key => press(app, key));

	const picker = {
		app,
		firstState,
		firstFrame: ink.lastFrame(),
		copied: [],
		outcome: undefined,
		screen: () => stripVTControlCharacters(ink.lastFrame()),
		rawScreen: ink.lastFrame,
		notice: news => app.refresh(news),
		/** What the background indexer would do. */
		async refresh() {
			await catalog.use(() => catalog.refresh(() => undefined));
			await app.refresh({kind: 'refreshed'});
			await nextTurn();
		},
		/** Returns once the picker is reading again. */
		async send(bytes) {
			await (bytes === '\u001B' ? pressEscape(ink.stdin) : ink.stdin.write(bytes));
			await expect.poll(() => isPaused, {interval: 2}).toBe(false);
		},
		async press(...names) {
			for (const name of names) {
				await picker.send(keyBytes(name));
			}
		},
		type: text => picker.send(text),
		resize: (width, height) => app.set({size: {width, height}}),
		async waitFor(pattern) {
			await expect.poll(picker.screen).toMatch(pattern);
			return picker.screen();
		},
	};
	onTestFinished(() => {
		stopReading();
		ink.unmount();
		catalog.close();
	});
	if (isIndexed) {
		await picker.refresh();
		await picker.waitFor(/Doctor \d/);
	}

	return picker;
}

/** The title line of the selected row, without the preview beside it. */
export function selected(screen) {
	return screen.split('\n').slice(2).find(line => line.startsWith(' ❯'))?.split('│ ')[0].trimEnd() ?? '';
}
