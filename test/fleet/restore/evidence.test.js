// Restore is certain only on evidence.
import fs from 'node:fs';
import process from 'node:process';
import {expect, onTestFinished, test, vi} from 'vitest';
import {day, hour} from '../../../source/basics/time.js';
import {readSession} from '../../../source/catalog/load-session.js';
import {checkLiveness, identifyProcess} from '../../../source/platform/processes.js';
import {readFleet, inMemorySource} from '../../../source/fleet/status/fleet.js';
import {bootedAt, endSession, offered, touch} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';

const pair = ['a', 'b'];

/** Its last message was three days ago, and it then stayed open for each of these times. */
function idleSession(home, name, ...durations) {
	const session = endSession(home, name, {at: Date.now() - (3 * day), isKilled: true});
	for (const totalDuration of durations) {
		session.record({type: 'cost-state', sessionId: session.id, startTime: session.time, totalDuration});
	}

	return session.save();
}

test.each(['claude-vscode', 'claude-desktop'])('a chat in %s is never restored unasked', async entrypoint => {
	const home = createHome();
	const at = Date.now() - 5000;
	for (const name of pair) {
		endSession(home, name, {at, entrypoint});
		endSession(home, `${name} at shutdown`, {at: bootedAt - 60_000, entrypoint});
	}

	endSession(home, 'killed', {entrypoint, isKilled: true});
	expect(await offered(home)).toEqual({'a at shutdown': 'shutdown?', 'b at shutdown': 'shutdown?', killed: 'killed?'});
});

test('names and tags added from outside are no exits', async () => {
	const home = createHome();
	const sessions = pair.map((name, index) => endSession(home, name, {at: Date.now() - ((index + 1) * day), typed: '/exit'}));
	const at = Date.now() - 5000;
	touch(sessions[0].name('a').save(), at);
	touch(sessions[1].record({type: 'tag', tag: 'billing'}).save(), at);
	expect(await offered(home)).toEqual({});
});

test('and they do not end an interruption that was seen before', async () => {
	const home = createHome();
	const [first] = pair.map(name => endSession(home, name, {at: bootedAt - 60_000}));
	await offered(home);
	first.name('renamed').save();
	expect(await offered(home)).toEqual({renamed: 'shutdown', b: 'shutdown'});
});

test.each([
	['still open, going by its recorded duration', [3 * day], {a: 'shutdown', b: 'shutdown'}],
	['reopened and left idle, which leaves the time unknown', [1000, hour], {a: 'shutdown', b: 'shutdown'}],
	['long closed, and since copied or touched', [1000], {}],
])('an mtime days after the last message: %s', async (_case, durations, expected) => {
	const home = createHome();
	const at = Date.now() - 5000;
	for (const name of pair) {
		touch(idleSession(home, name, ...durations), at);
	}

	expect(await offered(home)).toEqual(expected);
});

test('old transcripts that are copied in are neither shut down nor killed today', async ({skip}) => {
	const home = createHome();
	const at = Date.now() - (60 * day);
	const texts = [...pair.map(name => endSession(home, name, {at})), endSession(home, 'killed', {at, isKilled: true})]
		.map(({path}) => [path, fs.readFileSync(path)]);
	endSession(home, 'yesterday', {at: bootedAt - day, typed: '/exit'});
	for (const [path, text] of texts) {
		fs.rmSync(path);
		fs.writeFileSync(path, text);
		skip(fs.statSync(path).birthtimeMs === 0, 'This file system does not record when a file was made.');
	}

	expect(await offered(home)).toEqual({});
});

test('a session last touched four months before this boot is not offered', async () => {
	const home = createHome();
	for (const name of pair) {
		endSession(home, name, {at: bootedAt - (120 * day)});
	}

	expect(await offered(home)).toEqual({});
});

test('a kill is dated by the last activity, and says so', async () => {
	const home = createHome();
	endSession(home, 'witness', {typed: '/exit'});
	endSession(home, 'killed', {at: Date.now() - 545_000, isKilled: true});
	expect(await home.run(['restore', '--dry-run'])).toMatchObject({stdout: expect.stringContaining('killed, last active 9m ago')});
});

test.runIf(process.platform === 'linux')('a process that exists but cannot be looked at is not dead', () => {
	const mark = {...identifyProcess(process.pid), procStart: '1'};
	expect(checkLiveness(mark)).toBe('dead');
	const read = vi.spyOn(fs, 'readFileSync').mockImplementation(() => {
		throw new Error('EACCES');
	});
	onTestFinished(() => read.mockRestore());
	expect([checkLiveness(mark), checkLiveness({...mark, pid: 4_194_305})]).toEqual(['alive', 'dead']);
});

test('reading the fleet loads only recent sessions, and writes nothing until it is told to', async () => {
	const home = createHome();
	const profile = await home.profile();
	const killed = readSession([profile], endSession(home, 'killed', {isKilled: true}).id);
	const past = Array.from({length: 10_000}, (_, index) => ({
		...killed, id: `past-${index}`, exitedCleanly: true, modifiedAt: bootedAt - ((index + 1) * day), lastInput: {text: '/exit', timestamp: bootedAt - day},
	}));
	const source = inMemorySource([killed, ...past]);
	const loads = vi.spyOn(source, 'modifiedSince');
	const fleet = readFleet([profile], source);
	expect(loads.mock.results.flatMap(({value}) => value)).toHaveLength(100);
	expect(fleet.idsThatAre('interrupted')).toEqual([killed.id]);
	expect(fs.existsSync(profile.dataDir)).toBe(false);
	fleet.record();
	expect(fs.readdirSync(`${profile.dataDir}/journal/interrupted`)).toEqual([`${killed.id}.json`]);
});
