import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';

async function headlessSession() {
	const home = createHome();
	const claude = await startClaude(home);
	const cwd = claude.project('shop api');
	claude.script({when: 'webhooks', replies: ['Keep an idempotency ledger.']});
	await claude.print('Something else', {cwd});
	return {
		home, claude, cwd, id: await claude.print('Dedupe the webhooks', {cwd, args: ['-n', 'dedupe']}),
	};
}

test('resume opens the right conversation in the right directory', async () => {
	const {claude, cwd, id} = await headlessSession();
	const terminal = await claude.openTerminal({cwd: claude.project('blog')});
	await terminal.run('ccmuster resume dedupe; echo "status $?"');
	await terminal.waitFor('Keep an idempotency ledger.');
	expect(await claude.waitUntilOpen(id)).toMatchObject({cwd});
	await terminal.type('/exit');
	await terminal.waitFor('/exit');
	await terminal.press('Enter');
	await terminal.waitFor('status 0');
});

test('a session that is open can be jumped to', async () => {
	const {claude, id} = await headlessSession();
	const terminal = await claude.openTerminal();
	await terminal.run(`ccmuster resume ${id}`);
	await claude.waitUntilOpen(id);
	await terminal.tmux('new-window', 'env', 'PS1=$ ', 'sh');
	await terminal.run(`ccmuster resume ${id}`);
	await terminal.waitFor('jump to its pane');
	await terminal.run('j');
	await terminal.waitFor('Keep an idempotency ledger.');
	expect(claude.processes()).toHaveLength(1);
});

test('a pinned session that the sweep deleted resumes', async () => {
	const {home, claude, cwd, id} = await headlessSession();
	await home.run(['pin', id]);
	fs.rmSync(path.dirname(claude.transcriptPath(id)), {recursive: true});
	await expect(claude.run(['-p', 'Hello', '--resume', id], {cwd})).rejects.toThrow('No conversation found');

	const terminal = await claude.openTerminal();
	await terminal.run('ccmuster resume dedupe');
	await terminal.waitFor('Keep an idempotency ledger.');
	expect(await claude.waitUntilOpen(id)).toMatchObject({cwd});
});
