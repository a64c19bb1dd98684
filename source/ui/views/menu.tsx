// The actions on the selected row, each with the letter that runs it.
import {fit, textWidth} from '../../render/text/layout.js';
import {line, selectionBar, span, styles, type Line} from '../../render/text/line.js';
import type {Screen, ScreenProps, View} from '../app.js';
import {Lines, Styled} from '../components/text.js';
import {useStore} from '../hooks/use-store.js';
import {menuEntries, type MenuEntry} from '../menu.js';
import type {Key} from '../terminal/decoder.js';

/** `subject` is the screen whose actions these are. `isSameRow` says whether its selection is still what the menu was opened on. */
type Request = {title: string; subject: Screen; isSameRow: () => boolean};

type State = Request & {entries: MenuEntry[]; index: number};

declare module '../app.js' {
	interface Requests {menu: Request}
}

// The screen's margin, and the dialog's border and padding, at each side. Below the dialog are its border and the footer.
const inset = {side: 3, bottom: 2};
const preferredRows = 5;

const step = (getDistance: (screen: Screen<State>) => number) => (screen: Screen<State>) => {
	const {index, entries} = screen.state;
	screen.set({index: Math.max(0, Math.min(entries.length - 1, index + getDistance(screen)))});
};

export const menu: View<Request, State> = {
	title: 'The menu of actions',
	placement: 'dialog',
	keys: {
		Choosing: [
			{
				action: 'accept',
				keys: ['enter'],
				description: 'Run the selected action. So does its letter',
				hint: 'run',
				run: async screen => run(screen, screen.state.entries[screen.state.index]),
			},
			{action: 'down', keys: ['down', 'j', 'ctrl+n', 'ctrl+j'], description: 'Move down', run: step(() => 1)},
			{action: 'up', keys: ['up', 'k', 'ctrl+p', 'ctrl+k'], description: 'Move up', run: step(() => -1)},
			{action: 'expand', keys: ['right'], description: 'Move to the next column', run: step(screen => getGrid(screen).rows)},
			{
				action: 'fold',
				keys: ['left'],
				description: 'Move to the previous column, or close the menu',
				run: screen => screen.state.index < getGrid(screen).rows ? screen.app.back() : step(() => -getGrid(screen).rows)(screen),
			},
			{action: 'select', keys: ['click'], description: 'Run an action, or close the menu', run: async (screen, key) => run(screen, entryUnder(screen, key))},
		],
	},
	async onText(screen, text) {
		const entry = screen.state.entries.find(({letter}) => letter === text);
		await (entry && run(screen, entry));
	},
	open: request => ({...request, entries: menuEntries(request.subject), index: 0}),
	Component: Menu,
};

function Menu({screen}: ScreenProps<State>) {
	const {title, entries, index} = useStore(screen);
	useStore(screen.app);
	const {rows, columnWidth} = getGrid(screen);
	const lines = Array.from({length: rows}, (): Line => []);
	for (const [position, {letter, label}] of entries.entries()) {
		const cell = fit(line(position === index ? '❯ ' : '  ', span(letter, styles.selected), '  ', label), columnWidth - 1);
		lines[position % rows]!.push(...position === index ? selectionBar(cell) : cell, span(' '));
	}

	return <><Styled style={styles.strong}>{title}</Styled><Lines lines={lines}/></>;
}

/** The entries run down one column and then the next, so that the menu leaves the list in sight. */
function getGrid({app, state: {entries}}: Screen<State>): {rows: number; columnWidth: number} {
	const width = app.state.size.width - (2 * inset.side);
	const columnWidth = Math.min(width, Math.max(...entries.map(({label}) => textWidth(label))) + 7);
	const columns = Math.min(Math.floor(width / columnWidth), Math.ceil(entries.length / preferredRows));
	return {rows: Math.ceil(entries.length / columns), columnWidth};
}

function entryUnder(screen: Screen<State>, {row = 0, column = 0}: Key): MenuEntry | undefined {
	const {rows, columnWidth} = getGrid(screen);
	const top = screen.app.state.size.height - inset.bottom - rows;
	const isInside = row >= top && row < top + rows && column >= inset.side;
	return isInside ? screen.state.entries[(Math.floor((column - inset.side) / columnWidth) * rows) + row - top] : undefined;
}

async function run({app, state: {subject, isSameRow}}: Screen<State>, entry: MenuEntry | undefined): Promise<void> {
	app.back();
	// The list goes on following the disk under the menu, so the row may have changed or gone.
	if (entry && (!isSameRow() || entry.binding.when?.(subject) === false)) {
		app.say('The row has changed, so nothing was done.', true);
	} else {
		await entry?.binding.run(subject, {name: ''});
	}
}
