import {setImmediate} from 'node:timers/promises';
import type {ByteRange} from '../../jsonl/salvage.js';
import type {Conversation} from '../../transcript/conversation.js';
import type {Item} from '../../transcript/item.js';

/**
The items after `from`, up to and including `to`: by default, from one end to the other.
With `ranges`, only the items that show the records in those ranges.
*/
export type SearchRange = {conversation: Conversation; from?: number; to?: number; ranges?: ByteRange[]};

export type Scan = {searchRanges: Iterable<SearchRange>; direction: number; isWanted: (item: Item, conversation: Conversation) => boolean};

/** An item of the transcript at `path`. */
export type TranscriptMatch = {path: string; key: number};

const sliceMilliseconds = 12;

/** The next item that is wanted. It pauses often, so that keys are still answered in a huge file. */
export async function scan({searchRanges, direction, isWanted}: Scan, signal: AbortSignal): Promise<TranscriptMatch | undefined> {
	let pauseAt = performance.now() + sliceMilliseconds;
	for (const searchRange of searchRanges) {
		for (const item of walkItems(searchRange, direction)) {
			if (item && isWanted(item, searchRange.conversation)) {
				return {path: searchRange.conversation.pages.path, key: item.key};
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

/** Yields `undefined` after each range, so that the caller can pause even if the ranges hold no item. */
function * walkItems({conversation, ranges = [[-1, Number.POSITIVE_INFINITY]], ...searchRange}: SearchRange, direction: number): Generator<Item | undefined> {
	const step = (key: number) => direction > 0 ? conversation.next(key) : conversation.previous(key);
	const farEnd = direction * Number.POSITIVE_INFINITY;
	const {from = -farEnd, to = farEnd} = searchRange;
	const inReach = ranges.filter(([start, end]) => end > Math.min(from, to) && start <= Math.max(from, to));
	for (const [start, end] of direction > 0 ? inReach : inReach.reverse()) {
		// A result is shown by its call, which lies outside the range, on either side.
		const keys = conversation.keysFor(start);
		const [lowestKey, highestKey] = [Math.min(start, ...keys), Math.max(end - 1, ...keys)];
		const startAfter = direction > 0 ? Math.max(from, lowestKey - 1) : Math.min(from, highestKey + 1);
		const lastKey = direction > 0 ? Math.min(to, highestKey) : Math.max(to, lowestKey);
		for (let item = step(startAfter); item && (item.key - lastKey) * direction <= 0; item = step(item.key)) {
			yield item;
		}

		yield undefined;
	}
}
