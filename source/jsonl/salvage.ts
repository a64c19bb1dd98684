// Finds the whole objects in a line that does not parse: two on one line, half of one followed by
// a whole one, or either among runs of NUL. Each byte is examined at most twice.

export type ByteRange = [start: number, end: number];

const quote = 0x22;
const backslash = 0x5C;
const openBrace = 0x7B;
const closeBrace = 0x7D;

/** Balanced objects at the front of the bytes. */
export function leadingObjects(bytes: Buffer): ByteRange[] {
	const ranges: ByteRange[] = [];
	for (let range = objectFrom(bytes, 0); range; range = objectFrom(bytes, range[1])) {
		ranges.push(range);
	}

	return ranges;
}

/** Balanced objects before each run of NUL and at the back of the bytes, none of which starts before `floor`. */
export function trailingObjects(bytes: Buffer, floor: number): ByteRange[] {
	const ranges: ByteRange[] = [];
	for (let end = bytes.length; end > floor;) {
		const start = Math.max(floor, bytes.lastIndexOf(0, end - 1) + 1);
		for (let range = objectUntil(bytes, end, start); range; range = objectUntil(bytes, range[0], start)) {
			ranges.push(range);
		}

		end = start;
		while (end > floor && bytes[end - 1] === 0) {
			end--;
		}
	}

	return ranges.reverse();
}

function isPadding(byte: number | undefined): boolean {
	return byte !== undefined && byte <= 0x20;
}

function objectFrom(bytes: Buffer, from: number): ByteRange | undefined {
	let start = from;
	while (isPadding(bytes[start])) {
		start++;
	}

	if (bytes[start] !== openBrace) {
		return undefined;
	}

	let depth = 0;
	let isInString = false;
	for (let index = start; index < bytes.length; index++) {
		const byte = bytes[index];
		if (byte === backslash) {
			index++;
		} else if (byte === quote) {
			isInString = !isInString;
		} else if (!isInString && byte === openBrace) {
			depth++;
		} else if (!isInString && byte === closeBrace && --depth === 0) {
			return [start, index + 1];
		}
	}

	return undefined;
}

function objectUntil(bytes: Buffer, until: number, floor: number): ByteRange | undefined {
	let end = until;
	while (end > floor && isPadding(bytes[end - 1])) {
		end--;
	}

	if (bytes[end - 1] !== closeBrace) {
		return undefined;
	}

	let depth = 0;
	let isInString = false;
	for (let index = end - 1; index >= floor; index--) {
		const byte = bytes[index];
		if (byte === quote && !isEscaped(bytes, index)) {
			isInString = !isInString;
		} else if (!isInString && byte === closeBrace) {
			depth++;
		} else if (!isInString && byte === openBrace && --depth === 0) {
			return [index, end];
		}
	}

	return undefined;
}

function isEscaped(bytes: Buffer, index: number): boolean {
	let first = index;
	while (bytes[first - 1] === backslash) {
		first--;
	}

	return (index - first) % 2 === 1;
}
