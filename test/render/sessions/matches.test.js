import {expect, test} from 'vitest';
import {matchesText} from '../../../source/render/sessions/matches.js';

test.each([
	[4, 4, '4 near matches for “webhook”'],
	[1300, 2, '1,298 exact, 2 near matches'],
])('%i matches of which %i are near name a spelling only if none is exact', (total, count, text) => {
	expect(matchesText({total, isTotalKnown: true, near: {count, spellings: ['webhook']}})).toBe(text);
});
