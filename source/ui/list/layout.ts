// Which arrangement suits the terminal. Ink does the layout: the sizes here are for what has to be known before it has.
import type {Size} from '../terminal/terminal.js';
import {currentListing, selectedSession, type ListState} from './state.js';

export type Layout = {
	list: Size;
	preview?: Size & {place: 'beside' | 'below'};
	/** One line a session, and not two. */
	isCompact: boolean;
	/** How many rows fit. */
	screenful: number;
};

const minimum = {widthBeside: 100, heightBelow: 21, heightAlwaysBelow: 32, linesForTwoEach: 18};
const maxListWidth = 96;
const listShare = 0.56;

// The tabs, the query, two rules and the footer, and a margin at each side.
const frame = {height: 5, width: 2};

/** Whether the preview goes beside the list, and not below it. */
export function isWide({width}: Size): boolean {
	return width >= minimum.widthBeside;
}

export function computeLayout(state: ListState, terminal: Size): Layout {
	const whole = {width: terminal.width - frame.width, height: terminal.height - frame.height};
	const hasPreview = (state.hasPreview ?? wantsPreview(state, terminal)) && currentListing(state)?.rows.length !== 0;
	let list = whole;
	let preview: Layout['preview'];
	if (hasPreview && isWide(terminal)) {
		list = {...whole, width: Math.min(maxListWidth, Math.floor((whole.width - 3) * 0.52))};
		preview = {...whole, width: whole.width - list.width - 3, place: 'beside'};
	} else if (hasPreview) {
		list = {...whole, height: Math.round(whole.height * listShare)};
		preview = {...whole, height: whole.height - list.height - 1, place: 'below'};
	}

	const isCramped = whole.height * (isWide(terminal) ? 1 : listShare) < minimum.linesForTwoEach;
	const isCompact = state.tab === 'sessions' && (state.isCompact ?? isCramped);
	return {list, preview, isCompact, screenful: Math.max(1, Math.floor(list.height / (isCompact ? 1 : 2)))};
}

/** A small terminal gives all its lines to the opening list. It has a preview where rows cannot say enough: for a match, a note or an edit to approve. */
function wantsPreview(state: ListState, terminal: Size): boolean {
	if (isWide(terminal) || terminal.height >= minimum.heightAlwaysBelow) {
		return true;
	}

	const isWorthLines = state.tab !== 'sessions' || state.field.text !== '' || isAwaitingEdit(state);
	return terminal.height >= minimum.heightBelow && isWorthLines;
}

export function isAwaitingEdit(state: ListState): boolean {
	const {wait, pending} = selectedSession(state) ?? {};
	return wait?.for === 'permission' && /Edit|Write/.test(pending?.tool ?? '');
}
