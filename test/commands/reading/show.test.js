import fs from 'node:fs';
import {execa} from 'execa';
import {Lexer} from 'marked';
import {afterAll, describe, expect, test} from 'vitest';
import {createHome, Home, recorded, recordedId} from '../../helpers/home.js';
import {openTerminal} from '../../helpers/terminal.js';
import {Transcript} from '../../helpers/transcript.js';

describe('recorded sessions', () => {
	const home = new Home().stage('recorded-sessions');
	afterAll(() => home.remove());

	async function show(scenario, ...flags) {
		const {stdout} = await home.run(['show', recordedId(scenario), ...flags]);
		return stdout;
	}

	test.each(recorded)('$scenario shows what was said and none of what was injected', async ({scenario, firstPrompt, assistantPhrase}) => {
		const text = await show(scenario);
		expect(text).toContain(firstPrompt.trim());
		expect(text).toContain(assistantPhrase ?? 'API Error: 400');
		expect(text).not.toMatch(/filler|<[a-z]+[_-][a-z]+|[^\P{Cc}\n]/u);
	});

	test('a session is found by its name', async () => {
		const {stdout} = await home.run(['show', 'nightly-dep-audit']);
		expect(stdout).toContain('path traversal fix');
	});

	test.each(['text', 'markdown', 'json'])('in %s, thinking and saved output appear only when asked for', async format => {
		expect(await show('unnamed-with-edits', '--format', format)).not.toContain('Probably floating point');
		expect(await show('unnamed-with-edits', '--format', format, '--thinking')).toContain('Probably floating point');
		expect(await show('parallel-tools-and-large-output', '--format', format)).not.toContain('fixture-000001');
		expect(await show('parallel-tools-and-large-output', '--format', format, '--tools')).toContain('fixture-020000');
	});

	test('rewound turns are left out of text and Markdown, and flagged in JSON', async () => {
		expect(await show('rewind')).not.toMatch(/Elasticsearch|split brain/);
		expect(await show('rewind', '--format', 'markdown')).not.toMatch(/Elasticsearch|split brain/);
		const rows = await home.json(['show', recordedId('rewind')]);
		expect(rows.map(({role, rewound}) => [role, rewound])).toEqual([false, true, false].flatMap(rewound => [['user', rewound], ['assistant', rewound]]));
		expect(rows[0].timestamp).toMatch(/^2026-12-25T[\d:.]+Z$/);
	});

	test('a terminal gets wrapped and coloured text', async () => {
		const terminal = await openTerminal(home, {columns: 50, rows: 60});
		await terminal.run(`ccmuster show ${recordedId('unnamed-with-edits')}`);
		expect(await terminal.waitFor('covering three items')).toContain('off by one cent for some\ncarts.');
		expect(await terminal.screen('-e')).toContain('\u001B[38;5;69m0.1 + 0.2');
	});

	test('a pipe that closes early is no failure', async () => {
		const script = `set -o pipefail; ccmuster show ${recordedId('parallel-tools-and-large-output')} --tools | head -n 1`;
		expect(await execa('bash', ['-c', script], {env: home.env, extendEnv: false, stdin: 'ignore'})).toMatchObject({exitCode: 0, stderr: ''});
	});

	test.each([[[], 'Say which session'], [['x', '--format', 'pdf'], 'markdown'], [['x', '--json', '--format', 'text'], 'different things']])('show %j is bad usage', async (args, message) => {
		expect(await home.run(['show', ...args])).toMatchObject({exitCode: 2, stdout: '', stderr: expect.stringContaining(message)});
	});
});

test('in Markdown, neither fences in output nor a reply cut off in a code block spill over', async () => {
	const home = createHome();
	const output = 'before\n```\n# Not a heading\n````\nafter';
	const {id} = new Transcript(home).prompt('Go').tool('Bash', {command: 'cat `x`'}, output).reply('```js\ncut(').prompt('Next').save();
	const {stdout} = await home.run(['show', id, '--format', 'markdown', '--tools']);
	const texts = type => Lexer.lex(stdout).filter(token => token.type === type).map(({text}) => text.split(' · ')[0]);
	expect(texts('code')).toEqual(['command: cat `x`', output, 'cut(']);
	expect(texts('heading')).toEqual(['Go', 'You', 'Claude', 'You']);
});

test.each(['text', 'markdown', 'json'])('escape sequences in a transcript never reach the terminal in %s', async format => {
	const home = createHome();
	const hostile = 'a\u001B]52;c;eA==\u0007\u001B[2J\u009B31m\rb';
	const {id} = new Transcript(home, {gitBranch: hostile}).name(hostile).prompt(hostile).tool(hostile, {[hostile]: hostile}, hostile).reply(hostile).save();
	const {stdout, exitCode} = await home.run(['show', id, '--format', format, '--tools']);
	expect(exitCode).toBe(0);
	expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});

test('an expired session shows its prompts, and says why that is all', async () => {
	const home = createHome();
	const transcript = new Transcript(home).prompt('First').typed('First').prompt('Second').typed('Second').save();
	fs.rmSync(transcript.path);
	const {stdout, stderr, exitCode} = await home.run(['show', transcript.id]);
	expect(stdout).toMatch(/You .*\nFirst\n\nYou .*\nSecond/);
	expect(stderr).toContain('expired');
	expect(exitCode).toBe(0);
});
