// Finds a term in a piece of text, by the same rules as the index: for confirming, for labels and for highlights.
import {fold, isAscii, isHump, startsWithLetter} from '../catalog/words.js';
import {isPlainWord, type Term} from './query.js';

export type Range = [start: number, end: number];

/** `shifts` say, from each place in `folded` on, how far ahead the original text is. */
type Folded = {text: string; folded: string; shifts: Array<[from: number, by: number]>};

const patterns = new WeakMap<Term, RegExp>();
const foldedCharacters = new Map<string, string>();
let lastFolded: Folded = {text: '', folded: '', shifts: []};

/** Where the term stands in the text, in order. */
export function findTerm(term: Term, text: string, limit = Number.POSITIVE_INFINITY): Range[] {
	// Callers try each of a query's terms on one text in turn.
	lastFolded = lastFolded.text === text ? lastFolded : foldKeepingPlaces(text);
	const literal = findLiteral(term, lastFolded, limit);
	return term.spellings ? merged([...literal, ...findSpellings(term, lastFolded, limit)]) : literal;
}

export function hasTerm(term: Term, text: string): boolean {
	return findTerm(term, text, 1).length > 0;
}

/** Folded text that holds the term, or any of its spellings, holds one of these. No one edit reaches both sides of a letter. */
export function surePieces({text, words, spellings}: Term): string[] {
	const letters = spellings ? [...text] : [];
	const middle = letters.length >> 1;
	return spellings ? [letters.slice(0, middle).join(''), letters.slice(middle + 1).join('')] : [words[0] ?? ''];
}

/** Marks every term that is not an exclusion. */
export function highlighterFor(terms: Term[]): (text: string) => Range[] {
	const wanted = terms.filter(({isNegated}) => !isNegated);
	return text => merged(wanted.flatMap(term => findTerm(term, text)));
}

function findLiteral(term: Term, source: Folded, limit: number): Range[] {
	const pattern = patternFor(term);
	const ranges: Range[] = [];
	pattern.lastIndex = 0;
	for (let match = pattern.exec(source.folded); match && ranges.length < limit; match = pattern.exec(source.folded)) {
		if (isBoundary(term, source, match.index) && (term.isPrefix || isBoundary(term, source, pattern.lastIndex))) {
			ranges.push([original(source, match.index), original(source, pattern.lastIndex)]);
		} else {
			pattern.lastIndex = match.index + 1;
		}
	}

	return ranges;
}

function isBoundary(term: Term, source: Folded, place: number): boolean {
	const before = source.folded.slice(Math.max(0, place - ((source.folded.codePointAt(place - 2) ?? 0) > 0xFF_FF ? 2 : 1)), place);
	return term.isAnywhere === true
		|| !startsWithLetter(before)
		|| !startsWithLetter(source.folded.slice(place, place + 2))
		|| (isPlainWord(term) && isHumpAt(source, place));
}

// A place inside a letter that folds to two, such as ß, is no place in the original.
function isHumpAt(source: Folded, place: number): boolean {
	const index = original(source, place);
	return isHump(source.text, index) && original(source, place + 1) > index;
}

// A spelling begins with the term's first piece or ends with its second, so only those places are looked at.
function findSpellings(term: Term, source: Folded, limit: number): Range[] {
	const {folded} = source;
	const lengths = [2, 1, 0, -1, -2].map(change => term.text.length + change);
	return surePieces(term).flatMap((piece, side) => {
		const ranges: Range[] = [];
		for (let at = folded.indexOf(piece); at !== -1 && ranges.length < limit; at = folded.indexOf(piece, at + 1)) {
			for (const length of lengths) {
				const start = side === 0 ? at : at + piece.length - length;
				const end = start + length;
				if (start >= 0 && end <= folded.length && term.spellings!.has(folded.slice(start, end)) && isBoundary(term, source, start) && isBoundary(term, source, end)) {
					ranges.push([original(source, start), original(source, end)]);
					break;
				}
			}
		}

		return ranges;
	});
}

// A phrase is remembered as it was rendered, so Markdown's emphasis marks may stand beside its spaces.
function patternFor(term: Term): RegExp {
	let pattern = patterns.get(term);
	if (!pattern) {
		pattern = new RegExp(term.text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`).replaceAll(' ', '[*`]{0,3}\\s+[*`]{0,3}'), 'g');
		patterns.set(term, pattern);
	}

	return pattern;
}

function foldKeepingPlaces(text: string): Folded {
	const shifts: Folded['shifts'] = [];
	let shift = 0;
	const folded = isAscii(text)
		? text
		: text.replaceAll(/\P{ASCII}[\p{M}\u1160-\u11FF\uFF9E\uFF9F]*/gu, (character: string, index: number) => {
			const plain = foldedCharacters.get(character) ?? fold(character);
			foldedCharacters.set(character, plain);
			if (plain.length !== character.length) {
				shift += character.length - plain.length;
				shifts.push([index + character.length - shift, shift]);
			}

			return plain;
		});
	return {text, folded: folded.toLowerCase(), shifts};
}

function original({shifts}: Folded, place: number): number {
	let [low, high] = [0, shifts.length];
	while (low < high) {
		const middle = (low + high) >>> 1;
		[low, high] = shifts[middle]![0] <= place ? [middle + 1, high] : [low, middle];
	}

	return place + (shifts[low - 1]?.[1] ?? 0);
}

function merged(ranges: Range[]): Range[] {
	const result: Range[] = [];
	for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
		const last = result.at(-1);
		if (last && start <= last[1]) {
			last[1] = Math.max(last[1], end);
		} else {
			result.push([start, end]);
		}
	}

	return result;
}
