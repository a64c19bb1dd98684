import type {State} from '../state.js';
import type {Point} from '../terminal.js';
import {dialogPart} from './dialog.js';
import {queryPart} from './header.js';
import {findingPart} from './screen.js';

/** The terminal's own cursor stands where text would go, so that an input method opens in the right place. */
export function cursorOf(state: State): Point | undefined {
	const {rows} = state.size;
	const screen = state.screens.at(-1);
	const at = (row: number, margin: number, column: number | undefined) => column === undefined ? undefined : {row, column: margin + column};
	if (state.dialog) {
		return at(rows - 3, 3, dialogPart(state)?.column);
	}

	if (screen) {
		return at(rows - 1, 1, screen.kind === 'checklist' ? undefined : findingPart(state, screen)?.column);
	}

	return at(1, 1, queryPart(state).column);
}
