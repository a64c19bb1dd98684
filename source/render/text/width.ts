// How many columns text takes. string-width takes 50 ms to load and is slow to call, so it is used only for uncommon characters.
import {createRequire} from 'node:module';
import type StringWidth from 'string-width';

// Each of these UTF-16 units is a grapheme: ASCII, Latin letters and our own symbols of one column, and common CJK of two.
const narrowSet = String.raw` -~\u00A0-\u00AC\u00AE-\u024F–—‘’“”•…‹›←-↓↳⋮─-╿█▌░▰▱▲▸▾○●◐◆✓✗❯`;
const wideSet = String.raw`\u3000-\u3011\u3041-\u3096\u30A1-\u30FC\u4E00-\u9FFF\uAC00-\uD7A3\uFF01-\uFF5E`;
const narrow = new RegExp(`^[${narrowSet}]*$`);
const simple = new RegExp(`^[${narrowSet}${wideSet}]*$`);
const notNarrow = new RegExp(`[${narrowSet}]?[^${narrowSet}]+`, 'g');

const widths = new Map<string, number>();

let segmenter: Intl.Segmenter | undefined;
let stringWidth: typeof StringWidth | undefined;

export function isNarrow(text: string): boolean {
	return narrow.test(text);
}

export function graphemes(text: string): string[] {
	if (simple.test(text)) {
		return [...text];
	}

	segmenter ??= new Intl.Segmenter();
	return Array.from(segmenter.segment(text), ({segment}) => segment);
}

export function textWidth(text: string): number {
	if (narrow.test(text)) {
		return text.length;
	}

	// Only the runs of other characters are measured. Each takes in the character before it, which a combining mark may attach to.
	let width = text.length;
	for (const [run] of text.matchAll(notNarrow)) {
		width += graphemes(run).reduce((sum, grapheme) => sum + graphemeWidth(grapheme), 0) - run.length;
	}

	return width;
}

export function graphemeWidth(grapheme: string): number {
	if (grapheme.length === 1 && simple.test(grapheme)) {
		return narrow.test(grapheme) ? 1 : 2;
	}

	if (!widths.has(grapheme)) {
		stringWidth ??= (createRequire(import.meta.url)('string-width') as {default: typeof StringWidth}).default;
		widths.set(grapheme, stringWidth(grapheme));
	}

	return widths.get(grapheme)!;
}
