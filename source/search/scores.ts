// Scores sessions by their best message. A long session holds nearly every common word somewhere, so that alone says little.
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import {tableByMark} from '../catalog/words/passage-marks.js';
import type {TermHits} from './term-hits.js';
import type {TextIndex} from './text-index.js';
import {saturate, weightByMark, sessionWeight, weights} from './weights.js';

const isSaidByMark = tableByMark(voice => Number(voice !== 'tool'));

export class Scores {
	/** Each session's score, by the index of its card. It is zero for a session that holds none of the terms, or only filler. */
	readonly sessions: Float64Array;
	/** The sessions that have the query's words in a row. */
	readonly quoted: Set<number>;
	private readonly quotations: Set<number>;
	private readonly passages: Float64Array;
	private readonly labels: Float64Array;
	private readonly hasContent: Uint8Array;

	constructor(private readonly index: TextIndex, private readonly terms: TermHits[], quotations: number[]) {
		const {owners, marks, cards} = index.postings;
		this.sessions = new Float64Array(cards.length);
		this.labels = new Float64Array(cards.length);
		this.hasContent = new Uint8Array(cards.length);
		this.passages = new Float64Array(owners.length);
		for (const hits of terms) {
			this.addTerm(hits);
		}

		const content = terms.filter(({typed}) => !typed.isFiller);
		for (const [position, second] of content.slice(1).entries()) {
			const first = content[position]!;
			const worth = weights.nearness * Math.min(first.rarity, second.rarity);
			for (const passage of index.findNearEachOther(first, second)) {
				this.passages[passage]! += worth * weightByMark[marks[passage]!]!;
			}
		}

		this.quoted = new Set(quotations.map(passage => owners[passage]!));
		this.quotations = new Set(quotations);

		const best = new Float64Array(cards.length);
		for (const {passages} of terms.flatMap(({groups}) => groups)) {
			raiseBest(best, passages, owners, this.passages);
		}

		for (let card = 0; card < cards.length; card++) {
			const together = Math.max(best[card]!, this.labels[card]!) + (weights.secondBest * Math.min(best[card]!, this.labels[card]!));
			this.sessions[card] = this.hasContent[card] === 1 ? (this.sessions[card]! + together) * sessionWeight(cards[card]!.saidCount) : 0;
		}
	}

	/** For each of these sessions, the passages that hold any word but filler, best first. A synonym explains only a near match. */
	bestPassages(listed: Array<{card: Card; isNear: boolean}>): Map<number, number[]> {
		const {postings} = this.index;
		const [exact, near] = [1, 2];
		const wanted = new Uint8Array(postings.cards.length);
		for (const {card, isNear} of listed) {
			wanted[card.index] = isNear ? near : exact;
		}

		const found = new Map<number, Set<number>>();
		for (const {passages, synonym} of this.terms.flatMap(({typed, groups}) => typed.isFiller ? [] : groups)) {
			const least = synonym === undefined ? exact : near;
			for (const passage of passages.filter(passage => wanted[postings.owners[passage]!]! >= least)) {
				getOrAdd(found, postings.owners[passage]!, () => new Set()).add(passage);
			}
		}

		const bestFirst = (a: number, b: number) => Number(this.quotations.has(b)) - Number(this.quotations.has(a))
			|| this.passages[b]! - this.passages[a]!
			|| postings.inReadingOrder(a, b);
		return new Map([...found].map(([card, passages]) => [card, [...passages].sort(bestFirst)]));
	}

	private addTerm({typed, groups, labelWorth, rarity}: TermHits): void {
		const {owners, marks, cards, saidCount} = this.index.postings;
		const meanLength = (saidCount / cards.length) || 1;
		const best = new Float64Array(cards.length);
		const repeats = new Float64Array(cards.length);
		const said = new Float64Array(cards.length);
		const scores = this.passages;
		const isCounted = new Uint8Array(owners.length);
		for (const {passages, worth} of groups.toSorted((a, b) => b.worth - a.worth)) {
			const share = worth / rarity;
			for (let at = 0; at < passages.length; at++) {
				const passage = passages[at]!;
				if (isCounted[passage] === 1) {
					continue;
				}

				const mark = marks[passage]!;
				const card = owners[passage]!;
				const score = worth * weightByMark[mark]!;
				isCounted[passage] = 1;
				scores[passage]! += score;
				repeats[card]! += score;
				said[card]! += share * isSaidByMark[mark]!;
				best[card] = Math.max(best[card]!, score);
			}
		}

		for (const [card, worth] of labelWorth) {
			this.labels[card]! += worth;
			best[card] = Math.max(best[card]!, worth);
			said[card]! += weights.labelMentions * worth / rarity;
		}

		for (let card = 0; card < cards.length; card++) {
			if (best[card]! > 0) {
				// Rounded, so that the order in which passages were indexed cannot break a tie.
				const doublings = Math.log2(1 + (Math.round(1000 * repeats[card]! / rarity) / 1000));
				const inWholeSession = weights.wholeSession * saturate(said[card]!, cards[card]!.saidCount / meanLength);
				this.sessions[card]! += typed.isFiller ? 0 : (weights.anywhere * best[card]!) + (rarity * ((weights.repetition * doublings) + inWholeSession));
				this.hasContent[card]! |= Number(!typed.isFiller);
			}
		}
	}
}

// This is a function of its own so that V8 optimises it once, and not again inside each new query's constructor.
function raiseBest(best: Float64Array, passages: number[], owners: Int32Array, scores: Float64Array): void {
	for (let at = 0; at < passages.length; at++) {
		const owner = owners[passages[at]!]!;
		best[owner] = Math.max(best[owner]!, scores[passages[at]!]!);
	}
}
