import fs from 'node:fs';
import {describe, expect, test} from 'vitest';
import {commands} from '../../source/commands/definitions/index.js';
import {createHome} from '../helpers/home.js';
import {openTerminal} from '../helpers/terminal.js';
import {Transcript} from '../helpers/transcript.js';

const shells = {
	bash: {start: 'bash --norc', setUp: 'eval "$(ccmuster completion bash)"'},
	zsh: {start: 'zsh -f', setUp: 'autoload -U compinit; compinit -u -D; eval "$(ccmuster completion zsh)"'},
	fish: {start: 'fish --no-config --private', setUp: 'ccmuster completion fish | source'},
};

const names = {
	payments: 'Payments: webhook dedupe',
	quotes: 'It\'s "done"',
	shell: String.raw`Try $(touch made) ${'`touch made`'}; a\b & * [x] {y} ~ #1 !! 100%`,
	japanese: '住所 フォーム',
};

async function homeWithNames(...titles) {
	const home = createHome();
	const sessions = titles.map(name => new Transcript(home).prompt('Hello').reply('Hello').name(name).leave().save());
	home.write('.claude/agents/reviewer.md', '---\nname: code-reviewer\ndescription: Reviews\nmemory: user\n---\nReview.\n');
	await home.run(['index']);
	return {home, sessions};
}

async function offered(home, line) {
	const {stdout} = await home.run(['completion', 'fish', '--line', line]);
	return stdout.split('\n').slice(1).map(row => row.split('\t')[0]);
}

describe.for(Object.keys(shells))('in %s', shell => {
	test('tab completes each kind of word, and names stay text', async ({skip}) => {
		const {home, sessions} = await homeWithNames(...Object.values(names));
		skip(!home.env.PATH.split(':').some(folder => fs.existsSync(`${folder}/${shell}`)), `${shell} is not installed`);
		fs.mkdirSync(home.at('synced folder'));
		// Completion goes to the real program. A finished line only has its arguments written down.
		const real = home.at('real');
		fs.renameSync(home.at('bin/ccmuster'), real);
		home.write('bin/ccmuster', `#!/bin/sh\n[ "$1" = completion ] && exec '${real}' "$@"\nprintf '%s\\n' "$@" > part && mv part arguments\n`, {mode: 0o755});

		const terminal = await openTerminal(home, {columns: 200});
		await terminal.run(shells[shell].start);
		await terminal.run(`${shells[shell].setUp}; echo set''up`);
		await terminal.waitFor('setup');
		const cases = [
			['doc', ['doctor']],
			['--demo wh', ['--demo', 'who']],
			['--demo completion z', ['--demo', 'completion', 'zsh']],
			['show --thi', ['show', '--thinking']],
			['show --format m', ['show', '--format', 'markdown']],
			['show --format=m', ['show', '--format=markdown']],
			['list --claude-dir syn', ['list', '--claude-dir', expect.stringMatching(/^synced folder\/?$/)]],
			['memory cod', ['memory', 'code-reviewer']],
			['show Pay', ['show', names.payments]],
			[String.raw`show --tools Payments:\ we`, ['show', '--tools', names.payments]],
			['show 住', ['show', names.japanese]],
			[`show ${sessions[0].id.slice(0, 6)}`, ['show', sessions[0].id]],
			...['', '\'', '"'].flatMap(quote => [[`show ${quote}It`, ['show', names.quotes]], [`show ${quote}Try`, ['show', names.shell]]]),
		];
		for (const [typed, expected] of cases) {
			fs.rmSync(home.at('arguments'), {force: true});
			await terminal.type(`ccmuster ${typed}`);
			await terminal.press('Tab', 'Enter');
			await expect.poll(() => fs.existsSync(home.at('arguments')) || terminal.screen(), {message: typed}).toBe(true);
			expect(fs.readFileSync(home.at('arguments'), 'utf8').split('\n').slice(0, -1), typed).toEqual(expected);
		}

		expect(fs.existsSync(home.at('made'))).toBe(false);
	});
});

test('offers every command of the table, and nothing after --', async () => {
	const home = createHome();
	expect(await offered(home, 'ccmuster ')).toEqual(expect.arrayContaining(commands.map(({name}) => name)));
	expect(await offered(home, 'ccmuster -- --')).toEqual([]);
});

test('answers from the index as it is, and makes none', async () => {
	const home = createHome();
	new Transcript(home).prompt('Hello').name('first').save();
	expect(await offered(home, 'ccmuster show ')).toEqual([]);
	expect(fs.existsSync(home.at('.cache'))).toBe(false);

	await home.run(['index']);
	new Transcript(home).prompt('Hello').name('second').save();
	expect(await offered(home, 'ccmuster show ')).toEqual(['first']);
});

test('offers the name that rename gave, in place of the old one', async () => {
	const {home} = await homeWithNames('before');
	await home.run(['rename', 'before', 'after']);
	expect(await offered(home, 'ccmuster resume ')).toEqual(['after']);
});

test('offers a shared name once, and none that holds a control character', async () => {
	const {home} = await homeWithNames('twin', 'twin', 'two\nlines', 'red\u001B[31m');
	const values = await offered(home, 'ccmuster show ');
	expect(values.filter(value => value === 'twin')).toHaveLength(1);
	expect(values.filter(value => !['twin', 'two lines', 'red'].includes(value))).toEqual([]);
});

test('follows --claude-dir and --demo on the line', async () => {
	const {home} = await homeWithNames('at-home');
	fs.mkdirSync(home.at('other'));
	expect(await offered(home, 'ccmuster --claude-dir ~/.claude show ')).toEqual(['at-home']);
	expect(await offered(home, 'ccmuster --claude-dir ~/other show ')).toEqual([]);
	expect(await offered(home, 'ccmuster show --demo ')).toContain('auth-refactor');
});

test('names the shells when given another', async () => {
	expect(await createHome().run(['completion', 'tcsh'])).toMatchObject({exitCode: 2, stdout: '', stderr: expect.stringContaining('bash, zsh, fish')});
});
