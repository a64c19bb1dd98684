// Keeps base64 out of the index. Each megabyte of it would add thirty thousand words that nobody will search for.

// A blob is longer than any key or path, and when wrapped its lines have 60 characters or more. An unbroken run of `sure` characters is
// always one.
const lengths = {blob: 200, line: 60, sure: 1000};

// In base64, about two in three neighbouring characters differ in kind (lower case, upper case, digit). In names and paths, one in four
// does.
const minChangeRate = 0.45;

const newline = 0x0A;
const kinds = new Uint8Array(256).fill(1, 0x61, 0x7B).fill(2, 0x41, 0x5B).fill(3, 0x30, 0x3A).fill(4, 0x2B, 0x2C).fill(4, 0x2F, 0x30);

/** Overwrites each blob with spaces. It probes only every 60th byte, so ordinary text costs little. */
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

// A list of hexadecimal checksums changes kind as often as base64, but has letters of only one case.
function looksRandom(sample: Buffer): boolean {
	const changes = sample.filter((byte, index) => index > 0 && kinds[byte] !== kinds[sample[index - 1]!]).length;
	return changes > sample.length * minChangeRate && sample.some(byte => kinds[byte] === 2) && sample.some(byte => kinds[byte] === 1);
}
