import fs from 'node:fs';
import {expect, test} from 'vitest';
import {openTerminal} from '../helpers/terminal.js';
import {createKeepingHome, filesWith, projectFolder, writeFullSession} from './helpers.js';

test('the row’s menu moves, packs and deletes, and letters and Enter delete nothing', {timeout: 120_000}, async () => {
	const home = createKeepingHome();
	const {id, cwd} = writeFullSession(home, 'quagga');
	const to = home.at('work/clients/app');
	fs.mkdirSync(home.at('work/clients'));
	fs.renameSync(cwd, to);
	const terminal = await openTerminal(home, {columns: 80, rows: 24});
	const choose = async (letter, question) => {
		await terminal.press('Right');
		await terminal.waitFor('Delete…');
		await terminal.type(letter);
		await terminal.waitFor(question);
	};

	await terminal.run('ccmuster; echo "status $?"');
	await terminal.waitFor('Work on quagga');
	await choose('m', '~/work/clients/app  the same name');
	await terminal.press('Enter');
	await terminal.waitFor('Move them');
	await terminal.press('Enter');
	await terminal.waitFor('Moved 1 session');
	const transcript = `${projectFolder(home, to)}/${id}.jsonl`;

	await choose('z', 'unredacted');
	await terminal.press('Enter');
	await terminal.waitFor('Packed 1 session');

	await choose('D', 'for good?');
	await terminal.press('k', 'Enter');
	await terminal.waitUntilGone('for good?');
	expect(fs.existsSync(transcript)).toBe(true);
	await choose('D', 'for good?');
	await terminal.press('Down', 'Enter');
	await terminal.waitFor('Deleted 1 session');
	await terminal.press('C-c');
	await terminal.waitFor(/status \d/);
	// The archive is compressed, so it shows no word.
	expect(filesWith(home, 'quagga')).toEqual([]);
	expect(await home.json(['unpack', `claude-${id.slice(0, 8)}.tar.gz`, '--yes'])).toMatchObject([{id, outcome: 'added', cwd: to}]);
});
