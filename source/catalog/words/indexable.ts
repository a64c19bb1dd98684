// Prepares a passage for FTS5's `ascii` tokenizer, which only splits at ASCII punctuation and lowers case. Every indexed byte passes
// through here, so this works on bytes: with strings and sets, it took as long as parsing the JSON.
import {blankBlobs} from '../write/blobs.js';
import {toPunctuationTokens} from './punctuation.js';
import {shortPrefixLength, separateWords} from './words.js';

// A longer word of mixed case is a hash, and nobody searches for its parts.
const longestCamelWord = 128;

// A word of many very short parts, such as `aXbQzRtYuI`, is random. Its parts are indexed, but not the runs of them.
const joining = {maxShortParts: 6, minMeanLength: 3};

// The kind of each byte, as a bit. A byte of kind zero separates words.
const [lower, upper, other] = [1, 2, 4];
const kinds = new Uint8Array(256).fill(lower, 0x61, 0x7B).fill(upper, 0x41, 0x5B).fill(other, 0x30, 0x3A).fill(other, 0x80);

// An ASCII letter or digit as a number from 1 to 36, so that a prefix fits in 18 bits.
const ranks = Uint8Array.from({length: 256}, (_, byte) => byte < 0x80 ? Number.parseInt(String.fromCodePoint(byte), 36) + 1 || 0 : 0);

const space = 0x20;
const prefixSeenIn = new Uint32Array(2 ** 18);
const camelWordAt = new Int32Array(2 ** 12);
const scratch = Buffer.allocUnsafeSlow(256 * 1024);
let passage = 0;

/**
`words` is the text followed by the parts of its camelCase words. `prefixes` lists the first one, two and three letters of its words, each
once.
*/
export function toIndexedWords(text: string): {words: Uint8Array<ArrayBuffer>; prefixes: string; punctuation: string} {
	const spaced = `${separateWords(text)}\n`;
	const bytes = spaced.length * 3 <= scratch.length ? scratch.subarray(0, scratch.write(spaced)) : Buffer.from(spaced);
	blankBlobs(bytes);
	const prefixes = new WordBuffer();
	const parts = new WordBuffer();
	passage++;
	camelWordAt.fill(-1);
	scan(bytes, prefixes, parts);
	scan(parts.bytes(), prefixes, undefined);
	// Copied into memory of its own, so that it can be transferred to another thread.
	const words = new Uint8Array(bytes.length + parts.bytes().length);
	words.set(bytes);
	words.set(parts.bytes(), bytes.length);
	return {words, prefixes: prefixes.bytes().toString(), punctuation: toPunctuationTokens(bytes)};
}

/** Collects the prefixes and the camelCase parts of each word. The bytes must end in a separator. */
function scan(bytes: Buffer, prefixes: WordBuffer, parts: WordBuffer | undefined): void {
	const [kindByByte, rankByByte, seenIn, current] = [kinds, ranks, prefixSeenIn, passage];
	for (let index = 0; index < bytes.length; index++) {
		if (kindByByte[bytes[index]!] === 0) {
			continue;
		}

		const start = index;
		let seen = 0;
		for (let kind = kindByByte[bytes[++index]!]!; kind !== 0; kind = kindByByte[bytes[++index]!]!) {
			seen |= kind;
		}

		const first = rankByByte[bytes[start]!]!;
		const second = first && rankByByte[bytes[start + 1]!]!;
		const third = second && rankByByte[bytes[start + 2]!]!;
		if (seenIn[(first << 12) | (second << 6) | third] !== current) {
			addPrefixes(bytes, start, [first, second, third], prefixes);
		}

		if ((seen & upper) !== 0 && parts && index - start <= longestCamelWord && isNewWord(bytes, start, index)) {
			addParts(bytes, start, index, parts);
		}
	}
}

function addPrefixes(bytes: Buffer, start: number, letters: number[], prefixes: WordBuffer): void {
	let key = 0;
	for (let length = 1; length <= shortPrefixLength && letters[length - 1] !== 0; length++) {
		key |= letters[length - 1]! << (6 * (shortPrefixLength - length));
		if (prefixSeenIn[key] !== passage) {
			prefixSeenIn[key] = passage;
			prefixes.add(bytes, start, start + length);
		}
	}
}

// Whether a camelCase word is new in this passage. Only one word is remembered for each hash; a word that was forgotten is merely indexed
// twice.
function isNewWord(bytes: Buffer, start: number, end: number): boolean {
	let hash = 0;
	for (let index = start; index < end; index++) {
		hash = Math.imul(hash ^ bytes[index]!, 0x01_00_01_93);
	}

	const earlier = camelWordAt[hash >>> 20]!;
	camelWordAt[hash >>> 20] = start;
	if (earlier === -1) {
		return true;
	}

	let same = 0;
	while (start + same < end && bytes[earlier + same] === bytes[start + same]) {
		same++;
	}

	return start + same < end || kinds[bytes[earlier + same]!] !== 0;
}

/** Adds each part, and each run of parts: `getUserName` is also found as `username`. It cuts where `isCamelCaseBoundary` does. */
function addParts(bytes: Buffer, start: number, end: number, parts: WordBuffer): void {
	const cuts = [start];
	for (let index = start + 1; index < end; index++) {
		if (kinds[bytes[index]!] === upper && (kinds[bytes[index - 1]!] !== upper || kinds[bytes[index + 1]!] === lower)) {
			cuts.push(index);
		}
	}

	const count = cuts.push(end) - 1;
	const longestRun = count > joining.maxShortParts && end - start < count * joining.minMeanLength ? 1 : count - 1;
	for (let length = 1; length <= longestRun; length++) {
		for (let first = 0; first + length <= count; first++) {
			parts.add(bytes, cuts[first]!, cuts[first + length]!);
		}
	}
}

/** A growing buffer of words, each followed by a space. */
class WordBuffer {
	private buffer = Buffer.allocUnsafe(2048);
	private length = 0;

	add(source: Buffer, start: number, end: number): void {
		if (this.length + end - start >= this.buffer.length) {
			this.buffer = Buffer.concat([this.buffer], this.buffer.length * 2);
		}

		// Quicker than a native copy, for so few bytes.
		for (let index = start; index < end; index++) {
			this.buffer[this.length++] = source[index]!;
		}

		this.buffer[this.length++] = space;
	}

	bytes(): Buffer {
		return this.buffer.subarray(0, this.length);
	}
}
