// One query from start to end: score the sessions, rank memories among them, choose which to list, and read a snippet for each.
import type {Card} from '../catalog/card.js';
import type {Excerpt} from '../catalog/read/passages.js';
import {fold} from '../catalog/words/words.js';
import {runId} from '../claude/layout.js';
import {baseName} from '../claude/paths.js';
import type {FleetSession} from '../fleet/types.js';
import type {Memory} from '../memory/memory.js';
import {formatAddress} from '../transcript/address.js';
import {isRewound} from '../transcript/summary.js';
import {createAnchorFinder} from './anchors.js';
import {findBestMessage, findToolText, createWorthLookup} from './best-message.js';
import {memoryCandidates, type MemoryResult} from './memory.js';
import {createTerm, toWordsInARow, type Query, type Term} from './query.js';
import {Scores} from './scores.js';
import {rankSessions, type SessionCandidate} from './sessions.js';
import {shortlist, type JudgeOptions, type MatchVerdict} from './shortlist.js';
import {createSnippet, type Snippet} from './snippet.js';
import type {TermHits} from './term-hits.js';
import type {TextIndex} from './text-index.js';

/** The record at which to open the reader. `path` is the session's transcript, or that of one of its subagent runs. */
export type MatchLocation = {path: string; start: number; isRun: boolean};

export type SessionResult = {
	type: 'session';
	session: FleetSession;
	isNear: boolean;
	/** The query's words that the session lacks, as typed. */
	missing?: string[];
	snippet?: Snippet;
	place?: MatchLocation;
	/** The address of the best message. There is none for a match in the name alone. */
	at?: string;
	/** When a headless job's runs are listed as one row, how many of them match, this one included. */
	runCount?: number;
};

export type SearchResults<Other> = {
	/** Best first. */
	results: Array<SessionResult | Other>;
	total: number;
	isTotalKnown: boolean;
	/** How many of the results are near matches, and the other spellings that the listed ones were found by. */
	near?: {count: number; spellings: string[]};
};

/** `terms` are the query's, with the spellings that were found. */
export type SearchOutcome = SearchResults<MemoryResult> & {terms: Term[]};

export type FindOptions = {
	limit: number;
	signal?: AbortSignal;
	/** The sessions to search, newest first. */
	cards: Card[];
	/** A filter that is too slow to run on every session, so it runs only on those about to be listed. */
	isLeftOut: (card: Card) => boolean;
	describe: (cards: Card[]) => FleetSession[];
	memories?: Memory[];
	/** Says whether the runs of a card's job are listed as one. */
	isFolded?: (card: Card) => boolean;
};

/** `passages` are those of the session that hold a term, best first. */
type ListedSession = {card: Card; session: FleetSession; verdict: MatchVerdict; passages: number[]};

export async function find(index: TextIndex, query: Query, options: FindOptions): Promise<SearchOutcome> {
	const {limit, signal, cards, isLeftOut, describe, memories = [], isFolded = () => false} = options;
	const hits = await index.lookUp(query.terms);
	const wanted = hits.filter(({typed}) => !typed.isNegated);
	const scores = new Scores(index, wanted, index.findQuotations(toWordsInARow(query), cards));
	const {sessions, runCounts} = foldRepeatedRuns(rankSessions(index, {cards, isLeftOut, period: query.period}, hits, scores), isFolded);
	const others = await memoryCandidates(memories, query, hits);
	const candidates = others.length > 0 ? [...sessions, ...others].sort((a, b) => b.score - a.score) : sessions;
	const {listed, total, nearCount, isTotalKnown} = await shortlist<typeof sessions[number] | typeof others[number]>(candidates, limit, signal);

	const shown = listed.flatMap(({candidate, verdict: {isNear}}) => 'card' in candidate ? {card: candidate.card, isNear} : []);
	const described = new Map(describe(shown.map(({card}) => card)).map(session => [session.id, session]));
	const passages = scores.bestPassages(shown);
	const findAnchor = await createAnchorFinder(index.catalog, index.postings, wanted.length > 0 ? [] : query.filters);
	const results = listed.flatMap(({candidate, verdict}): Array<SessionResult | MemoryResult> => {
		if (!('card' in candidate)) {
			return [candidate.toResult(verdict)];
		}

		const {card} = candidate;
		const session = described.get(card.id);
		const anchor = session && findAnchor(card, session);
		const match = session && wanted.length > 0
			? describeMatch(index, {card, session, verdict, passages: passages.get(card.index) ?? []}, wanted)
			: anchor && {snippet: createSnippet(anchor.excerpt.text, [anchor.term]), ...locateExcerpt(anchor.excerpt)};
		return session ? [{type: 'session', session, isNear: verdict.isNear, runCount: runCounts.get(card), ...match}] : [];
	});
	const terms = hits.map(({term}) => term);
	return {results, total, isTotalKnown, terms, near: nearCount > 0 ? {count: nearCount, spellings: highlightedSpellings(results, terms)} : undefined};
}

/**
Lists only the best run of each headless job, and counts the others under it. The counting happens as the shortlist judges each run, because
judging them all beforehand would be slow.
*/
function foldRepeatedRuns(ranked: SessionCandidate[], isFolded: (card: Card) => boolean): {sessions: SessionCandidate[]; runCounts: Map<Card, number>} {
	const leaders = new Map<number, {card: Card; missing: number}>();
	const runCounts = new Map<Card, number>();
	const judgeRun = ({card, judge}: SessionCandidate, {isQuick, needsEveryWord}: JudgeOptions) => {
		const leader = leaders.get(card.series);
		const verdict = judge({isQuick: isQuick || leader?.missing === 0, needsEveryWord: needsEveryWord && !leader});
		const missing = typeof verdict === 'object' ? verdict.missing.length : 0;
		// A run that lacks a word may be left off the list, so it cannot stand for a later run that has every word.
		if (verdict && leader && (missing > 0 || leader.missing === 0)) {
			runCounts.set(leader.card, (runCounts.get(leader.card) ?? 1) + Number(missing <= leader.missing));
			return undefined;
		}

		if (verdict) {
			leaders.set(card.series, {card, missing});
		}

		return verdict;
	};

	return {sessions: ranked.map(run => isFolded(run.card) ? {card: run.card, score: run.score, judge: options => judgeRun(run, options)} : run), runCounts};
}

function describeMatch({postings, labels}: TextIndex, {card, session, verdict, passages}: ListedSession, wanted: TermHits[]): Partial<SessionResult> {
	// A session's own id turns up in the paths of its files. That is not why the user typed it, so it makes no snippet.
	const sought = wanted.filter(({typed}) => !labels.isIdPrefix(typed, card) && !verdict.missing.includes(typed));
	const excerpt = sought.length > 0 ? findBestMessage(postings, passages, sought) : undefined;
	// A match in a file of saved tool output opens at the tool result that names the file.
	const shownAt = excerpt?.role === 'output' ? findToolText(postings, createTerm(baseName(excerpt.path)), card) : excerpt;
	const snippet = createSnippet(excerpt?.text ?? session.firstPrompt ?? session.title, wanted.map(({term}) => term), createWorthLookup(wanted));
	return {
		missing: verdict.missing.map(({typed}) => typed),
		snippet: {...snippet, synonyms: verdict.isNear ? listSynonyms(snippet, card, wanted) : undefined, lost: shownAt && findLossReason(shownAt, session)},
		...shownAt && locateExcerpt(shownAt),
	};
}

/** The synonyms in the snippet, and those that the session was found by elsewhere. */
function listSynonyms({synonyms = []}: Snippet, card: Card, wanted: TermHits[]): Snippet['synonyms'] {
	const elsewhere = wanted.flatMap(hits => {
		const {typed, isFiller} = hits.typed;
		const found = isFiller === true || synonyms.some(shown => shown.typed === typed) ? undefined : hits.findSynonymIn(card);
		return found === undefined ? [] : {typed, found};
	});
	return synonyms.length + elsewhere.length > 0 ? [...synonyms, ...elsewhere] : undefined;
}

function locateExcerpt({path, start, role}: Omit<Excerpt, 'text'>): Pick<SessionResult, 'at' | 'place'> {
	const isRun = role === 'run';
	return {at: formatAddress({run: isRun ? runId(path) : undefined, start}), place: role === 'history' ? undefined : {path, start, isRun}};
}

function findLossReason({role, start}: Excerpt, session: FleetSession): Snippet['lost'] {
	if (role !== 'session') {
		return undefined;
	}

	return isRewound(session, start) ? 'rewound' : (start < (session.compactedAt ?? 0) ? 'compacted' : undefined);
}

function highlightedSpellings(results: Array<SessionResult | MemoryResult>, terms: Term[]): string[] {
	const snippets = results.filter(({isNear}) => isNear).flatMap(result => (result.type === 'session' ? result.snippet : result.matches[0]?.snippet) ?? []);
	const marked = snippets.flatMap(({text, ranges}) => ranges.map(range => fold(text.slice(...range))));
	return [...new Set(marked)].filter(word => terms.some(({spellings}) => spellings?.has(word)));
}
