import {isAscii} from 'node:buffer';
import type {Term} from './query.js';

// What may stand between two words of a phrase in raw JSON, escapes such as `\n` included.
const gap = String.raw`(?:[^a-z\d\\]|\\[bfnrt]?)+`;

/**
Gives a test of whether a record's raw bytes may hold the term, which is several times quicker than parsing them. The test may pass a record
that lacks the term, but never fails one that holds it.
*/
export function createRawPrefilter({text, words, spellings = new Set()}: Term): (bytes: Buffer) => boolean {
	// The term's punctuation, apart from any that JSON escapes or that other characters fold to.
	const marks = spellings.size > 0 ? [] : text.match(/[!#-&(-.:-@[\]^_{-~]+/g) ?? [];
	const pattern = new RegExp([words.join(' '), ...spellings].join('|').replaceAll(' ', gap), 'i');
	return bytes => {
		// A \u escape may stand for any character, or for a colour code in the middle of a word.
		if (bytes.includes(String.raw`\u`) || bytes.includes(0x1B)) {
			return true;
		}

		if (!marks.every(mark => bytes.includes(mark))) {
			return false;
		}

		// A record with accents passes, since `café` matches `cafe` only after folding.
		return !isAscii(bytes) || pattern.test(bytes.toString('latin1'));
	};
}
