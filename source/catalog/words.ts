// What a word is. The index, the query and the highlighter all take it from here.

/** Scripts written without spaces, and emoji: each character is a word, and a run of them a phrase. */
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Emoji_Presentation}ー`;
const letter = String.raw`[[\p{L}\p{N}\p{M}]--[${unspaced}\p{Variation_Selector}]]`;

// Built on first use: these classes take milliseconds to compile, and most text is ASCII.
let patterns: {word: RegExp; letter: RegExp; other: RegExp} | undefined;
function unicode() {
	patterns ??= {
		word: new RegExp(`[${unspaced}]|${letter}+`, 'gv'),
		letter: new RegExp(`^${letter}`, 'v'),
		other: new RegExp(`([${unspaced}])|[^${letter}]`, 'gv'),
	};
	return patterns;
}

/** Letters that no normal form takes apart, and the quotes that editors curl. */
const lookalikes: Record<string, string> = {
	ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ', '’': '\'', '‘': '\'', '“': '"', '”': '"',
};

export function isAscii(text: string): boolean {
	return !/[\u0080-\uFFFF]/.test(text);
}

/** Without case and accents. */
export function fold(text: string): string {
	return isAscii(text)
		? text.toLowerCase()
		: text
			.replaceAll(/[\p{L}\p{Nd}\p{M}]+/gu, run => run.normalize('NFKD').replaceAll(/[\u0300-\u036F]/g, '').normalize('NFC'))
			.toLowerCase()
			.replaceAll(/[ßæœøłđıς’‘“”]/g, character => lookalikes[character]!);
}

export function wordsOf(folded: string): string[] {
	return folded.match(isAscii(folded) ? /[a-z\d]+/g : unicode().word) ?? [];
}

/** Whether the text begins with a character that joins its neighbours into a word. */
export function startsWithLetter(text: string): boolean {
	return text.charCodeAt(0) < 0x80 ? /^[a-z\d]/i.test(text) : text !== '' && unicode().letter.test(text);
}

/** Whether a part of a camelCase word begins here: get|User, utf8|Decoder, HTTP|Server. */
export function isHump(text: string, index: number): boolean {
	const isUpper = (at: number) => kinds[text.charCodeAt(at)] === upper;
	return isUpper(index) && (!isUpper(index - 1) || isLowerAt(text, index + 1));
}

// The index looks for humps once accents are folded away, so the é of XML|Décodeur counts as an e.
function isLowerAt(text: string, index: number): boolean {
	const code = text.codePointAt(index) ?? 0;
	return kinds[code < 0x80 ? code : fold(String.fromCodePoint(code)).charCodeAt(0)] === lower;
}

/** Prefixes up to this long have an index of their own: FTS5 would merge thousands of words to answer one. */
export const shortPrefixLength = 3;

const [lower, upper, digit] = [1, 2, 3];
const alphabet = 'abcdefghijklmnopqrstuvwxyz0123456789';
const radix = alphabet.length + 1;
const kinds = new Uint8Array(0x80);
const ranks = new Uint8Array(0x80);
for (const [index, character] of [...alphabet].entries()) {
	const [small, capital] = [character.charCodeAt(0), character.toUpperCase().charCodeAt(0)];
	kinds[capital] = upper;
	kinds[small] = small === capital ? digit : lower;
	ranks[capital] = index + 1;
	ranks[small] = index + 1;
}

// Beyond these a word is a hash or base64, and nobody searches for its parts.
const longestCamelWord = 64;
const mostJoinedParts = 6;

const prefixSeenIn = new Uint32Array(radix ** shortPrefixLength);
let passage = 0;

/** Text for FTS5's `ascii` tokenizer, which only splits and lowers: the rest is done here, off the writer's thread. */
export function indexable(text: string): {words: string; prefixes: string} {
	const spaced = text.replaceAll(/[\u0080-\uFFFF]+/g, run => fold(run).replaceAll(unicode().other, (_, single?: string) => single ? ` ${single} ` : ' '));
	const prefixes: string[] = [];
	const camelWords = new Set<string>();
	passage++;
	scan(spaced, prefixes, camelWords);
	const parts = [...new Set([...camelWords].flatMap(word => partsOf(word)))].join(' ');
	scan(parts, prefixes);
	return {words: `${spaced}\n${parts}`, prefixes: prefixes.join(' ')};
}

// Every indexed byte passes through here, hence the char codes.
function scan(text: string, prefixes: string[], camelWords?: Set<string>): void {
	let start = 0;
	let prefix = 0;
	let hasCapital = false;
	for (let index = 0; index <= text.length; index++) {
		const code = index < text.length ? text.charCodeAt(index) : 0;
		if (code >= 0x80) {
			prefix = -1;
		} else if (kinds[code] === 0) {
			if (hasCapital && index - start <= longestCamelWord) {
				camelWords?.add(text.slice(start, index));
			}

			start = index + 1;
			prefix = 0;
			hasCapital = false;
		} else {
			hasCapital ||= kinds[code] === upper && index > start;
			if (index - start < shortPrefixLength && prefix !== -1) {
				prefix = (prefix * radix) + ranks[code]!;
				if (prefixSeenIn[prefix] !== passage) {
					prefixSeenIn[prefix] = passage;
					prefixes.push(text.slice(start, index + 1));
				}
			}
		}
	}
}

/** Each part, and each run of parts: `getUserName` is also found as `username`. */
function partsOf(word: string): string[] {
	const cuts = [0];
	for (let index = 1; index < word.length; index++) {
		if (isHump(word, index)) {
			cuts.push(index);
		}
	}

	const count = cuts.push(word.length) - 1;
	const longestRun = count > mostJoinedParts ? Math.min(1, count - 1) : count - 1;
	const parts: string[] = [];
	for (let length = 1; length <= longestRun; length++) {
		for (let first = 0; first + length <= count; first++) {
			parts.push(word.slice(cuts[first], cuts[first + length]));
		}
	}

	return parts;
}
