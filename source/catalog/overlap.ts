// How a kept file and one of Claude Code's relate. Both only ever grow, and records have unique ids, so no notes are needed to tell.
import type fs from 'node:fs';
import {readBytes, statIfExists, withFile} from '../basics/files.js';
import {readLines} from '../jsonl/lines.js';

export type OpenFile = {descriptor: number; size: number};

const sampleBytes = 64 * 1024;

/**
Where in the kept file the source begins, if it does. From there the two agree until one of them ends.
Only the two ends of that stretch are compared, so that following a large transcript costs little.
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

/** `isWhole`: the kept file has all of the source. `hasMore`: it has something that the source lacks. `isJoined`: the source is in it at all. */
export function compareKept(kept: string, source: string): {isWhole: boolean; hasMore: boolean; isJoined: boolean} {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (!keptStats || !sourceStats) {
		return {isWhole: !sourceStats, hasMore: keptStats !== undefined, isJoined: false};
	}

	if (hasSameSizeAndTime(keptStats, sourceStats)) {
		return {isWhole: true, hasMore: false, isJoined: true};
	}

	return withFiles(kept, source, (first, second) => {
		const start = findOverlap(first, second);
		return start === undefined
			? {isWhole: false, hasMore: true, isJoined: false}
			: {isWhole: start + second.size <= first.size, hasMore: start > 0 || first.size > second.size, isJoined: true};
	});
}

/** Compares every byte, for when the shorter file is about to be given up. */
export function beginsWith(file: string, start: string): boolean {
	return isSameFile(statIfExists(file), statIfExists(start)) || withFiles(file, start, (whole, part) => {
		let isSame = part.size <= whole.size;
		for (let offset = 0; isSame && offset < part.size; offset += sampleBytes) {
			const length = Math.min(sampleBytes, part.size - offset);
			isSame = readBytes(whole.descriptor, offset, length).equals(readBytes(part.descriptor, offset, length));
		}

		return isSame;
	});
}

export function isSameFile(first: fs.Stats | undefined, second: fs.Stats | undefined): boolean {
	return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/** True of a link, and of a copy of a file that has not changed, since a copy is given its source's mtime. */
export function hasSameSizeAndTime(kept: fs.Stats, source: fs.Stats): boolean {
	return kept.size === source.size && Math.abs(kept.mtimeMs - source.mtimeMs) < 0.01;
}

export function withFiles<Result>(first: string, second: string, use: (first: OpenFile, second: OpenFile) => Result): Result {
	return withFile(first, (descriptor, size) => withFile(second, (other, otherSize) => use({descriptor, size}, {descriptor: other, size: otherSize})));
}
