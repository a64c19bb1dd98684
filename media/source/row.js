// One row of cells as SVG. Every piece is placed by its column, so the reader's own fonts cannot shift anything.
export const cell = {width: 9, height: 20, baseline: 15};

// Glyphs would leave gaps between rows, so lines are drawn from a cell's middle: left, right, up and down.
const arms = {
	'─': 'lr', '━': 'lr', '│': 'ud', '┌': 'rd', '┐': 'ld', '└': 'ru', '┘': 'lu', '├': 'rud', '┤': 'lud', '┬': 'lrd', '┴': 'lru', '┼': 'lrud', '╭': 'rd', '╮': 'ld', '╰': 'ru', '╯': 'lu',
};

export function rowOf(cells) {
	const fills = runsOf(cells.filter(({style}) => style.inverse), () => true)
		.map(({column, width, style}) => `<rect x="${column * cell.width}" width="${width * cell.width}" height="${cell.height}"${classesOf({colour: style.colour, dim: style.dim})}/>`);
	const isBetweenWords = index => [cells[index - 1], cells[index + 1]].every(other => other && isPlain(other.text) && other.text !== ' ' && other.style === cells[index].style);
	const inked = cells.filter(({text}, index) => text !== ' ' || isBetweenWords(index));
	const runs = runsOf(inked, (run, next) => isPlain(run.text + next.text) || (arms[next.text] === 'lr' && run.text.endsWith(next.text)));
	return [...fills, ...runs.map(run => shapeOf(run))].join('');
}

export function escape(text) {
	return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

/** Whether every monospaced font has all of it. */
function isPlain(text) {
	return /^[ -~·’“”…]+$/.test(text);
}

function runsOf(cells, canJoin) {
	const runs = [];
	for (const next of cells) {
		const run = runs.at(-1);
		if (run?.style === next.style && run.column + run.width === next.column && canJoin(run, next)) {
			run.text += next.text;
			run.width += next.width;
		} else {
			runs.push({...next});
		}
	}

	return runs;
}

function shapeOf(run) {
	if (run.text === '▌') {
		return `<rect x="${run.column * cell.width}" width="${cell.width / 2}" height="${cell.height}"${classesOf(run.style)}/>`;
	}

	return arms[run.text[0]] ? linesOf(run) : textOf(run);
}

function textOf({text, column, width, style}) {
	const place = isPlain(text) && width > 1
		? `x="${column * cell.width}" textLength="${width * cell.width}"`
		: `x="${(column + (width / 2)) * cell.width}" text-anchor="middle"`;
	return `<text ${place} y="${cell.baseline}"${classesOf(style)}>${escape(text)}</text>`;
}

function linesOf({text, column, width, style}) {
	const [left, right] = [column * cell.width, (column + width) * cell.width];
	const [x, y] = [(left + right) / 2, (cell.height / 2) + 0.5];
	const ends = {l: `H${left}`, r: `H${right}`, u: 'V0', d: `V${cell.height}`};
	return `<path d="${[...arms[text[0]]].map(arm => `M${x} ${y}${ends[arm]}`).join('')}"${text[0] === '━' ? ' stroke-width="3"' : ''}${classesOf(style)}/>`;
}

/** Their rules are in svg.js. */
function classesOf({colour, bold, dim, italic, underline, strike, inverse}) {
	const names = [inverse ? 'v' : colour !== undefined && `c${colour}`, bold && 'b', dim && 'd', italic && 'i', underline && 'u', strike && 's'].filter(Boolean);
	return names.length > 0 ? ` class="${names.join(' ')}"` : '';
}
