// Styled text as data. Whatever reaches a terminal passes through `span`, which removes escape sequences and control characters.
import process from 'node:process';
import {printable} from '../../basics/escapes.js';

export {printable} from '../../basics/escapes.js';

/** Use them through `styles`, which gives each its meaning. */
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

/** Each colour has one meaning, the same in every view. Only highlighted code uses colours for anything else. */
export const styles = {
	strong: {bold: true},
	faint: {dim: true},
	/** The words that were searched for. They get no colour, which would drown the text around them. */
	match: {bold: true, underline: true, dim: false},
	/** Magenta: a session needs the user. */
	attention: {colour: 'magenta', bold: true},
	/** Green: working, succeeded or added. */
	good: {colour: 'green'},
	/** Yellow: something was or may be lost. */
	warning: {colour: 'yellow'},
	/** Red: failed or removed. */
	bad: {colour: 'red'},
	/** Blue: a project, or where something is. */
	place: {colour: 'blue'},
	/** Cyan: the user, and what they can select, press, open or type. */
	accent: {colour: 'cyan'},
	selected: {colour: 'cyan', bold: true},
	tab: {colour: 'cyan', bold: true, underline: true},
	key: {colour: 'cyan', bold: true},
} satisfies Record<string, Style>;

/** Draws a line as the selected one of a list. Pad it to the list's width first. Inverse video shows on any theme, and under NO_COLOR. */
export function selectionBar(spans: Line): Line {
	return spans.map(({text, style: {bold, underline} = {}}) => ({text, style: {...styles.accent, inverse: true, bold, underline}}));
}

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

// Many themes make yellow and cyan too faint to read on white, and blue too dark on black. Those three are fixed shades that suit both.
const colourCodes: Record<Colour, string> = {
	red: '31', green: '32', yellow: '38;5;136', blue: '38;5;69', magenta: '35', cyan: '38;5;30',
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
