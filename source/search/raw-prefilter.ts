import {isAscii} from 'node:buffer';
import type {Term} from './query.js';

// What may stand between two words of a phrase, as JSON writes it.
const gap = String.raw`(?:[^a-z\d\\]|\\[bfnrt]?)+`;

/** Rules a record out by its bytes, which is several times quicker than parsing it. It may pass one wrongly, but never fail one. */
export function createRawPrefilter({text, words, spellings = new Set()}: Term): (bytes: Buffer) => boolean {
	// Punctuation that JSON writes as it is, and that nothing folds to.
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

		// Where there are accents, only folding tells.
		return !isAscii(bytes) || pattern.test(bytes.toString('latin1'));
	};
}
