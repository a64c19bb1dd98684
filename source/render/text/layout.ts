// Measuring, cutting and wrapping by grapheme and display width.
import {
	printable, span, type Line, type Style,
} from './line.js';
import {graphemes, graphemeWidth, isNarrow, textWidth} from './width.js';

export {graphemes, textWidth} from './width.js';

export function lineWidth(line: Line): number {
	return line.reduce((sum, {text}) => sum + textWidth(text), 0);
}

/** The longest start of the text that fits. */
export function takeColumns(text: string, width: number): string {
	const room = Math.max(0, width);
	if (isNarrow(text.slice(0, room + 1))) {
		return text.slice(0, room);
	}

	// Splitting a huge line into graphemes is slow, so only its start is split. One grapheme can be many characters
	// (a family emoji is eleven), so that start is doubled until it is wider than the room.
	for (let length = room + 2; ; length *= 2) {
		const head = graphemes(text.slice(0, length));
		let used = 0;
		const over = head.findIndex(grapheme => {
			used += graphemeWidth(grapheme);
			return used > room;
		});
		if (length >= text.length || (over !== -1 && over < head.length - 1)) {
			return over === -1 ? text : head.slice(0, over).join('');
		}
	}
}

/** Cuts to a width, ending in an ellipsis if anything was lost. */
export function truncate(line: Line, width: number): Line {
	if (splitAt(line, width)[1].length === 0) {
		return line;
	}

	const [head, tail] = splitAt(line, width - 1);
	return width < 1 ? [] : [...head, {...tail[0], text: '…'}];
}

/** Cuts or pads a line to exactly this width. */
export function fit(line: Line, width: number): Line {
	const cut = truncate(line, width);
	return [...cut, blank(width - lineWidth(cut))];
}

/** Aligns one part left and one right. If both do not fit, the left one is cut. */
export function spread(left: Line, right: Line, width: number): Line {
	const end = truncate(right, width);
	const room = width - lineWidth(end);
	return [...fit(truncate(left, end.length > 0 ? room - 1 : room), room), ...end];
}

export function blank(width: number): {text: string} {
	return {text: ' '.repeat(Math.max(0, width))};
}

export function indent(lines: Line[], first: Line, rest: Line = [blank(lineWidth(first))]): Line[] {
	return lines.map((line, index) => [...index === 0 ? first : rest, ...line]);
}

/** Wraps a line at spaces, or inside a word that is too long. Always returns at least one line. */
export function wrap(line: Line, width: number): Line[] {
	const lines: Line[] = [];
	let rest = line;
	for (;;) {
		const [head, tail] = splitAt(rest, Math.max(2, width));
		if (tail.length === 0) {
			return [...lines, head];
		}

		const text = head.map(part => part.text).join('');
		const space = tail[0]!.text.startsWith(' ') ? text.length : text.lastIndexOf(' ');
		// Breaking at a space in the indent would leave an empty line, and at one far back, as in CJK text, a very short one.
		const isBreakable = space > 0 && text.slice(0, space).trim() !== '' && textWidth(text.slice(space)) < Math.max(24, width / 3);
		const length = isBreakable ? space : Math.max(1, text.length);
		lines.push(sliceLine(rest, 0, length));
		rest = sliceLine(rest, isBreakable ? length + 1 : length, Number.POSITIVE_INFINITY);
		if (rest.length === 0) {
			return lines;
		}
	}
}

/** Wraps plain text, keeping its own line breaks. */
export function wrapText(text: string, width: number, style?: Style): Line[] {
	return printable(text).split('\n').flatMap(row => wrap([span(row, style)], width));
}

/** A part of a line, by UTF-16 offsets as in `String#slice`. */
export function sliceLine(line: Line, start: number, end: number): Line {
	let offset = 0;
	return line.flatMap(part => {
		const text = part.text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
		offset += part.text.length;
		return text === '' ? [] : [{...part, text}];
	});
}

function splitAt(line: Line, width: number): [Line, Line] {
	let room = width;
	for (const [index, part] of line.entries()) {
		const text = takeColumns(part.text, room);
		if (text.length < part.text.length) {
			return [[...line.slice(0, index), {...part, text}], [{...part, text: part.text.slice(text.length)}, ...line.slice(index + 1)]];
		}

		room -= textWidth(text);
	}

	return [line, []];
}
