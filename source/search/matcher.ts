// Finds a term in a piece of text, by the same rules as the index: for confirming, for labels and for highlights.
import {escapeRegExp} from '../basics/escapes.js';
import {getOrAdd} from '../basics/maps.js';
import {fold, isCamelCaseBoundary, startsWithLetter} from '../catalog/words/words.js';
import {isPlainWord, type Term} from './query.js';

export type Range = [start: number, end: number];

/**
Folding can change a text's length, as when ß becomes ss. Each of `shifts` says how far ahead the original is, from one position in `folded`
on.
*/
type FoldedText = {text: string; folded: string; shifts: Array<[from: number, by: number]>};

/** Where a match may begin and end. With `hasParts`, it may also do so between the parts of a camelCase word. */
type BoundaryRules = {hasParts: boolean; isPrefix?: boolean; isAnywhere?: boolean};

/** `all` finds the longest spelling at each place. Where that ends inside a word, `first` looks for a shorter one at its start. */
type Pattern = {all: RegExp; first?: RegExp};

// Callers try each of a query's terms on the same text, and each key tries them on the same long texts, so folded texts are kept.
const keptFolded = {minLength: 500, maxCharacters: 2_000_000};

const patterns = new WeakMap<Term, {literal: Pattern; others?: Pattern}>();
const foldedTexts = new Map<string, FoldedText>();
let foldedLength = 0;
const foldedCharacters = new Map<string, string>();
let lastFolded: FoldedText = {text: '', folded: '', shifts: []};

/** Where the term stands in the text, in order. */
export function findTerm(term: Term, text: string, limit = Number.POSITIVE_INFINITY): Range[] {
	lastFolded = lastFolded.text === text ? lastFolded : getFolded(text);
	const {literal, others} = getPatterns(term);
	const ranges = findPattern(literal, {hasParts: isPlainWord(term), isPrefix: term.isPrefix, isAnywhere: term.isAnywhere}, lastFolded, limit);
	return others ? mergeRanges([...ranges, ...findPattern(others, {hasParts: true}, lastFolded, limit)]) : ranges;
}

export function hasTerm(term: Term, text: string): boolean {
	return findTerm(term, text, 1).length > 0;
}

/** Gives a function that finds what to highlight: every term but exclusions and filler. */
export function highlighterFor(terms: Term[]): (text: string) => Range[] {
	const wanted = terms.filter(({isNegated, isFiller}) => !isNegated && !isFiller);
	return text => mergeRanges(wanted.flatMap(term => findTerm(term, text)));
}

/** A pattern for any of the spellings, anywhere in folded text. It is a quick first test, which takes no notice of where words begin. */
export function toLoosePattern(spellings: string[]): string {
	return spellings.join('|').replaceAll(' ', String.raw`[^a-z\d]*`);
}

function findPattern({all, first}: Pattern, term: BoundaryRules, source: FoldedText, limit: number): Range[] {
	const ranges: Range[] = [];
	all.lastIndex = 0;
	for (let match; ranges.length < limit && (match = all.exec(source.folded));) {
		const {index} = match;
		let found = isBoundary(term, source, index) ? match[0] : undefined;
		while (found !== undefined && term.isPrefix !== true && !isBoundary(term, source, index + found.length)) {
			found = first?.exec(found.slice(0, -1))?.[0];
		}

		all.lastIndex = index + Math.max(1, found?.length ?? 0);
		if (found !== undefined) {
			ranges.push([toOriginalIndex(source, index), toOriginalIndex(source, index + found.length)]);
		}
	}

	return ranges;
}

function isBoundary(term: BoundaryRules, source: FoldedText, position: number): boolean {
	const before = source.folded.slice(Math.max(0, position - ((source.folded.codePointAt(position - 2) ?? 0) > 0xFF_FF ? 2 : 1)), position);
	return term.isAnywhere === true
		|| !startsWithLetter(before)
		|| !startsWithLetter(source.folded.slice(position, position + 2))
		|| (term.hasParts && isCamelCaseBoundaryAt(source, position));
}

// The position between the two letters that ß folds to does not exist in the original text, so it is no boundary.
function isCamelCaseBoundaryAt(source: FoldedText, position: number): boolean {
	const index = toOriginalIndex(source, position);
	return isCamelCaseBoundary(source.text, index) && toOriginalIndex(source, position + 1) > index;
}

// People remember a phrase as it was rendered, so `"very slow"` also matches `**very** slow`. The words of another spelling may have any
// punctuation between them.
function getPatterns(term: Term): {literal: Pattern; others?: Pattern} {
	return getOrAdd(patterns, term, () => {
		const spellings = [...term.spellings ?? []].sort((a, b) => b.length - a.length).join('|').replaceAll(' ', String.raw`[^a-z\d]+`);
		return {
			literal: {all: new RegExp(escapeRegExp(term.text).replaceAll(' ', '[*`]{0,3}\\s+[*`]{0,3}'), 'g')},
			others: spellings === '' ? undefined : {all: new RegExp(spellings, 'g'), first: new RegExp(`^(?:${spellings})`)},
		};
	});
}

function getFolded(text: string): FoldedText {
	if (text.length < keptFolded.minLength || text.length > keptFolded.maxCharacters) {
		return foldWithOffsets(text);
	}

	return getOrAdd(foldedTexts, text, () => {
		foldedLength += text.length;
		if (foldedLength > keptFolded.maxCharacters) {
			foldedTexts.clear();
			foldedLength = text.length;
		}

		return foldWithOffsets(text);
	});
}

function foldWithOffsets(text: string): FoldedText {
	const shifts: FoldedText['shifts'] = [];
	let shift = 0;
	const foldCharacter = (character: string, index: number) => {
		const plain = getOrAdd(foldedCharacters, character, () => fold(character));
		if (plain.length !== character.length) {
			shift += character.length - plain.length;
			shifts.push([index + character.length - shift, shift]);
		}

		return plain;
	};

	// A pattern with Unicode properties is slow to pass over ASCII, so it only gets the runs of other characters.
	const folded = text.replaceAll(/[\u0080-\uFFFF]+/g, (run: string, start: number) =>
		run.replaceAll(/.[\p{M}\u1160-\u11FF\uFF9E\uFF9F]*/gsu, (character: string, index: number) => foldCharacter(character, start + index)));
	return {text, folded: folded.toLowerCase(), shifts};
}

function toOriginalIndex({shifts}: FoldedText, position: number): number {
	let [low, high] = [0, shifts.length];
	while (low < high) {
		const middle = (low + high) >>> 1;
		[low, high] = shifts[middle]![0] <= position ? [middle + 1, high] : [low, middle];
	}

	return position + (shifts[low - 1]?.[1] ?? 0);
}

function mergeRanges(ranges: Range[]): Range[] {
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
