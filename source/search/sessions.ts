// Ranks sessions for a query: each term is matched by itself, and a session needs them all.
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import {fold} from '../catalog/words.js';
import {isHousekeeping} from '../claude/user-text.js';
import type {FleetSession} from '../fleet/types.js';
import {tiers} from './labels.js';
import {isPlainWord, wantedTerms, type Query} from './query.js';
import type {TextIndex} from './text-index.js';

export type RankedSession = {session: FleetSession; rank: number};

export type Ranking = {
	/** Best first, and at most `limit`. */
	ranked: RankedSession[];
	total: number;
	/** False when those past the limit were not confirmed, so that `total` is only what was. */
	isTotalKnown: boolean;
};

export type RankOptions = {limit: number; isNear: boolean; signal?: AbortSignal};

type Candidate = RankedSession & {age: number};

const sliceMilliseconds = 15;

/** `sessions` are newest first, which breaks ties. */
export async function rankSessions(index: TextIndex, sessions: FleetSession[], query: Query, {limit, isNear, signal}: RankOptions): Promise<Ranking> {
	const rankOf = await ranker(index, query, isNear);
	const candidates = sessions
		.map((session, age) => ({session, age, rank: rankOf(session, false)}))
		.filter((candidate): candidate is Candidate => candidate.rank !== undefined)
		.sort(byRank);
	if (query.terms.every(term => isPlainWord(term))) {
		return {ranked: candidates.slice(0, limit), total: candidates.length, isTotalKnown: true};
	}

	// Confirming can only lower a session, so it stops once the next candidate could not displace any that are shown.
	const confirmed: Candidate[] = [];
	let sliceStart = performance.now();
	for (const candidate of candidates) {
		if (confirmed.length >= limit && byRank(confirmed.sort(byRank)[limit - 1]!, candidate) < 0) {
			return {ranked: confirmed.slice(0, limit), total: confirmed.length, isTotalKnown: false};
		}

		const rank = rankOf(candidate.session, true);
		confirmed.push(...rank === undefined ? [] : [{...candidate, rank}]);
		if (performance.now() - sliceStart > sliceMilliseconds) {
			await yieldToEvents(undefined, {signal});
			sliceStart = performance.now();
		}
	}

	return {ranked: confirmed.sort(byRank).slice(0, limit), total: confirmed.length, isTotalKnown: true};
}

function byRank(a: Candidate, b: Candidate): number {
	return a.rank - b.rank || a.age - b.age;
}

/** Unconfirmed, the rank that it gives is the best that the session can have. */
async function ranker(index: TextIndex, query: Query, isNear: boolean) {
	const wanted = wantedTerms(query);
	const unwanted = query.terms.filter(({isNegated}) => isNegated).map(term => ({term, labelled: index.labelTiers(term)}));
	const wholeQuery = wanted.map(({text}) => text).join(' ');
	const judges = await Promise.all(wanted.map(async term => (
		{term, labelled: index.labelTiers(term), likelyClass: index.likelyClass(term), loose: isNear ? await index.looselyLabelled(term) : undefined}
	)));

	return (session: FleetSession, isConfirmed: boolean): number | undefined => {
		let sum = 0;
		for (const {term, labelled, likelyClass, loose} of judges) {
			let tier = labelled.get(session.id);
			if (tier === undefined) {
				const textClass = isConfirmed ? index.confirmedClass(term, session) : likelyClass(session);
				if (!textClass && !loose?.has(session.id)) {
					return undefined;
				}

				tier = tiers[textClass ?? 'loose'];
			}

			sum += tier === tiers.name && fold(session.name!) === wholeQuery ? tiers.wholeName : tier;
		}

		const isExcluded = unwanted.some(({term, labelled}) => labelled.has(session.id) || ((isConfirmed || isPlainWord(term)) && index.confirmedClass(term, session)));
		// A session that Claude Code made to summarise another repeats its words, so it goes after every other.
		const demotion = isHousekeeping(session.firstPrompt ?? '') ? tiers.loose + 1 : 0;
		return isExcluded ? undefined : demotion + (sum / Math.max(1, judges.length));
	};
}
