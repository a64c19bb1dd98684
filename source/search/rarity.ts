import type {Postings} from '../catalog/read/postings.js';
import type {LabelHits} from './labels.js';
import {rarity, weights} from './weights.js';

export type Occurrences = {passages: number[]; labels: LabelHits};

/**
How rare a word is, and how many sessions hold it. Rarity is measured both among messages and among sessions, and the mean is taken,
so that one long talk about a thing does not make it common.
*/
export function measureRarity(postings: Postings, occurrences: Occurrences[]): {rarity: number; sessions: number} {
	const shares = new Float32Array(postings.cards.length);
	const counts = {messages: 0, sessions: 0, whole: 0};
	const count = (card: number, share: number) => {
		counts.messages += share;
		counts.sessions += Math.max(0, share - shares[card]!);
		counts.whole += Number(shares[card] === 0);
		shares[card] = Math.max(share, shares[card]!);
	};

	for (const {passages, labels} of occurrences) {
		for (let at = 0; at < passages.length; at++) {
			count(postings.owners[passages[at]!]!, postings.isTool(passages[at]!) ? weights.toolTextInRarity : 1);
		}

		for (const card of labels.keys()) {
			count(card, shares[card] === 1 ? 0 : 1);
		}
	}

	const amongMessages = rarity(counts.messages, Math.max(postings.saidCount, shares.length));
	return {rarity: (amongMessages + rarity(counts.sessions, shares.length)) / 2, sessions: counts.whole};
}
