import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {describe, expect, test} from 'vitest';
import {day} from '../../../source/basics/time.js';
import {readSession} from '../../../source/catalog/load-session.js';
import {checkFleet} from '../../../source/doctor/checks/fleet.js';
import {describeSessions} from '../../../source/fleet/status/fleet.js';
import {
	bootedAt, describeFleet, describeHome, endSession, offered, touch, writePidFile,
} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';

async function states(home) {
	return Object.fromEntries(Object.entries(await describeHome(home)).map(([name, {state}]) => [name, state]));
}

describe('running', () => {
	test('a live process is busy or idle', async () => {
		const home = createHome();
		writePidFile(endSession(home, 'open', {isKilled: true}), {status: 'busy', tmux: 'w:@1.%1'});
		const {open} = await describeHome(home);
		expect(open).toMatchObject({state: 'running', process: {pid: process.pid, status: 'busy', tmux: 'w:@1.%1'}});
	});

	test('a session whose subagent needs permission shows the subagent’s command', async () => {
		const home = createHome();
		const call = (name, input) => ({type: 'tool_use', id: `toolu_${name}`, name, input});
		const session = endSession(home, 'open', {isKilled: true}).prompt('Go on').reply(call('Agent', {description: 'Deploy it'})).save();
		session.run('deployer').prompt('Deploy it').reply(call('Bash', {command: 'make deploy'})).save();
		writePidFile(session, {status: 'waiting', waitingFor: 'permission prompt'});
		expect(await home.json(['list', 'is:waiting'])).toMatchObject([{waitingFor: 'permission', pending: 'Bash: make deploy'}]);
	});

	test.runIf(process.platform === 'linux').each([
		['a reused pid', {procStart: '1'}, 'interrupted'],
		['another machine', {pidDomain: 'linux:0000:pid:[4026531836]'}, 'closed'],
		['a pid that is no process', {pid: 0}, 'closed'],
	])('%s is not running', async (_case, fields, state) => {
		const home = createHome();
		writePidFile(endSession(home, 'gone'), fields);
		expect(await states(home)).toEqual({gone: state});
	});
});

describe('the journal', () => {
	test('keeps an interruption whose traces are erased, through a rebuild and a headless run', async () => {
		const home = createHome();
		const session = endSession(home, 'idle');
		const {stdout: endedPid} = await execa('sh', ['-c', 'echo $$']);
		const pidFile = writePidFile(session, {pid: Number(endedPid), procStart: '1', startedAt: Date.now() - 1000});
		expect(await states(home)).toEqual({idle: 'interrupted'});

		fs.rmSync(pidFile);
		touch(session, Date.now());
		await home.run(['index', '--rebuild']);
		expect(await offered(home)).toEqual({idle: 'killed'});

		session.prompt('From cron', {entrypoint: 'sdk-cli'}).leave().save();
		expect(await offered(home)).toEqual({idle: 'killed'});
	});

	test('forgets one that is resumed by hand, and keeps the rest of its group', async () => {
		const home = createHome();
		const at = bootedAt - 60_000;
		endSession(home, 'older', {at: at - 600_000});
		const [first, second] = ['first', 'second', 'third'].map(name => endSession(home, name, {at}));
		expect(await offered(home)).toEqual({first: 'shutdown', second: 'shutdown', third: 'shutdown'});

		first.leave().save();
		const pidFile = writePidFile(second);
		expect(await states(home)).toEqual({older: 'closed', first: 'closed', second: 'running', third: 'interrupted'});
		fs.rmSync(pidFile);
		expect(await offered(home)).toEqual({third: 'shutdown'});
	});

	test('takes no stale or partial facts for a kill', async () => {
		const home = createHome();
		const profile = await home.profile();
		const witness = readSession([profile], endSession(home, 'witness', {typed: '/exit'}).id);
		const session = endSession(home, 'open', {isKilled: true, at: Date.now() - 9000});
		const stale = readSession([profile], session.id);
		expect(describeSessions([profile], [stale, witness])[0].state).toBe('interrupted');
		expect(describeFleet(profile, [{...stale, isPartial: true}, witness])[0].state).toBe('closed');
		session.leave().save();
		expect(describeFleet(profile, [stale, witness])[0].state).toBe('closed');
		expect(fs.existsSync(`${profile.dataDir}/journal`)).toBe(false);
	});

	test('takes back a shutdown that was seen before the history was', async () => {
		const home = createHome();
		const profile = await home.profile();
		const at = Date.now() - 1000;
		const withoutHistory = ['a', 'b'].map(name => readSession([profile], endSession(home, name, {at, typed: '/exit'}).id));
		expect(describeFleet(profile, withoutHistory).map(({state}) => state)).toEqual(['interrupted', 'interrupted']);
		expect(await states(home)).toEqual({a: 'closed', b: 'closed'});
	});

	test('restore and the index read an mtime alike, so either can take back what the other saw', async () => {
		const home = createHome();
		const at = Date.now() - 1000;
		const sessions = ['a', 'b'].map(name => endSession(home, name, {at}));
		for (const {path} of sessions) {
			fs.utimesSync(path, new Date(at), (at + 0.5) / 1000);
		}

		expect(await offered(home)).toEqual({a: 'shutdown', b: 'shutdown'});
		for (const session of sessions) {
			session.typed('/exit', at - 50).save();
			fs.utimesSync(session.path, new Date(at), (at + 0.5) / 1000);
		}

		expect(await states(home)).toEqual({a: 'closed', b: 'closed'});
	});

	test('a data folder that cannot be written fails nothing', async () => {
		const home = createHome();
		const at = Date.now() - 1000;
		endSession(home, 'a', {at});
		endSession(home, 'b', {at});
		home.write('.local/share', 'a file where the folder should be');
		expect(await offered(home)).toEqual({a: 'shutdown', b: 'shutdown'});
	});

	test.each([['{"version":1,"reason":', 'record-damaged'], ['{"version":2}', 'record-newer']])('%s is reported and left untouched', async (text, check) => {
		const home = createHome();
		const profile = await home.profile();
		endSession(home, 'witness', {typed: '/exit'});
		const file = home.write(`${profile.dataDir}/journal/interrupted/${endSession(home, 'killed', {isKilled: true}).id}.json`, text);
		const {stdout, stderr} = await home.run(['restore', '--dry-run']);
		expect(stdout).toContain('killed');
		expect(stderr).toContain(file);
		expect(checkFleet([profile], [])).toMatchObject([{check, path: file}]);
		await home.run(['restore', '--dismiss']);
		expect(fs.readFileSync(file, 'utf8')).toBe(text);
	});
});

test('restore, reading only tails, agrees with a reading of every transcript', async () => {
	const home = createHome();
	const down = bootedAt - 60_000;
	for (let index = 1; index <= 130; index++) {
		endSession(home, `past ${index}`, {at: down - (index * day / 10), isKilled: index % 25 === 0, typed: index % 2 ? '/exit' : undefined});
	}

	endSession(home, 'a', {at: down});
	endSession(home, 'perhaps', {at: down - 5000});
	touch(endSession(home, 'long tail').record({type: 'api-request-blob', text: 'x'.repeat(300_000)}).save(), down);
	const rows = await offered(home, {env: {XDG_DATA_HOME: home.at('other')}});
	expect(rows).toMatchObject({a: 'shutdown', 'long tail': 'shutdown', perhaps: 'shutdown?', 'past 25': 'killed'});
	expect(Object.keys(rows).sort()).toEqual(Object.values(await describeHome(home)).filter(({interruption}) => interruption).map(({name}) => name).sort());
});

test('each state has its filter', async () => {
	const home = createHome();
	writePidFile(endSession(home, 'open', {isKilled: true}));
	writePidFile(endSession(home, 'job', {at: Date.now() - 3000, isKilled: true, sessionKind: 'bg'}), {pid: process.ppid, kind: 'bg'});
	endSession(home, 'killed', {at: Date.now() - 5000, isKilled: true});
	await home.run(['pin', endSession(home, 'kept', {at: Date.now() - 7000, typed: '/exit'}).id]);
	for (const [filter, names] of Object.entries({running: ['job', 'open'], interrupted: ['killed'], pinned: ['kept'], background: ['job']})) {
		const rows = await home.json(['list', `is:${filter}`]);
		expect([filter, rows.map(({name}) => name).sort()]).toEqual([filter, names]);
	}
});

describe('expiry', () => {
	test.each([
		['by default', {}, {}, 30],
		['by the user’s setting', {cleanupPeriodDays: 90}, {}, 90],
		['sooner by the project’s', {}, {cleanupPeriodDays: 5}, 5],
		['not later by the project’s, since other launches sweep it too', {}, {cleanupPeriodDays: 90}, 30],
		['by default when the setting is refused', {cleanupPeriodDays: 0}, {}, 30],
	])('%s', async (_case, user, project, days) => {
		const home = createHome();
		home.write('.claude/settings.json', `\uFEFF${JSON.stringify(user)}\r\n`);
		home.write('work/app/.claude/settings.local.json', JSON.stringify(project));
		endSession(home, 'old', {typed: '/exit'});
		const {old} = await describeHome(home);
		expect(old.expiresAt).toBe(old.modifiedAt + (days * day));
	});

	test('never, for a setting past the last date', async () => {
		const home = createHome();
		home.write('.claude/settings.json', '{"cleanupPeriodDays": 999999999}');
		endSession(home, 'old');
		const {old} = await describeHome(home);
		expect(old.expiresAt).toBeUndefined();
	});

	test('the doctor warns of a named session in its last week, until it is pinned', async () => {
		const home = createHome();
		const {id} = endSession(home, 'at risk', {at: Date.now() - (27.5 * day), typed: '/exit'});
		endSession(home, 'safe', {at: Date.now() - (22 * day), typed: '/exit'});
		const findings = async () => checkFleet([await home.profile()], Object.values(await describeHome(home)));
		expect(await findings()).toMatchObject([{check: 'session-expiring', message: expect.stringContaining('“at risk” in 2d'), fix: expect.stringContaining(`ccmuster pin ${id}`)}]);
		await home.run(['pin', id]);
		expect(await findings()).toEqual([]);
	});
});
