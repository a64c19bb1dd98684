// Base64 is not words: each megabyte of it would add thirty thousand that nobody will ever search for.

// A blob is longer than any key or path. When it is wrapped, its lines are of 60 characters or more.
const lengths = {blob: 200, line: 60, sure: 1000};

// In random base64, two neighbours in three differ in kind. In names and paths, one in four does.
const minChangeRate = 0.45;

const newline = 0x0A;
const kinds = new Uint8Array(256).fill(1, 0x61, 0x7B).fill(2, 0x41, 0x5B).fill(3, 0x30, 0x3A).fill(4, 0x2B, 0x2C).fill(4, 0x2F, 0x30);

/** Overwrites each blob with spaces. Ordinary text costs only a few looks in every line's length. */
export function blankBlobs(bytes: Buffer): void {
	for (let probe = lengths.line - 1; probe < bytes.length; probe += lengths.line) {
		let start = probe + 1;
		while (start > 0 && kinds[bytes[start - 1]!] !== 0) {
			start--;
		}

		const lineEnd = endOfRun(bytes, start);
		let end = lineEnd;
		for (let lineStart = start; end - lineStart >= lengths.line && bytes[end] === newline;) {
			lineStart = end + 1;
			const next = endOfRun(bytes, lineStart);
			end = next - lineStart >= lengths.line ? next : end;
		}

		if (lineEnd - start >= lengths.sure || (end - start >= lengths.blob && looksRandom(bytes.subarray(start, start + lengths.blob)))) {
			bytes.fill(' ', start, end);
		}

		probe = Math.max(probe, end);
	}
}

function endOfRun(bytes: Buffer, start: number): number {
	let end = start;
	while (end < bytes.length && kinds[bytes[end]!] !== 0) {
		end++;
	}

	return end;
}

// A list of checksums changes kind as often, but has no capitals.
function looksRandom(sample: Buffer): boolean {
	const changes = sample.filter((byte, index) => index > 0 && kinds[byte] !== kinds[sample[index - 1]!]).length;
	return changes > sample.length * minChangeRate && sample.some(byte => kinds[byte] === 2) && sample.some(byte => kinds[byte] === 1);
}
