// The picker in ink-testing-library, with the real engine and index in the test's own process.
import {stripVTControlCharacters} from 'node:util';
import {render} from 'ink-testing-library';
import {createElement} from 'react';
import {expect, onTestFinished} from 'vitest';
import {Catalog} from '../../source/catalog/catalog.js';
import {Root} from '../../source/ui/components/root.js';
import {Controller} from '../../source/ui/controller.js';
import {Engine} from '../../source/engine/engine.js';
import {openingState} from '../../source/ui/pick.js';

/** The library's screen is 100 columns wide, so `columns` cannot be more. */
export async function openPicker(home, {columns = 100, rows = 30, query = '', isIndexed = true} = {}) {
	const profiles = [await home.profile()];
	const catalog = new Catalog(profiles);
	const engine = new Engine({profiles, shouldRefresh: true}, news => controller.notice(news));
	const state = openingState({profiles, query, isExact: false, isDemo: false}, {columns, rows});
	const element = state => createElement(Root, {state, palette: 'colour'});
	const ink = render(element(state));
	const picker = {
		firstState: state,
		firstFrame: ink.lastFrame(),
		copied: [],
		outcome: undefined,
		screen: () => stripVTControlCharacters(ink.lastFrame()),
		rawScreen: ink.lastFrame,
		state: () => controller.app.state,
		notice: news => controller.notice(news),
		/** What the background indexer would do. */
		async refresh() {
			await catalog.use(() => catalog.refresh(() => undefined));
			await controller.notice({kind: 'refreshed'});
		},
		async press(...names) {
			for (const name of names) {
				await controller.press({name, text: name.length === 1 ? name : undefined});
			}
		},
		resize: (columns, rows) => controller.app.set({size: {columns, rows}}),
		type: text => controller.press({name: 'paste', text}),
		async waitFor(pattern) {
			await expect.poll(picker.screen).toMatch(pattern);
			return picker.screen();
		},
	};
	const controller = new Controller(state, {
		ask: async (method, ...parameters) => structuredClone(await engine[method](...parameters)),
		terminal: {copy: text => picker.copied.push(text)},
		passedOn: [],
		draw: state => ink.rerender(element(state)),
		finish(outcome) {
			picker.outcome = outcome;
		},
		fail(error) {
			throw error;
		},
	});
	onTestFinished(() => {
		controller.stop();
		ink.unmount();
		catalog.close();
	});
	controller.schedule();
	await (isIndexed && picker.refresh());
	return picker;
}

/** The title line of the selected row, without the preview beside it. */
export function selected(screen) {
	return screen.split('\n').slice(2).find(line => line.startsWith(' ❯'))?.split('│ ')[0].trimEnd() ?? '';
}
