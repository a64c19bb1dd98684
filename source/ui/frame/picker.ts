// The picker as lines, for Ink to lay out. `openingFrame` lays out the same lines without it.
import {fit, truncate} from '../../render/layout.js';
import {line, paint, span, styles, type Line, type Palette} from '../../render/text.js';
import {selectedRow, type State} from '../state.js';
import {footerLine} from './footer.js';
import {geometryOf, type Geometry} from './geometry.js';
import {bannerLine, queryPart, tabsLine} from './header.js';
import {listLines} from './list.js';
import {transcriptHeading} from './transcript.js';

export type PickerParts = {geometry: Geometry; header: Line[]; list: Line[]; preview: Line[]; bottomRule: Line; footer: Line};

const unlimitedWidth = 1000;

export function pickerParts(state: State): PickerParts {
	const geometry = geometryOf(state);
	const {list, preview} = geometry;
	const joined = (joint: string) => rule(state.size.columns - 2, preview?.isBeside ? {joint, at: list.width + 1} : undefined);
	const banner = bannerLine(state);
	return {
		geometry,
		header: [tabsLine(state), queryPart(state).line, ...banner ? [banner] : [], joined('┬')],
		list: listLines(state, geometry),
		preview: preview ? previewLines(state, preview) : [],
		bottomRule: joined('┴'),
		footer: footerLine(state),
	};
}

export function rule(width: number, joint?: {joint: string; at: number}): Line {
	const dashes = '─'.repeat(Math.max(0, width));
	return [span(joint ? dashes.slice(0, joint.at) + joint.joint + dashes.slice(joint.at + 1) : dashes, styles.faint)];
}

/** Printed before Ink has loaded, which takes several times as long as everything else. A test holds it equal to Ink's first. */
export function openingFrame(state: State, palette: Palette): string {
	const {geometry: {list: area, preview: side}, header, list, preview, bottomRule, footer} = pickerParts(state);
	const padded = (lines: Line[], height: number) => Array.from({length: height}, (_, row) => lines[row] ?? []);
	const body = side?.isBeside
		? padded(list, area.height).map((left, row) => line(fit(left, area.width), ' ', span('│', styles.faint), ' ', preview[row]))
		: [...padded(list, area.height), ...side ? [rule(side.width), ...padded(preview, side.height)] : []];
	return [...header, ...body, bottomRule, footer].map(row => ` ${paint(row, palette)}`.trimEnd()).join('\n');
}

/** The heading needs no file, so it is there before the conversation has been read. */
function previewHeading(state: State, {width, height, isBeside}: NonNullable<Geometry['preview']>): Line[] {
	const row = selectedRow(state);
	if (row?.type !== 'session') {
		return [];
	}

	const run = state.preview?.key === row.key && state.preview.kind === 'reader' ? state.preview.run : undefined;
	// Below the list the title is already in sight, and where lines are few only how it ended gets one.
	const isCramped = !isBeside && height < 12;
	const [title = [], ...facts] = transcriptHeading({session: row.session, run}, isCramped && !run ? unlimitedWidth : width, state.now);
	return isBeside ? [title, ...facts, []] : (run ? [title] : facts.slice(isCramped ? -1 : 0).map(fact => truncate(fact, width)));
}

function previewLines(state: State, area: NonNullable<Geometry['preview']>): Line[] {
	const heading = previewHeading(state, area);
	const body = state.preview && state.preview.key === selectedRow(state)?.key ? state.preview.pane.view(area.width, area.height - heading.length).lines : [];
	return [...heading, ...body].slice(0, area.height);
}
