// One query from start to end: the exact pass, the near pass if that found little, then snippets for what is shown.
import type {FleetSession} from '../fleet/types.js';
import {fold} from '../catalog/words.js';
import {applyFilters} from './filters.js';
import {isIdOf} from './labels.js';
import {nearQuery, enoughExactResults} from './near.js';
import {wantedTerms, type Query, type Term} from './query.js';
import {rankSessions} from './sessions.js';
import {snippetOf, type Snippet} from './snippet.js';
import type {TextIndex} from './text-index.js';

/** The record to open at. `path` is the session's transcript, or one of its runs. */
export type MatchPlace = {path: string; start: number; isRun: boolean};

export type SessionResult = {type: 'session'; session: FleetSession; isNear: boolean; snippet?: Snippet; place?: MatchPlace};

export type Findings<Other> = {
	/** Best first. */
	results: Array<SessionResult | Other>;
	total: number;
	isTotalKnown: boolean;
	/** How many of them are near, and the spellings that those shown were found by. */
	near?: {count: number; spellings: string[]};
};

export type FindOptions<Other> = {
	limit: number;
	signal?: AbortSignal;
	/** Results of another kind to rank among the sessions, on the scale of `tiers`. */
	findOthers?: (query: Query, isNear: boolean) => Promise<Array<{key: string; rank: number; result: Other; snippet?: Snippet}>>;
};

export async function find<Other = never>(index: TextIndex, fleet: FleetSession[], query: Query, {limit, signal, findOthers}: FindOptions<Other>): Promise<Findings<Other>> {
	index.trimCache(query.terms);
	const filtered = applyFilters(fleet, query.filters, index.catalog);
	const taken = new Set<string>();
	const pass = async (query: Query, isNear: boolean, room: number) => {
		const sessions = isNear ? filtered.filter(({id}) => !taken.has(id)) : filtered;
		const {ranked, total, isTotalKnown} = await rankSessions(index, sessions, query, {limit: Math.max(room, enoughExactResults), isNear, signal});
		const others = (await findOthers?.(query, isNear) ?? []).filter(({key}) => !taken.has(key));
		const merged = [...ranked.map(hit => ({...hit, key: hit.session.id})), ...others].sort((a, b) => a.rank - b.rank);
		for (const {key} of merged.slice(0, enoughExactResults)) {
			taken.add(key);
		}

		const shown = merged.slice(0, room).map(hit => {
			const result = 'session' in hit ? describeMatch(index, hit.session, wantedTerms(query), isNear) : undefined;
			return result ? {result, snippet: result.snippet} : hit as typeof others[number];
		});
		return {shown, total: total + others.length, isTotalKnown};
	};

	const exact = await pass(query, false, limit);
	const widened = exact.total < enoughExactResults ? nearQuery(query) : undefined;
	const near = widened && await pass(widened, true, limit - exact.shown.length);
	return {
		results: [...exact.shown, ...near?.shown ?? []].map(({result}) => result),
		total: exact.total + (near?.total ?? 0),
		isTotalKnown: (near ?? exact).isTotalKnown,
		near: widened && near?.total ? {count: near.total, spellings: spellingsIn(near.shown.map(({snippet}) => snippet), widened.terms)} : undefined,
	};
}

function describeMatch(index: TextIndex, session: FleetSession, terms: Term[], isNear: boolean): SessionResult {
	if (terms.length === 0) {
		return {type: 'session', session, isNear};
	}

	const excerpt = index.locate(terms.filter(term => !isIdOf(term, session)), session);
	const shownAt = excerpt?.role === 'output' ? index.resultSavedAs(excerpt.path, session) : excerpt;
	return {
		type: 'session',
		session,
		isNear,
		snippet: snippetOf(excerpt?.text ?? session.firstPrompt ?? session.title, terms),
		place: shownAt?.role === 'session' || shownAt?.role === 'run' ? {path: shownAt.path, start: shownAt.start, isRun: shownAt.role === 'run'} : undefined,
	};
}

function spellingsIn(snippets: Array<Snippet | undefined>, terms: Term[]): string[] {
	const marked = snippets.flatMap(snippet => snippet?.ranges.map(range => fold(snippet.text.slice(...range))) ?? []);
	return [...new Set(marked)].filter(word => terms.some(({spellings}) => spellings?.has(word)));
}
