import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {createHome, Home} from '../helpers/home.js';
import {openPicker} from '../helpers/picker.js';
import {Transcript} from '../helpers/transcript.js';

async function read(home, options) {
	const picker = await openPicker(home, options);
	await picker.press('ctrl+o');
	await picker.waitFor('esc back');
	return Object.assign(picker, {
		async find(text) {
			await picker.press('/');
			await picker.type(text);
			await picker.press('enter');
		},
	});
}

const edit = (transcript, name) => transcript.tool('Edit', {file_path: `${transcript.cwd}/${name}`, old_string: 'a', new_string: 'b'}, 'Done');

function withRuns() {
	const home = createHome();
	const session = new Transcript(home).prompt('Count the walruses').reply('line\n\n'.repeat(40)).save();
	session.run('Explore', {agentId: 'a1'}).prompt('Look north').reply('One walrus, and a narwhal').save();
	session.run('Plan', {agentId: 'a2'}).prompt('Look south').reply('A second walrus').save();
	return home;
}

test('goes through the session, then its runs, and round again', async () => {
	const picker = await read(withRuns());
	await picker.find('alrus');
	await picker.waitFor('❯ Count the walruses');
	for (const [key, match] of [['n', /› Explore[^]*❯ One/], ['n', /› Plan[^]*❯ A second/], ['n', '❯ Count'], ['N', '❯ A second'], ['N', '❯ One']]) {
		await picker.press(key);
		await picker.waitFor(match);
	}

	await picker.press('esc');
	await picker.waitFor('❯ Count the walruses');
	await picker.press('esc');
	await picker.waitFor('Doctor');
});

test('a search hit in a run opens there, and n goes on from it', async () => {
	const picker = await read(withRuns(), {query: 'narwhal'});
	expect(picker.screen()).toMatch(/› Explore[^]*❯ One walrus/);
	await picker.find('count the');
	await picker.waitFor('❯ Count the walruses');
});

test('finds what the reader draws, beginning with what is on screen', async () => {
	const home = createHome();
	const session = edit(new Transcript(home).prompt('Go'), 'first.js').reply('line\n\n'.repeat(40));
	edit(session, 'second.js').reply('Finished').save();
	const picker = await read(home);
	await picker.find('Edit');
	await picker.waitFor('❯ ▾ Edit second.js');
	await picker.press('n');
	await picker.waitFor('❯ ▾ Edit first.js');
	await picker.find('absent');
	await picker.waitFor('No match for “absent” here.');
});

describe('a transcript too large to read through', () => {
	const home = new Home();
	const session = new Transcript(home);
	afterAll(() => home.remove());
	beforeAll(async () => {
		// An image makes the file large at little cost to the index.
		const pad = () => {
			for (let count = 0; count < 14; count++) {
				session.prompt([{type: 'image', source: {type: 'base64', media_type: 'image/png', data: 'A'.repeat(1e6)}}]);
			}
		};

		session.prompt('Begin with the pelican').tool('Bash', {command: 'ls'}, 'one\npelicans.txt');
		session.tool('Bash', {command: 'make'}, '<persisted-output>\nFull output saved to: /gone/tool-results/b7x_q.txt\n</persisted-output>');
		home.write(session.path.replace('.jsonl', '/tool-results/b7x_q.txt'), 'built the cormorant');
		pad();
		session.reply('Another pelican, midway, forthwith');
		pad();
		edit(edit(session, 'near.js').reply('line\n\n'.repeat(40)), 'last.js').save();
		await home.run(['index']);
	});

	test('is searched by the index, in both directions and in saved output', async () => {
		const picker = await read(home);
		await picker.find('pelic');
		await picker.waitFor('❯ Begin with');
		for (const [key, match] of [['n', '❯ │ pelicans.txt'], ['n', '❯ Another'], ['N', '❯ │ pelicans.txt'], ['N', '❯ Begin'], ['N', '❯ Another']]) {
			await picker.press(key);
			await picker.waitFor(match);
		}

		await picker.find('the cormorant');
		await picker.waitFor('❯ │ built the cormorant');
	});

	test('says that a match came from the index, and is read in full when the search is repeated', async () => {
		const picker = await read(home);
		await picker.find('with');
		await picker.waitFor(/❯ Begin with[^]*index only[^]*Press \/ and enter/);
		await picker.find('');
		await picker.press('n');
		await picker.waitFor('❯ Another pelican, midway, forthwith');
		expect(picker.screen()).not.toContain('index only');
	});

	test('is read in full on a second try', async () => {
		const picker = await read(home);
		await picker.find('idway');
		await picker.waitFor('No match for “idway” in the index. Press n');
		await picker.press('n');
		await picker.waitFor('❯ Another pelican, midway');
	});

	test('still has its nearby tool names found, and what the index has yet to see', async () => {
		const picker = await read(home);
		await picker.find('Edit');
		await picker.waitFor('❯ ▾ Edit last.js');
		await picker.press('n');
		await picker.waitFor('❯ ▾ Edit near.js');
		await picker.press('g');
		session.reply('A late albatross').save();
		await picker.find('batross');
		await picker.waitFor('❯ A late albatross');
	});
});
