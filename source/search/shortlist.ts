// Decides which of the ranked candidates are listed: every one that holds all the words, and the best few that do not.
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import {isVague} from './filler.js';
import type {Term} from './query.js';
import {fewResults} from './spellings.js';
import type {Presence} from './term-hits.js';

/** `isNear` is true when any word is missing, or is there only in another spelling. `lacksMost` is true when over half of them are missing. */
export type MatchVerdict = {isNear: boolean; missing: Term[]; lacksMost: boolean};

export type JudgeOptions = {
	/** Read no file, and answer `unsure` if it would take that to tell. */
	isQuick: boolean;
	/** A candidate that lacks a word can no longer be listed, so it may be turned down without a look at its other words. */
	needsEveryWord: boolean;
};

/** `judge` gives undefined for a candidate that does not match after all. */
export type Candidate = {score: number; judge: (options: JudgeOptions) => MatchVerdict | 'unsure' | undefined};

type Shortlist<Kind> = {
	listed: Array<{candidate: Kind; verdict: MatchVerdict}>;
	total: number;
	nearCount: number;
	/** False when some candidates past the limit were too slow to judge, and so are not counted. */
	isTotalKnown: boolean;
};

// Candidates that lack a word are listed only within this many first rows. One that lacks most of them is never listed below one that has them all.
const partialMatchRows = 10;

/** How long to judge before letting a newer query interrupt. */
const sliceMilliseconds = 15;

export function judgeMatch(terms: Term[], getPresence: (index: number) => Presence): MatchVerdict | 'unsure' | undefined {
	const missing: Term[] = [];
	let isNear = false;
	let isUnsure = false;
	for (let index = 0; index < terms.length; index++) {
		const term = terms[index]!;
		const presence = term.isOptional ? 'as typed' : getPresence(index);
		if (presence === 'unsure') {
			isUnsure = true;
		} else if (term.isStrict && (presence === 'as typed') === term.isNegated) {
			return undefined;
		} else if (!term.isStrict && presence !== 'as typed') {
			isNear = true;
			if (presence === 'missing') {
				missing.push(term);
			}
		}
	}

	const telling = missing.length > 0 ? getTellingTerms(terms) : [];
	const lacking = telling.filter(term => missing.includes(term)).length;
	if (missing.length > 0 && lacking === telling.length) {
		return undefined;
	}

	return isUnsure ? 'unsure' : {isNear, missing, lacksMost: lacking > telling.length / 2};
}

/**
The candidates must be in order, best first. Each is judged once. A smaller limit only cuts the list short, and never changes its order.
*/
export async function shortlist<Kind extends Candidate>(candidates: Kind[], limit: number, signal?: AbortSignal): Promise<Shortlist<Kind>> {
	const listed: Shortlist<Kind>['listed'] = [];
	const counts = {full: 0, near: 0, unsure: 0};
	let sliceStart = performance.now();
	for (const candidate of candidates) {
		const isQuick = listed.length >= Math.max(limit, partialMatchRows) && counts.full >= fewResults;
		const verdict = candidate.judge({isQuick, needsEveryWord: listed.length >= partialMatchRows});
		if (verdict === 'unsure') {
			counts.unsure++;
		} else if (verdict?.missing.length === 0) {
			counts.full++;
			if (isQuick) {
				counts.near += Number(verdict.isNear);
			} else {
				listed.push({candidate, verdict});
			}
		} else if (verdict && listed.length < partialMatchRows && !(verdict.lacksMost && counts.full > 0)) {
			listed.push({candidate, verdict});
		}

		if (!isQuick && performance.now() - sliceStart > sliceMilliseconds) {
			await yieldToEvents(undefined, {signal});
			sliceStart = performance.now();
		}
	}

	const isFull = ({verdict}: typeof listed[number]) => verdict.missing.length === 0;
	const isLastFullListed = counts.unsure === 0 && counts.full === listed.filter(entry => isFull(entry)).length;
	const kept = counts.full >= fewResults && isLastFullListed ? listed.slice(0, listed.findLastIndex(entry => isFull(entry)) + 1) : listed;
	return {
		listed: kept.slice(0, limit),
		total: counts.full + kept.filter(entry => !isFull(entry)).length,
		nearCount: counts.near + kept.filter(({verdict}) => verdict.isNear).length,
		isTotalKnown: counts.unsure === 0,
	};
}

/** The terms of which a result must hold at least one. */
function getTellingTerms(terms: Term[]): Term[] {
	const content = terms.filter(({isNegated, isFiller}) => !isNegated && !isFiller);
	const telling = content.filter(({text, isStrict}) => isStrict === true || !isVague(text));
	return telling.length > 0 ? telling : content;
}
