import fc from 'fast-check';
import {expect, test} from 'vitest';
import {diffTexts} from '../../source/memory/difference.js';

test('a change anywhere in a long note is exactly its lines, with one line around them', () => {
	const rows = Array.from({length: 300}, (_, index) => `- A fact about note ${index}`);
	fc.assert(fc.property(fc.nat(299), fc.nat(3), (index, count) => {
		const changed = rows.toSpliced(index, count, '- A fact about something new');
		const {added, removed, hunks} = diffTexts(rows.join('\n'), changed.join('\n'));
		expect({added, removed}).toEqual({added: ['- A fact about something new'], removed: rows.slice(index, index + count)});
		const context = hunks.flatMap(({lines}) => lines).filter(row => row.startsWith(' '));
		expect(context).toEqual([rows[index - 1], rows[index + count]].filter(Boolean).map(row => ` ${row}`));
	}), {seed: 20});
});
