// Where each session stands, in the picker.
import fs from 'node:fs';
import process from 'node:process';
import {stripVTControlCharacters} from 'node:util';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {openJournal} from '../../source/fleet/restore/journal.js';
import {earlyFrame} from '../../source/ui/terminal/early-frame.js';
import {configure, endSession, pretendBoot, writePidFile} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {openPicker, selected} from '../helpers/picker.js';
import {Transcript} from '../helpers/transcript.js';

const minutesAgo = minutes => Date.now() - (minutes * 60_000);
const named = (home, name, minutes) => endSession(home, name, {at: minutesAgo(minutes), typed: '/exit'});
const killed = (home, name, minutes) => endSession(home, name, {at: minutesAgo(minutes), isKilled: true});

function recordedFleet() {
	const home = createHome().stage('recorded-fleet');
	pretendBoot(home);
	return home;
}

function askingToMigrate(home) {
	const call = {type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {command: 'npm run migrate'}};
	return new Transcript(home, {time: minutesAgo(50)}).prompt('Apply it').name('asking').reply(call).save();
}

const waiting = () => ({status: 'waiting', waitingFor: 'permission prompt', statusUpdatedAt: minutesAgo(5.2)});

describe('needs you', () => {
	test.each([[80, 24], [100, 30]])('the waiting lead with their question, then the interrupted, from the frame before Ink loads, at %ix%i', async (columns, rows) => {
		const home = createHome();
		named(home, 'newest', 1);
		killed(home, 'cut-down', 30);
		writePidFile(askingToMigrate(home), waiting());
		await home.run(['index']);
		const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now());
		onTestFinished(() => clock.mockRestore());
		const picker = await openPicker(home, {columns, rows});
		const order = /Needs you.*\n ❯ asking +▲ waiting .*5m(?: │.*)?\n +└ Bash: npm run migrate[^]*Earlier.*\n +cut-down[^]*newest/;
		const early = stripVTControlCharacters(earlyFrame(picker.firstState, {width: columns, height: rows}, 'colour')).split('\n');
		expect(early.join('\n')).toMatch(order);
		expect(stripVTControlCharacters(picker.firstFrame).split('\n').slice(0, early.length).map((line, row) => line.slice(0, early[row].length))).toEqual(early);
		expect(await picker.waitFor('enter fork or resume')).toMatch(order);
	});

	test('Needs you comes and goes with a prompt, before the index has looked', async () => {
		const home = createHome();
		named(home, 'newest', 1);
		const session = askingToMigrate(home);
		writePidFile(session, {status: 'busy'});
		const picker = await openPicker(home);
		expect(picker.screen()).not.toContain('Needs you');
		await picker.press('down');
		writePidFile(session, waiting());
		await picker.notice({kind: 'status'});
		expect(selected(await picker.waitFor('Needs you'))).toContain('newest');
		await picker.press('up');
		writePidFile(session, {status: 'busy'});
		await picker.notice({kind: 'status'});
		await expect.poll(() => selected(picker.screen())).toMatch(/asking +● busy/);
		expect(picker.screen()).not.toContain('Needs you');
	});
});

test('a session that was restored in mid-turn is idle, and not also working', async () => {
	const home = createHome();
	writePidFile(askingToMigrate(home), {kind: 'bg'});
	const picker = await openPicker(home);
	expect(await picker.waitFor('cut off')).not.toContain('working');
});

test('a closed session’s preview names a launch flag that a resume would lose, and is quiet about unknown ones', async () => {
	const home = createHome();
	const {dataDir} = await home.profile();
	openJournal(dataDir).flags.write(named(home, 'restricted', 1).id, {kept: [], withheld: ['--system-prompt']});
	named(home, 'ordinary', 2);
	const picker = await openPicker(home, {columns: 140, rows: 30});
	await picker.waitFor('Not replayed: --system-prompt');
	await picker.press('down');
	expect(await picker.waitFor('│ ordinary')).not.toContain('replayed');
});

describe('the recorded fleet', () => {
	test('failed runs and tags are marked, and an archived run shows only among the hidden', async () => {
		const picker = await openPicker(recordedFleet(), {rows: 60});
		await picker.press('ctrl+v');
		const screen = await picker.waitFor(/invoice rounding .*#billing/);
		expect(Array.from(screen.matchAll(/✗ failed .*\n +(\w+ [a-z]+)/g), match => match[1]).sort()).toEqual(['max turns', 'over budget', 'rate limit']);
		expect(screen).not.toContain('Publish the ledger');
		await picker.type('is:hidden');
		await picker.waitFor(/! \d denied[^]*archived/);
		await picker.press('right', 'h');
		await picker.waitFor('archived in Claude Code');
	});

	test('the menu opens for someone who presses right at once after a whole filter', async () => {
		const picker = await openPicker(recordedFleet(), {rows: 60});
		await picker.send('is:hidden\u001B[Ch');
		await picker.waitFor('archived in Claude Code');
	});

	test('right, held down to the end of an edited filter, opens no menu', async () => {
		const picker = await openPicker(recordedFleet(), {query: 'is:hiden'});
		await picker.send(`${'\u001B[D'.repeat(3)}d${'\u001B[C'.repeat(4)} h`);
		await picker.waitFor('❯ is:hidden h ');
	});

	test('a team is one row that opens, and its briefing has the tasks', async () => {
		const picker = await openPicker(recordedFleet(), {rows: 60});
		await picker.press('ctrl+v');
		expect(await picker.waitFor(/▸ team of 3.*\n +mira, otto · \d of \d tasks done/)).not.toContain('teammate mira');
		const row = picker.screen().split('\n').findIndex(line => line.includes('▸ team of 3'));
		await picker.send(`\u001B[<0;5;${row + 1}M`);
		await picker.press('right');
		await picker.waitFor(/▾ team of 3[^]*│ .*teammate mira/);
		await picker.waitFor('teammate otto');
		await picker.press('down', 'down', 'left');
		await expect.poll(() => selected(picker.screen())).toContain('▸ team of 3');
		await picker.press('ctrl+space');
		await picker.waitFor(/Team +leads mira, otto[^]*What it was for[^]*esc back/);
	});

	test('the preview opens with the briefing, and a key shows what does not fit', async () => {
		const picker = await openPicker(recordedFleet(), {columns: 80, rows: 24, query: '93a47329'});
		await picker.press('ctrl+space');
		const whole = await picker.waitFor(/Shells[^]*Resume[^]*What it was for[^]*esc back/);
		await picker.press('esc', 'esc');
		await picker.type('is:interrupted');
		await picker.waitFor(/\d matches/);
		const row = picker.screen().split('\n').findIndex(line => line.includes(whole.trim().slice(0, 15)));
		await picker.send(`\u001B[<0;5;${row + 1}M`);
		expect(await picker.waitFor(/Tasks +\d of \d done[^]*→ i more/)).not.toContain('Resume');
		// Inside the query, the right arrow moves the cursor.
		await picker.press('left');
		await picker.waitFor('ctrl+s i more');
	});
});

describe('tidying up', () => {
	const three = () => {
		const home = createHome();
		return {home, sessions: ['alpha', 'beta', 'gamma'].map((name, index) => named(home, name, index + 1))};
	};

	const names = async home => Array.from(await home.json(['list']), ({name}) => name);

	test('a rename launches nothing, leaves the transcript alone, and can be undone', async () => {
		const {home, sessions: [alpha]} = three();
		const before = fs.readFileSync(alpha.path, 'utf8');
		const picker = await openPicker(home);
		await picker.press('right', 'r', 'ctrl+u', ...'omega', 'enter');
		await picker.waitFor(/❯ omega[^]*ctrl\+q undoes that/);
		expect(await names(home)).toEqual(['omega', 'beta', 'gamma']);
		await picker.press('ctrl+q');
		await picker.waitFor('❯ alpha');
		expect([picker.outcome, fs.readFileSync(alpha.path, 'utf8')]).toEqual([undefined, before]);
	});

	test('a rename to a name in use says so', async () => {
		const picker = await openPicker(three().home);
		await picker.press('right', 'r', 'ctrl+u', ...'beta', 'enter');
		await picker.waitFor('1 other session has the name “beta”');
	});

	test('the marked sessions are renamed in turn', async () => {
		const {home} = three();
		const picker = await openPicker(home);
		await picker.press('ctrl+x', 'ctrl+x', 'right', 'r');
		await picker.waitFor('Rename “alpha” (1 of 2)');
		await picker.press('esc', 'right', 'r', '1', 'enter', '2', 'enter');
		await picker.waitFor(/alpha1[^]*beta2/);
		await expect.poll(picker.screen).not.toContain('marked');
	});

	test('hiding takes one session or all that are marked, and is undone a step at a time', async () => {
		const {home} = three();
		const picker = await openPicker(home);
		await picker.press('right', 'h');
		await picker.waitFor('Hid “alpha”');
		await expect.poll(() => selected(picker.screen())).toContain('beta');
		await picker.press('ctrl+x', 'ctrl+x', 'right', 'h');
		await picker.waitFor(/Only expired or hidden[^]*Hid 2 sessions/);
		await picker.press('ctrl+q');
		expect(await names(home)).toEqual(['beta', 'gamma']);
		await picker.type('is:hidden');
		await picker.waitFor('→ h unhide');
		await picker.press('right', 'h');
		await picker.waitFor('Brought back “alpha”. ctrl+q undoes that');
		expect(await names(home)).toEqual(['alpha', 'beta', 'gamma']);
	});
});

describe('the restore checklist', () => {
	async function checklist(settings, {hasTmux}) {
		const home = createHome();
		named(home, 'left', 1);
		killed(home, 'cut-down', 10);
		configure(home, settings);
		home.write(`bin/${hasTmux ? 'tmux' : 'other'}`, '', {mode: 0o755});
		const picker = await openPicker(home);
		const {PATH} = process.env;
		process.env.PATH = home.at('bin');
		await picker.press('ctrl+r');
		process.env.PATH = PATH;
		return picker;
	}

	test.each([['single', 'original'], ['original', 'single']])('it briefs each session, and a key changes the layout from %s to %s', async (restoreLayout, layout) => {
		const titles = {single: 'Reopen these sessions in tmux', original: 'Reopen each in the tmux session that it was in'};
		const picker = await checklist({restoreLayout}, {hasTmux: true});
		expect(await picker.waitFor(titles[restoreLayout])).toMatch(/Resume +\S/);
		await picker.press('l');
		await picker.waitFor(titles[layout]);
		await picker.press('enter');
		expect(picker.outcome).toMatchObject({kind: 'open', layout});
	});

	test.each([[{openCommand: ['kitty', '{command}']}, 'Reopen these sessions with kitty'], [{}, 'Print the commands']])('without tmux it says what %j will do', async (settings, title) => {
		const picker = await checklist(settings, {hasTmux: false});
		expect(await picker.waitFor(title)).not.toContain('original tmux sessions');
	});
});
