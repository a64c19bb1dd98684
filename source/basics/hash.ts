/** A 53-bit hash: small enough for a number, and wide enough that a million ids do not collide. */
export function hashText(text: string): number {
	let low = 0x81_1C_9D_C5;
	let high = 0x9E_37_79_B9;
	for (let index = 0; index < text.length; index++) {
		const unit = text.charCodeAt(index);
		low = Math.imul(low ^ unit, 0x01_00_01_93);
		high = Math.imul(high ^ unit, 0x85_EB_CA_6B);
		high ^= high >>> 15;
	}

	return ((high >>> 11) * (2 ** 32)) + (low >>> 0);
}
