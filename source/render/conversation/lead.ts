// What comes between two items: a gap, and the speaker's name when the speaker changes.
import type {Item} from '../../transcript/item.js';
import {formatTime} from '../format.js';
import {lineWidth} from '../layout.js';
import {line, span, styles, type Line} from '../text.js';
import type {Look} from './look.js';

const userKinds = new Set<Item['kind']>(['prompt', 'queued', 'command', 'shell', 'image']);
const assistantKinds = new Set<Item['kind']>(['reply', 'thinking', 'call', 'result']);
const oneLineKinds = new Set<Item['kind']>(['thinking', 'call', 'result']);

export function leadLines(item: Item, previous: Item | undefined, look: Look): Line[] {
	const speaker = newSpeaker(item, previous, look.agent);
	if (speaker !== undefined) {
		return [...previous ? [[]] : [], heading(speaker, item, look)];
	}

	const isClose = !previous || item.kind === 'output' || item.kind === 'image' || (oneLineKinds.has(item.kind) && oneLineKinds.has(previous.kind));
	return isClose ? [] : [[]];
}

/** Who speaks, unless they were speaking already. Each of the user's messages is named. */
export function newSpeaker(item: Item, previous: Item | undefined, agent: string | undefined): string | undefined {
	const speaker = speakerOf(item, agent);
	if (!previous || speaker !== speakerOf(previous, agent)) {
		return speaker;
	}

	return 'start' in item && 'start' in previous && userKinds.has(item.kind) && item.start !== previous.start ? speaker : undefined;
}

function speakerOf({kind, isSidechain}: Item, agent = 'Subagent'): string | undefined {
	if (userKinds.has(kind)) {
		return isSidechain ? 'Task' : 'You';
	}

	return assistantKinds.has(kind) ? (isSidechain ? agent : 'Claude') : undefined;
}

function heading(speaker: string, item: Item, {width, now}: Look): Line {
	const isUser = userKinds.has(item.kind);
	const name = line(
		span(speaker, isUser ? styles.selected : {colour: 'yellow', bold: true}),
		item.timestamp !== undefined && span(`  ${formatTime(item.timestamp, now)}`, styles.faint),
		(item.kind === 'queued' || (item.kind === 'prompt' && item.isMidTurn)) && span('  sent mid-turn', styles.faint),
	);
	const room = Number.isFinite(width) ? width - lineWidth(name) - 1 : 0;
	return isUser && room > 0 ? [...name, span(` ${'─'.repeat(room)}`, styles.faint)] : name;
}
