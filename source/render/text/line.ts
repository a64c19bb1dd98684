// Styled text as data. Whatever reaches a terminal passes through `span`, which removes escape sequences and control characters.
import process from 'node:process';
import {printable} from '../../basics/escapes.js';

export {printable} from '../../basics/escapes.js';

/** Only the terminal's own colours, so that light and dark themes both work. */
export type Colour = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';

export type Style = {colour?: Colour; bold?: boolean; dim?: boolean; italic?: boolean; underline?: boolean; inverse?: boolean; strike?: boolean};

/** `isMatch` marks text that a search found, whatever style it is drawn in. */
export type Span = {text: string; style?: Style; isMatch?: true};

export type Line = Span[];

/** `plain` is for pipes, and `mono` for a terminal under NO_COLOR. */
export type Palette = 'colour' | 'mono' | 'plain';

export function paletteFor(stream: {isTTY?: boolean}): Palette {
	if (!stream.isTTY || process.env.TERM === 'dumb') {
		return 'plain';
	}

	return process.env.NO_COLOR ? 'mono' : 'colour';
}

/** What each look means, so that it means the same in every view. */
export const styles = {
	strong: {bold: true},
	faint: {dim: true},
	accent: {colour: 'cyan'},
	selected: {colour: 'cyan', bold: true},
	tab: {colour: 'cyan', bold: true, underline: true},
	match: {
		colour: 'magenta', bold: true, underline: true, dim: false,
	},
	good: {colour: 'green'},
	warning: {colour: 'yellow'},
	bad: {colour: 'red'},
	key: {bold: true},
} satisfies Record<string, Style>;

export function span(text: string, style?: Style): Span {
	return {text: /^[ -~]*$/.test(text) ? text : printable(text).replaceAll('\t', '  ').replaceAll('\n', ' '), style};
}

/** Builds a line from strings, spans and lines, leaving out what is absent. */
export function line(...parts: Array<string | Span | Line | undefined | false>): Line {
	return parts.flatMap(part => typeof part === 'string' ? span(part) : (part === undefined || part === false ? [] : part));
}

/** The parts that are present, with a faint dot between them. */
export function dotted(...parts: Array<string | Span | Line | undefined | false>): Line {
	const present = parts.map(part => line(part)).filter(part => plainText(part) !== '');
	return present.flatMap((part, index) => index === 0 ? part : [span(' · ', styles.faint), ...part]);
}

export function restyle(spans: Line, style: Style): Line {
	return spans.map(part => ({...part, style: {...style, ...part.style}}));
}

export function plainText(spans: Line): string {
	return spans.map(({text}) => text).join('');
}

/** Finds ranges to mark in a piece of text, in order and not overlapping. */
export type Highlighter = (text: string) => Array<[start: number, end: number]>;

/** Marks matches, which may cross spans. With a `style`, the ranges are only restyled, and do not count as matches. */
export function highlight(spans: Line, find: Highlighter | undefined, style?: Style): Line {
	const ranges = find?.(plainText(spans)) ?? [];
	if (ranges.length === 0) {
		return spans;
	}

	let offset = 0;
	return spans.flatMap(part => {
		const start = offset;
		offset += part.text.length;
		const cuts = [start, ...ranges.flat().filter(cut => cut > start && cut < offset), offset];
		return cuts.slice(1).map((end, index) => {
			const from = cuts[index]!;
			const slice = {...part, text: part.text.slice(from - start, end - start)};
			if (!ranges.some(range => from >= range[0] && from < range[1])) {
				return slice;
			}

			return style ? {...slice, style: {...part.style, ...style}} : {...slice, style: {...part.style, ...styles.match}, isMatch: true};
		});
	});
}

const colourCodes: Record<Colour, number> = {
	red: 31, green: 32, yellow: 33, blue: 34, magenta: 35, cyan: 36,
};

const attributeCodes = [['bold', 1, 22], ['dim', 2, 22], ['italic', 3, 23], ['underline', 4, 24], ['inverse', 7, 27], ['strike', 9, 29]] as const;

export function paint(spans: Line, palette: Palette): string {
	return palette === 'plain' ? plainText(spans) : spans.map(part => paintSpan(part, palette)).join('');
}

function paintSpan({text, style}: Span, palette: Palette): string {
	let painted = text;
	if (style && text !== '') {
		for (const [attribute, on, off] of attributeCodes) {
			// Bold and dim share one reset, and terminals disagree on both at once.
			if (style[attribute] && !(attribute === 'bold' && style.dim)) {
				painted = `\u001B[${on}m${painted}\u001B[${off}m`;
			}
		}

		if (style.colour && palette === 'colour') {
			painted = `\u001B[${colourCodes[style.colour]}m${painted}\u001B[39m`;
		}
	}

	return painted;
}
