import {setTimeout as sleep} from 'node:timers/promises';

// A fast typist's pace, and longer than the pause that Ink keeps between frames.
const keyInterval = 80;

export async function timed(action) {
	const start = performance.now();
	await action();
	return performance.now() - start;
}

/** One after another, never at once. */
export async function repeat(count, measure) {
	const samples = [];
	for (let index = 0; index < count; index++) {
		samples.push(await measure(index));
	}

	return samples;
}

export function percentile(samples, rank) {
	return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * rank / 100) - 1];
}

export function median(samples) {
	return percentile(samples, 50);
}

export async function betweenKeys() {
	await sleep(keyInterval);
}
