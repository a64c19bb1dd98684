// The bundle draws through two stand-ins for parts of Ink. They must give what Ink itself does.
import fc from 'fast-check';
import stringWidth from 'string-width';
import {expect, test} from 'vitest';
import {takeColumns} from '../../source/render/layout.js';
import {textWidth} from '../../source/render/width.js';

const pieces = ['a', ' ', 'é', 'e\u0301', '数', 'か', 'か\u3099', '한', '\u1112\u1161\u11AB', '，', '😀', '👩‍👩‍👧', '🇯🇵', '1️⃣', '❤️', '─', '…', 'ｶ', 'я', 'ก็'];
const texts = fc.array(fc.constantFrom(...pieces), {maxLength: 30});

test('every character is as wide as string-width says', () => {
	const characters = Array.from({length: 0xFF_FF - 0x20}, (_, index) => String.fromCodePoint(index + 0x20));
	expect(characters.filter(character => character.isWellFormed() && textWidth(character) !== stringWidth(character))).toEqual([]);
});

test('and so is any text', () => {
	fc.assert(fc.property(texts, parts => {
		expect(textWidth(parts.join(''))).toBe(stringWidth(parts.join('')));
	}));
});

test('text is cut between graphemes, as late as fits', () => {
	fc.assert(fc.property(texts, fc.nat(40), (parts, width) => {
		const starts = Array.from({length: parts.length + 1}, (_, count) => parts.slice(0, count).join(''));
		expect(takeColumns(parts.join(''), width)).toBe(starts.findLast(start => stringWidth(start) <= width));
	}));
});
