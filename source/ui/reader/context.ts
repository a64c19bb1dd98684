import {getSpeaker} from '../../render/conversation/speaker.js';
import {firstWords} from '../../render/conversation/render-options.js';
import {line, span, styles, type Line} from '../../render/text/line.js';
import type {Conversation} from '../../transcript/conversation.js';
import {opensTurn, itemText} from '../../transcript/item.js';
import type {ViewportRow} from './viewport.js';

// How far back the prompt is searched for. A headless run may have only one, a gigabyte back.
const reachBytes = 1024 * 1024;

/** The prompt that these rows answer, on one line, when no prompt is among them. */
export function promptAbove(conversation: Conversation, rows: ViewportRow[]): Line | undefined {
	const top = rows[0]?.block.key;
	if (top === undefined || rows.some(({block}) => opensTurn(block.item))) {
		return undefined;
	}

	for (let item = conversation.previous(top); item && top - item.key < reachBytes; item = conversation.previous(item.key)) {
		if (opensTurn(item)) {
			return line(span(`↑ ${getSpeaker(item)}  `, styles.selected), span(firstWords(itemText(item)), styles.faint));
		}
	}

	return undefined;
}
