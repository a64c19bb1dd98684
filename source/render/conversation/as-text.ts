// What `show` prints by default: the reader's own rendering.
import type {Session} from '../../catalog/session.js';
import type {Item} from '../../transcript/item.js';
import {sliceLine, wrapText} from '../text/layout.js';
import {plainText, span, styles, type Line} from '../text/line.js';
import {sessionFactLines} from './session-facts.js';
import {renderItem} from './item.js';
import {withLibraries} from './libraries.js';
import type {RenderOptions} from './render-options.js';
import type {Format} from './part.js';

const factsWidth = 400;

/** `runNote` says how to read the run that a call started. */
export function asPlainText(session: Session, options: RenderOptions, runNote: (item: Item) => string | undefined): Format<Line[]> {
	const width = Math.min(options.width, factsWidth);
	return {
		head: [...wrapText(session.title, width, styles.strong), ...sessionFactLines(session, width, options.now), []],
		async item(item, previous, isOpen) {
			const {lines} = await withLibraries(() => renderItem(item, previous, isOpen || item.kind === 'thinking', options));
			const note = runNote(item);
			return note === undefined ? lines : [...lines, [span(`  [${note}]`, styles.faint)]];
		},
		// A mark is not wrapped, so that its command can be copied.
		mark: text => [[span(`[${text}]`, styles.faint)]],
		size: sizeOfLines,
		cut: cutLines,
	};
}

function sizeOfLines(lines: Line[]): number {
	return lines.reduce((sum, row) => sum + plainText(row).length + 1, 0);
}

function cutLines(lines: Line[], room: number): Line[] {
	const ellipsis = [span('…')];
	const left = room - sizeOfLines([ellipsis]);
	const end = firstLines(lines.toReversed(), Math.floor(left / 3), (row, length) => sliceLine(row, plainText(row).length - length, plainText(row).length));
	const start = firstLines(lines, left - sizeOfLines(end), (row, length) => sliceLine(row, 0, length));
	return left < 0 ? [] : [...start, ellipsis, ...end.reverse()];
}

function firstLines(lines: Line[], room: number, shorten: (row: Line, length: number) => Line): Line[] {
	const kept: Line[] = [];
	let left = room;
	for (const row of lines) {
		const size = sizeOfLines([row]);
		if (size > left) {
			return left < 2 ? kept : [...kept, shorten(row, left - 1)];
		}

		kept.push(row);
		left -= size;
	}

	return kept;
}
