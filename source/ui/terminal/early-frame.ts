// The first list, painted before Ink has loaded, which takes several times as long as everything else.
// A test checks that each of its lines equals what Ink then draws there.
import {fit} from '../../render/text/layout.js';
import {line, paint, span, styles, type Line, type Palette} from '../../render/text/line.js';
import {computeLayout} from '../list/layout.js';
import {interruptedText, rowDrawer} from '../list/rows.js';
import {currentListing, type ListState} from '../list/state.js';
import {tabs, tabsLine} from '../list/tabs.js';
import type {Size} from './terminal.js';

export function earlyFrame(state: ListState, size: Size, palette: Palette): string {
	const {list, preview, isCompact} = computeLayout(state, size);
	const faint = (text: string) => span(text, styles.faint);
	const interrupted = interruptedText(state, size.width);
	const header = [
		tabsLine(state, size.width),
		line(span('❯ ', styles.selected), state.field.text || faint(tabs.sessions.placeholder)),
		...interrupted ? [line(span(interrupted, styles.warning))] : [],
	];
	const listing = currentListing(state);
	const draw = rowDrawer(state, {width: list.width, isCompact, now: Date.now()});
	const rows: Line[] = [];
	for (const [index, row] of (listing?.rows ?? []).entries()) {
		rows.push(...rows.length < list.height + 2 ? draw(row, index === 0) : []);
	}

	const isBeside = listing !== undefined && preview?.place === 'beside';
	const rule = (joint: string) => line(faint(('─'.repeat(list.width) + (isBeside ? `─${joint}` : '')).padEnd(size.width - 2, '─')));
	const body = Array.from({length: (listing ? list.height + 2 : size.height - 3) - header.length}, (_, index): Line =>
		line(fit(rows[index] ?? [], list.width), isBeside && faint(' │')));
	return [...header, rule('┬'), ...body, rule('┴')].map(row => ` ${paint(row, palette)}`.trimEnd()).join('\n');
}
