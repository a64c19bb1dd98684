// Matches a term loosely against short texts such as names and titles: abbreviated as in fzf, inside a word, or with errors.
import {fold, splitWords} from '../catalog/words/words.js';
import {isIdLike, isPlainWord, type Term} from './query.js';
import {mayBeMisspelt} from './spellings.js';

const lettersPerError = 5;
// Fuse is slow, so it gets at most this many texts. Older sessions' labels are still found through the one-typo corrections.
const maxFuzzyTexts = 500;
const abbreviation = {shortest: 2, longest: 20};
// A long title is a whole prompt, and by chance holds something close to any short word. Such titles are matched only by long terms.
const byChance = {textLength: 60, termLength: 8};

/** A quick test that folded text may hold the term loosely, or nothing if the term is never matched that way. */
export function createLoosePrefilter(term: Term): RegExp | undefined {
	// Cut the term into k + 1 parts: a match with k errors must hold one of them unchanged.
	const count = mayBeMisspelt(term) && isPlainWord(term) ? Math.floor(term.text.length / lettersPerError) + 1 : 0;
	const cut = (index: number) => Math.round(index * term.text.length / count);
	const parts = Array.from({length: count}, (_, index) => term.text.slice(cut(index), cut(index + 1)));
	const inOrder = mayBeAbbreviation(term) ? [`^${[...term.text].map(letter => `[^${letter}]*${letter}`).join('')}`] : [];
	return parts.length + inOrder.length > 0 ? new RegExp([...parts, ...inOrder].join('|')) : undefined;
}

/** How well each of the texts that match does so, from 0 to 1, by Fuse's score. */
export async function looseMatches(term: Term, texts: Iterable<string>): Promise<Map<string, number>> {
	const prefilter = createLoosePrefilter(term);
	const isShortEnough = (text: string) => text.length <= byChance.textLength || term.text.length >= byChance.termLength;
	const candidates = [...new Set(texts)].filter(text => isShortEnough(text) && prefilter?.test(fold(text)));
	if (candidates.length === 0) {
		return new Map();
	}

	const {default: Fuse} = await import('fuse.js/basic');
	const search = (among: string[], threshold: number) => new Fuse(
		among.map(text => fold(text)),
		{threshold, includeScore: true, ignoreLocation: true, ignoreFieldNorm: true, shouldSort: false},
	).search(term.text).map(({refIndex, score = 0}): [string, number] => [among[refIndex]!, 1 - score]);
	return new Map([
		...mayBeAbbreviation(term) ? search(candidates.filter(text => abbreviates(term.text, splitName(text))), 1) : [],
		...mayBeMisspelt(term) ? search(candidates.slice(0, maxFuzzyTexts), 1 / lettersPerError) : [],
	]);
}

function splitName(text: string): string[] {
	return splitWords(fold(text.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')));
}

function mayBeAbbreviation(term: Term): boolean {
	const {length} = term.text;
	return !term.isStrict && !term.isFiller && !isIdLike(term) && /^[a-z\d]+$/.test(term.text)
		&& length > abbreviation.shortest && length <= abbreviation.longest;
}

/**
Whether `letters` abbreviate the words, as `authrf` does `auth refactor`. Each word that is used gives its first letter and then any others
in order. At most one word in a row may be skipped.
*/
function abbreviates(letters: string, words: string[]): boolean {
	// For each word, every count of letters that the words before it can have used up.
	const reached = words.map(() => new Set([0]));
	return words.some((word, index) => [...reached[index]!].some(from => {
		let used = from;
		for (let at = word.startsWith(letters[from]!) ? 0 : -1; at !== -1 && used < letters.length; at = word.indexOf(letters[used] ?? '', at + 1)) {
			used++;
			reached[index + 1]?.add(used);
			reached[index + 2]?.add(used);
		}

		return used === letters.length;
	}));
}
