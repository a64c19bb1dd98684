// FTS5 drops punctuation, so to the index `c++` is just `c`, and nearly every passage would have to be read to find it.
// So each pair of neighbouring characters with a mark in it, here `c+` and `++`, is indexed as a token of its own.
// The marks that join names are in every passage of code beside every letter, so for those the token is the whole word before: `current_`.

const [letter, mark, joiner, dot] = [1, 2, 3, 4];

// Commas, quotes, semicolons and closing parentheses are everywhere, and would rule out nothing.
const kindPatterns = [/[a-z\d]/i, /[!#-&(*+:<-@[-^`{-~]/, /[-/_]/, /\./];
const kinds = Uint8Array.from({length: 256}, (_, byte) => kindPatterns.findIndex(pattern => pattern.test(String.fromCodePoint(byte))) + 1);

// A pair has a key of its own. Words share theirs, which only costs a passage that is read in vain.
const [pairKeys, wordKeyBits] = [2 ** 14, 12];
const none = -1;
const seenIn = new Uint32Array(pairKeys + (2 ** wordKeyBits));
// eslint-disable-next-line unicorn/no-new-array -- `Array.from` would cost every command a millisecond.
const tokens = new Array<string | undefined>(seenIn.length);
let textCount = 0;

/** The tokens of a text, each once and after a space. A passage has all those of any part of it that starts with a whole word. */
export function toPunctuationTokens(bytes: Buffer): string {
	textCount++;
	let found = '';
	for (let index = 0; index < bytes.length; index++) {
		// Nearly every byte is no mark, and this loop sees all that is indexed.
		if (kinds[bytes[index]!]! > letter) {
			const before = getKeyBefore(bytes, index);
			const after = getKeyAfter(bytes, index);
			if (isNew(before)) {
				found += getToken(before);
			}

			if (isNew(after)) {
				found += getToken(after);
			}
		}
	}

	return found;
}

function isNew(key: number): boolean {
	if (key === none || seenIn[key] === textCount) {
		return false;
	}

	seenIn[key] = textCount;
	return true;
}

/** The key of a mark with the letter or the word before it. */
function getKeyBefore(bytes: Buffer, index: number): number {
	const kind = getKind(bytes, index);
	if (getKind(bytes, index - 1) !== letter) {
		return none;
	}

	if (kind === mark) {
		return (toLowerCase(bytes[index - 1]!) << 7) | bytes[index]!;
	}

	let word = bytes[index]!;
	for (let at = index - 1; getKind(bytes, at) === letter; at--) {
		word = Math.imul(word ^ toLowerCase(bytes[at]!), 0x9E_37_79_B1);
	}

	// A full stop counts only inside a name, as in `os.path`.
	return kind === joiner || getKind(bytes, index + 1) === letter ? pairKeys + (word >>> (32 - wordKeyBits)) : none;
}

/** The key of a mark with the letter or the mark after it. */
function getKeyAfter(bytes: Buffer, index: number): number {
	const next = getKind(bytes, index + 1);
	return next === 0 || next === dot || getKind(bytes, index) === dot ? none : (bytes[index]! << 7) | toLowerCase(bytes[index + 1]!);
}

function getKind(bytes: Buffer, index: number): number {
	return index >= 0 && index < bytes.length ? kinds[bytes[index]!]! : 0;
}

function toLowerCase(byte: number): number {
	return kinds[byte] === letter ? byte | 0x20 : byte;
}

/** The section sign is in no word, so these tokens never meet a word of the text. */
function getToken(key: number): string {
	tokens[key] ??= ` §${key.toString(36)}`;
	return tokens[key];
}
