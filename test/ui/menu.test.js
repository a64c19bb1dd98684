// The row's menu, the mouse, and the keys that a shell user presses without thinking.
import fs from 'node:fs';
import process from 'node:process';
import {expect, test} from 'vitest';
import {menuEntries} from '../../source/ui/menu.js';
import {endSession, fakeClaude} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {openPicker, selected} from '../helpers/picker.js';

async function three(options) {
	const home = createHome();
	const sessions = ['alpha', 'beta', 'gamma'].map((name, index) => endSession(home, name, {at: Date.now() - ((index + 1) * 60_000), typed: '/exit'}));
	return {home, sessions, picker: await openPicker(home, options)};
}

function clickOn(picker, text, {button = 0, times = 1} = {}) {
	const lines = picker.screen().split('\n');
	const row = lines.findIndex(line => line.includes(text));
	return picker.send(`\u001B[<${button};${lines[row].indexOf(text) + 1};${row + 1}M`.repeat(times));
}

const labels = async home => Array.from(await home.json(['list']), ({name, pinned}) => `${name}${pinned ? ' pinned' : ''}`);

test('an action is run by its letter, by Enter or by a click', async () => {
	const {home, picker} = await three({columns: 80, rows: 24});
	await picker.press('right', 'p');
	await picker.waitFor(/alpha +pinned/);
	await picker.press('down', 'right');
	await picker.waitFor('Pin');
	await clickOn(picker, 'Pin');
	await picker.waitFor(/beta +pinned/);
	expect(await labels(home)).toEqual(['alpha pinned', 'beta pinned', 'gamma']);
	await picker.press('right', 'enter');
	await picker.waitFor('esc back');
});

test('no two actions of a menu share a letter, and none takes a key that moves in it', async () => {
	const picker = await openPicker(createHome().stage('recorded-sessions').stage('recorded-memory'));
	for (const placeholder of ['Type any words', 'Who knows about', 'Filter what agents', 'Filter the problems']) {
		await picker.waitFor(new RegExp(String.raw`${placeholder}[^]*\n ❯[^]*→ actions`));
		const letters = [...'jkq', ...menuEntries(picker.app.state.screens[0]).map(({letter}) => letter)];
		expect(letters.length).toBeGreaterThan(4);
		expect(letters).toEqual([...new Set(letters)]);
		await picker.press('tab');
	}
});

test('an action is not run on the row that took the place of the one that the menu was opened on', async () => {
	const {home, sessions, picker} = await three();
	await picker.press('right');
	fs.rmSync(sessions[0].path);
	await picker.refresh();
	await expect.poll(() => selected(picker.screen())).toContain('beta');
	await picker.press('h');
	await picker.waitFor('The row has changed');
	expect(await home.json(['list', 'is:hidden'])).toEqual([]);
});

test('an action that is only in the menu can be given a key', async () => {
	const {picker} = await three({keys: {hide: 'ctrl+d', help: 'ctrl+/'}});
	await picker.press('ctrl+d');
	await picker.waitFor('Hid “alpha”');
	await picker.press('ctrl+/');
	await picker.waitFor('Keys · The list');
});

test('the keys of a shell’s line editor change nothing, and ctrl+d quits only with nothing typed', async () => {
	const {home, picker} = await three();
	await picker.press('right', 'p', 'right', 'r', '2', 'enter');
	await picker.waitFor('Renamed');
	await picker.press('ctrl+u', 'ctrl+e', 'ctrl+a', 'ctrl+w', 'ctrl+y', ...'beta', 'ctrl+e', 'ctrl+d', 'ctrl+y');
	// `right` is held down past the end of the query, and then typing goes on.
	await picker.press('left', 'right', 'right', 'right', 'h');
	await picker.waitFor('❯ betah');
	expect([await labels(home), picker.copied, picker.outcome]).toEqual([['alpha2 pinned', 'beta', 'gamma'], [], undefined]);
	await picker.press('ctrl+u', 'ctrl+d');
	expect(picker.outcome).toEqual({kind: 'quit'});
});

test('tabs, hints and rows take clicks', async () => {
	const {home, picker, sessions} = await three();
	fakeClaude(home);
	process.env.CCMUSTER_CLAUDE = home.at('bin/claude');
	await clickOn(picker, 'Doctor');
	await picker.waitFor('Filter the problems');
	await clickOn(picker, 'Sessions');
	await picker.waitFor('Type any words');
	await clickOn(picker, '? help');
	await picker.waitFor('Keys · The list');
	await clickOn(picker, 'esc back');
	await picker.waitFor('gamma');
	await clickOn(picker, 'gamma', {button: 2});
	await picker.waitFor(/│ gamma +│[^]*Fork…/);
	await picker.press('esc');
	await picker.waitFor('→ actions');
	await clickOn(picker, 'beta', {times: 2});
	await expect.poll(() => picker.outcome).toMatchObject({kind: 'resume', request: {session: {id: sessions[1].id}}});
});

test('once something is typed, the footer names a key for help that a Mac sends', async () => {
	const picker = await openPicker(createHome().stage('recorded-sessions'), {columns: 140});
	await picker.type('docker');
	await picker.waitFor('ctrl+_ help');
	await picker.send('\u001F');
	await picker.waitFor('Resume the session');
});
