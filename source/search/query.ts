// The query language. Nothing is a syntax error, since every half-typed query is run too.
import type {Phrase} from '../catalog/read/postings.js';
import {fold, splitWords} from '../catalog/words/words.js';
import {isFiller} from './filler.js';
import {filterTable, isFilterKey, type Filter} from './filters/table.js';
import {findTimeWords, type Period} from './time-words.js';

export type Term = Phrase & {
	typed: string;
	/** The term without case or accents, and with single spaces. A match "as typed" has exactly this text, punctuation included. */
	text: string;
	isPhrase: boolean;
	isNegated: boolean;
	/** Every result must hold the term as typed. */
	isStrict?: boolean;
	/** A word such as `the`, which is not enough to find anything by. */
	isFiller?: boolean;
	/** Other forms and corrections that count as a near match. Each is folded words with single spaces between them. */
	spellings?: Set<string>;
	/** Those of the spellings that are other words with the same meaning. */
	synonyms?: Set<string>;
	/** The term with each of its neighbours in the query, as in `check point`, since the two may have been written as one word. */
	pairs?: string[];
	/** A word of the query's time, such as `week`. No result has to hold it. */
	isOptional?: boolean;
	/** The term also matches inside a word. The index cannot answer that, so only the reader's find uses it. */
	isAnywhere?: boolean;
};

export type Query = {
	terms: Term[];
	filters: Filter[];
	isExact: boolean;
	/** The time that the query names in words, such as "last week". */
	period?: Period;
	/** Messages about parts of the query that may not mean what the user intended. */
	hints: string[];
};

export const longestQuery = 500;

// A number or hash of this length must match exactly. A shorter one may just be a port or a year.
const shortestStrictId = 7;

const shortestQuotation = 3;

const token = /(-(?!-))?(?:([a-z]+):)?(?:"([^"]*)("?)|(\S*))/gi;

export function parseQuery(text: string, {isExact = false, now = Date.now()} = {}): Query {
	const query: Query = {terms: [], filters: [], isExact, hints: []};
	let lastTerm: Term | undefined;
	for (const [, minus, key, quoted, closing, bare] of text.slice(0, longestQuery).replaceAll(/[“”]/g, '"').matchAll(token)) {
		const value = quoted ?? bare ?? '';
		const isNegated = minus !== undefined;
		if (key !== undefined && addFilter(query, {key: key.toLowerCase(), value, isNegated, now})) {
			continue;
		}

		const written = key === undefined ? value : `${key}:${quoted === undefined ? value : `"${value}`}`;
		const term = parseTerm(written, {isPhrase: quoted !== undefined, isNegated}, isExact);
		if (term.text !== '') {
			query.terms.push(term);
			lastTerm = isNegated ? lastTerm : (closing === '"' || !written.endsWith(term.typed) ? undefined : term);
		}
	}

	if (lastTerm && !isExact && lastTerm.text.endsWith(lastTerm.words.at(-1) ?? ' ')) {
		lastTerm.isPrefix = true;
	}

	classifyTerms(query);
	markTimeWords(query, now);
	pairNeighbours(query);
	return query;
}

function parseTerm(written: string, syntax: {isPhrase: boolean; isNegated: boolean}, isExact: boolean): Term {
	const term = createTerm(isExact || syntax.isPhrase || syntax.isNegated ? written : withoutSentenceMarks(written), syntax);
	return {...term, isPrefix: term.typed !== written && written.endsWith('*')};
}

/** Decides which terms are dropped, strict or filler. That depends on the other terms: `the` is filler in `the parser`, but not alone. */
function classifyTerms(query: Query): void {
	// The index holds no punctuation. A term such as `->` is dropped when there are real words, and otherwise sought in titles.
	if (wantedTerms(query).some(({words}) => words.length > 0)) {
		query.terms = query.terms.filter(({words}) => words.length > 0);
	}

	// In `mkdir -p`, the user means a flag. Taken as an exclusion, it would rule out the very session that is wanted.
	if (!query.isExact && wantedTerms(query).length > 0) {
		query.terms = query.terms.filter(({isNegated, isPhrase, text}) => !isNegated || isPhrase || !/^[a-z]$/.test(text));
	}

	const isAllFiller = wantedTerms(query).every(({text}) => isFiller(text));
	for (const term of query.terms) {
		term.isStrict = query.isExact || isAllFiller || term.isPhrase || term.isNegated || (isIdLike(term) && term.text.length >= shortestStrictId);
		term.isFiller = !term.isStrict && isFiller(term.text);
	}
}

/** A time is only taken for one beside other words: `friday` alone is a word to search for. */
function markTimeWords(query: Query, now: number): void {
	const terms = wantedTerms(query);
	const found = query.isExact ? undefined : findTimeWords(terms.map(({text, isPhrase}) => isPhrase ? '"' : text), now);
	const timeTerms = found ? terms.slice(found.first, found.first + found.count) : [];
	if (found && terms.some(term => !timeTerms.includes(term) && !isFiller(term.text))) {
		query.period = found.period;
		for (const term of timeTerms) {
			Object.assign(term, {isOptional: true, isFiller: true, isStrict: false});
		}
	}
}

function pairNeighbours(query: Query): void {
	const terms = wantedTerms(query);
	const mayJoin = (term: Term) => !term.isStrict && !term.isOptional && /^[a-z]{2,}$/.test(term.text);
	for (const [index, second] of terms.slice(1).entries()) {
		const first = terms[index]!;
		for (const term of mayJoin(first) && mayJoin(second) && !first.isFiller ? [first, second] : []) {
			term.pairs = [...term.pairs ?? [], `${first.text} ${second.text}`];
		}
	}
}

/** The query's words as one phrase, with any punctuation between them, if there are enough of them to be a quotation. */
export function toWordsInARow(query: Query): Phrase | undefined {
	// A time before or after the words, as in "retry the webhook last week", is no part of what was said.
	const all = wantedTerms(query);
	const terms = all.slice(all.findIndex(term => !term.isOptional), all.findLastIndex(term => !term.isOptional) + 1);
	const words = terms.flatMap(term => term.words);
	return terms.length > 1 && words.length >= shortestQuotation ? {words, isPrefix: terms.at(-1)!.isPrefix} : undefined;
}

export function createTerm(raw: string, {isPhrase = false, isNegated = false} = {}): Term {
	const text = fold(raw.toWellFormed()).replaceAll(/[\s\0]+/g, ' ').trim();
	return {typed: raw, text, words: splitWords(text), isPhrase, isNegated, isPrefix: false};
}

/** Whether the term is one word with no punctuation. A hit in the index then needs no check against the transcript. */
export function isPlainWord({words, text}: Term): boolean {
	return words.length === 1 && words[0] === text;
}

/**
Whether the term is a number, a hash or the start of an id. One changed character makes a different one, so these are never corrected.
*/
export function isIdLike({text}: Term): boolean {
	return /^[\da-f-]+$/.test(text) && /\d/.test(text);
}

export function wantedTerms({terms}: Query): Term[] {
	return terms.filter(({isNegated}) => !isNegated);
}

/** Removes what is not part of the word: quotes, brackets, a sentence's final punctuation, and the `*` that asks for a prefix. */
function withoutSentenceMarks(word: string): string {
	return word.replace(/^['‘`(]+(?=[\p{L}\p{N}])/u, '').replace(/(?<=[\p{L}\p{N}])(?:['’`).,;!?？。]+|\*)$/u, '');
}

/** Returns false if the text is no filter after all, as with `TypeError:` or `http://`. */
function addFilter({filters, hints}: Query, {key, value, isNegated, now}: {key: string; value: string; isNegated: boolean; now: number}): boolean {
	if (!isFilterKey(key)) {
		return false;
	}

	const {argument, hint, isWord = false} = filterTable[key].parse(value, now);
	if (argument) {
		filters.push({key, isNegated, ...argument} as Filter);
	}

	if (hint !== undefined) {
		hints.push(`${key}: ${hint}`);
	}

	return !isWord;
}
