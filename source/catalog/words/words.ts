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

/** In tool text, prefixes up to this long have an index of their own: FTS5 would merge thousands of words to answer one. */
export const shortPrefixLength = 3;

export function isAscii(text: string): boolean {
	return !/[\u0080-\uFFFF]/.test(text);
}

/** Removes case and accents. */
export function fold(text: string): string {
	return isAscii(text)
		? text.toLowerCase()
		: text
			.replaceAll(/[\p{L}\p{Nd}\p{M}]+/gu, run => run.normalize('NFKD').replaceAll(/[\u0300-\u036F]/g, '').normalize('NFC'))
			.toLowerCase()
			.replaceAll(/[ßæœøłđıς’‘“”]/g, character => lookalikes[character]!);
}

export function splitWords(folded: string): string[] {
	return folded.match(isAscii(folded) ? /[a-z\d]+/g : unicode().word) ?? [];
}

/** Whether the text begins with a character that joins its neighbours into a word. */
export function startsWithLetter(text: string): boolean {
	return text.charCodeAt(0) < 0x80 ? /^[a-z\d]/i.test(text) : text !== '' && unicode().letter.test(text);
}

/** Whether a part of a camelCase word begins here: get|User, utf8|Decoder, HTTP|Server. */
export function isCamelCaseBoundary(text: string, index: number): boolean {
	const isUpper = (at: number) => text.charCodeAt(at) >= 0x41 && text.charCodeAt(at) <= 0x5A;
	return isUpper(index) && (!isUpper(index - 1) || isLowerAt(text, index + 1));
}

// The index splits camelCase after removing accents, so the é of XML|Décodeur must count as a lower-case letter here too.
function isLowerAt(text: string, index: number): boolean {
	const code = text.codePointAt(index) ?? 0;
	return /^[a-z]/.test(code < 0x80 ? text.charAt(index) : fold(String.fromCodePoint(code)));
}

/** Folds non-ASCII text and puts spaces between its words. FTS5 then only has to split at ASCII punctuation. */
export function separateWords(text: string): string {
	return text.replaceAll(/[\u0080-\uFFFF]+/g, run => fold(run).replaceAll(unicode().other, (_, single?: string) => single ? ` ${single} ` : ' '));
}
