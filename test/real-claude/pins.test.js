import fs from 'node:fs';
import {expect, test} from 'vitest';
import {day} from '../../source/basics/time.js';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';

/** Ages the transcript, and keeps another launch open until its clean-up has taken it. */
async function sweep(claude, transcript) {
	const longAgo = new Date(Date.now() - (40 * day));
	fs.utimesSync(transcript, longAgo, longAgo);
	fs.rmSync(claude.home.at('.claude/.last-cleanup'), {force: true});
	const other = claude.run(['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'], {cwd: claude.project('other'), stdin: 'pipe'});
	other.stdin.write(`${JSON.stringify({type: 'user', message: {role: 'user', content: 'Hello'}})}\n`);
	await expect.poll(() => fs.existsSync(transcript), {timeout: 60_000}).toBe(false);
	other.stdin.end();
	await other;
}

async function say(claude, terminal, prompt, reply) {
	claude.script({when: prompt, replies: [reply]});
	await terminal.type(prompt);
	await terminal.waitFor(prompt);
	await terminal.press('Enter');
	await terminal.waitFor(reply);
}

async function quit(claude, terminal, id) {
	const {pid} = await claude.waitUntilOpen(id);
	await terminal.type('/exit');
	await terminal.waitFor('/exit');
	await terminal.press('Enter');
	await claude.waitUntilEnded(pid);
}

test('a pinned session that is cleaned up while open, and then goes on, is found, read and resumed whole', {timeout: 240_000}, async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const {id, terminal} = await claude.converse('Design the ledger', {cwd: claude.project('shop')});
	const transcript = claude.transcriptPath(id);
	await home.run(['pin', id]);
	await sweep(claude, transcript);
	await say(claude, terminal, 'Add the refunds', 'Refunds are in.');
	await quit(claude, terminal, id);
	const secondHalf = claude.transcript(id);
	expect(secondHalf).toContain('Refunds are in.');
	expect(secondHalf).not.toContain('"content":"Design the ledger"');

	for (const word of ['ledger', 'refunds']) {
		expect(await home.json(['search', word])).toMatchObject([{id, pinned: true, prompts: 2}]);
	}

	expect(await home.run(['show', id])).toMatchObject({stdout: expect.stringMatching(/Design the ledger.*Add the refunds.*Refunds are in/s)});

	await terminal.run(`clear; ccmuster resume ${id}`);
	await claude.waitUntilOpen(id);
	await terminal.waitFor('Refunds are in.');
	await say(claude, terminal, 'Close the books', 'They are closed.');
	expect(JSON.stringify(claude.requests().at(-1).messages)).toMatch(/Design the ledger.*Add the refunds.*Close the books/);
	await quit(claude, terminal, id);
	expect(claude.transcript(id)).toBe(secondHalf);

	await sweep(claude, transcript);
	expect(await home.run(['show', id])).toMatchObject({stdout: expect.stringMatching(/Design the ledger.*Add the refunds.*They are closed/s)});
});
