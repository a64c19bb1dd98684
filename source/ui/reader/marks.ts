// What the reader shows besides the conversation itself.
import {wrapText} from '../../render/text/layout.js';
import {span, styles, type Line, type Span} from '../../render/text/line.js';
import type {Conversation} from '../../transcript/conversation.js';
import type {Block} from './blocks.js';
import type {ViewportRow} from './viewport.js';

export function gutterFor(row: ViewportRow, current: Block | undefined, hit: ViewportRow | undefined): Span {
	if (row === hit) {
		return span('❯ ', styles.selected);
	}

	return row.block.key === current?.key && row.index >= current.lead ? span('▌ ', styles.accent) : span('  ');
}

export function positionLabel(conversation: Conversation, top: ViewportRow | undefined, isAtEnd: boolean): string {
	if (!top || (top.index === 0 && !conversation.previous(top.block.key))) {
		return isAtEnd ? 'all' : 'top';
	}

	return isAtEnd ? 'end' : `${Math.floor(100 * Math.max(0, top.block.key) / conversation.pages.size)}%`;
}

export function emptyLines({pages: {problem}}: Conversation, width: number): Line[] {
	return problem === undefined ? wrapText('Nothing has been said yet.', width, styles.faint) : wrapText(`The transcript cannot be read: ${problem}.`, width, styles.bad);
}
