// Transcripts and pages move and search with the same keys.
import {UserError} from '../../basics/errors.js';
import type {Binding, Screen} from '../app.js';
import type {Pane, FindQuery} from '../reader/pane.js';
import type {Key} from '../terminal/decoder.js';
import type {Size} from '../terminal/terminal.js';

/** The part of a screen's state that `<Scroller>` draws. */
export type Scrolling<Content extends Pane = Pane> = {pane: Content; size: Size; shown: ReturnType<Content['view']>; sought?: FindQuery};

const wheelLines = 3;

export function scrolling<Content extends Pane>(pane: Content, size: Size, sought?: FindQuery): Scrolling<Content> {
	return {pane, size, sought, shown: pane.view(size.width, size.height) as ReturnType<Content['view']>};
}

/** Changes a screen's pane, and lays it out again. Keys do not wait for a change that takes a while, so that they can stop it. */
export function move<State extends Scrolling>(screen: Screen<State>, change?: (pane: State['pane']) => unknown): void {
	const {pane, size} = screen.state;
	const result = change?.(pane);
	screen.set({shown: pane.view(size.width, size.height)} as Partial<State>);
	if (result instanceof Promise) {
		result.then(() => move(screen)).catch(screen.app.report);
	}
}

export function scrollBy(screen: Screen, key: Key, direction: 1 | -1): void {
	move(screen as Screen<Scrolling>, pane => pane.scroll(direction * (key.row === undefined ? 1 : wheelLines)));
}

export function findNext(screen: Screen, direction: 1 | -1): void {
	const {sought} = screen.state as Scrolling;
	if (!sought) {
		throw new UserError('Nothing has been searched for yet.', 'Press / and type.');
	}

	move(screen as Screen<Scrolling>, async pane => {
		if (await pane.findNext(direction) === 'none') {
			screen.app.say(`No match for “${sought.words}” here.`, true);
		}
	});
}

const moving = (change: (pane: Pane) => void) => (screen: Screen<Scrolling>) => move(screen, change);

// A whole page keeps one line in view.
const paging = (pages: number) => (screen: Screen<Scrolling>) =>
	move(screen, pane => pane.scroll(Math.sign(pages) * Math.max(1, Math.round(Math.abs(pages) * (screen.state.size.height - 1)))));

export const findingKeys: Array<Binding<any>> = [
	{
		action: 'nextMatch',
		keys: ['n'],
		description: 'Go to the next match',
		hint: ({state}: Screen<Scrolling>) => state.sought && 'next match',
		run: screen => findNext(screen, 1),
	},
	{action: 'previousMatch', keys: ['N'], description: 'Go to the previous match', run: screen => findNext(screen, -1)},
	{
		action: 'search',
		keys: ['/'],
		description: 'Search for text',
		hint: 'search',
		run: async (screen: Screen<Scrolling>) => screen.app.open({view: 'find', within: screen}),
	},
];

export const scrollingKeys: Array<Binding<any>> = [
	{action: 'down', keys: ['down', 'j', 'ctrl+n', 'ctrl+j'], description: 'Move down', run: moving(pane => pane.moveCursor(1))},
	{action: 'up', keys: ['up', 'k', 'ctrl+p', 'ctrl+k'], description: 'Move up', run: moving(pane => pane.moveCursor(-1))},
	{action: 'pageDown', keys: ['pagedown', 'space', 'f', 'ctrl+f'], description: 'Scroll a page down', run: paging(1)},
	{action: 'pageUp', keys: ['pageup', 'b', 'ctrl+b'], description: 'Scroll a page up', run: paging(-1)},
	{action: 'halfDown', keys: ['d', 'ctrl+d'], description: 'Scroll half a page down', run: paging(0.5)},
	{action: 'halfUp', keys: ['u', 'ctrl+u'], description: 'Scroll half a page up', run: paging(-0.5)},
	{
		action: 'scrollDown',
		keys: ['shift+down', 'J', 'wheeldown'],
		description: 'Scroll a line down',
		run: (screen, key) => scrollBy(screen, key, 1),
	},
	{
		action: 'scrollUp',
		keys: ['shift+up', 'K', 'wheelup'],
		description: 'Scroll a line up',
		run: (screen, key) => scrollBy(screen, key, -1),
	},
	{action: 'toStart', keys: ['g', 'home', '<'], description: 'Go to the start', run: moving(pane => pane.toStart())},
	{
		action: 'toEnd',
		keys: ['G', 'end', '>', 'F'],
		description: 'Go to the end, and follow a running session',
		run: moving(pane => pane.toEnd()),
	},
];
