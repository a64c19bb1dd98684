// What the reader shows besides the conversation itself.
import {wrapText} from '../../render/text/layout.js';
import {span, styles, type Line, type Span} from '../../render/text/line.js';
import type {Conversation} from '../../transcript/conversation.js';
import type {Block} from './blocks.js';
import {positionLabel} from './pane.js';
import type {ViewportRow} from './viewport.js';

export function gutterFor(row: ViewportRow, current: Block | undefined, hit: ViewportRow | undefined): Span {
	if (row === hit) {
		return span('❯ ', styles.selected);
	}

	return row.block.key === current?.key && row.index >= current.lead ? span('▌ ', styles.accent) : span('  ');
}

/** Matches are only underlined, so the one that the search has just gone to stands out in reverse video. */
export function rowLine(row: ViewportRow, hit: ViewportRow | undefined): Line {
	const spans = row.block.lines[row.index] ?? [];
	return row === hit ? spans.map(part => part.isMatch ? {...part, style: {...part.style, inverse: true}} : part) : spans;
}

export function readerPosition(conversation: Conversation, top: ViewportRow | undefined, isAtEnd: boolean): string {
	const isAtTop = !top || (top.index === 0 && !conversation.previous(top.block.key));
	return positionLabel(isAtTop, isAtEnd, (top?.block.key ?? 0) / conversation.pages.size);
}

export function emptyLines({pages: {problem}}: Conversation, width: number): Line[] {
	return problem === undefined
		? wrapText('Nothing has been said yet.', width, styles.faint)
		: wrapText(`The transcript cannot be read: ${problem}.`, width, styles.bad);
}
