// Keeps a huge message from costing more to hold and lay out than anyone would read of it.
import type {Entry} from '../../claude/records/entry.js';
import {formatBytes} from '../text/format.js';
import type {Highlighter} from '../text/line.js';

const messageLimit = 64_000;
const outputLimits = {reader: 400_000, preview: 16_000};
// A text over its limit is cut down to excerpts of this length: its start, its end, and the surroundings of matches.
const excerptLength = 2000;
const matchesKept = 20;
const notice = 'left out: `ccmuster show --format json --tools` has it all';

/** Shortens an entry's huge texts. A preview is laid out between two keystrokes, so its limits are lower. */
export function abridge(entry: Entry, highlighter?: Highlighter, isPreview = false): Entry {
	const outputLimit = outputLimits[isPreview ? 'preview' : 'reader'];
	const cut = (text: string, limit = Math.min(messageLimit, outputLimit)) => text.length > limit ? shorten(text, highlighter) : text;
	if (entry.kind === 'call') {
		const cutInput = (text: string) => cut(text, outputLimit);
		const input = Object.fromEntries(Object.entries(entry.input).map(([key, value]) => [key, cutInput(value)]));
		const replacements = entry.edit?.replacements.map(whole => ({...whole, before: cutInput(whole.before), after: cutInput(whole.after)})) ?? [];
		return {...entry, input, edit: entry.edit && {...entry.edit, replacements}};
	}

	if (entry.kind === 'result') {
		const patchLength = entry.patch?.flatMap(({lines}) => lines).reduce((sum, row) => sum + row.length, 0) ?? 0;
		return {...entry, text: cut(entry.text, outputLimit), patch: patchLength > outputLimit ? undefined : entry.patch};
	}

	if (entry.kind === 'notice') {
		return {...entry, text: cut(entry.text), report: entry.report && cut(entry.report)};
	}

	return entry.kind === 'image' ? entry : {...entry, text: cut(entry.text)};
}

export function wasShortened(text: string): boolean {
	return text.includes(notice);
}

function shorten(text: string, highlighter: Highlighter | undefined): string {
	const matches = (highlighter?.(text) ?? []).slice(0, matchesKept).map(([start]) => start - (excerptLength / 2));
	let kept = '';
	let reached = 0;
	for (const start of [0, ...matches, text.length - excerptLength].map(start => Math.min(start, text.length - excerptLength))) {
		if (start > reached) {
			kept += `\n\n[Shortened, ${formatBytes(Buffer.byteLength(text.slice(reached, start)))} ${notice}]\n\n`;
		}

		kept += text.slice(Math.max(start, reached), start + excerptLength);
		reached = Math.max(reached, start + excerptLength);
	}

	// The text is copied, because V8 keeps a whole string in memory for as long as a slice of it lives.
	return Buffer.from(kept).toString();
}
