// Needs you, Running and Earlier, in the picker.
import {expect, test} from 'vitest';
import {openSession, usedHome} from '../fleet/status/open-session.js';
import {endSession} from '../helpers/fleet.js';
import {openPicker, selected} from '../helpers/picker.js';

const permission = () => ({status: 'waiting', waitingFor: 'permission prompt', statusUpdatedAt: Date.now()});

async function fleet(options) {
	const home = await usedHome();
	endSession(home, 'closed', {typed: '/exit'});
	const sessions = {
		finished: openSession(home, 'finished', session => session.reply('I looked at it. The index is built and in use.')),
		asks: openSession(home, 'asks', session => session.reply('Half is done. Should I go on?')),
		busy: openSession(home, 'busy', session => session.reply({type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {command: 'make test'}}), {status: 'busy'}),
	};
	return {home, sessions, picker: await openPicker(home, {columns: 80, rows: 24, ...options})};
}

const needs = async home => Object.fromEntries(Array.from(await home.json(['list', 'is:needs-you']), ({name, needs}) => [name, needs]));

test('each row says why in Claude’s last sentence, under its heading and beside its project', async () => {
	const {picker} = await fleet();
	expect(picker.screen().split('\n').slice(3, 12).map(line => line.trim().replaceAll(/ {2,}/g, '|').replace(/\|\w+$/, ''))).toEqual([
		'Needs you',
		'❯ asks|▲ asks you|app',
		'└ Should I go on?',
		'finished|▲ finished|app',
		'└ The index is built and in use.',
		'Running',
		'busy|● busy|app',
		'Earlier',
		'closed|app',
	]);
	expect(picker.screen()).toContain('2 need you · 3 running');
});

test('reading settles a finished turn but not a question, which can be dismissed and brought back', async () => {
	const {home, picker} = await fleet();
	await picker.press('ctrl+o', 'esc', 'down', 'ctrl+o', 'esc');
	expect(await needs(home)).toEqual({asks: 'answer'});
	await picker.press('ctrl+y', 'right', 'd');
	await picker.waitFor('Dismissed “asks” until the next turn');
	expect(await needs(home)).toEqual({});
	await picker.press('ctrl+q');
	expect(await needs(home)).toEqual({asks: 'answer'});
});

test('the selection stays on its session when a prompt arrives above it, and one key goes there from any query', async () => {
	const {sessions, picker} = await fleet();
	sessions.busy.setStatus(permission());
	await picker.notice({kind: 'status'});
	expect(selected(await picker.waitFor(/Needs you\n +busy +▲ waiting.*\n +└ Bash: make test/))).toContain('asks');
	await picker.press(...'closed', 'tab', 'ctrl+y');
	await expect.poll(() => selected(picker.screen())).toContain('busy');
	await picker.press('right');
	expect(await picker.waitFor('Fork…')).not.toContain('Dismiss');
	await picker.press('esc', 'ctrl+y', 'ctrl+y');
	await expect.poll(() => selected(picker.screen())).toContain('finished');
	await picker.press('ctrl+y');
	await expect.poll(() => selected(picker.screen())).toContain('busy');
});

test('running sessions keep their order from turn to turn', async () => {
	const home = await usedHome();
	const [older] = ['older', 'newer'].map(name => openSession(home, name, session => session, {status: 'busy'}));
	const picker = await openPicker(home);
	older.time = Date.now();
	older.reply('The latest news is here.').save();
	await picker.refresh();
	expect(await picker.waitFor('The latest news')).toMatch(/❯ newer[^]*older/);
});

test.each([[80, 24], [100, 30]])('an edit that waits for permission shows its diff at %ix%i', async (columns, rows) => {
	const home = await usedHome();
	const input = {file_path: home.at('work/app/src/total.ts'), old_string: 'price * count', new_string: 'cents * count'};
	openSession(home, 'edits', session => session.reply({type: 'tool_use', id: 'toolu_1', name: 'Edit', input}), permission());
	const picker = await openPicker(home, {columns, rows});
	await picker.waitFor(/Edit: src\/total\.ts[^]*- ?price \* count[^]*\+ ?cents \* count/);
});

test('a preview that is slow to load does not leave another session’s in its place', async () => {
	const {picker} = await fleet({columns: 100});
	await picker.waitFor('│ Work on asks');
	picker.app.load = () => new Promise(() => {});
	await picker.press('down');
	await expect.poll(picker.screen).not.toContain('│ Work on asks');
});

test.each([[80, 24], [100, 30], [140, 40], [200, 50]])('every status starts in one column at %ix%i', async (columns, rows) => {
	const home = await usedHome();
	endSession(home, 'left', {typed: '/exit'});
	endSession(home, 'killed', {isKilled: true});
	openSession(home, 'asks', session => session.reply('Should I go on?'));
	openSession(home, 'failed', session => session.reply('API Error: 529 Overloaded', {isApiErrorMessage: true}));
	openSession(home, 'job', session => session.record({type: 'tag', tag: 'billing'}), {status: 'busy', kind: 'bg'});
	const picker = await openPicker(home, {columns, rows});
	const screen = await picker.waitFor('◆ interrupted');
	const starts = screen.split('\n').filter(line => /^ [❯ ] (?:killed|asks|failed|job) /.test(line)).map(line => line.search(/[▲✗●◆] \w/));
	expect(starts).toEqual(Array.from({length: 4}).fill(starts[0]));
	expect(screen).toContain('#billing');
});

test('a preview with room to spare opens commands, and one without keeps the conversation in sight', async () => {
	const home = await usedHome();
	const output = Array.from({length: 25}, (_, index) => `passed ${index}`).join('\n');
	openSession(home, 'tests', session => session.tool('Bash', {command: 'make test'}, output).reply('They pass.'));
	const picker = await openPicker(home, {columns: 200, rows: 50});
	await picker.waitFor(/│ Work on tests[^]*passed 0[^]*passed 24[^]*│ They pass/);
	picker.resize(200, 30);
	await expect.poll(picker.screen).toMatch(/│ Work on tests[^]*▸ Bash make test[^]*│ They pass/);
});

test('a restored background session that has had no prompt is not busy anywhere', async () => {
	const home = await usedHome();
	const session = openSession(home, 'job', session => session.reply({type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {command: 'make'}}), {kind: 'bg'});
	const picker = await openPicker(home, {columns: 140});
	const {stdout: brief} = await home.run(['show', '--brief', session.id]);
	for (const text of [await picker.waitFor(/○ idle[^]*Bash make/), brief]) {
		expect(text).toContain('cut off mid-turn');
		expect(text).not.toMatch(/busy|working|under way|● running|Running +Bash/);
	}
});
