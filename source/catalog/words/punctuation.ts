// FTS5 drops punctuation, so to the index `c++` is just `c`, and nearly every passage would have to be read to find it.
// So each pair of neighbouring characters with a mark in it, here `c+` and `++`, is indexed as a token of its own.
// The marks that join names are in every passage of code beside every letter, so for those the token is the whole word before: `current_`.

const [letter, mark, joiner, dot] = [1, 2, 3, 4];

// Commas and quotes are everywhere, and would rule out nothing.
const kindPatterns = [/[a-z\d]/i, /[!#-&(-+:-@[-^`{-~]/, /[-/_]/, /\./];
const kinds = Uint8Array.from({length: 256}, (_, byte) => kindPatterns.findIndex(pattern => pattern.test(String.fromCodePoint(byte))) + 1);

// Two pairs with the same key only cost a passage that is read in vain.
const keyBits = 14;
const seenIn = new Uint32Array(2 ** keyBits);
const tokens: string[] = Array.from({length: 2 ** keyBits});
let textCount = 0;

/** The tokens of a text, each once and after a space. A passage has all those of any part of it that starts with a whole word. */
export function toPunctuationTokens(bytes: Buffer): string {
	const [kindByByte, seen, current] = [kinds, seenIn, ++textCount];
	let [found, word, previous] = ['', 0, 0];
	for (let index = 0; index < bytes.length; index++) {
		const byte = bytes[index]!;
		const kind = kindByByte[byte]!;
		if (kind === letter) {
			word = Math.imul(previous === letter ? word : 0, 31) + (byte | 0x20);
		}

		// A full stop counts only inside a name, as in `os.path`.
		const endsName = previous === letter && (kind === joiner || (kind === dot && kindByByte[bytes[index + 1] ?? 0] === letter));
		if (endsName || (kind + previous > mark && kind !== 0 && previous !== 0 && kind !== dot && previous !== dot)) {
			const before = endsName ? word : toLowerCase(bytes[index - 1]!);
			const key = Math.imul((before << 7) ^ toLowerCase(byte), 0x9E_37_79_B1) >>> (32 - keyBits);
			if (seen[key] !== current) {
				seen[key] = current;
				// The section sign is in no word, so these tokens never meet a word of the text.
				tokens[key] ??= ` §${key.toString(36)}`;
				found += tokens[key];
			}
		}

		previous = kind;
	}

	return found;
}

function toLowerCase(byte: number): number {
	return kinds[byte] === letter ? byte | 0x20 : byte;
}
