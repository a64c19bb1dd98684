// What real reboots and power cuts left behind, and clocks that were wrong.
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {day, hour, minute} from '../../../source/basics/time.js';
import {openJournal, restoredMidTurnAt} from '../../../source/fleet/restore/journal.js';
import {pidDomain} from '../../../source/platform/processes.js';
import {
	bootedAt, endSession, fakeClaude, homeTmux, offered, pretendBoot, touch, writePidFile,
} from '../../helpers/fleet.js';
import {createHome, fixtures} from '../../helpers/home.js';

const down = bootedAt - minute;
const three = ['555af2b5', 'cad49630', 'e839a56d'];

/** Lays out a recording with all of its times moved, so that its last write was at `endedAt`. */
async function stageReboot(name, endedAt = down) {
	const home = createHome();
	pretendBoot(home);
	const {dataDir} = await home.profile();
	const recording = path.join(fixtures, 'recorded-reboots', name);
	const files = Object.entries(JSON.parse(fs.readFileSync(path.join(recording, 'files.json'), 'utf8')));
	const shift = endedAt - Math.max(...files.map(([, {mtime}]) => Date.parse(mtime)));
	for (const [file, {mtime}] of files) {
		const text = home.staged(fs.readFileSync(path.join(recording, file), 'utf8'))
			.replaceAll(/\b179\d{10}\b/g, time => Number(time) + shift)
			.replaceAll(/\b2026-12-\d\dT[\d:.]+Z/g, time => new Date(Date.parse(time) + shift).toISOString())
			.replaceAll(/"pidDomain":"[^"]*"/g, `"pidDomain":"${pidDomain()}"`)
			// No process of this machine can have such a pid.
			.replaceAll('"pid":', '"pid":90000');
		const written = home.write(home.staged(file).replace('ccmuster-data', dataDir), text);
		fs.utimesSync(written, new Date(), new Date(Date.parse(mtime) + shift));
	}

	for (const project of ['shop', 'blog']) {
		fs.mkdirSync(home.at('work', project), {recursive: true});
	}

	return home;
}

async function offeredIds(home) {
	const rows = await home.json(['restore', '--dry-run']);
	return rows.map(({id, reason, certain}) => `${id.slice(0, 8)} ${reason}${certain ? '' : '?'}`).sort();
}

async function findings(home, check) {
	const rows = await home.json(['doctor']);
	return rows.filter(row => row.check === check).map(({message}) => message);
}

test.each([['orderly', 'shutdown'], ['power-cut', 'killed'], ['logout', 'killed']])('after %s, the three that were open are certain', async (name, reason) => {
	expect(await offeredIds(await stageReboot(name))).toEqual(three.map(id => `${id} ${reason}`));
});

test.each([['orderly', 'shutdown'], ['power-cut', 'killed']])('and after %s with the clock two hours behind', async (name, reason) => {
	const home = await stageReboot(name, Date.now() + (2 * hour));
	expect(await offeredIds(home)).toEqual(three.map(id => `${id} ${reason}`));
	await home.run(['restore', '--dismiss']);
	expect(await offeredIds(home)).toEqual([]);
});

test('a plain `claude` that deletes the pid files after a power cut hides none of them', async () => {
	const home = await stageReboot('power-cut');
	fs.rmSync(home.at('.claude/sessions'), {recursive: true});
	expect(await offeredIds(home)).toEqual(three.map(id => `${id} killed`));
});

test('restore and doctor say that a turn was lost', async () => {
	const home = await stageReboot('power-cut');
	expect(await findings(home, 'lost-in-power-cut')).toEqual([expect.stringContaining('The last turn of “invoices” was lost')]);
	expect(await home.run(['restore', '--dry-run'])).toMatchObject({stderr: expect.stringContaining('The last turn of “invoices” was lost')});
	expect(await findings(await stageReboot('orderly'), 'lost-in-power-cut')).toEqual([]);
});

test('or that new sessions were', async () => {
	const home = await stageReboot('power-cut-young');
	const messages = await findings(home, 'lost-in-power-cut');
	expect(messages.sort()).toEqual(three.map(id => expect.stringContaining(`A new session (${id}) was lost`)));
	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 1, stderr: expect.stringMatching(/was lost.*Nothing to restore/s)});
});

test('a session that was cut off in mid-turn is briefed as such, and that is remembered once it is restored', async () => {
	const home = await stageReboot('orderly');
	fakeClaude(home, 'exec cat');
	homeTmux(home);
	const rows = await home.json(['restore', '--dry-run']);
	const {stdout} = await home.run(['restore', '--yes']);
	expect(stdout.split(/^(?=\S)/m).filter(block => block.includes('unanswered'))).toEqual([expect.stringMatching(/^e839a56d/)]);
	const {dataDir} = await home.profile();
	expect(rows.filter(({id}) => restoredMidTurnAt(openJournal(dataDir), id)).map(({id}) => id.slice(0, 8))).toEqual(['e839a56d']);
});

test('a session that we reopened before a reboot was killed, unless it has written since', async () => {
	const home = createHome();
	const {dataDir} = await home.profile();
	const [idle, quit] = ['idle', 'quit'].map((name, index) => endSession(home, name, {at: down - ((index + 1) * hour)}));
	for (const session of [idle, quit]) {
		const at = fs.statSync(session.path).mtimeMs - 100;
		openJournal(dataDir).handled.write(session.id, {at, isQuit: false});
		openJournal(dataDir).reopened.write(session.id, {at, size: fs.statSync(session.path).size, wasMidTurn: false});
	}

	touch(quit.leave().save(), down - (2 * hour));
	expect(await offered(home)).toEqual({idle: 'killed'});
	await home.run(['restore', '--dismiss']);
	expect(await offered(home)).toEqual({});
});

test('after a second reboot, the sessions of the first are offered unticked, and stay so', async () => {
	const home = createHome();
	for (const [name, at] of [['older', down - day], ['first', down - hour], ['second', down]]) {
		endSession(home, `${name} a`, {at});
		endSession(home, `${name} b`, {at: at - 5});
	}

	const expected = {'first a': 'shutdown?', 'first b': 'shutdown?', 'second a': 'shutdown', 'second b': 'shutdown'};
	expect(await offered(home)).toEqual(expected);
	expect(await offered(home)).toEqual(expected);
});

test('two that were closed shortly before the shutdown never become certain', async () => {
	const home = createHome();
	const {dataDir} = await home.profile();
	const [a, b, ...open] = [['a', 20_000], ['b', 20_005], ['c', 0], ['d', 5]].map(([name, lead]) => endSession(home, name, {at: down - lead}));
	// The hook saw both lose their terminal, and an open picker took them for a shutdown.
	for (const {id, path} of [a, b]) {
		const {mtimeMs, size} = fs.statSync(path);
		const endedAt = Math.floor(mtimeMs);
		openJournal(dataDir).processes.write(`${id}.9`, {pid: 9, pidDomain: '', startedAt: endedAt - hour, endedAt, isHungUp: true});
		openJournal(dataDir).interrupted.write(id, {reason: 'shutdown', isCertain: true, endedAt, modifiedAt: endedAt, size});
	}

	expect(await offered(home)).toEqual({a: 'shutdown?', b: 'shutdown?', c: 'shutdown', d: 'shutdown'});
	for (const session of open) {
		session.time = Date.now() - 1000;
		session.typed('/exit', Date.now()).prompt('More').leave().save();
	}

	expect(await offered(home)).toMatchObject({a: 'shutdown?', b: 'shutdown?'});
});

test('transcripts dated in the future do not hide the next real shutdown', async () => {
	const home = createHome();
	for (const name of ['ahead a', 'ahead b']) {
		endSession(home, name, {at: bootedAt + (365 * day)});
	}

	await home.run(['restore', '--dismiss']);
	const at = Date.now() - 5000;
	for (const name of ['a', 'b']) {
		endSession(home, name, {at});
	}

	expect(await offered(home)).toEqual({a: 'shutdown', b: 'shutdown'});
	expect(await findings(home, 'time-in-future')).toEqual([expect.stringContaining('2 ccmuster records'), expect.stringContaining('2 transcripts')]);
});

test.each([
	['by release 0.2.0', {at: Date.now() + day}],
	['whose time has since come', {at: Date.now() - minute, modifiedAt: down - day}],
])('nor does a restore with the clock ahead, %s', async (_case, handled) => {
	const home = createHome();
	const {dataDir} = await home.profile();
	const journal = openJournal(dataDir);
	journal.shutdownTimes.write('latest', {previousBootEndedAt: Date.now() + day, latestGroupEndedAt: Date.now() + day});
	for (const name of ['a', 'b']) {
		journal.handled.write(endSession(home, name, {at: down}).id, {...handled, isQuit: false});
	}

	expect(await offered(home)).toEqual({a: 'shutdown', b: 'shutdown'});
});

test('a pid file, a prompt or a launch from the future says nothing of a session that has run since', async () => {
	const home = createHome();
	const {dataDir} = await home.profile();
	const future = Date.now() + day;
	const quit = endSession(home, 'quit', {typed: '/exit'});
	writePidFile(quit, {pid: 4_194_305, startedAt: future});
	const killed = endSession(home, 'killed', {at: Date.now() - minute}).typed('Hello', future);
	writePidFile(killed, {pid: 4_194_306, startedAt: Date.now() - minute});
	openJournal(dataDir).flags.write(killed.id, {kept: [['--restricted']], withheld: [], pid: 4_194_306, seenAt: future});
	expect(await home.json(['restore', '--dry-run'])).toMatchObject([{name: 'killed', launchKnown: false, replayed: ['--restricted']}]);
});

test('background jobs that had finished or were blocked are not interrupted when Claude Code retires them together', async () => {
	const home = createHome();
	const at = Date.now() - 5000;
	for (const [name, state, updatedAt] of [['done', 'done', at], ['failed', 'failed', at], ['blocked', 'blocked', at], ['working', 'working', at], ['continued', 'done', at - day]]) {
		const {id} = endSession(home, name, {at});
		home.write(`.claude/jobs/${id.slice(0, 8)}/state.json`, JSON.stringify({sessionId: id, state, updatedAt}));
	}

	expect(await offered(home)).toEqual({working: 'shutdown', continued: 'shutdown'});
});
