// Keeps the picker's share of a processor small however busy the agents are, and still shows a lone change at once.
import {second} from '../basics/time.js';

const processorShare = 0.06;
/** How much of a quiet spell can be spent later, on refreshes that follow each other without a rest. */
const savedTime = 15 * second;
const longestRest = 8 * second;

// After each refresh the engine reloads its sessions, which costs about as much again, and the picker draws a few frames.
const drawingMilliseconds = 50;

export class Pace {
	#paidUntil = Number.NEGATIVE_INFINITY;

	/** How long to rest after a refresh that took this much processor time. All are in milliseconds. */
	restAfter(processorTime: number, now = performance.now()): number {
		const cost = (2 * processorTime) + drawingMilliseconds;
		this.#paidUntil = Math.min(Math.max(this.#paidUntil, now - savedTime) + (cost / processorShare), now + longestRest);
		return Math.max(0, this.#paidUntil - now);
	}
}
