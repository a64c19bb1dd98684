import fs from 'node:fs';
import {expect, test} from 'vitest';
import {createKeepingHome, filesWith, projectFolder, read, writeFullSession} from '../keeping/helpers.js';

test('keep changes one setting, and leaves the line endings', async () => {
	const home = createKeepingHome();
	const settings = home.write('.claude/settings.json', '{\r\n  "cleanupPeriodDays": 30\r\n}\r\n');
	expect(await home.json(['keep', '365'])).toMatchObject([{days: 365}]);
	expect(read(settings)).toBe('{\r\n  "cleanupPeriodDays": 365\r\n}\r\n');
});

test('move takes a project’s sessions and memory along, however the old path is capitalised', async () => {
	const home = createKeepingHome();
	const {id, cwd} = writeFullSession(home, 'ledger');
	home.write(`${projectFolder(home, cwd)}/memory/MEMORY.md`, '- A note\n');
	const moved = home.at('My Code/app');
	fs.mkdirSync(moved, {recursive: true});
	expect(await home.json(['move', cwd.toLowerCase(), moved, '--yes'])).toMatchObject([{id, outcome: 'moved'}]);
	expect(await home.json(['list'])).toMatchObject([{id, cwd: moved}]);
	expect(read(`${projectFolder(home, moved)}/memory/MEMORY.md`)).toBe('- A note\n');
});

test('pack and unpack carry a session to another home', async () => {
	const [laptop, desktop] = [createKeepingHome(), createKeepingHome()];
	const {id} = writeFullSession(laptop, 'ledger');
	fs.mkdirSync(desktop.at('work/app'), {recursive: true});
	const {stdout: input} = await laptop.run(['pack', id], {encoding: 'buffer', stripFinalNewline: false});
	expect(await desktop.json(['unpack', '-', '--yes'], {input})).toMatchObject([{id, outcome: 'added', cwd: desktop.at('work/app')}]);
	expect(read(desktop.at(`.claude/tasks/${id}/1.json`))).toContain('task ledger');
});

test('delete leaves a session’s words in no file, though Windows keeps the index open', async () => {
	const home = createKeepingHome();
	const {id} = writeFullSession(home, 'ledger');
	const other = writeFullSession(home, 'walrus');
	await home.run(['pin', id]);
	expect(await home.json(['delete', id, '--yes'])).toMatchObject([{id, outcome: 'deleted'}]);
	expect(filesWith(home, 'ledger')).toEqual([]);
	expect(await home.json(['list'])).toMatchObject([{id: other.id}]);
});
