// Made-up prose and code with a real language's spread of word frequencies, which is what an index's size depends on.
const commonWords = [
	'the to a in and of is for it that this with file test not error we on return const function add fix use from when run type value should',
	'can now update check string config import user data request build response session new remove handle call client server path token',
	'query cache index retry timeout migration webhook schema deploy refactor review payload database permission worker queue logging',
].join(' ').split(' ');
const syllables = 'al ba con de er ex fi gen han il ing jo ker la men ment no or pre qui re sta ter tion un ver wa yo ze'.split(' ');
const hanzi = '的一是不了在有我这个们中来上到说为和要就出会可也对生能而子那得于着下自之年过发后作里用道行所然家种事成方多经';
const vocabularySize = 60_000;
const poolLength = 2 * 1024 * 1024;

export class Text {
	constructor(random) {
		this.random = random;
		this.vocabulary = Array.from({length: vocabularySize}, (_, rank) => commonWords[rank] ?? random.string(syllables, 2 + random.below(3)));
		this.pools = {code: this.code(poolLength), base64: Buffer.from(Uint8Array.from({length: poolLength}, () => random.below(256))).toString('base64')};
	}

	/** By Zipf's law: the word of rank r comes up about 1/r as often as the first. */
	word() {
		return this.vocabulary[Math.floor(vocabularySize ** this.random.fraction()) - 1];
	}

	words(count) {
		return Array.from({length: count}, () => this.word()).join(' ');
	}

	capitalised(count) {
		return this.words(count).replace(/^./, letter => letter.toUpperCase());
	}

	prose(length) {
		return repeatTo(length, () => `${this.capitalised(4 + this.random.below(10))}. `).trimEnd();
	}

	chinese(bytes) {
		return repeatTo(bytes / 3, () => this.random.pick(hanzi) + (this.random.oneIn(14) ? '。' : ''));
	}

	code(length) {
		const {random} = this;
		const shapes = [
			() => `\tconst ${this.word()} = await ${this.word()}${this.capitalised(1)}(${this.word()}, "${this.word()}");\n`,
			() => `\tif (!${this.word()}.${this.word()}) {\n\t\treturn ${this.word()}_${this.word()};\n\t}\n`,
			() => `\t// ${this.words(6)}\n`,
			() => `src/${this.word()}/${this.word()}.ts:${random.below(900)}: ${this.words(4)}${random.oneIn(8) ? ` ${random.hex(7)}` : ''}\n`,
		];
		return repeatTo(length, () => random.pick(shapes)());
	}

	/** For bytes that are never indexed, where repeats do no harm and save time. */
	filler(kind, length) {
		const start = this.random.below(this.pools[kind].length - length);
		return this.pools[kind].slice(start, start + length);
	}

	/** A word that nothing else here can produce. */
	needle(isChinese) {
		return isChinese
			? String.fromCodePoint(...Array.from({length: 3}, () => 0x90_00 + this.random.below(2000)))
			: `kw${this.random.string('bcdfghjklmnpqrstvwxz', 9)}`;
	}
}

function repeatTo(length, next) {
	let text = '';
	while (text.length < length) {
		text += next();
	}

	return text;
}
