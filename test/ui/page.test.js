import {expect, test} from 'vitest';
import {plainText, styles} from '../../source/render/text.js';
import {highlighterFor} from '../../source/search/matcher.js';
import {termOf} from '../../source/search/query.js';
import {keySections} from '../../source/ui/keys.js';
import {Page} from '../../source/ui/page.js';

test('a search finds a number in the text of a note, and not among its line numbers', async () => {
	const text = Array.from({length: 30}, (_, index) => index === 24 ? 'retry 12 times' : 'filler').join('\n');
	const page = new Page({detail: {kind: 'file', file: {path: '/notes/a.md', text, links: []}}, hasCursor: true});
	page.view(80, 50);
	page.search(highlighterFor([termOf('12')]));
	await page.findNext(1);
	expect(page.selected.sourceLine).toBe(25);
	const marked = page.view(80, 50).lines.flat().filter(({style}) => style?.colour === styles.match.colour);
	expect(marked.map(({text}) => text)).toEqual(['12']);
});

test.each([38, 58, 78, 158])('the help shows every key whole in %i columns', width => {
	const rows = new Page({detail: {kind: 'keys', isReading: false}, hasCursor: false}).view(width, 1000).lines.map(line => plainText(line));
	const lists = keySections.flatMap(([, bindings]) => bindings.map(({keys, letters = []}) => [...keys, ...letters].join(' · ')));
	expect(lists.filter(list => !rows.some(row => row.startsWith(list)))).toEqual([]);
	expect(rows.find(row => row.startsWith('enter')).indexOf('Resume')).toBeLessThan(width * 0.4);
});
