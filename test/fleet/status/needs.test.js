// Which sessions need the user, as `list` and `status` tell it.
import fs from 'node:fs';
import {execa} from 'execa';
import {expect, onTestFinished, test} from 'vitest';
import {day, hour, minute} from '../../../source/basics/time.js';
import {openJournal} from '../../../source/fleet/restore/journal.js';
import {readSavedCounts} from '../../../source/fleet/status/saved-counts.js';
import {readFirstRun, seenStore, setDismissed} from '../../../source/fleet/status/seen.js';
import {describeHome, endSession} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';
import {Transcript} from '../../helpers/transcript.js';
import {openSession, usedHome} from './open-session.js';

const call = (name, input) => ({type: 'tool_use', id: 'toolu_1', name, input});
const apiError = session => session.reply('API Error: 529 Overloaded', {isApiErrorMessage: true});

/** By name: how its turn ends, what its pid file says, and what it needs. */
const cases = {
	permission: [session => session.reply(call('Bash', {command: 'make'})), {status: 'waiting', waitingFor: 'permission prompt'}, 'permission'],
	dialog: [session => session.reply('Done.'), {status: 'waiting', waitingFor: 'dialog open'}, 'answer'],
	asks: [session => session.reply('Half is done. Should I go on?'), {}, 'answer'],
	'asks beside a server': [session => session.reply('It runs. Shall I commit?'), {status: 'shell'}, 'answer'],
	'asks before a large record': [session => session.reply('Shall I commit?').record({type: 'filler', text: 'x'.repeat(50_000)}), {}, 'answer'],
	failed: [apiError, {}, 'failed'],
	finished: [session => session.reply('Done.'), {}, 'unseen'],
	'opened since': [session => session.reply('Done.'), {startedAt: Date.now()}, null],
	'asks, and opened since': [session => session.reply('Should I go on?'), {startedAt: Date.now()}, 'answer'],
	'prompted since': [session => session.reply('Should I go on?'), {promptedAt: Date.now()}, null],
	'prompted in the future': [session => session.reply('Done.'), {promptedAt: Date.now() + day, startedAt: Date.now() + day}, 'unseen'],
	busy: [session => session.reply('Should I go on?'), {status: 'busy'}, null],
	headless: [session => session.reply('Should I go on?'), {entrypoint: 'sdk-cli'}, null],
};

test('each kind of need is found, and `status` counts what `list` shows without an index', async () => {
	const home = await usedHome();
	for (const [name, [end, pidFile]] of Object.entries(cases)) {
		openSession(home, name, end, pidFile);
	}

	new Transcript(home).prompt('Go').name('closed').reply('Should I go on?').leave().typed('/exit').save();
	endSession(home, 'killed', {isKilled: true});
	const needing = Object.keys(cases).filter(name => cases[name][2]);
	const running = Object.keys(cases).length;
	expect(await home.json(['status'])).toEqual([{needsYou: needing.length, running, interrupted: 1}]);
	expect(await home.run(['status'])).toMatchObject({exitCode: 0, stdout: `${needing.length} need you · ${running} running · 1 interrupted`, stderr: ''});
	expect(fs.readdirSync(home.at('.cache'), {recursive: true}).filter(file => file.includes('.db'))).toEqual([]);

	const rows = await home.json(['list']);
	const expected = Object.fromEntries(Object.entries(cases).map(([name, row]) => [name, row[2]]));
	expect(Object.fromEntries(rows.map(({name, needs}) => [name, needs]))).toEqual({...expected, closed: null, killed: null});
	expect(rows.find(({name}) => name === 'asks').lastReply).toBe('Half is done. Should I go on?');
	expect(Array.from(await home.json(['list', 'is:needs-you']), ({name}) => name).sort()).toEqual(needing.sort());
});

test('`status` follows every change, though it keeps its last answer', async () => {
	const home = await usedHome();
	const profile = await home.profile();
	const child = execa('sleep', ['600'], {reject: false});
	onTestFinished(() => child.kill());
	endSession(home, 'left', {typed: '/exit', at: Date.now() - (2 * hour)});
	const session = openSession(home, 'work', session => session, {status: 'busy', pid: child.pid});
	const counts = async () => Object.values(await countWhileKept(home, profile));
	expect(await counts()).toEqual([0, 1, 0]);

	// Claude Code may say that it is idle before it has written the reply.
	session.setStatus({status: 'idle'});
	expect(await counts()).toEqual([0, 1, 0]);
	session.reply('Should I go on?').save();
	expect(await counts()).toEqual([1, 1, 0]);
	const {work} = await describeHome(home);
	setDismissed(profile, session.id, work.need, true);
	expect(await counts()).toEqual([0, 1, 0]);
	child.kill('SIGKILL');
	await child;
	expect(await counts()).toEqual([0, 0, 1]);
	await home.run(['restore', '--dismiss', session.id]);
	expect(await counts()).toEqual([0, 0, 0]);
	endSession(home, 'killed', {isKilled: true});
	expect(await counts()).toEqual([0, 0, 1]);
	fs.writeFileSync(`${profile.cacheDir}/status.json`, '{"counts":');
	fs.writeFileSync(`${profile.cacheDir}/status-scan.json`, '{"teammates":1}');
	expect(await counts()).toEqual([0, 0, 1]);
});

/** The first answer after a change. It then asks until an answer is kept, so that the next change has one to displace. */
async function countWhileKept(home, profile) {
	const [first] = await home.json(['status']);
	await expect.poll(async () => {
		await home.run(['status']);
		return readSavedCounts(profile);
	}).toEqual(first);
	return first;
}

test('`status` prints nothing when there is nothing to say', async () => {
	expect(await createHome().run(['status'], {stripFinalNewline: false})).toMatchObject({exitCode: 0, stdout: '', stderr: ''});
});

test.each([['never run', undefined], ['run with its clock a year ahead', 365 * day]])('where ccmuster was %s, only later turns are unseen', async (_, offset) => {
	const home = createHome();
	if (offset) {
		readFirstRun(await home.profile(), Date.now() + offset).record();
	}

	const session = openSession(home, 'work', session => session.reply('Done.'));
	expect(await home.json(['list'])).toMatchObject([{needs: null}]);
	session.time = Date.now();
	session.prompt('More').reply('Done again.').save();
	expect(await home.json(['list'])).toMatchObject([{needs: 'unseen'}]);
});

test('a dismissal lasts until the next turn, even if the dismissed turn was dated in the future', async () => {
	const home = await usedHome();
	const profile = await home.profile();
	const session = openSession(home, 'work', session => session.reply('Should I go on?'));
	const {work} = await describeHome(home);
	setDismissed(profile, session.id, work.need, true);
	expect(await describeHome(home)).toMatchObject({work: {need: undefined}});
	seenStore(profile).write(session.id, {since: Date.now() + day, isDismissed: true});
	session.prompt('Yes').reply('And the rest?').save();
	expect(await describeHome(home)).toMatchObject({work: {need: {kind: 'answer'}}});
});

test('a session that was restored in mid-turn is unfinished until it is prompted', async () => {
	const home = await usedHome();
	const session = openSession(home, 'work', session => session.reply(call('Bash', {command: 'make'})));
	expect(await describeHome(home)).toMatchObject({work: {need: undefined}});
	const {dataDir} = await home.profile();
	openJournal(dataDir).reopened.write(session.id, {at: Date.now() - minute, wasMidTurn: true, size: 0});
	expect(await describeHome(home)).toMatchObject({work: {need: {kind: 'unfinished'}}});
	session.setStatus({startedAt: Date.now() - hour, promptedAt: Date.now()});
	expect(await describeHome(home)).toMatchObject({work: {need: undefined}});
});
