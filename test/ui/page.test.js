import {expect, test} from 'vitest';
import {filePageRows} from '../../source/render/memory/file-page.js';
import {highlighterFor} from '../../source/search/matcher.js';
import {createTerm} from '../../source/search/query.js';
import {Page} from '../../source/ui/reader/page.js';
import {createHome} from '../helpers/home.js';
import {openPicker} from '../helpers/picker.js';

test('a search finds a number in the text of a note, and not among its line numbers', async () => {
	const text = Array.from({length: 30}, (_, index) => index === 24 ? 'retry 12 times' : 'filler').join('\n');
	const page = new Page(width => filePageRows({path: '/notes/a.md', text, links: []}, {width, now: 0}), {hasCursor: true});
	page.view(80, 50);
	page.search(highlighterFor([createTerm('12')]));
	await page.findNext(1);
	const {selected, lines} = page.view(80, 50);
	expect(selected.sourceLine).toBe(25);
	expect(lines.flat().filter(({isMatch}) => isMatch).map(({text}) => text)).toEqual(['12']);
});

test.each([42, 60, 80])('the help shows every key whole in %i columns', async columns => {
	const picker = await openPicker(createHome(), {columns, rows: 200});
	await picker.press('?');
	expect(await picker.waitFor('Redraw')).toContain('alt+f · ctrl+right · alt+right');
});

test('a page down keeps one line in view, and a page up undoes it', async () => {
	const picker = await openPicker(createHome(), {rows: 15});
	const body = () => picker.screen().split('\n').slice(2, -2).map(line => line.slice(3));
	await picker.press('?');
	await picker.waitFor('Keys');
	const before = body();
	await picker.press('space');
	await expect.poll(() => body()[0]).toBe(before.at(-1));
	await picker.press('b');
	await expect.poll(body).toEqual(before);
});
