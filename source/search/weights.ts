// Every number in the ranking. `npm run bench -- --only relevance` measures a change to any of them.
import {tableByMark} from '../catalog/words/passage-marks.js';
import type {Voice} from '../transcript/searchable.js';

export const weights = {
	/** By where a word occurs. `setting` is a session's project, branch or agent. */
	place: {name: 1.7, title: 1.15, user: 1, claude: 0.8, setting: 0.8, summary: 0.6, tool: 0.4},
	/** By how the word is written, when that is not as typed. A correction is doubtful if the word as typed is also found. */
	spelling: {form: 0.85, unfinished: 0.85, longer: 0.5, correction: 0.85, doubtfulCorrection: 0.5, loose: 0.8, synonym: 0.75, halfOfCompound: 0.5},
	filler: 0.3,
	/** A long passage holds any word by chance. One that is `e` times the usual length loses this share. */
	length: 0.14,
	/** A long session holds any word by chance too. It loses about this share each time that its length doubles. */
	sessionLength: 0.025,
	/** Of a session's labels and its best message, the better counts in full and the other this much. */
	secondBest: 0.7,
	/** Beside a session's best message, each word counts this much wherever it stands. */
	anywhere: 0.5,
	/** For two neighbours in the query that stand within `nearDistance` words of each other. */
	nearness: 0.7,
	/** For each doubling of the messages that hold a word. */
	repetition: 0.03,
	/** For BM25 over all that was said in a session, which is added to its best message's score. */
	wholeSession: 0.4,
	bm25: {k1: 1.2, b: 0.85},
	/** There, a word in a session's labels counts as this many messages. */
	labelMentions: 2,
	/** What a session gains by being from the time that the query names. */
	period: 0.5,
	/** What the newest session gains. The gain halves with each month of age. */
	recency: 0.03,
	/** For one of a job's many headless runs, which often repeat what a person's session said. */
	repeatedRun: 0.25,
	/** For a session that cannot be resumed. */
	expired: 0.7,
	/** For a term whose punctuation is not as typed. */
	otherPunctuation: 0.8,
	/** How much a word in tool text makes it less rare, beside one that was said. */
	toolTextInRarity: 0.25,
};

/**
These outweigh any score for words. A session whose id was typed comes first, then one whose whole name was, then one that has the words in
a row. A session that Claude Code made to summarise another repeats that one's words, and goes last.
*/
export const bonus = {id: 2e6, name: 1e6, quotation: 1e3, housekeeping: -1e4};

export const nearDistance = 3;

/** A query's words in a row put a session first only if at most this many sessions have them. */
export const maxQuotedSessions = 5;

const usualLength: Record<Voice, number> = {user: 256, claude: 256, summary: 1024, tool: 32_768};

export const weightByMark = tableByMark((voice, length) => {
	const excess = Math.max(0, Math.log(length / usualLength[voice]));
	return weights.place[voice] / (1 + (weights.length * excess));
});

const usualMessages = 30;

/**
The factor for a session's length. It falls in steps, so that a fork a little longer than its parent still ties with it, and wins by being
newer.
*/
export function sessionWeight(messages: number): number {
	return 1 / (1 + (weights.sessionLength * Math.floor(Math.log2(1 + (messages / usualMessages)))));
}

/** BM25's term frequency, for a session of this length relative to the mean. */
export function saturate(count: number, length: number): number {
	const {k1, b} = weights.bm25;
	return count * (k1 + 1) / (count + (k1 * (1 - b + (b * length))));
}

// Flattens rarity. A word that the user typed but the wanted session never used is often rare, and must not outweigh all the others.
const rarityExponent = 0.5;

/** The inverse document frequency of BM25, which stays above zero for a word that is everywhere. */
export function rarity(count: number, total: number): number {
	return Math.log(1 + ((Math.max(0, total - count) + 0.5) / (count + 0.5))) ** rarityExponent;
}
