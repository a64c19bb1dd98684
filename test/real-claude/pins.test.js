import {expect, test} from 'vitest';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';

test('a pinned session that is cleaned up while open, and then goes on, is found, read and resumed whole', {timeout: 240_000}, async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const {id, terminal} = await claude.converse('Design the ledger', {cwd: claude.project('shop')});
	const transcript = claude.transcriptPath(id);
	await home.run(['pin', id]);
	await claude.sweep(transcript);
	await claude.say(terminal, 'Add the refunds', 'Refunds are in.');
	await claude.quit(terminal, id);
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
	await claude.say(terminal, 'Close the books', 'They are closed.');
	expect(JSON.stringify(claude.requests().at(-1).messages)).toMatch(/Design the ledger.*Add the refunds.*Close the books/);
	await claude.quit(terminal, id);
	expect(claude.transcript(id)).toBe(secondHalf);

	await claude.sweep(transcript);
	expect(await home.run(['show', id])).toMatchObject({stdout: expect.stringMatching(/Design the ledger.*Add the refunds.*They are closed/s)});
});
