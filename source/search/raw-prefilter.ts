// Rules out a record by its raw bytes, which is many times quicker than parsing it and folding its text.
// The bytes are read as Latin-1, one character for each, so the patterns here spell out UTF-8.
import {escapeRegExp} from '../basics/escapes.js';
import {isAscii} from '../catalog/words/words.js';
import type {Term} from './query.js';

// What may stand between two words: punctuation, JSON's escapes, and the number that the Read tool puts before each line.
const gap = String.raw`(?:[^a-z\d\\]|\\n *\d+|\\u00[\da-f]{2}|\\[bfnrt]?)+`;

// What only folding can judge: a letter beyond ASCII (`café` matches `cafe`), a letter written as \uXXXX, and a colour code inside a word.
// The dashes, arrows, ticks, boxes and emoji that nearly every transcript has are left out, since they fold to nothing else.
// eslint-disable-next-line no-control-regex
const needsFolding = /[\u001B\u00C2-\u00E1\u00E3-\u00EE]|\u00E2[\u0081-\u0086\u00B0-\u00BF]|\u00EF(?!\u00B8)|\u00F0(?!\u009F)|\\u(?:001b|(?!00[0-2]|003[a-f]))/i;

/** The other ways in which a record may spell a character. */
const otherSpellings: Record<string, string> = {
	'"': String.raw`|\\"|\xE2\x80[\x9C\x9D]`,
	'\'': String.raw`|\xE2\x80[\x98\x99]`,
	'/': String.raw`|\\/`,
	'\\': String.raw`|\\\\`,
};

/** Gives a test of whether a record may hold the term. It may pass a record that lacks the term, but never fails one that holds it. */
export function createRawPrefilter({text, spellings = new Set()}: Term): (raw: string) => boolean {
	const sought = [text, ...spellings].filter(spelling => isAscii(spelling));
	const pattern = new RegExp(sought.map(spelling => [...spelling].map(character => toPattern(character)).join('')).join('|'), 'i');
	const isUncertain = sought.length > spellings.size ? needsFolding : /[^ -~]|\\u/;
	return raw => (sought.length > 0 && pattern.test(raw)) || isUncertain.test(raw);
}

function toPattern(character: string): string {
	if (/[a-z\d]/.test(character)) {
		return character;
	}

	const escaped = String.raw`\\u00${character.charCodeAt(0).toString(16)}`;
	return character <= ' ' ? gap : `(?:${escapeRegExp(character)}|${escaped}${otherSpellings[character] ?? ''})`;
}
