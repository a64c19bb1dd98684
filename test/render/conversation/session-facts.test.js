import {expect, test} from 'vitest';
import {sessionFactLines, runFactLines} from '../../../source/render/conversation/session-facts.js';
import {lineWidth} from '../../../source/render/text/layout.js';
import {plainText} from '../../../source/render/text/line.js';
import {emptySummary} from '../../../source/transcript/summary.js';

const session = {
	...emptySummary(),
	path: '/a.jsonl',
	kind: 'headless',
	cwd: '/srv/work/shop-api',
	cwds: ['/srv/work/shop-api'],
	branch: 'main',
	model: 'claude-opus-5-6',
	agent: 'auditor',
	ending: 'cut-off',
	startedAt: 0,
	lastActiveAt: 720_000,
	prompts: 14,
	cost: 1.2,
	tokens: {input: 1000, cacheRead: 50_000, cacheWrite: 0, output: 300},
	filesEdited: 2,
	editedNames: ['cart.js', 'tax.js'],
	pullRequest: {number: 12},
	forkOf: '17cad2f1-8588',
};
const now = 4_320_000;
const text = lines => lines.map(line => plainText(line));

test('a wide pane has every fact in two lines', () => {
	expect(text(sessionFactLines(session, 160, now))).toEqual([
		'/srv/work/shop-api · main · agent auditor · opus-5-6 · headless · PR #12 · fork of 17cad2f1',
		'! cut off mid-turn · 1h ago · 14 prompts in 12m · $1.20 · 51k tokens in, 300 out · 2 files edited: cart.js, tax.js',
	]);
});

test('at any width it fits in four lines, and says where the session ran and how it ended', () => {
	for (let width = 38; width <= 250; width++) {
		const lines = sessionFactLines({...session, cwd: `/srv/${'数据/'.repeat(30)}shop-api`, branch: 'feature/a-rather-long-name'}, width, now);
		expect(lines.length).toBeLessThanOrEqual(4);
		expect(Math.max(...lines.map(line => lineWidth(line)))).toBeLessThanOrEqual(width);
		expect(text(lines).join('\n')).toMatch(/shop-api[^]*cut off mid-turn[^]*14 prompts/);
	}
});

test('totals wait until the whole transcript is indexed', () => {
	expect(text(sessionFactLines({...session, isPartial: true}, 160, now))[1]).toBe('still indexing');
});

test.each([['busy', '● busy'], ['waiting', '▲ waiting'], ['idle', '! cut off mid-turn']])('an unfinished turn in a %s process reads “%s”', (status, words) => {
	expect(text(sessionFactLines({...session, process: {status}}, 160, now))[1].split(' · ')[0]).toBe(words);
});

test('a run has no prompts of the user’s', () => {
	expect(text(runFactLines(session, 160, now))[1]).toContain('1h ago · 12m ·');
});
