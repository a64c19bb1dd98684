import {expect, test} from 'vitest';
import {createHome} from '../helpers/home.js';
import {openPicker, selected} from '../helpers/picker.js';
import {Transcript} from '../helpers/transcript.js';

async function read(home, query) {
	const picker = await openPicker(home, {query});
	await picker.press('ctrl+o');
	await picker.waitFor('esc back');
	return picker;
}

test('the outline opens at the current turn, is searched, and jumps', async () => {
	const home = createHome();
	const session = new Transcript(home);
	for (let turn = 1; turn <= 60; turn++) {
		session.prompt(`Question ${turn}.`).reply(`Answer ${turn}.`);
	}

	session.save();
	const picker = await read(home);
	await picker.press('O');
	expect(selected(await picker.waitFor('60 prompts'))).toMatch(/60 +\d\d:\d\d +Question 60\./);
	expect(picker.screen()).not.toContain('Answer');
	await picker.press('/', ...'n 17.', 'enter');
	await picker.waitFor(/❯ 17 /);
	await picker.press('k', 'enter');
	await picker.waitFor(/▌ Question 16\.[^]*Answer 16\./);
	await picker.press('j', 'O');
	expect(selected(await picker.waitFor('60 prompts'))).toContain('Question 16.');
	await picker.press('esc');
	await picker.waitFor('▌ Answer 16.');
});

test('the outline leads into rewound turns', async () => {
	const home = createHome();
	new Transcript(home).prompt('One', {uuid: 'a'}).prompt('Two').reply('Dead end').prompt('Three', {parentUuid: 'a'}).save();
	const picker = await read(home);
	await picker.press('O');
	await picker.waitFor('rewound: Two');
	await picker.press('k', 'enter');
	await picker.waitFor(/▌ ┆ Two[^]*Dead end/);
});

test('y copies the code or the command, and Y the rest too', async () => {
	const home = createHome();
	const reply = 'Run this:\n\n```sh\nmake all\n```';
	new Transcript(home).prompt('Go').tool('Bash', {command: 'ls -l'}, 'total 0').reply(reply).save();
	const picker = await read(home);
	await picker.press('y', 'Y', 'k', 'y', 'Y', 'k', 'y');
	expect(picker.copied).toEqual(['make all', reply, 'ls -l', 'ls -l\ntotal 0', 'Go']);
});

test('the line above the preview names who began the turn', async () => {
	const home = createHome();
	new Transcript(home).prompt('Wait').prompt('<teammate-message teammate_id="barn">\nCount the hay\n</teammate-message>').reply('bale\n\n'.repeat(40)).save();
	const picker = await openPicker(home);
	await picker.waitFor('↑ From barn  Count the hay');
});

test('a rewritten checklist keeps its unchanged rows for when it is opened', async () => {
	const home = createHome();
	const todos = status => ({todos: [{content: 'Sow', status}, {content: 'Reap', status: 'pending'}]});
	new Transcript(home).prompt('Go').tool('TodoWrite', todos('pending'), 'ok').tool('TodoWrite', todos('completed'), 'ok').save();
	const picker = await read(home);
	expect(picker.screen().match(/Reap/g)).toHaveLength(1);
	await picker.press('right');
	await picker.waitFor(/✓ Sow[^]*○ Reap/);
});
