// Turns what `capture-pane -e` prints into cells.
import stringWidth from 'string-width';

const segmenter = new Intl.Segmenter();

// The shades that ccmuster uses for yellow, blue and cyan. In a theme they follow the terminal's eight colours.
const fixedShades = ['38;5;136', '38;5;69', '38;5;30'];

const switches = {
	1: {bold: true},
	2: {dim: true},
	3: {italic: true},
	4: {underline: true},
	7: {inverse: true},
	9: {strike: true},
	22: {bold: false, dim: false},
	23: {italic: false},
	24: {underline: false},
	27: {inverse: false},
	29: {strike: false},
	39: {colour: undefined},
	49: {},
};

/** For each line, its `{text, column, width, style}` cells. A style carries on from one line to the next. */
export function cellsOf(lines) {
	let style = {};
	return lines.map(line => {
		const cells = [];
		let column = 0;
		// eslint-disable-next-line no-control-regex
		for (const [, codes, run] of line.matchAll(/\u001B\[([\d;]*)m|([^\u001B]+)/g)) {
			for (const code of codes?.match(/38;5;\d+|\d+|^$/g) ?? []) {
				style = fixedShades.includes(code) ? {...style, colour: 8 + fixedShades.indexOf(code)} : restyled(style, Number(code));
			}

			for (const {segment: text} of segmenter.segment(run ?? '')) {
				cells.push({text, column, width: stringWidth(text), style});
				column += stringWidth(text);
			}
		}

		return cells;
	});
}

function restyled(style, code) {
	if (code >= 30 && code <= 37) {
		return {...style, colour: code - 30};
	}

	if (code !== 0 && !switches[code]) {
		throw new Error(`The screen uses SGR code ${code}, which cells.js cannot draw.`);
	}

	return code === 0 ? {} : {...style, ...switches[code]};
}
