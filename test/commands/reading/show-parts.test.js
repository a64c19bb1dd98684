import fs from 'node:fs';
import {afterAll, describe, expect, test} from 'vitest';
import {createHome, Home} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';

const turnsIn = text => [...new Set([...text.matchAll(/(?:Question|Answer) (\d+)/g)].map(([, number]) => Number(number)))];
const markedArguments = (text, words) => new RegExp(String.raw`${words}.*?: ccmuster (show [^\]"]+)`).exec(text)?.[1].split(' ');

describe('a session of nine turns', () => {
	const home = new Home();
	afterAll(() => home.remove());
	const transcript = new Transcript(home).name('nine turns');
	for (let turn = 1; turn <= 9; turn++) {
		transcript.prompt(`Question ${turn}`).tool('Bash', {command: 'make'}, `first\noutput ${turn}`).reply(`Answer ${turn} ${'word '.repeat(60)}`);
	}

	transcript.tool('Agent', {description: 'Look'}, 'Looked', {toolUseResult: {agentId: 'abc123'}}).save();
	transcript.run('scout', {agentId: 'abc123'}).prompt('Look around').reply('Found the nest').save();
	const {id} = transcript;
	const offsetOf = text => String(fs.readFileSync(transcript.path).lastIndexOf('\n', fs.readFileSync(transcript.path).indexOf(text)) + 1);
	async function printed(args) {
		const {stdout} = await home.run(args, {stripFinalNewline: false});
		return stdout;
	}

	test('--around gives the turn and its neighbours, opens the call, and its marks lead to the rest', async () => {
		const text = await printed(['show', id, '--around', offsetOf('output 5')]);
		expect(turnsIn(text)).toEqual([4, 5, 6]);
		expect(text.match(/output \d/g)).toEqual(['output 5']);
		expect(turnsIn(await printed(markedArguments(text, 'Earlier')))).toEqual([1, 2, 3]);
		expect(turnsIn(await printed(markedArguments(text, 'Later')))).toEqual([7, 8, 9]);
	});

	test('--tail counts turns, and marks nothing when that is all of them', async () => {
		expect(turnsIn(await printed(['show', id, '--tail', '2']))).toEqual([8, 9]);
		expect(await printed(['show', id, '--tail', '9'])).not.toContain('left out');
	});

	test.each([['text', 1800], ['markdown', 1800], ['json', 3500]])('in %s, following the marks of --max-chars gives each message once', async (format, limit) => {
		const pages = [];
		for (let args = ['show', id, '--format', format, '--max-chars', String(limit)]; args; args = markedArguments(pages.at(-1), 'Later')) {
			pages.push(await printed(args));
		}

		expect(pages.length).toBeGreaterThan(2);
		expect(Math.max(...pages.map(page => page.length))).toBeLessThanOrEqual(limit);
		expect(pages.join('').match(/(?:Question|Answer) \d/g)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap(turn => [`Question ${turn}`, `Answer ${turn}`]));
	});

	test('a call leads to its run, whose addresses name it', async () => {
		expect(await printed(markedArguments(await printed(['show', id]), 'Its run'))).toMatch(/scout .*\nFound the nest/);
		expect(await home.json(['show', id, '--run', 'abc'])).toMatchObject([{at: 'abc123:0', from: null}, {text: 'Found the nest'}]);
	});

	test('a transcript is read from any path, however it was saved', async () => {
		home.write('elsewhere/a copy.jsonl', `\uFEFF${fs.readFileSync(transcript.path, 'utf8').replaceAll('\n', '\r\n\r\n')}`);
		expect(turnsIn(await printed(['show', 'elsewhere/a copy.jsonl', '--tail', '1']))).toEqual([9]);
	});

	test.each([
		[[id, '--around', 'yesterday'], 2, 'not the address'],
		[[id, '--around', '99999999'], 1, 'no message at'],
		[[id, '--around', '0', '--tail', '1'], 2, 'Only one of'],
		[[id, '--tail', '0'], 2, 'above 0'],
		[[id, '--run', '../x'], 1, 'abc123  scout'],
		[['missing.jsonl'], 2, 'does not exist'],
		[[home.write('other.jsonl', '{"a": 1}\n')], 1, 'holds no conversation'],
	])('bad input %# is explained', async (args, exitCode, message) => {
		expect(await home.run(['show', ...args])).toMatchObject({exitCode, stdout: '', stderr: expect.stringContaining(message)});
	});
});

test.each(['text', 'markdown', 'json'])('in %s, a message over --max-chars is cut, and its mark gives it whole', async format => {
	const home = createHome();
	const {id} = new Transcript(home).prompt('Go').reply(`Start ${'"long" '.repeat(900)}finish`).save();
	const [, {at}] = await home.json(['show', id]);
	const {stdout} = await home.run(['show', id, '--format', format, '--around', at, '--max-chars', '1500']);
	expect(stdout.length).toBeLessThan(1500);
	expect(stdout).toMatch(/Start[^]*…[^]*finish/);
	expect(await home.run(markedArguments(stdout, 'Cut short'))).toMatchObject({stdout: expect.stringContaining('finish')});
});

test.each([['text', 100], ['text', 400], ['markdown', 150], ['json', 450]])('in %s, the marks give way to a limit of %i', async (format, limit) => {
	const home = createHome();
	const {id} = new Transcript(home).prompt('Go').reply(`Start ${'long '.repeat(900)}finish`).prompt('Thanks').save();
	const [, {at}] = await home.json(['show', id]);
	const {stdout} = await home.run(['show', id, '--format', format, '--around', at, '--max-chars', String(limit)]);
	expect(stdout.length).toBeLessThan(limit);
	expect(stdout).toMatch(/Start[^]*The rest/);
});

test('rewound turns leave a mark that leads to them', async () => {
	const home = createHome();
	const transcript = new Transcript(home).prompt('First').reply('One');
	const {leaf} = transcript;
	transcript.prompt('A wrong turn').reply('Two').leaf = leaf;
	const {stdout} = await home.run(['show', transcript.prompt('A better one').reply('Three').save().id]);
	expect(stdout).not.toContain('wrong turn');
	expect(await home.run(markedArguments(stdout, 'Rewound'))).toMatchObject({stdout: expect.stringContaining('┆ A wrong turn')});
});
