// Puts sessions in order for a query.
import {day} from '../basics/time.js';
import {isExpired, type Card} from '../catalog/card.js';
import type {CardTest} from './filters/card-tests.js';
import {isPlainWord} from './query.js';
import type {Scores} from './scores.js';
import {judgeMatch, type Candidate} from './shortlist.js';
import type {TermHits} from './term-hits.js';
import type {TextIndex} from './text-index.js';
import {fitToPeriod, type Period} from './time-words.js';
import {bonus, weights} from './weights.js';

export type SessionCandidate = Candidate & {card: Card};

type Scope = {cards: Card[]; isLeftOut: CardTest; period?: Period};

const recencyHalfLife = 30 * day;
const minRunsInSeries = 3;

// Checking a term's punctuation means reading the transcript, so it affects the order of only this many of the best sessions.
const checkedForPunctuation = 20;

/** Best first. `cards` are those that the filters keep, newest first. */
export function rankSessions(index: TextIndex, {cards, isLeftOut, period}: Scope, terms: TermHits[], scores: Scores): SessionCandidate[] {
	const typed = terms.map(hits => hits.typed);
	const wanted = terms.filter(({typed}) => !typed.isNegated);
	const words = wanted.flatMap(({typed}) => typed.words).join(' ');
	const byId = new Set(wanted.flatMap(({typed}) => index.labels.cardsWithId(typed)));
	const isRepeated = createRepeatedRunTest(index.postings.cards);
	const newest = index.postings.cards[0]?.lastActiveAt ?? 0;
	// Very common terms are not looked up in tool text. If all the terms are that common, even a session with no score may match.
	const isAnyPossible = wanted.every(({typed, isScoredInTools}) => typed.isFiller === true || !isScoredInTools);

	const candidates = cards.filter(({index}) => isAnyPossible || scores.sessions[index]! > 0).map((card): SessionCandidate => {
		const score = scores.sessions[card.index]!;
		const recency = 1 + (weights.recency * (0.5 ** ((newest - card.lastActiveAt) / recencyHalfLife)));
		const penalty = (isRepeated(card) ? weights.repeatedRun : 1) * (isExpired(card) ? weights.expired : 1);
		const isNamed = wanted[0]?.labelWorth.has(card.index) === true && index.labels.isNamed(card, words);
		const timeliness = period ? 1 + (weights.period * fitToPeriod(card.lastActiveAt, period)) : 1;
		const fixedBonus = (byId.has(card) ? bonus.id : 0) + (isNamed ? bonus.name : 0)
			+ (card.isHousekeeping ? bonus.housekeeping : 0) + (scores.quoted.has(card.index) && !isRepeated(card) ? bonus.quotation : 0);
		return {
			card,
			score: (score * recency * timeliness * penalty) + fixedBonus,
			judge({isQuick, needsEveryWord}) {
				if (needsEveryWord && wanted.some(hits => !hits.typed.isOptional && hits.presenceIn(card, true) === 'missing')) {
					return undefined;
				}

				const verdict = judgeMatch(typed, position => terms[position]!.presenceIn(card, isQuick));
				return verdict && !isQuick && isLeftOut(card) ? undefined : verdict;
			},
		};
	}).sort(bestFirst);

	const punctuated = wanted.filter(({typed}) => !typed.isStrict && !isPlainWord(typed));
	for (const [position, candidate] of punctuated.length > 0 ? candidates.entries() : []) {
		const isAsTyped = position < checkedForPunctuation && punctuated.every(hits => hits.presenceIn(candidate.card, false) === 'as typed');
		candidate.score *= isAsTyped ? 1 : weights.otherPunctuation;
	}

	return punctuated.length > 0 ? candidates.sort(bestFirst) : candidates;
}

function bestFirst(a: SessionCandidate, b: SessionCandidate): number {
	return b.score - a.score || a.card.index - b.card.index;
}

function createRepeatedRunTest(cards: Card[]): (card: Card) => boolean {
	const runs = new Map<number, number>();
	for (const {series} of cards.filter(({series}) => series !== 0)) {
		runs.set(series, (runs.get(series) ?? 0) + 1);
	}

	return ({series}) => series !== 0 && runs.get(series)! >= minRunsInSeries;
}
