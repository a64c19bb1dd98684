// Ranks sessions for a query: each term is matched by itself, and a session needs them all.
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import {fold} from '../catalog/words.js';
import {baseName} from '../claude/paths.js';
import {isHousekeeping} from '../claude/user-text.js';
import type {FleetSession} from '../fleet/types.js';
import {hasTerm, surePieces} from './matcher.js';
import {looseMatches, loosePieces} from './near.js';
import {isPlainWord, wantedTerms, type Query, type Term} from './query.js';
import type {TextIndex} from './text-index.js';

/** Where a term was found, best first. A result's rank is the mean over the terms. */
export const tiers = {id: 0, wholeName: 1, name: 2, title: 3, place: 4, said: 5, tool: 6, loose: 7} as const;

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

const shortestIdPrefix = 4;
const sliceMilliseconds = 15;

/** `sessions` are newest first, which breaks ties. */
export async function rankSessions(index: TextIndex, sessions: FleetSession[], query: Query, {limit, isNear, signal}: RankOptions): Promise<Ranking> {
	const rankOf = await ranker(index, sessions, query, isNear);
	const candidates = sessions.flatMap((session, age) => {
		const rank = rankOf(session, false);
		return rank === undefined ? [] : {session, rank, age};
	}).sort(byRank);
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
async function ranker(index: TextIndex, sessions: FleetSession[], query: Query, isNear: boolean) {
	const wanted = wantedTerms(query);
	const unwanted = query.terms.filter(({isNegated}) => isNegated);
	const wholeQuery = wanted.map(({text}) => text).join(' ');
	const judges = await Promise.all(wanted.map(async term => {
		const pieces = isNear ? loosePieces(term) : [];
		const labels = sessions.filter(session => holdsAny(session, pieces)).flatMap(session => labelsOf(session).map(({text}) => text));
		return {term, pieces: surePieces(term), likelyClass: index.likelyClass(term), loose: await looseMatches(term, labels)};
	}));

	return (session: FleetSession, isConfirmed: boolean): number | undefined => {
		let sum = 0;
		for (const {term, pieces, likelyClass, loose} of judges) {
			let tier = labelTier(term, pieces, session);
			if (tier === undefined) {
				const textClass = isConfirmed ? index.confirmedClass(term, session) : likelyClass(session);
				if (!textClass && (loose.size === 0 || !labelsOf(session).some(({text}) => loose.has(text)))) {
					return undefined;
				}

				tier = tiers[textClass ?? 'loose'];
			}

			sum += tier === tiers.name && fold(session.name!) === wholeQuery ? tiers.wholeName : tier;
		}

		const isHeld = (term: Term) => labelTier(term, surePieces(term), session) !== undefined || ((isConfirmed || isPlainWord(term)) && index.confirmedClass(term, session) !== undefined);
		// A session that Claude Code made to summarise another repeats its words, so it goes after every other.
		const demotion = isHousekeeping(session.firstPrompt ?? '') ? tiers.loose + 1 : 0;
		return unwanted.some(term => isHeld(term)) ? undefined : demotion + (sum / Math.max(1, judges.length));
	};
}

export function isIdOf(term: Term, session: FleetSession): boolean {
	return term.text.length >= shortestIdPrefix && session.id.startsWith(term.text);
}

function labelTier(term: Term, pieces: string[], session: FleetSession): number | undefined {
	if (isIdOf(term, session)) {
		return tiers.id;
	}

	return holdsAny(session, pieces) ? labelsOf(session).find(({text}) => hasTerm(term, text))?.tier : undefined;
}

const foldedLabels = new WeakMap<FleetSession, string>();

// One quick look at all of a session's labels, which rules out nearly every session.
function holdsAny(session: FleetSession, pieces: string[]): boolean {
	let folded = foldedLabels.get(session);
	if (folded === undefined) {
		const {name = '', title, aiTitle = '', leafSummary = '', project = '', branch = '', agent = ''} = session;
		folded = fold(`${name}\n${title}\n${aiTitle}\n${leafSummary}\n${project}\n${branch}\n${agent}`);
		foldedLabels.set(session, folded);
	}

	return pieces.some(piece => folded.includes(piece));
}

type Label = {text: string; tier: number};

const labelCache = new WeakMap<FleetSession, Label[]>();

/** A name replaces the AI title on screen, but people remember both. */
function labelsOf(session: FleetSession): Label[] {
	let labels = labelCache.get(session);
	if (!labels) {
		const {name, title, aiTitle, leafSummary, project, branch, agent} = session;
		labels = [
			{text: name ?? '', tier: tiers.name},
			{text: name === undefined ? title : aiTitle ?? leafSummary ?? '', tier: tiers.title},
			...[project && baseName(project), branch, agent].map((text = '') => ({text, tier: tiers.place})),
		].filter(({text}) => text !== '');
		labelCache.set(session, labels);
	}

	return labels;
}
