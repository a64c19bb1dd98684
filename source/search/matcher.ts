// Finds a term in a piece of text, by the same rules as the index: for confirming, for labels and for highlights.
import {getOrAdd} from '../basics/maps.js';
import {fold, isAscii, isCamelCaseBoundary, startsWithLetter} from '../catalog/words/words.js';
import {isPlainWord, type Term} from './query.js';

export type Range = [start: number, end: number];

/**
Folding can change a text's length, as when ß becomes ss. Each of `shifts` says how far ahead the original is, from one position in `folded`
on.
*/
type FoldedText = {text: string; folded: string; shifts: Array<[from: number, by: number]>};

/** Where a match may begin and end. With `hasParts`, it may also do so between the parts of a camelCase word. */
type BoundaryRules = {hasParts: boolean; isPrefix?: boolean; isAnywhere?: boolean};

const patterns = new WeakMap<Term, RegExp[]>();
const foldedCharacters = new Map<string, string>();
let lastFolded: FoldedText = {text: '', folded: '', shifts: []};

/** Where the term stands in the text, in order. */
export function findTerm(term: Term, text: string, limit = Number.POSITIVE_INFINITY): Range[] {
	// Callers try each of a query's terms on the same text, so the last folded text is kept.
	lastFolded = lastFolded.text === text ? lastFolded : foldWithOffsets(text);
	const [literal, ...spellings] = getPatterns(term);
	const ranges = findPattern(literal!, {...term, hasParts: isPlainWord(term)}, lastFolded, limit);
	const inOtherSpellings = spellings.flatMap(pattern => findPattern(pattern, {hasParts: true}, lastFolded, limit));
	return spellings.length === 0 ? ranges : mergeRanges([...ranges, ...inOtherSpellings]);
}

export function hasTerm(term: Term, text: string): boolean {
	return findTerm(term, text, 1).length > 0;
}

/** Gives a function that finds what to highlight: every term but exclusions and filler. */
export function highlighterFor(terms: Term[]): (text: string) => Range[] {
	const wanted = terms.filter(({isNegated, isFiller}) => !isNegated && !isFiller);
	return text => mergeRanges(wanted.flatMap(term => findTerm(term, text)));
}

export function escapeRegExp(text: string): string {
	return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);
}

function findPattern(pattern: RegExp, term: BoundaryRules, source: FoldedText, limit: number): Range[] {
	const ranges: Range[] = [];
	pattern.lastIndex = 0;
	for (let match = pattern.exec(source.folded); match && ranges.length < limit; match = pattern.exec(source.folded)) {
		if (isBoundary(term, source, match.index) && (term.isPrefix === true || isBoundary(term, source, pattern.lastIndex))) {
			ranges.push([toOriginalIndex(source, match.index), toOriginalIndex(source, pattern.lastIndex)]);
		} else {
			pattern.lastIndex = match.index + 1;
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
function getPatterns(term: Term): RegExp[] {
	return getOrAdd(patterns, term, () => [
		escapeRegExp(term.text).replaceAll(' ', '[*`]{0,3}\\s+[*`]{0,3}'),
		...[...term.spellings ?? []].map(spelling => spelling.replaceAll(' ', String.raw`[^a-z\d]+`)),
	].map(source => new RegExp(source, 'g')));
}

function foldWithOffsets(text: string): FoldedText {
	const shifts: FoldedText['shifts'] = [];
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
