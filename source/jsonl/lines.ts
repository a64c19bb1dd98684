import fs from 'node:fs';
import {readBytes} from '../basics/files.js';

export const lineLimitBytes = 64 * 1024 * 1024;

const newline = 0x0A;
const smallestRead = 64 * 1024;
const largestRead = 256 * 1024;

export type RawLine = {
	start: number;
	/** Where the next line starts. */
	end: number;
	/** Without the newline, and valid only until the next line is asked for. Absent when over the limit. */
	bytes: Buffer | undefined;
	/** False for a last line with no newline, which may still be growing. */
	isComplete: boolean;
};

/** Splits on byte 0x0A alone: U+2028 and a lone CR are ordinary characters inside a record. */
export function * readLines(descriptor: number, from: number, to: number, limitBytes = lineLimitBytes): Generator<RawLine> {
	let start = from;
	let buffer = Buffer.allocUnsafe(Math.max(0, Math.min(smallestRead, to - from)));
	while (start < to) {
		const wanted = Math.min(buffer.length, to - start);
		const window = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, wanted, start));
		if (window.length === 0) {
			return;
		}

		let used = 0;
		for (let end = window.indexOf(newline); end !== -1; end = window.indexOf(newline, used)) {
			const bytes = end - used > limitBytes ? undefined : window.subarray(used, end);
			yield {
				start: start + used, end: start + end + 1, bytes, isComplete: true,
			};
			used = end + 1;
		}

		start += used;
		if (used === 0) {
			const line = readLongLine(descriptor, {start, to, limitBytes}, buffer);
			yield line;
			start = line.end;
		}

		// Reads start small, for callers that want one screenful, and grow for those that want it all.
		if (buffer.length < Math.min(largestRead, to - start)) {
			buffer = Buffer.allocUnsafe(buffer.length * 2);
		}
	}
}

// Reads a line that is longer than the buffer. Its end is found first, so that a line over the limit is never held in memory.
function readLongLine(descriptor: number, {start, to, limitBytes}: {start: number; to: number; limitBytes: number}, scratch: Buffer): RawLine {
	let position = start;
	let isComplete = false;
	while (position < to && !isComplete) {
		const length = fs.readSync(descriptor, scratch, 0, Math.min(scratch.length, to - position), position);
		if (length === 0) {
			break;
		}

		const index = scratch.subarray(0, length).indexOf(newline);
		isComplete = index !== -1;
		position += isComplete ? index : length;
	}

	const bytes = position - start > limitBytes ? undefined : readBytes(descriptor, start, position - start);
	return {
		start, end: isComplete ? position + 1 : position, bytes, isComplete,
	};
}

/** Where the line that holds the byte at `position` begins. */
export function lineStart(descriptor: number, position: number): number {
	for (let end = position; end > 0; end -= smallestRead) {
		const start = Math.max(0, end - smallestRead);
		const index = readBytes(descriptor, start, end - start).lastIndexOf(newline);
		if (index !== -1) {
			return start + index + 1;
		}
	}

	return 0;
}
