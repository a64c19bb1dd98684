import {setImmediate} from 'node:timers/promises';
import type {Highlighter} from '../../render/text.js';
import type {Conversation} from '../../transcript/conversation.js';
import {textOf} from '../../transcript/item.js';

export type Scan = {from: number; direction: number; highlighter: Highlighter; signal: AbortSignal};

const sliceMilliseconds = 12;

/** The key of the next item that holds a match, going round the end and back to `from` itself. Keys stay alive meanwhile. */
export async function scan(conversation: Conversation, {from, direction, highlighter, signal}: Scan): Promise<number | undefined> {
	const step = (key: number) => direction > 0 ? conversation.next(key) : conversation.previous(key);
	let pauseAt = performance.now() + sliceMilliseconds;
	const farEnd = direction * Number.POSITIVE_INFINITY;
	for (const [start, end] of [[from, farEnd], [-farEnd, from]] as const) {
		for (let item = step(start); item && (item.key - end) * direction <= 0; item = step(item.key)) {
			if (item.kind !== 'rewound' && highlighter(textOf(conversation.withSavedOutput(item))).length > 0) {
				return item.key;
			}

			if (performance.now() > pauseAt) {
				await setImmediate();
				if (signal.aborted) {
					return undefined;
				}

				pauseAt = performance.now() + sliceMilliseconds;
			}
		}
	}

	return undefined;
}
