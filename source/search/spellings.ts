// Guesses at other ways in which a term may have been written. The caller checks which of them really occur.
import {stemmer} from 'stemmer';
import {getOrAdd} from '../basics/maps.js';
import {fold, isCamelCaseBoundary, startsWithLetter} from '../catalog/words/words.js';
import {isFiller} from './filler.js';
import {isIdLike, isPlainWord, type Term} from './query.js';
import {findVariants} from './word-variants.js';

/** A word that fewer results than this hold may be a typo. */
export const fewResults = 5;

const letters = {min: 4, max: 32};

// The stemmer only shortens words. To find a word's other forms, each of these endings is added to its stem, and the results that stem back
// to it are kept.
const endings = `
	e s es ed ing ings er ers or ors y ies ied ying ier ly ally al als ion ions ive ness ful ous ity ities ment ments able ably ability
	ible ant ants ance ent ents ence ences ency encies ic ical ate ates ated ating ation ations ator ize izes ized izing ization
`.trim().split(/\s+/);

const formsByStem = new Map<string, string[]>();

// A typo's corrections use the letters of the alphabet that the word is written in.
const alphabets = ['abcdefghijklmnopqrstuvwxyz', 'абвгдежзиклмнопрстуфхцчшщъыьэюяієґ', 'αβγδεζηθικλμνξοπρστυφχψω'];

/** Other forms of an English word, the words without their punctuation, and a camelCase name in its parts or a hyphenated one joined. */
export function wordForms(term: Term): string[] {
	const {typed, text, words} = term;
	if (term.isStrict === true || term.isFiller === true || isIdLike(term) || !words.every(word => startsWithLetter(word))) {
		return [];
	}

	const isPunctuated = words.join(' ') !== text && words.join('').length >= letters.min;
	const spaced = [...typed].map((letter, index) => index > 0 && isCamelCaseBoundary(typed, index) ? ` ${letter}` : letter).join('');
	const parts = isPlainWord(term) ? fold(spaced) : '';
	return [...new Set([
		...formsOfLastWord(text.endsWith('\'s') ? words.slice(0, -1) : words),
		...isPunctuated ? [words.join(' '), words.join('')] : [],
		...text.endsWith('\'s') ? [words.slice(0, -1).join(' ')] : [],
		...parts.replaceAll(' ', '') === text ? [parts] : [],
	])].filter(form => form !== text && form !== '');
}

/** The phrase with its last word in each of its other forms: `retry hook` gives `retry hooks`, `retry hooked` and so on. */
export function formsOfLastWord(words: string[]): string[] {
	const word = words.at(-1) ?? '';
	const regular = regularForms(word);
	const variants = findVariants(regular).flatMap(variant => regularForms(variant));
	return [...new Set([...regular, ...variants])].filter(form => form !== word).map(form => [...words.slice(0, -1), form].join(' '));
}

/** A word first, and then the words with the same stem. An abbreviation such as `id` or `pr` only has a plural. */
function regularForms(word: string): string[] {
	if (!/^[a-z]{3,32}$/.test(word)) {
		return /^[a-z]{2}$/.test(word) && !isFiller(`${word}s`) ? [word, `${word}s`] : [word];
	}

	const stem = stemmer(word);
	return [word, ...getOrAdd(formsByStem, stem, () => {
		const shapes = [stem, stem.slice(0, -1), stem + stem.at(-1)];
		const guesses = new Set([stem, ...shapes.flatMap(shape => endings.map(ending => shape + ending))]);
		return [...guesses].filter(form => stemmer(form) === stem);
	})];
}

/** Every way to read a word as two: `pre commit` for `precommit`. Filler starts none, or `another` would be `an other`. */
export function compoundSplits(term: Term): string[] {
	const {text} = term;
	const places = mayBeMisspelt(term) && /^[a-z]{5,}$/.test(text) ? Array.from({length: text.length - 3}, (_, index) => index + 2) : [];
	return places.filter(at => !isFiller(text.slice(0, at)) && !/^not?$/.test(text.slice(0, at))).map(at => `${text.slice(0, at)} ${text.slice(at)}`);
}

/** The forms of two neighbours in the query written as one word: `checkpoint` and `checkpoints` for `check point`. */
export function joinedForms(pair: string): string[] {
	const word = pair.replace(' ', '');
	return [word, ...formsOfLastWord([word])];
}

/** All the ways to write a term that need no index to check them, for the short texts of memory. */
export function formsAndCompounds(term: Term): string[] {
	return [...wordForms(term), ...compoundSplits(term), ...term.pairs?.flatMap(pair => joinedForms(pair)) ?? []];
}

/** Whether to try corrections. Phrases, exclusions, filler, ids, short words and scripts without spaces are taken as they are. */
export function mayBeMisspelt(term: Term): boolean {
	const {length} = term.words.join('');
	return !term.isStrict && !term.isFiller && !isIdLike(term)
		&& length >= letters.min && length <= letters.max && term.words.every(word => startsWithLetter(word));
}

/** The term with one edit in any one of its words. */
export function typoCorrections({words}: Term): string[] {
	return words.flatMap((word, index) => word.length < letters.min ? [] : [...oneEditFrom(word)].map(other => words.with(index, other).join(' ')));
}

/** The word's two halves, without its middle letter. One typo cannot change both, so every correction holds one of them. */
export function splitInHalves(word: string): string[] {
	const characters = [...word];
	const middle = characters.length >> 1;
	return [characters.slice(0, middle).join(''), characters.slice(middle + 1).join('')];
}

function oneEditFrom(word: string): Set<string> {
	const characters = [...word];
	const alphabet = new Set([...characters, ...alphabets.filter(alphabet => characters.some(character => alphabet.includes(character))).join('')]);
	const spellings = new Set<string>();
	for (let position = 0; position <= characters.length; position++) {
		const before = characters.slice(0, position).join('');
		const [here = '', next = '', ...others] = characters.slice(position);
		const after = others.join('');
		spellings.add(before + next + after).add(before + next + here + after);
		for (const letter of alphabet) {
			spellings.add(before + letter + next + after).add(before + letter + here + next + after);
		}
	}

	spellings.delete(word);
	return spellings;
}
