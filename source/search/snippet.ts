import {fold, splitWords} from '../catalog/words/words.js';
import {findTerm, hasTerm, highlighterFor, type Range} from './matcher.js';
import type {Term} from './query.js';
import {weights} from './weights.js';

/** One line of text around a match, and what to mark in it. */
export type Snippet = {
	text: string;
	ranges: Range[];
	/** The query's words that were found only as another word with the same meaning. */
	synonyms?: Array<{typed: string; found: string}>;
	/** Why a resume will not bring the message back. */
	lost?: 'compacted' | 'rewound';
};

// Of a long text, only what is `around` the match is tidied for showing.
const characters = {before: 40, after: 140, around: 600};
const matchesWeighed = 50;

/**
Finds the match around which the most terms stand closest together. `worth` is the sum of those terms' worth, and a little more the closer
they are.
*/
export function findBestRange(text: string, terms: Term[], getWorth = (term: Term): number => term.isFiller ? 0.1 : 1): {range: Range; worth: number} {
	const found = terms
		.flatMap(term => findTerm(term, text, terms.length > 1 || term.synonyms?.size ? matchesWeighed : 1).map(range => ({term, range})))
		.map(match => ({...match, worth: getWorth(match.term) * (isSynonym(match.term, text.slice(...match.range)) ? weights.spelling.synonym : 1)}))
		.sort((a, b) => a.range[0] - b.range[0]);
	let best = {range: [0, 0] as Range, worth: 0};
	for (const [index, {range}] of found.entries()) {
		const seen = new Set<Term>();
		let [sum, end] = [0, range[1]];
		for (let next = index; next === index || (found[next]?.range[1] ?? Number.POSITIVE_INFINITY) <= range[0] + characters.after; next++) {
			if (!seen.has(found[next]!.term)) {
				seen.add(found[next]!.term);
				[sum, end] = [sum + found[next]!.worth, found[next]!.range[1]];
			}
		}

		const worth = sum * (seen.size > 1 ? 1 + (0.05 * (1 - ((end - range[0]) / characters.after))) : 1);
		best = worth > best.worth ? {range, worth} : best;
	}

	return best;
}

export function createSnippet(whole: string, terms: Term[], getWorth?: (term: Term) => number): Snippet {
	const wanted = terms.filter(({isNegated}) => !isNegated);
	const [start, end] = whole.length > 2 * characters.around ? findBestRange(whole, wanted, getWorth).range : [0, characters.around];
	const written = whole.slice(Math.max(0, start - characters.around), end + characters.around);
	const plain = withoutMarkdown(written);
	// The match may be in what was taken out, such as the address of a link.
	const text = plain !== written && wanted.some(term => !hasTerm(term, plain) && hasTerm(term, written)) ? written : plain;
	const [anchor, anchorEnd] = findBestRange(text, wanted, getWorth).range;
	const lead = text.slice(Math.max(0, anchor - characters.before), anchor);
	const tail = text.slice(anchorEnd, Math.max(anchorEnd, anchor + characters.after));
	const isCutBefore = anchor > characters.before;
	const isCutAfter = anchorEnd + tail.length < text.trimEnd().length;
	const shown = [
		isCutBefore ? `…${lead.replace(/^\S{0,20}\s+/, '')}` : lead,
		text.slice(anchor, anchorEnd),
		isCutAfter ? `${tail.replace(/\s\S{0,20}$/, '')}…` : tail,
	].join('').replaceAll(/[\s\p{Cc}]+/gu, ' ').trim().toWellFormed();
	const synonyms = wanted.flatMap(term => findSynonym(term, shown) ?? []);
	return {text: shown, ranges: highlighterFor(terms)(shown), ...synonyms.length > 0 && {synonyms}};
}

/** The synonym that stands for a term in a text which holds the term in no other way. */
function findSynonym(term: Term, text: string): {typed: string; found: string} | undefined {
	const matches = term.synonyms?.size && !term.isFiller ? findTerm(term, text).map(range => text.slice(...range)) : [];
	return matches.length > 0 && matches.every(match => isSynonym(term, match)) ? {typed: term.typed, found: fold(matches[0]!)} : undefined;
}

function isSynonym({synonyms}: Term, match: string): boolean {
	return synonyms !== undefined && synonyms.size > 0 && synonyms.has(splitWords(fold(match)).join(' '));
}

// Removes Markdown's marks. The text may be code instead, so `**/*.ts`, `a**b**c` and `handlers[name](x)` stay as they are.
function withoutMarkdown(text: string): string {
	return text
		.replaceAll(/^(?: *```\w*$|#{1,6} )/gm, '')
		.replace(/^[*-] (?=\S)/, '')
		.replaceAll(/\[(?<![\w\])]\[)([^[\]\n]{1,200})]\([^\s()]{1,300}\)/g, '$1')
		.replaceAll(/\*\*(?<![\w/]\*\*)(?![\s/])([^*\n]{1,200})(?<![\s/])\*\*/g, '$1')
		.replaceAll(/`([^`\n]{1,200})`/g, '$1');
}
