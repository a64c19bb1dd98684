import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {findCutOff} from '../../../source/claude/memory/cut-off.js';
import {readMarkdown} from '../../../source/claude/memory/markdown.js';
import {fixtures} from '../../helpers/home.js';

const folder = path.join(fixtures, 'memory-cutoff-cases');
const cases = Object.entries(JSON.parse(fs.readFileSync(path.join(folder, 'expected.json'), 'utf8')));
const lines = count => 'entry\n'.repeat(count);

test.each(cases)('%s is cut where Claude Code cut it', (name, {lastInjectedLine, truncated, cutMidLineAt, auto}) => {
	const {text} = readMarkdown(path.join(folder, `${name}.md`));
	expect(findCutOff(text, false)).toMatchObject({lastInjectedLine, isTruncated: truncated, cutAtColumn: cutMidLineAt});
	expect(findCutOff(text, true)).toMatchObject({lastInjectedLine: auto.lastInjectedLine, isTruncated: auto.truncated});
});

test.each([
	['blank lines on top', `${'\n'.repeat(5)}${lines(201)}`, 205, 205],
	['a comment inside a code fence', `\`\`\`\n<!--\nkept\n-->\n\`\`\`\n${lines(205)}`, 200, 200],
	['a comment that is never closed', `<!--\n${lines(205)}`, 200, 200],
	['a comment longer than the budget', `<!-- ${'x'.repeat(26_000)} -->\n${lines(19)}`, 1, 20],
	['lines of 200 units', `${'x'.repeat(199)}\n`.repeat(300), 125, 125],
	['CJK text of 60 kB', `${'审'.repeat(109)}\n`.repeat(190), 190, 190],
	['lone carriage returns', 'entry\r'.repeat(300), 1, 1],
	['nothing but space', ' \n\n', 0, 0],
])('%s', (_, text, forAgent, forAuto) => {
	expect([findCutOff(text, false).lastInjectedLine, findCutOff(text, true).lastInjectedLine]).toEqual([forAgent, forAuto]);
});

test('a cut inside a line keeps a surrogate pair whole', () => {
	expect(findCutOff(`x${'😀'.repeat(13_000)}`, false).cutAtColumn).toBe(24_999);
});

test('the gauge passes 100% exactly when something is lost', () => {
	const row = fc.tuple(fc.constantFrom('', ' ', 'x', '😀', '<!-- c -->'), fc.nat(250), fc.constantFrom('\n', '\r\n')).map(([text, count, end]) => text.repeat(count) + end);
	fc.assert(fc.property(fc.array(row, {maxLength: 260, size: 'max'}), fc.boolean(), (rows, isAuto) => {
		const {usage, isTruncated, lastInjectedLine, lines} = findCutOff(rows.join(''), isAuto);
		expect(usage > 1).toBe(isTruncated);
		expect(lastInjectedLine).toBeLessThanOrEqual(lines);
	}));
});

test('blank space at either end of the text is free', () => {
	expect(findCutOff(`  ${'x'.repeat(25_000)} \r\n`, false)).toMatchObject({isTruncated: false, usage: 1});
});
