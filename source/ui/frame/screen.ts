// What covers the list, as lines: a transcript, a page or the checklist.
import {fit, lineWidth, spread, truncate} from '../../render/layout.js';
import {dotted, line, span, styles, type Line} from '../../render/text.js';
import {visiblePart, type Field} from '../field.js';
import type {ReaderView} from '../reader/reader.js';
import {scrolledTo, type Screen, type State} from '../state.js';
import {footerLine} from './footer.js';
import {bottomHeight, rowHeight} from './geometry.js';
import {rule} from './picker.js';
import {transcriptHeading} from './transcript.js';

export type ScreenParts = {header: Line[]; body: Line[]; height: number; bottomRule: Line; footer: Line};

// On a short terminal the conversation matters more than its totals.
const factsFromRows = 20;

export function screenParts(state: State, screen: Screen): ScreenParts {
	const width = state.size.columns - 2;
	const header = headerOf(state, screen);
	const height = bodyHeight(state, screen);
	if (screen.kind === 'checklist') {
		return {header, height, body: checklistLines(screen, width, height), bottomRule: rule(width), footer: footerLine(state)};
	}

	const view: Pick<ReaderView, 'lines' | 'position'> & Partial<ReaderView> = screen.pane.view(width, height);
	const isLive = screen.kind === 'reader' && screen.session.state === 'running';
	const status = dotted(
		view.isSearching && span('searching…', styles.warning),
		screen.sought && truncate(line(span(`/${screen.sought.words}`, styles.faint)), Math.floor(width / 3)),
		view.showsThinking && span('thinking shown', styles.faint),
		isLive && span(view.position === 'end' || view.position === 'all' ? '● following' : '● live', styles.good),
		span(view.position, styles.faint),
	);
	const bottomRule = line(rule(width - lineWidth(status) - 4), ' ', status, ' ', rule(2));
	return {header, height, body: view.lines, bottomRule, footer: findingPart(state, screen)?.line ?? footerLine(state, view.selected)};
}

function bodyHeight(state: State, screen: Screen): number {
	return Math.max(0, state.size.rows - headerOf(state, screen).length - bottomHeight(state));
}

/** The field of `/`, which takes the footer's place. */
export function findingPart(state: State, {finding}: {finding?: Field}): {line: Line; column: number} | undefined {
	const width = state.size.columns - 2;
	const hints = footerLine(state);
	const part = finding && visiblePart(finding, width - lineWidth(hints) - 4);
	return part && {line: spread(line(span('/', styles.selected), part.text), hints, width), column: part.column + 1};
}

function headerOf({size, now}: State, screen: Screen): Line[] {
	const width = size.columns - 2;
	if (screen.kind === 'reader') {
		const heading = transcriptHeading(screen, width, now);
		return [...size.rows < factsFromRows ? heading.slice(0, 1) : heading, rule(width)];
	}

	if (screen.kind === 'checklist') {
		const ticked = screen.items.filter(({isTicked}) => isTicked).length;
		return [spread(line(span(screen.title, styles.strong)), line(span(`${ticked} of ${screen.items.length} ticked`, styles.faint)), width), rule(width)];
	}

	const {detail} = screen.pane;
	if (detail.kind === 'prompts') {
		return [...transcriptHeading(detail, width, now), rule(width)];
	}

	return detail.kind === 'keys' ? [line(span('Keys', styles.strong)), rule(width)] : [];
}

function checklistLines({items, index}: Extract<Screen, {kind: 'checklist'}>, width: number, height: number): Line[] {
	const visible = Math.max(1, Math.floor(height / rowHeight));
	const top = scrolledTo(index, 0, items.length, visible);
	return items.slice(top, top + visible).flatMap(({label, detail, isTicked}, offset) => [
		line(span(top + offset === index ? '❯ ' : '  ', styles.selected), span(isTicked ? '[✓] ' : '[ ] ', isTicked ? styles.good : styles.faint), fit(label, width - 6)),
		line('      ', truncate(detail, width - 6)),
	]);
}
