// Where the parts of the picker go. There is a margin of one column on each side.
import type {State} from '../state.js';
import {bannerLine} from './header.js';
import {dialogPart} from './dialog.js';

/** Every row of the list is two lines tall. */
export const rowHeight = 2;

const besideFromColumns = 100;
const belowFromLines = 16;
const widestList = 88;

export type Area = {width: number; height: number};

export type Geometry = {
	/** Lines above the list, its rule included. */
	top: number;
	list: Area;
	preview?: Area & {isBeside: boolean};
	visibleRows: number;
};

/** The preview goes beside the list where there is room, below it at 80x24, and is left out when smaller still. */
export function geometryOf(state: State): Geometry {
	const {columns, rows} = state.size;
	const top = bannerLine(state) ? 4 : 3;
	const height = Math.max(0, rows - top - bottomHeight(state));
	const hasRows = (state.lists[state.view].listing?.rows.length ?? 0) > 0;
	const finish = (list: Area, preview?: Geometry['preview']) => ({top, list, preview, visibleRows: Math.max(1, Math.floor(list.height / rowHeight))});
	if (hasRows && columns >= besideFromColumns) {
		const width = Math.min(widestList, Math.floor((columns - 5) * 0.48));
		return finish({width, height}, {width: columns - 5 - width, height, isBeside: true});
	}

	if (hasRows && height >= belowFromLines) {
		const listHeight = Math.max(8, Math.round(height / 2 / rowHeight) * rowHeight);
		return finish({width: columns - 2, height: listHeight}, {width: columns - 2, height: height - listHeight - 1, isBeside: false});
	}

	return finish({width: columns - 2, height});
}

/** The footer, and above it a rule or a dialog in its border. */
export function bottomHeight(state: State): number {
	const dialog = dialogPart(state);
	return dialog ? dialog.lines.length + 3 : 2;
}

export function isTooSmall({columns, rows}: State['size']): boolean {
	return columns < 30 || rows < 8;
}
