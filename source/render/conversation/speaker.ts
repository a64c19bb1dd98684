// What comes between two items: a gap, and the speaker's name when the speaker changes.
import type {Item} from '../../transcript/item.js';
import {formatTime} from '../text/format.js';
import {lineWidth, truncate} from '../text/layout.js';
import {line, span, styles, type Line} from '../text/line.js';
import {firstWords, type RenderOptions} from './render-options.js';

const userKinds = new Set<Item['kind']>(['prompt', 'queued', 'command', 'shell', 'image']);
const assistantKinds = new Set<Item['kind']>(['reply', 'thinking', 'call', 'result']);
const oneLineKinds = new Set<Item['kind']>(['thinking', 'call', 'result']);

const senderLength = 60;

export function speakerLines(item: Item, previous: Item | undefined, options: RenderOptions): Line[] {
	const speaker = newSpeaker(item, previous, options.agent);
	if (speaker !== undefined) {
		return [...previous ? [[]] : [], heading(speaker, item, options)];
	}

	const isClose = !previous || item.kind === 'output' || item.kind === 'image' || (oneLineKinds.has(item.kind) && oneLineKinds.has(previous.kind));
	return isClose ? [] : [[]];
}

/** The speaker's name, unless they were speaking already. Every message to Claude gets a name, even two in a row. */
export function newSpeaker(item: Item, previous: Item | undefined, agent: string | undefined): string | undefined {
	const speaker = getSpeaker(item, agent);
	if (!previous || speaker !== getSpeaker(previous, agent)) {
		return speaker;
	}

	const isToClaude = userKinds.has(item.kind) || getSender(item) !== undefined;
	const isNewRecord = 'start' in item && 'start' in previous && item.start !== previous.start;
	return isToClaude && isNewRecord ? speaker : undefined;
}

function getSender(item: Item): string | undefined {
	return item.kind === 'notice' && item.notice === 'message' ? item.from : undefined;
}

export function getSpeaker(item: Item, agent = 'Subagent'): string | undefined {
	const {kind, isSidechain} = item;
	const sender = getSender(item);
	if (sender !== undefined) {
		return `From ${firstWords(sender).slice(0, senderLength)}`;
	}

	if (userKinds.has(kind)) {
		return isSidechain && !(item.kind === 'prompt' && item.isAnswer) ? 'Task' : 'You';
	}

	return assistantKinds.has(kind) ? (isSidechain ? agent : 'Claude') : undefined;
}

function heading(speaker: string, item: Item, {width, now}: RenderOptions): Line {
	const isUser = userKinds.has(item.kind);
	const isSender = getSender(item) !== undefined;
	const isMidTurn = item.kind === 'queued' || (item.kind === 'prompt' && item.isMidTurn);
	const name = line(
		span(speaker, isUser ? styles.selected : styles.strong),
		item.timestamp !== undefined && span(`  ${formatTime(item.timestamp, now)}`, styles.faint),
		isMidTurn && span(item.kind === 'prompt' && item.isAnswer ? '  in answer' : '  sent mid-turn', styles.faint),
		item.isParallel === true && span('  did not see the turns just above, from another program', styles.warning),
	);
	const room = Number.isFinite(width) ? width - lineWidth(name) - 1 : 0;
	if (room < -1) {
		return truncate(name, width);
	}

	return (isUser || isSender) && room > 0 ? [...name, span(` ${'─'.repeat(room)}`, styles.faint)] : name;
}
