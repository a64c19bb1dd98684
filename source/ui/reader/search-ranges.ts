// Decides which bytes of a session's transcripts a search reads: all of them while that is quick, and otherwise those that the index points to.
// The index is there for huge transcripts. A plain scan has to parse every record, since it also finds what the reader draws.
// On real sessions that covers about 25 MB a second, so a gigabyte would take 40 seconds, where the index takes under a tenth of one.
import {statIfExists} from '../../basics/files.js';
import {listRuns} from '../../claude/layout.js';
import type {MatchRanges} from '../../engine/match-ranges.js';
import type {ByteRange} from '../../jsonl/salvage.js';
import {Conversation} from '../../transcript/conversation.js';
import type {Summary} from '../../transcript/summary.js';
import type {SearchRange} from './scan.js';

/** A file to search. Without `ranges`, all of it is read. */
export type SearchedFile = {path: string; ranges?: ByteRange[]; summary?: Summary};

/** `isFirst` marks a new search, as against `n`. */
type SearchStart = {from: number; direction: number; isFirst: boolean};

// About half a second of reading.
const maxBytesReadWhole = 12e6;

// This much is always read on each side of the screen, since the index lacks some of what is drawn, such as tools' names.
const nearbyBytes = 500_000;

/**
Lists the session's transcript and then its runs, oldest first. `answers` come from the index, one for each word or phrase.
Files are read whole while the budget lasts: the one on screen first, and then the smallest.
*/
export function listSearchedFiles(transcript: string, onScreen: string, answers: Array<MatchRanges[] | undefined>, isThorough: boolean): SearchedFile[] {
	const known = answers.flatMap(answer => answer ?? []);
	const runs = [...new Set([...listRuns(transcript), ...known.filter(({isRun}) => isRun).map(({path}) => path)])];
	const files = [...new Set([transcript, ...runs, onScreen])].map(path => ({path, size: 0, birthtimeMs: 0, ...statIfExists(path)}));
	const hasIndex = !isThorough && answers.length > 0 && !answers.includes(undefined);
	const ranges = new Map<string, ByteRange[]>();
	let budget = maxBytesReadWhole;
	for (const {path, size} of files.toSorted((a, b) => Number(b.path === onScreen) - Number(a.path === onScreen) || a.size - b.size)) {
		const indexed = hasIndex ? known.filter(file => file.path === path && file.indexedTo <= size) : [];
		if (size > budget && indexed.length > 0) {
			ranges.set(path, indexed.flatMap(({ranges, indexedTo}): ByteRange[] => [...ranges, [indexedTo, Number.POSITIVE_INFINITY]]));
		} else {
			budget -= size;
		}
	}

	const [own, ...others] = files;
	return [own!, ...others.sort((a, b) => a.birthtimeMs - b.birthtimeMs)].map(({path}) => ({path, ranges: ranges.get(path)}));
}

/**
Goes once round: the rest of this transcript, the other files, and then this one up to where the search began.
A new search tries all of this transcript before the others.
*/
export function * planSearchRanges(conversation: Conversation, files: SearchedFile[], {from, direction, isFirst}: SearchStart): Generator<SearchRange> {
	const inOrder = direction > 0 ? files : files.toReversed();
	const index = inOrder.findIndex(({path}) => path === conversation.pages.path);
	const known = inOrder[index]?.ranges;
	const ranges = known && mergeRanges([...known, [from - nearbyBytes, from + nearbyBytes]]);
	const upToStart = {conversation, to: from, ranges};
	yield * [{conversation, from, ranges}, ...isFirst ? [upToStart] : []];
	for (const {path, summary, ranges} of [...inOrder.slice(index + 1), ...inOrder.slice(0, Math.max(0, index))]) {
		yield {conversation: new Conversation(path, {summary}), ranges: ranges && mergeRanges(ranges)};
	}

	yield * isFirst ? [] : [upToStart];
}

// Ranges that only touch stay apart, as each may begin with a result whose call lies further back.
function mergeRanges(ranges: ByteRange[]): ByteRange[] {
	const result: ByteRange[] = [];
	for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
		const last = result.at(-1);
		if (last && start < last[1]) {
			last[1] = Math.max(last[1], end);
		} else {
			result.push([start, end]);
		}
	}

	return result;
}
