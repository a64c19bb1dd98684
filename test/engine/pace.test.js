import {expect, test} from 'vitest';
import {Pace} from '../../source/engine/pace.js';

test('a few changes are shown at once, a stream of them is slowed, and a quiet spell ends that', () => {
	const pace = new Pace();
	let now = 0;
	const rests = Array.from({length: 30}, () => {
		const rest = pace.restAfter(20, now);
		now += rest + 20;
		return rest;
	});
	expect(rests.slice(0, 5)).toEqual([0, 0, 0, 0, 0]);
	expect(rests.at(-1)).toBeGreaterThan(1000);
	expect(pace.restAfter(20, now + 60_000)).toBe(0);
});

test('no refresh is followed by a rest of over eight seconds', () => {
	expect(new Pace().restAfter(60_000, 0)).toBe(8000);
});
