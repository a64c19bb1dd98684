// Finds the message to show and open for a session, by reading its best passages.
import type {Card} from '../catalog/card.js';
import type {Excerpt} from '../catalog/read/passages.js';
import type {Postings} from '../catalog/read/postings.js';
import {hasTerm} from './matcher.js';
import {isPlainWord, type Term} from './query.js';
import {createRawPrefilter} from './raw-prefilter.js';
import {findBestRange} from './snippet.js';
import type {TermHits} from './term-hits.js';

// The index ignores punctuation, so its best passage for `c++` may hold only `c`. This many are read to find one with the term as typed.
const maxPassagesTried = 4;

/** `passages` are those of one session, best first. */
export function findBestMessage(postings: Postings, passages: number[], terms: TermHits[]): Excerpt | undefined {
	const literal = terms.filter(({typed}) => !isPlainWord(typed));
	const tried = literal.length > 0 ? passages.filter(passage => literal.every(hits => hits.isIndexedAsTyped(passage))).slice(0, maxPassagesTried) : [];
	const checked = tried.find(passage => literal.every(hits => hits.isInText(passage)));
	for (const passage of checked === undefined ? passages : [checked]) {
		const excerpt = findBestExcerpt(postings, passage, terms);
		if (excerpt) {
			return excerpt;
		}
	}

	return undefined;
}

/** Gives what each of the query's terms is worth when choosing a snippet. */
export function createWorthLookup(terms: TermHits[]): (term: Term) => number {
	const worths = new Map(terms.map(({term, groups, rarity}) => [term.text, Math.max(groups[0]?.worth ?? 0, term.isFiller ? 0 : rarity)]));
	return term => worths.get(term.text) ?? 0;
}

/** The first tool call or tool result of a session that holds a term. */
export function findToolText(postings: Postings, term: Term, card: Card): Excerpt | undefined {
	const passages = term.words.length === 0 ? [] : postings.findPassages('tool', [term])[0]!;
	return passages
		.filter(passage => postings.owners[passage] === card.index)
		.sort(postings.inReadingOrder)
		.flatMap(passage => [...postings.read(passage, createRawPrefilter(term))])
		.find(({text, role}) => role !== 'output' && hasTerm(term, text));
}

/** The best record of a passage. A passage of tool text spans many records, and only those that may hold its rarest term are parsed. */
function findBestExcerpt(postings: Postings, passage: number, hits: TermHits[]): Excerpt | undefined {
	const isTool = postings.isTool(passage);
	const terms = hits.map(({term, termInTools}) => isTool ? termInTools : term);
	const content = terms.filter(({isFiller}) => !isFiller);
	const [rarest] = hits.filter(candidate => !candidate.typed.isFiller && candidate.isIn(passage)).sort((a, b) => b.rarity - a.rarity);
	const getWorth = createWorthLookup(hits);
	let best: {excerpt?: Excerpt; worth: number} = {worth: 0};
	for (const excerpt of postings.read(passage, rarest && isTool ? createRawPrefilter(rarest.termInTools) : undefined)) {
		const {worth} = content.some(term => hasTerm(term, excerpt.text)) ? findBestRange(excerpt.text, terms, getWorth) : {worth: 0};
		best = worth > best.worth ? {excerpt, worth} : best;
		if (best.excerpt && terms.length === 1) {
			break;
		}
	}

	return best.excerpt;
}
