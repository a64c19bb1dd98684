// The second pass, for a query that found little: words at one edit, and Fuse over short labels.
import {fold, startsWithLetter} from '../catalog/words.js';
import type {Query, Term} from './query.js';

/** With fewer exact results than this, near ones are added. */
export const enoughExactResults = 5;

const letters = {least: 4, most: 32, perError: 5};

// An edit draws on the alphabet that the word is written in.
const alphabets = ['abcdefghijklmnopqrstuvwxyz', 'абвгдежзиклмнопрстуфхцчшщъыьэюяієґ', 'αβγδεζηθικλμνξοπρστυφχψω'];

/** The query with each word also tried at one edit, or nothing if no word can be. */
export function nearQuery(query: Query): Query | undefined {
	return query.isExact || !query.terms.some(term => isFuzzy(term)) ? undefined : {...query, terms: query.terms.map(term => nearTerm(term))};
}

/** The labels (names, titles, projects and the like) that hold the term roughly: inside a word, or with an error for every five letters. */
export async function looseMatches(term: Term, labels: Iterable<string>): Promise<Set<string>> {
	const pieces = loosePieces(term);
	const candidates = [...new Set(labels)].filter(label => {
		const folded = fold(label);
		return pieces.some(piece => folded.includes(piece));
	});
	if (candidates.length === 0) {
		return new Set();
	}

	const {default: Fuse} = await import('fuse.js/basic');
	const fuse = new Fuse(candidates.map(label => fold(label)), {threshold: 1 / letters.perError, ignoreLocation: true, shouldSort: false});
	return new Set(fuse.search(term.text).map(({refIndex}) => candidates[refIndex]!));
}

/** A loose match with k errors holds one of k + 1 pieces unchanged, which spares Fuse nearly every label. */
export function loosePieces(term: Term): string[] {
	const count = isFuzzy(term) ? Math.floor(term.text.length / letters.perError) + 1 : 0;
	const cut = (index: number) => Math.round(index * term.text.length / count);
	return Array.from({length: count}, (_, index) => term.text.slice(cut(index), cut(index + 1)));
}

/** Phrases, exclusions, ids and scripts without spaces are never fuzzy. */
function isFuzzy({text, words, isPhrase, isNegated}: Term): boolean {
	const isId = /^[\da-f-]+$/.test(text) && /\d/.test(text);
	const {length} = words.join('');
	return !isPhrase && !isNegated && !isId && length >= letters.least && length <= letters.most && words.every(word => startsWithLetter(word));
}

// Punctuation around a single word is let go too: `slow?` may have been written `slow.`.
function nearTerm(term: Term): Term {
	const [word = ''] = term.words;
	return isFuzzy(term) && term.words.length === 1 ? {...term, text: word, spellings: oneEditFrom(word)} : term;
}

function oneEditFrom(word: string): Set<string> {
	const characters = [...word];
	const alphabet = new Set([...characters, ...alphabets.filter(alphabet => characters.some(character => alphabet.includes(character))).join('')]);
	const spellings = new Set<string>();
	for (let place = 0; place <= characters.length; place++) {
		const before = characters.slice(0, place).join('');
		const [here = '', next = '', ...others] = characters.slice(place);
		const after = others.join('');
		spellings.add(before + next + after).add(before + next + here + after);
		for (const letter of alphabet) {
			spellings.add(before + letter + next + after).add(before + letter + here + next + after);
		}
	}

	spellings.delete(word);
	return spellings;
}
