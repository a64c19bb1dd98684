// Seeded, so that two runs measure the same corpus.
export class Random {
	#state;

	constructor(seed) {
		this.#state = Math.imul(seed, 0x9E_37_79_B9) | 1;
	}

	/** Marsaglia's xorshift, scaled to [0, 1). */
	fraction() {
		this.#state ^= this.#state << 13;
		this.#state ^= this.#state >>> 17;
		this.#state ^= this.#state << 5;
		return (this.#state >>> 0) / (2 ** 32);
	}

	below(limit) {
		return Math.floor(this.fraction() * limit);
	}

	oneIn(count) {
		return this.below(count) === 0;
	}

	pick(items) {
		return items[this.below(items.length)];
	}

	string(alphabet, length) {
		return Array.from({length}, () => this.pick(alphabet)).join('');
	}

	hex(length) {
		return this.string('0123456789abcdef', length);
	}

	uuid() {
		return `${this.hex(8)}-${this.hex(4)}-4${this.hex(3)}-a${this.hex(3)}-${this.hex(12)}`;
	}

	/** Log-normal: most sizes are near the median, and a few are far above it. */
	size(median, spread, largest) {
		const normal = Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.sin(2 * Math.PI * this.fraction());
		return Math.min(largest, Math.ceil(median * Math.exp(spread * normal)));
	}
}
