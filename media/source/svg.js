// Frames as one SVG in a window. Several frames play in a loop, by CSS alone.
import {cellsOf} from './cells.js';
import {cell, escape, rowOf} from './row.js';

// The colours are the terminal's eight, and then the fixed shades that cells.js lists.
const themes = {
	dark: {
		text: '#d5dae3',
		background: '#171b22',
		frame: '#232933',
		colours: ['#5c6573', '#f2777a', '#7fc98a', '#e6bd6b', '#78aef5', '#cba3f0', '#62cfd6', '#d5dae3', '#af8700', '#5f87ff', '#008787'],
	},
	light: {
		text: '#24292f',
		background: '#ffffff',
		frame: '#e1e4e8',
		colours: ['#24292f', '#cf222e', '#1a7f37', '#d4b106', '#0969da', '#a626a4', '#0184bc', '#d0d7de', '#af8700', '#5f87ff', '#008787'],
	},
};
const margin = 10;
const barHeight = 34;

// At this size, the usual monospaced fonts advance by one cell.
const rulesFor = theme => [
	`svg{font-family:Menlo,"DejaVu Sans Mono","Liberation Mono",Consolas,"Noto Sans Mono CJK JP",monospace;font-size:14.95px;font-variant-ligatures:none;color:${theme.text}}`,
	'text,rect{fill:currentColor}path{stroke:currentColor;fill:none}',
	...theme.colours.map((colour, index) => `.c${index}{color:${colour}}`),
	`.v{color:${theme.background}}.b{font-weight:700}.d{opacity:.6}.i{font-style:italic}.u{text-decoration:underline}.s{text-decoration:line-through}`,
];

export function pictureOf(frames, {columns, rows, description, themeName = 'dark'}) {
	const theme = themes[themeName];
	const width = (columns * cell.width) + (2 * margin);
	const height = (rows * cell.height) + barHeight + (2 * margin);
	// Most rows outlast a frame, so each is defined once.
	const ids = new Map();
	const drawn = frames.map((frame, index) => `<g class="frame f${index}">${frameOf(frame, ids, columns)}</g>`);
	return [
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img">`,
		`<title>${escape(description)}</title>`,
		`<style>${[...rulesFor(theme), ...frames.length > 1 ? animationOf(frames) : []].join('')}</style>`,
		'<defs>',
		...[...ids].map(([row, id]) => `<g id="${id}">${row}</g>`),
		'</defs>',
		windowOf(width, height, theme),
		`<g transform="translate(${margin} ${barHeight + margin})">`,
		...drawn,
		'</g></svg>\n',
	].join('\n');
}

function frameOf({lines, cursor, caption}, ids, columns) {
	const uses = cellsOf(lines).map(cells => rowOf(cells)).map((row, index) => {
		if (row !== '' && !ids.has(row)) {
			ids.set(row, `r${ids.size.toString(36)}`);
		}

		return row && `<use href="#${ids.get(row)}" y="${index * cell.height}"/>`;
	});
	return [
		...uses,
		cursor ? `<rect x="${cursor.column * cell.width}" y="${(cursor.row * cell.height) + 1}" width="2" height="${cell.height - 2}"/>` : '',
		caption && `<text x="${(columns - 1) * cell.width}" y="${5 - margin - (barHeight / 2)}" text-anchor="end" class="c3 b">${escape(caption)}</text>`,
	].join('');
}

function windowOf(width, height, theme) {
	return [
		`<rect width="${width}" height="${height}" rx="9" color="${theme.frame}"/>`,
		`<rect x="1" y="${barHeight}" width="${width - 2}" height="${height - barHeight - 1}" rx="8" color="${theme.background}"/>`,
		...[1, 3, 2].map((colour, index) => `<circle cx="${22 + (20 * index)}" cy="${barHeight / 2}" r="6" fill="${theme.colours[colour]}"/>`),
		`<text x="${width / 2}" y="${(barHeight / 2) + 5}" text-anchor="middle" class="d">ccmuster --demo</text>`,
	].join('');
}

/** Where nothing may move, the frame that is held longest stands for the rest. */
function animationOf(frames) {
	const total = frames.reduce((sum, {seconds}) => sum + seconds, 0);
	const poster = frames.indexOf(frames.toSorted((a, b) => b.seconds - a.seconds)[0]);
	let elapsed = 0;
	const percent = () => `${Number((100 * elapsed / total).toFixed(2))}%`;
	const turns = frames.map(({seconds}, index) => {
		const from = percent();
		elapsed += seconds;
		return `.f${index}{animation-name:f${index}}@keyframes f${index}{0%{opacity:0}${from}{opacity:1}${percent()},to{opacity:0}}`;
	});
	return [
		`.frame{opacity:0}.f${poster}{opacity:1}`,
		`@media (prefers-reduced-motion:no-preference){.frame{animation:${total.toFixed(2)}s step-end infinite}${turns.join('')}}`,
	];
}
