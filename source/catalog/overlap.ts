// Compares a kept file with Claude Code's file of the same name (the "source").
// Their records have unique ids, so equal bytes mean the same part of the conversation.
import type fs from 'node:fs';
import {readBytes, statIfExists, withFile, type OpenFile} from '../basics/files.js';
import {readLines} from '../jsonl/lines.js';

type Comparison = {
	/** The kept file has all of the source. */
	isWhole: boolean;
	/** The kept file has something that the source lacks. */
	hasMore: boolean;
	/** The source begins somewhere in the kept file. */
	isJoined: boolean;
};

const sampleBytes = 64 * 1024;

/**
The offset in the kept file at which the source begins, if there is one. From there the two agree until one of them ends.
Only the first and last 64 KB of the shared range are compared, so that following a large transcript costs little.
*/
export function findOverlap(kept: OpenFile, source: OpenFile): number | undefined {
	const head = readBytes(source.descriptor, 0, Math.min(source.size, sampleBytes));
	const beginsAt = (start: number) => {
		const shared = Math.min(source.size, kept.size - start);
		const length = Math.min(shared, sampleBytes);
		return readBytes(kept.descriptor, start, length).equals(head.subarray(0, length))
			&& readBytes(kept.descriptor, start + shared - length, length).equals(readBytes(source.descriptor, shared - length, length));
	};

	const likely = [0, kept.size - source.size].find(start => start >= 0 && beginsAt(start));
	if (likely !== undefined) {
		return likely;
	}

	for (const {start, bytes} of readLines(kept.descriptor, 0, kept.size)) {
		const length = Math.min(bytes?.length ?? 0, head.length);
		if ((bytes?.compare(head, 0, length, 0, length) ?? 0) === 0 && beginsAt(start)) {
			return start;
		}
	}

	return undefined;
}

export function compareKept(kept: string, source: string): Comparison {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (!keptStats || !sourceStats) {
		return {isWhole: !sourceStats, hasMore: keptStats !== undefined, isJoined: false};
	}

	if (hasSameSizeAndTime(keptStats, sourceStats)) {
		return {isWhole: true, hasMore: false, isJoined: true};
	}

	return withFiles(kept, source, (first, second) => {
		const start = findOverlap(first, second);
		if (start === undefined) {
			return {isWhole: false, hasMore: true, isJoined: false};
		}

		return {isWhole: start + second.size <= first.size, hasMore: start > 0 || first.size > second.size, isJoined: true};
	});
}

/** Whether `file` begins with all of the file `start`. It compares every byte, because the caller is about to give up `start`. */
export function beginsWith(file: string, start: string): boolean {
	return isSameFile(statIfExists(file), statIfExists(start)) || withFiles(file, start, (whole, part) => part.size <= whole.size && agreesAt(whole, part, 0));
}

/** Whether every byte of the source equals the kept file's, from offset `start` of that until one of them ends. */
export function agreesAt(kept: OpenFile, source: OpenFile, start: number): boolean {
	const shared = Math.min(source.size, kept.size - start);
	for (let offset = 0; offset < shared; offset += sampleBytes) {
		const length = Math.min(sampleBytes, shared - offset);
		if (!readBytes(kept.descriptor, start + offset, length).equals(readBytes(source.descriptor, offset, length))) {
			return false;
		}
	}

	return true;
}

/** Windows' file ids have 64 bits, so two of them can round to one number. The time of creation then tells the files apart. */
export function isSameFile(first: fs.Stats | undefined, second: fs.Stats | undefined): boolean {
	return first !== undefined && first.dev === second?.dev && first.ino === second.ino
		&& (Number.isSafeInteger(first.ino) || first.birthtimeMs === second.birthtimeMs);
}

/** True for a link. Also true for a copy whose source has not changed since, because a copy is given its source's mtime. */
export function hasSameSizeAndTime(kept: fs.Stats, source: fs.Stats): boolean {
	return kept.size === source.size && Math.abs(kept.mtimeMs - source.mtimeMs) < 0.01;
}

export function withFiles<Result>(first: string, second: string, use: (first: OpenFile, second: OpenFile) => Result): Result {
	return withFile(first, (descriptor, size) => withFile(second, (other, otherSize) => use({descriptor, size}, {descriptor: other, size: otherSize})));
}
