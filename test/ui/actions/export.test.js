import fs from 'node:fs';
import {expect, test} from 'vitest';
import {createHome} from '../../helpers/home.js';
import {openPicker} from '../../helpers/picker.js';
import {Transcript} from '../../helpers/transcript.js';

async function openReader() {
	const home = createHome();
	const session = new Transcript(home)
		.prompt('Connect')
		.reply({type: 'thinking', thinking: 'A private thought'})
		.tool('Bash', {command: 'cat notes'}, 'first\nsecond\nthe tool’s output')
		.reply('Use postgres://admin:hunter2secret@db/shop')
		.prompt('Thanks')
		.title('Database')
		.save();
	session.run('Explore', {description: 'Survey'}).prompt('Look').reply('A narwhal').save();
	const picker = await openPicker(home);
	await picker.press('ctrl+o');
	await picker.waitFor('esc back');
	return {home, picker, read: name => fs.readFileSync(home.at(name), 'utf8')};
}

test('x asks how much and where, writes nothing until then, and never replaces a file', async () => {
	const {home, picker, read} = await openReader();
	home.write('database.md', 'Mine');
	const before = fs.readdirSync(home.path);
	await picker.press('x');
	await picker.waitFor('Export how much?');
	await picker.press('enter');
	await picker.waitFor('Export where?');
	expect(fs.readdirSync(home.path)).toEqual(before);

	await picker.press('enter');
	await picker.waitFor(/Saved ~\/database-2\.md \(\d+ B/);
	expect(read('database.md')).toBe('Mine');
	expect(read('database-2.md')).toContain('postgres://admin:[redacted]@db/shop');
	const {stdout} = await home.run(['show', 'Database', '--format', 'markdown', '--redact'], {stripFinalNewline: false});
	expect(read('database-2.md')).toBe(stdout);
});

test.for([
	{steps: 0, holds: ['Connect', 'Thanks']},
	{steps: 1, holds: ['Connect', 'the tool’s output', 'Thanks']},
	{steps: 2, holds: ['Connect', 'A private thought', 'the tool’s output', 'Thanks']},
	{steps: 3, holds: ['Thanks']},
])('choice $steps exports $holds', async ({steps, holds}) => {
	const {picker, read} = await openReader();
	await picker.press('G', 'x', ...Array.from({length: steps}, () => 'down'), 'enter');
	await picker.type('part.md');
	await picker.press('enter');
	await picker.waitFor('Saved ~/part.md');
	expect(read('part.md').match(/Connect|A private thought|the tool’s output|Thanks/g)).toEqual(holds);
});

test('a destination that cannot be used is asked for again, with the answer kept', async () => {
	const {home, picker, read} = await openReader();
	home.write('notes/taken', 'Mine');
	await picker.press('x', 'enter');
	await picker.type('notes/taken');
	await picker.press('enter');
	await picker.waitFor('~/notes/taken already exists');
	await picker.type('-not/');
	await picker.press('enter');
	await picker.waitFor('there is no such folder');
	await picker.press('backspace', 'enter');
	await picker.waitFor('Saved ~/notes/taken-not');
	expect([read('notes/taken'), read('notes/taken-not')]).toEqual(['Mine', expect.stringContaining('# Database')]);
});

test('in a subagent’s run, it exports that run', async () => {
	const {picker, read} = await openReader();
	await picker.press('/', ...'narwhal', 'enter');
	await picker.waitFor('› Explore');
	await picker.press('x', 'enter', 'enter');
	await picker.waitFor('Saved ~/survey.md');
	expect(read('survey.md')).toContain('A narwhal');
});

test('progress is shown in the footer', async () => {
	const {picker} = await openReader();
	await picker.notice({kind: 'exporting', share: 0.426});
	expect(await picker.waitFor('Exporting…')).toContain('Exporting… 42%');
});
