// Moving about the list, with keys and the mouse.
import {scrollBy} from '../actions/scrolling.js';
import type {Binding} from '../app.js';
import {press} from '../keys.js';
import type {Key} from '../terminal/decoder.js';
import {complete, isFilterUnfinished, shownCompletions} from './completion.js';
import {getEnterAction} from './enter.js';
import {isCollapsed, setFold} from './folds.js';
import {computeLayout} from './layout.js';
import {menuKey, openMenu} from './menu-keys.js';
import {
	selectedIndex, selectedRow, withSelection, withTab, type List, type ListState,
} from './state.js';
import {tabAt} from './tabs.js';
import {afterResults, waitForResults} from './wait-for-results.js';

const steppingKeys = afterResults([
	{action: 'down', keys: ['down', 'ctrl+n', 'ctrl+j'], description: 'Move down', run: list => step(list, 1)},
	{action: 'up', keys: ['up', 'ctrl+p', 'ctrl+k'], description: 'Move up', run: list => step(list, -1)},
	{action: 'pageDown', keys: ['pagedown'], description: 'Move a page down', run: list => step(list, layout(list).screenful)},
	{action: 'pageUp', keys: ['pageup'], description: 'Move a page up', run: list => step(list, -layout(list).screenful)},
]);

const expandKey: Binding<ListState> = {
	action: 'expand',
	keys: ['right'],
	description: 'Complete a filter, or expand a team or a group',
	hint: ({state}) => isCollapsed(selectedRow(state)) && 'expand',
	// Someone who holds `right` down to reach the end of the query must not get the menu, so for them only a completion that is shown counts.
	when: ({app, state}) => (app.lastAction === 'cursorRight' ? shownCompletions(state).words.length > 0 : isFilterUnfinished(state)) || isCollapsed(selectedRow(state)),
	async run(list, key) {
		if (await complete(list)) {
			return;
		}

		await waitForResults(list);
		if (isCollapsed(selectedRow(list.state))) {
			setFold(list, true);
			return;
		}

		// A quick typist's filter was whole, though its completions had not loaded yet. The key does what it would have done a moment later.
		list.set({completions: {text: list.state.field.text, words: []}});
		await press(list.app, key);
	},
};

const otherKeys = afterResults([
	menuKey,
	{action: 'fold', keys: ['left'], description: 'Collapse a team or a group', run: list => setFold(list, false)},
	{
		action: 'scrollDown',
		keys: ['shift+down', 'wheeldown'],
		description: 'Scroll the preview down',
		run: (list, key) => scroll(list, key, 1),
	},
	{action: 'scrollUp', keys: ['shift+up', 'wheelup'], description: 'Scroll the preview up', run: (list, key) => scroll(list, key, -1)},
	{action: 'select', keys: ['click', 'rightclick'], description: 'Select a row or a tab. A double click opens, and a right click shows the menu', run: click},
]);

export const movingKeys = [...steppingKeys, expandKey, ...otherKeys];

async function click(list: List, key: Key): Promise<void> {
	const tab = key.row === 0 ? tabAt(list.state, list.app.state.size.width, key.column!) : undefined;
	const index = rowUnder(list, key);
	if (tab !== undefined && tab !== list.state.tab) {
		list.set(withTab(list.state, tab));
	} else if (key.isDoubleClick && index !== undefined) {
		// The first click has selected the row. It is not looked up again, since another may have moved to that place.
		await getEnterAction(list)?.run();
	} else if (index !== undefined) {
		list.set(withSelection(list.state, index));
		await (key.name === 'rightclick' && openMenu(list));
	}
}

export function step(list: List, by: number): void {
	list.set(withSelection(list.state, selectedIndex(list.state) + by));
}

// The wheel acts on whatever it is over.
function scroll(list: List, key: Key, direction: 1 | -1): void {
	const preview = list.state.preview?.screen;
	if (rowUnder(list, key) !== undefined) {
		step(list, direction);
	} else if (preview) {
		scrollBy(preview, key, direction);
	}
}

function rowUnder({state}: List, {row = -1, column = 0}: Key): number | undefined {
	const shown = state.shownRef.current;
	return shown && column <= shown.area.column + shown.area.width ? shown.indexes[row - shown.area.row] : undefined;
}

export function layout({app, state}: List) {
	return computeLayout(state, app.state.size);
}
