import {findTerm, highlighterFor, type Range} from './matcher.js';
import type {Term} from './query.js';

/** One line of text around a match, and what to mark in it. */
export type Snippet = {text: string; ranges: Range[]};

const characters = {before: 40, after: 140};
const matchesWeighed = 50;

/** Takes the stretch in which the most terms stand together. */
export function snippetOf(text: string, terms: Term[]): Snippet {
	const found = terms.filter(({isNegated}) => !isNegated).map(term => findTerm(term, text, terms.length > 1 ? matchesWeighed : 1));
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
