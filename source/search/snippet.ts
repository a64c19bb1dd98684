import {findTerm, hasTerm, highlighterFor, type Range} from './matcher.js';
import type {Term} from './query.js';

/** One line of text around a match, and what to mark in it. */
export type Snippet = {text: string; ranges: Range[]};

const characters = {before: 40, after: 140};
const matchesWeighed = 50;

/** Takes the stretch in which the most terms stand together. */
export function snippetOf(written: string, terms: Term[]): Snippet {
	const wanted = terms.filter(({isNegated}) => !isNegated);
	const plain = withoutMarkdown(written);
	// The match may be in what was taken out, such as the address of a link.
	const text = plain !== written && wanted.some(term => !hasTerm(term, plain) && hasTerm(term, written)) ? written : plain;
	const found = wanted.map(term => findTerm(term, text, terms.length > 1 ? matchesWeighed : 1));
	const together = (from: number) => found.filter(ranges => ranges.some(([start, end]) => start >= from && end <= from + characters.after)).length;
	const [anchor = 0, anchorEnd = 0] = found.flat().sort((a, b) => together(b[0]) - together(a[0]) || a[0] - b[0])[0] ?? [];
	const lead = text.slice(Math.max(0, anchor - characters.before), anchor);
	const tail = text.slice(anchorEnd, Math.max(anchorEnd, anchor + characters.after));
	const isCutBefore = anchor > characters.before;
	const isCutAfter = anchorEnd + tail.length < text.trimEnd().length;
	const shown = [
		isCutBefore ? `…${lead.replace(/^\S{0,20}\s+/, '')}` : lead,
		text.slice(anchor, anchorEnd),
		isCutAfter ? `${tail.replace(/\s\S{0,20}$/, '')}…` : tail,
	].join('').replaceAll(/[\s\p{Cc}]+/gu, ' ').trim().toWellFormed();
	return {text: shown, ranges: highlighterFor(terms)(shown)};
}

// The text may as well be code, so `**/*.ts`, `a**b**c` and `handlers[name](x)` stay as they are.
function withoutMarkdown(text: string): string {
	return text
		.replaceAll(/^(?: *```\w*$|#{1,6} )/gm, '')
		.replace(/^[*-] (?=\S)/, '')
		.replaceAll(/\[(?<![\w\])]\[)([^[\]\n]{1,200})]\([^\s()]{1,300}\)/g, '$1')
		.replaceAll(/\*\*(?<![\w/]\*\*)(?![\s/])([^*\n]{1,200})(?<![\s/])\*\*/g, '$1')
		.replaceAll(/`([^`\n]{1,200})`/g, '$1');
}
