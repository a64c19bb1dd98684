import fs from 'node:fs';
import path from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {day} from '../../source/basics/time.js';
import {startClaude} from '../helpers/real-claude.js';
import {createKeepingHome, filesWith, projectFolder} from '../keeping/helpers.js';

vi.setConfig({testTimeout: 240_000});

// Claude Code saves an output of this size to a file, and shows the model only its start and its path.
const longOutput = {tool: 'Bash', input: {command: 'seq 20000; echo "the total is $((6 * 7))"'}};
const allowBash = ['--permission-mode', 'manual', '--allowedTools', 'Bash'];

async function start() {
	const home = createKeepingHome();
	return {home, claude: await startClaude(home)};
}

/** Has the model read the end of the saved output, at the path that it was shown, and gives what it got. */
async function readSavedOutput(claude, id, cwd) {
	await claude.run(['-p', 'Hello again', '--resume', id], {cwd});
	const [, file] = /saved to: (.+?\.txt)/.exec(JSON.stringify(claude.requests().at(-1).messages));
	claude.script({when: 'the total', replies: [{tool: 'Read', input: {file_path: file, offset: 19_999}}, 'Found.']});
	await claude.run(['-p', 'Find the total', '--resume', id, '--permission-mode', 'manual'], {cwd});
	return JSON.stringify(claude.requests().at(-1).messages.findLast(({role}) => role === 'user'));
}

test('a kept session survives the clean-up that takes an older one, and resumes', async () => {
	const {home, claude} = await start();
	const cwd = claude.project('shop');
	const [kept, older] = [await claude.print('Design the ledger', {cwd}), await claude.print('Something older', {cwd})];
	const lastUsed = new Date(Date.now() - (40 * day));
	fs.utimesSync(claude.transcriptPath(kept), lastUsed, lastUsed);
	expect(await home.json(['keep'])).toMatchObject([{days: 30, due: 1}]);
	expect(await home.json(['keep', '365'])).toMatchObject([{days: 365, due: 0}]);

	await claude.sweep(claude.transcriptPath(older), 400);
	await claude.run(['-p', 'Add the refunds', '--resume', kept], {cwd});
	expect(JSON.stringify(claude.requests().at(-1).messages)).toMatch(/Design the ledger.*Add the refunds/);
});

test('a moved project’s session is in Claude Code’s own picker, and resumes with its memory', async () => {
	const {home, claude} = await start();
	const from = claude.project('shop');
	const {id, reply, terminal} = await claude.converse('Design the ledger', {cwd: from});
	await claude.quit(terminal, id);
	home.write(path.join(projectFolder(home, from), 'memory/MEMORY.md'), '- Invoices round half up\n');
	const to = claude.project('clients/my shop');
	fs.renameSync(from, to);
	expect(await home.json(['move', from, to, '--yes'])).toMatchObject([{id, outcome: 'moved'}]);

	const there = await claude.openTerminal({cwd: to});
	await there.run('claude --resume');
	await there.waitFor('Design the ledger');
	await there.press('Enter');
	await there.waitFor(reply);
	expect(await claude.waitUntilOpen(id)).toMatchObject({cwd: to});
	await claude.say(there, 'Add the refunds', 'Refunds are in.');
	const request = JSON.stringify(claude.requests().at(-1));
	expect(request).toContain('Invoices round half up');
	expect(request).toMatch(/Design the ledger.*Add the refunds/);
	expect(await home.json(['list'])).toMatchObject([{id, cwd: to, prompts: 2}]);
});

test('a session resumes in another home and path, reads an old tool result, and goes back with its new turns', async () => {
	const [laptop, desktop] = [await start(), await start()];
	const origin = laptop.claude.project('shop');
	laptop.claude.script({when: 'the books', replies: [longOutput, 'Added.']});
	const id = await laptop.claude.print('Add up the books', {cwd: origin, args: allowBash});
	const carry = async (from, to, ...args) => {
		const {stdout} = await from.home.run(['pack', id], {encoding: 'buffer', stripFinalNewline: false});
		return to.home.json(['unpack', '-', '--yes', ...args], {input: stdout});
	};

	const cwd = desktop.claude.project('src/the shop');
	expect(await carry(laptop, desktop, '--cwd', cwd)).toMatchObject([{id, outcome: 'added'}]);
	// The other machine's disk is out of reach.
	fs.renameSync(laptop.home.claudeDir, laptop.home.at('away'));
	expect(await readSavedOutput(desktop.claude, id, cwd)).toContain('the total is 42');

	fs.renameSync(laptop.home.at('away'), laptop.home.claudeDir);
	expect(await carry(desktop, laptop)).toMatchObject([{id, outcome: 'updated'}]);
	await laptop.claude.run(['-p', 'Close them', '--resume', id], {cwd: origin});
	expect(JSON.stringify(laptop.claude.requests().at(-1).messages)).toMatch(/Add up the books.*Find the total.*Close them/);
});

test('nothing that Claude Code wrote of a deleted session is left, in a terminal or in the background', async () => {
	const {home, claude} = await start();
	const cwd = claude.project('shop');
	const {id, terminal} = await claude.converse('Design the quagga', {cwd, args: [...allowBash, '--debug', '-n', 'quagga notes']});
	claude.script({
		when: 'pasted quagga', replies: [
			{tool: 'Bash', input: {command: 'yes quagga | head -n 20000'}},
			{tool: 'Bash', input: {command: 'echo quagga', run_in_background: true}},
			'All fed.',
		],
	});
	await terminal.tmux('set-buffer', 'A pasted quagga\n'.repeat(200));
	await terminal.tmux('paste-buffer', '-p');
	await terminal.waitFor('Pasted text');
	await terminal.press('Enter');
	await terminal.waitFor('All fed.');
	await claude.quit(terminal, id);

	onTestFinished(() => claude.run(['daemon', 'stop', '--any'], {reject: false}));
	claude.script({when: 'Groom', replies: ['result: The quagga is groomed.']});
	await claude.run(['--bg', '--resume', id, 'Groom the quagga'], {cwd});
	await expect.poll(() => claude.transcript(id), {timeout: 60_000}).toContain('is groomed');
	const {pid} = await claude.waitUntilOpen(id);
	await claude.run(['stop', id.slice(0, 8)]);
	await claude.waitUntilEnded(pid);

	const written = () => filesWith(home, 'quagga').filter(name => /^(?:\.claude|\.cache|\.local|tmp)/.test(name));
	expect(written().join('\n')).toMatch(/history\.jsonl.*jobs.*paste-cache.*tool-results/s);
	expect(await home.json(['delete', id, '--yes'])).toMatchObject([{id, outcome: 'deleted'}]);
	expect(written()).toEqual([]);
});
