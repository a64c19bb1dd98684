import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test, vi} from 'vitest';
import {readSession} from '../../../source/catalog/load-session.js';
import {checkFleet} from '../../../source/doctor/checks/fleet.js';
import {createPinProblemFinder, pin, putBack, syncPins} from '../../../source/fleet/pins/pins.js';
import {describeHome, endSession, fakeClaude} from '../../helpers/fleet.js';
import {cli, createHome} from '../../helpers/home.js';
import {openTerminal} from '../../helpers/terminal.js';
import {snapshot} from '../../keeping/helpers.js';

const read = file => fs.readFileSync(file, 'utf8');
const sweep = session => fs.rmSync(path.dirname(session.path), {recursive: true});
const hasSecondFileSystem = fs.existsSync('/dev/shm') && fs.statSync('/dev/shm').dev !== fs.statSync(os.tmpdir()).dev;

async function pinned() {
	const home = createHome();
	const session = endSession(home, 'ledger', {typed: '/exit', at: Date.now() - 600_000});
	const [row] = await home.json(['pin', session.id]);
	return {
		home, session, kept: row.path, profile: await home.profile(),
	};
}

test('a swept session stays closed, and resuming puts all of it back with a fresh mtime', async () => {
	const {home, session, kept, profile} = await pinned();
	expect(fs.statSync(kept).ino).toBe(fs.statSync(session.path).ino);
	const run = session.run('reviewer').prompt('Review it').save();
	syncPins([profile]);
	const [transcript, runText] = [read(session.path), read(run.path)];
	sweep(session);
	expect(await describeHome(home)).toMatchObject({ledger: {state: 'closed', isPinned: true, isKept: true, expiresAt: undefined}});

	const runs = fakeClaude(home);
	await home.run(['resume', session.id]);
	expect(runs()).toHaveLength(1);
	expect([read(session.path), read(run.path)]).toEqual([transcript, runText]);
	expect(fs.statSync(session.path).mtimeMs).toBeGreaterThan(Date.now() - 300_000);
});

test('putting back never replaces a file', async () => {
	const {home, session, profile} = await pinned();
	const run = session.run('reviewer').prompt('Review it').save();
	syncPins([profile]);
	sweep(session);
	const {ledger} = await describeHome(home);
	home.write(run.path, 'newer');
	putBack(profile, ledger);
	expect(read(run.path)).toBe('newer');
	expect(fs.existsSync(session.path)).toBe(true);
});

test('the pin follows a session to another folder', async () => {
	const {home, session, kept, profile} = await pinned();
	fs.renameSync(path.dirname(session.path), home.at('.claude/projects/-moved'));
	syncPins([profile]);
	expect([fs.existsSync(kept), fs.existsSync(path.join(profile.keptDir, '-moved', `${session.id}.jsonl`))]).toEqual([false, true]);
});

test('a transcript that is replaced by another conversation loses nothing, and the doctor’s advice deletes nothing', async () => {
	const {home, session, kept, profile} = await pinned();
	const original = read(kept);
	const replace = text => {
		fs.rmSync(session.path);
		fs.writeFileSync(session.path, text);
		syncPins([profile]);
	};

	replace(`${original}{}\n`);
	expect(fs.statSync(kept).ino).toBe(fs.statSync(session.path).ino);
	const other = original.replaceAll('"uuid":"', '"uuid":"other-');
	replace(other);
	expect([read(kept), read(session.path)]).toEqual([`${original}{}\n${other}`, other]);
	expect(checkFleet([profile], Object.values(await describeHome(home)))).toMatchObject([
		{check: 'pin-diverged', severity: 'note', path: kept, fix: expect.not.stringContaining('unpin')},
	]);
	expect(await home.run(['unpin', session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('a part of')});
});

test('a secret that is scrubbed, and a turn that is cut off, are gone from the pin, and the edited file is resumed', async () => {
	const {home, session, kept, profile} = await pinned();
	const output = home.write(session.path.replace('.jsonl', '/tool-results/b1.txt'), 'token hunter2');
	session.prompt(`${'a '.repeat(50_000)}hunter2${' b'.repeat(50_000)}`).reply('Noted.').prompt('A mistake').save();
	syncPins([profile]);
	await execa('sed', ['-i.old', '-e', 's/hunter2/xxxxxxx/', session.path, output]);
	fs.rmSync(`${output}.old`);
	expect(await home.json(['search', '--exact', 'hunter2'])).toEqual([]);
	expect(read(kept.replace('.jsonl', '/tool-results/b1.txt'))).toBe('token xxxxxxx');
	await execa('sed', ['-i.old', '-e', '$d', session.path]);
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({stdout: expect.stringContaining(`--resume ${session.id}`)});
	expect(fs.statSync(kept).ino).toBe(fs.statSync(session.path).ino);
	expect(read(kept)).not.toMatch(/hunter2|A mistake/);
});

test.each([
	['a link to its folder', fs.symlinkSync],
	['a copy of its folder', (from, to) => fs.cpSync(from, to, {recursive: true})],
])('a scrubbed secret leaves the pin of a session that also has %s', async (_, duplicate) => {
	const {home, session, profile} = await pinned();
	session.prompt('The key is hunter2').reply('Noted.').save();
	const other = `${path.dirname(session.path)}-other`;
	duplicate(path.dirname(session.path), other);
	syncPins([profile]);
	await execa('sed', ['-i.old', '-e', 's/hunter2/xxx/', session.path, path.join(other, path.basename(session.path))]);
	expect(await home.json(['search', '--exact', 'hunter2'])).toEqual([]);
	expect(Object.values(snapshot(profile.keptDir))).toEqual([read(session.path)]);
});

test.each([true, false])('an earlier copy in another project folder is not taken for turns cut off (seen before the clean-up: %s)', async isSeen => {
	const {session, profile} = await pinned();
	const early = read(session.path);
	const whole = read(session.prompt('Weeks of work').reply('Done.').save().path);
	syncPins([profile]);
	const copy = session.home.write(path.join(`${path.dirname(session.path)}-other`, path.basename(session.path)), early);
	// A backup may come back with a new time. One that was never seen beside the original can be told from an edit only by an old one.
	const copiedAt = isSeen ? new Date() : new Date(0);
	fs.utimesSync(copy, copiedAt, copiedAt);
	syncPins(isSeen ? [profile] : []);
	sweep(session);
	syncPins([profile]);
	syncPins([profile]);
	expect(Object.entries(snapshot(profile.keptDir)).filter(([name]) => name.endsWith('.jsonl')).map(([, text]) => text)).toEqual([whole]);
});

test.each(['moved', 'copied'])('a turn that is cut off leaves the pin of a session that has been %s to another project folder', async how => {
	const {home, session, profile} = await pinned();
	session.prompt('The key is hunter2').save();
	syncPins([profile]);
	const other = path.join(`${path.dirname(session.path)}-other`, path.basename(session.path));
	fs.mkdirSync(path.dirname(other));
	(how === 'moved' ? fs.renameSync : fs.copyFileSync)(session.path, other);
	syncPins(how === 'moved' ? [] : [profile]);
	for (const file of how === 'moved' ? [other] : [other, session.path]) {
		await execa('sed', ['-i.old', '-e', '/hunter2/d', file]);
	}

	expect(await home.json(['search', '--exact', 'hunter2'])).toEqual([]);
	expect(Object.values(snapshot(profile.keptDir))).toEqual([read(other)]);
});

test('a pin that an older release joined keeps its first half, and so does a backup that comes back after the clean-up', async () => {
	const {session, kept, profile} = await pinned();
	const firstHalf = read(kept);
	fs.rmSync(session.path);
	const secondHalf = read(session.prompt('Add the refunds').save().path);
	// The older release knows nothing of the log, and leaves it as it was.
	fs.writeFileSync(`${kept}.new`, firstHalf + secondHalf);
	fs.renameSync(`${kept}.new`, kept);
	syncPins([profile]);
	expect(read(kept)).toBe(firstHalf + secondHalf);

	fs.rmSync(session.path);
	syncPins([profile]);
	fs.writeFileSync(session.path, firstHalf);
	syncPins([profile]);
	expect(read(kept)).toBe(firstHalf + secondHalf);
});

test('a pin is confirmed only once its files, and the folders that lead to them, are flushed', async () => {
	const home = createHome();
	const session = endSession(home, 'ledger');
	const profile = await home.profile();
	const flushed = new Set();
	const flush = vi.spyOn(fs, 'fsyncSync').mockImplementation(descriptor => flushed.add(fs.fstatSync(descriptor).ino));
	onTestFinished(() => flush.mockRestore());
	const {keptPath} = pin(profile, readSession([profile], session.id));
	expect([keptPath, path.dirname(keptPath), profile.keptDir, profile.dataDir].filter(file => !flushed.has(fs.statSync(file).ino))).toEqual([]);
});

test('a file that is swept while the data folder is read-only makes the pin incomplete', async () => {
	const {home, session, profile} = await pinned();
	session.run('reviewer').prompt('Review it').save();
	// Permissions would not stop root, so the calls themselves fail.
	const refusals = ['mkdirSync', 'linkSync', 'writeFileSync'].map(call => {
		const real = fs[call];
		return vi.spyOn(fs, call).mockImplementation((...args) => {
			if (args.some(argument => String(argument).startsWith(profile.dataDir))) {
				throw Object.assign(new Error('EROFS'), {code: 'EROFS', syscall: call});
			}

			return real(...args);
		});
	});
	syncPins([profile]);
	for (const refusal of refusals) {
		refusal.mockRestore();
	}

	sweep(session);
	expect(await home.json(['list'])).toMatchObject([{pinTrouble: 'incomplete'}]);
	await home.run(['pin', session.id]);
	expect(await home.json(['list'])).toMatchObject([{pinTrouble: null}]);
});

test('asking about every pin lists each folder once', async () => {
	const home = createHome();
	const profile = await home.profile();
	const ids = Array.from({length: 20}, (_, index) => endSession(home, `task ${index}`).id);
	for (const id of ids) {
		pin(profile, readSession([profile], id));
	}

	const list = vi.spyOn(fs, 'readdirSync');
	onTestFinished(() => list.mockRestore());
	syncPins([profile]);
	const findProblem = createPinProblemFinder(profile);
	expect(ids.filter(id => findProblem(id))).toEqual([]);
	expect(list.mock.calls.length).toBeLessThan(ids.length);
});

test('a session that is swept while open, and goes on, is one session, and its second half is linked too', async () => {
	const {home, session, kept} = await pinned();
	fs.rmSync(session.path);
	session.prompt('Add the refunds').reply('Done.').save();
	expect(await home.run(['show', session.id])).toMatchObject({stdout: expect.stringMatching(/Work on ledger.*Add the refunds/s)});
	expect(await home.json(['list'])).toMatchObject([{name: 'ledger', prompts: 2, pinTrouble: null}]);
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({stdout: expect.stringContaining(`--resume ${kept}`)});

	session.prompt('Close the books').save();
	sweep(session);
	await home.run(['resume', session.id, '--print']);
	expect(read(session.path)).toBe(session.records.map(record => `${JSON.stringify(record)}\n`).join(''));
	expect(fs.readdirSync(path.dirname(kept))).toEqual([path.basename(kept)]);
});

test('saved output that is swept by itself is still searched, raises no alarm, and is put back', async () => {
	const {home, session, profile} = await pinned();
	const output = home.write(session.path.replace('.jsonl', '/tool-results/b1.txt'), 'reconciliation passed');
	syncPins([profile]);
	fs.rmSync(path.dirname(output), {recursive: true});
	expect(await home.json(['search', 'reconciliation'])).toMatchObject([{id: session.id}]);
	expect(checkFleet([profile], Object.values(await describeHome(home)))).toEqual([]);
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({stdout: expect.stringContaining(`--resume ${session.id}`)});
	expect(read(output)).toBe('reconciliation passed');
});

test('what a killed copy left is removed, even once the session is unpinned', async () => {
	const {home, session, kept, profile} = await pinned();
	await home.run(['unpin', session.id]);
	const [dead, living] = [4_194_305, process.pid].map(writer => home.write(`${kept}.${writer}.tmp`, 'half'));
	syncPins([profile]);
	expect([fs.existsSync(dead), fs.existsSync(living)]).toEqual([false, true]);
});

test.runIf(hasSecondFileSystem)('a copy grows by appending, and one that cannot says so in the row, `pin` and `doctor`', async () => {
	const home = createHome();
	home.env.XDG_DATA_HOME = fs.mkdtempSync('/dev/shm/ccm-');
	onTestFinished(() => fs.rmSync(home.env.XDG_DATA_HOME, {recursive: true}));
	const session = endSession(home, 'ledger');
	const [{path: kept}] = await home.json(['pin', session.id]);
	const {ino} = fs.statSync(kept);
	session.prompt('More').leave().save();
	await home.run(['index']);
	expect([fs.statSync(kept).ino, read(kept)]).toEqual([ino, read(session.path)]);

	// A limit on the size of files stops a write as a full disk does.
	session.prompt('word '.repeat(400_000)).save();
	const limited = (...args) => execa('sh', ['-c', 'ulimit -f 2000; exec "$@"', 'sh', process.execPath, cli, ...args], {env: home.env, extendEnv: false, reject: false});
	expect(await limited('pin', session.id)).toMatchObject({exitCode: 2, stderr: expect.stringContaining('could not be kept whole')});
	expect(await home.run(['list', '--no-refresh'])).toMatchObject({stdout: expect.stringContaining('pin is behind')});

	sweep(session);
	expect(await home.json(['list'])).toMatchObject([{pinTrouble: 'incomplete'}]);
	expect(await home.json(['doctor'])).toContainEqual(expect.objectContaining({check: 'pin-incomplete'}));
	expect(await home.run(['pin', session.id])).toMatchObject({exitCode: 0, stderr: expect.stringContaining('may be missing')});
	expect(await home.json(['list'])).toMatchObject([{pinTrouble: null}]);
});

test.runIf(hasSecondFileSystem)('across file systems it copies, says so, and restore brings the copy up to date', async () => {
	const home = createHome();
	home.env.XDG_DATA_HOME = fs.mkdtempSync('/dev/shm/ccm-');
	onTestFinished(() => fs.rmSync(home.env.XDG_DATA_HOME, {recursive: true}));
	const session = endSession(home, 'ledger');
	expect(await home.run(['pin', session.id])).toMatchObject({stdout: expect.stringContaining('holds a copy')});
	const text = read(session.prompt('More').leave().save().path);
	await home.run(['restore', '--dry-run']);
	sweep(session);
	await home.run(['resume', session.id, '--print']);
	expect(read(session.path)).toBe(text);
});

test('unpin leaves a live transcript alone', async () => {
	const {home, session, kept} = await pinned();
	expect(await home.run(['unpin', session.id])).toMatchObject({exitCode: 0});
	expect([fs.existsSync(session.path), fs.existsSync(kept)]).toEqual([true, false]);
	expect(await home.run(['unpin', session.id])).toMatchObject({exitCode: 1});
});

test('unpin asks before dropping the only copy', async () => {
	const {home, session, kept} = await pinned();
	sweep(session);
	expect(await home.run(['unpin', session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('--force')});
	const terminal = await openTerminal(home);
	for (const [reply, status, isKept] of [['', 130, true], ['y', 0, false]]) {
		await terminal.run(`clear; ccmuster unpin ${session.id}; echo "status $?"`);
		await terminal.waitUntilGone(/status \d/);
		await terminal.waitFor('only copy');
		await terminal.run(reply);
		await terminal.waitFor(`status ${status}`);
		expect(fs.existsSync(kept)).toBe(isKept);
	}
});

test('and before dropping a subagent’s run that only the pin still has', async () => {
	const {home, session, profile} = await pinned();
	const run = session.run('reviewer').prompt('Review it').save();
	syncPins([profile]);
	fs.rmSync(run.path);
	expect(await home.run(['unpin', session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('--force')});
});

test('pins made at once all survive, and a rebuild too', async () => {
	const home = createHome();
	const sessions = ['a', 'b', 'c', 'd'].map(name => endSession(home, name));
	await Promise.all(sessions.map(({id}) => home.run(['pin', id])));
	await home.run(['index', '--rebuild']);
	expect(Object.values(await describeHome(home)).map(({isPinned}) => isPinned)).toEqual([true, true, true, true]);
});

test.each(['{"version":2}', '{"vers'])('a pin that reads %s is left untouched, with what it keeps', async text => {
	const {home, session, kept, profile} = await pinned();
	const file = home.write(`${profile.dataDir}/pins/${session.id}.json`, text);
	for (const command of ['pin', 'unpin']) {
		expect(await home.run([command, session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining(file)});
	}

	syncPins([profile]);
	expect([read(file), fs.existsSync(kept)]).toEqual([text, true]);
});
