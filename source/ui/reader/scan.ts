import {setImmediate} from 'node:timers/promises';
import type {Conversation} from '../../transcript/conversation.js';
import type {Item} from '../../transcript/item.js';

/** With `wraps` it goes round the end and back to `from` itself. */
export type Scan = {from: number; direction: number; wraps: boolean; isWanted: (item: Item) => boolean};

const sliceMilliseconds = 12;

/** The key of the next item that is wanted. It pauses often, so that keys are still answered in a huge file. */
export async function scan(conversation: Conversation, {from, direction, wraps, isWanted}: Scan, signal: AbortSignal): Promise<number | undefined> {
	const step = (key: number) => direction > 0 ? conversation.next(key) : conversation.previous(key);
	let pauseAt = performance.now() + sliceMilliseconds;
	const farEnd = direction * Number.POSITIVE_INFINITY;
	const stretches = [[from, farEnd], [-farEnd, from]] as const;
	for (const [start, end] of stretches.slice(0, wraps ? 2 : 1)) {
		for (let item = step(start); item && (item.key - end) * direction <= 0; item = step(item.key)) {
			if (isWanted(item)) {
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
