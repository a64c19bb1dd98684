import fs from 'node:fs';
import {parse} from 'plist';
import {expect, test} from 'vitest';
import {day, hour, minute} from '../../../source/basics/time.js';
import {lastRunStore, minutesBetweenChecks, nextRunAt, recordStart} from '../../../source/fleet/services/schedule.js';
import {endSession, fakeClaude, writePidFile} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';
import {runUnit} from '../../helpers/units.js';

async function scheduled(then, platform = 'systemd') {
	const home = createHome();
	for (const program of ['systemctl', 'launchctl']) {
		home.write(`bin/${program}`, '#!/bin/sh\n', {mode: 0o755});
	}

	const runs = fakeClaude(home, then);
	const session = endSession(home, 'job');
	const add = () => home.json(['service', 'add', session.id, '--prompt', 'Go', '--every', '3h', '--platform', platform]);
	const [{files: [unit]}] = await add();
	return {home, session, runs, unit, add, record: lastRunStore(await home.profile()).pathOf(session.id)};
}

test.each([minute, 90_000, hour, day, 7 * day])('a job that repeats every %i ms neither drifts nor catches up after sleep', async every => {
	const profile = await createHome().profile();
	const step = minutesBetweenChecks(every) * minute;
	const starts = [];
	const check = now => {
		if ((nextRunAt(profile, 'job', {every}) ?? 0) <= now) {
			starts.push(recordStart(profile, 'job', {every}, now).startedAt);
		}
	};

	const installedAt = 23_000;
	check(installedAt);
	for (let now = step; now <= (6 * every) + step; now += step) {
		check(now + 300);
	}

	expect(starts.map((at, index) => Math.floor((at - installedAt - (index * every)) / step))).toEqual(Array.from({length: 7}, () => 0));
	check(100 * every);
	check((100 * every) + every - 1);
	expect(starts.slice(7)).toEqual([100 * every]);
});

test('launchd looks at the clock, which it also does on waking', async () => {
	const {home, unit, runs} = await scheduled('', 'launchd');
	const agent = parse(fs.readFileSync(unit, 'utf8'));
	expect(agent.StartCalendarInterval).toEqual([0, 15, 30, 45].map(Minute => ({Minute})));
	expect(agent).not.toHaveProperty('StartInterval');
	await Promise.all([runUnit(home, unit), runUnit(home, unit)]);
	expect(runs()).toHaveLength(1);
	const [{files: [login]}] = await home.json(['service', 'install', '--platform', 'launchd']);
	expect(parse(fs.readFileSync(login, 'utf8')).ProcessType).toBe('Interactive');
});

test('a run that was refused is still due, one that was killed is not, and adding the job again starts afresh', async () => {
	const {home, session, unit, runs, add} = await scheduled('kill -9 $PPID');
	const pidFile = writePidFile(session);
	expect(await runUnit(home, unit)).toMatchObject({exitCode: 2, stderr: expect.stringContaining('two writers')});
	fs.rmSync(pidFile);
	expect(await runUnit(home, unit)).toMatchObject({signal: 'SIGKILL'});
	expect(await runUnit(home, unit)).toMatchObject({exitCode: 0});
	expect(runs()).toHaveLength(1);
	await add();
	await runUnit(home, unit);
	expect(runs()).toHaveLength(2);
});

test('a failure stays in the list after checks that found nothing due', async () => {
	const {home, session, unit} = await scheduled('exit 3');
	await home.run(['service', 'run', session.id, '--every', '3h', '--retry-delay', '0s']);
	expect(await runUnit(home, unit)).toMatchObject({exitCode: 0});
	const [{lastRunAt, nextRunAt: next, lastExitCode}] = await home.json(['service', 'list']);
	expect([Date.parse(next) - Date.parse(lastRunAt), lastExitCode]).toEqual([3 * hour, 3]);
	expect(await home.run(['service', 'list'])).toMatchObject({stdout: expect.stringMatching(/failed with exit code 3 · next in 2h/)});
});

test('a run with the clock a year ahead does not silence the job, and doctor reports it until the next', async () => {
	const {home, unit, runs, record} = await scheduled();
	const startedAt = Date.now() + (365 * day);
	home.write(record, JSON.stringify({version: 1, startedAt, countsFrom: startedAt}));
	const clockFindings = async () => {
		const findings = await home.json(['doctor']);
		return findings.filter(({check}) => check === 'time-in-future');
	};

	expect(await home.run(['service', 'list'])).toMatchObject({stdout: expect.stringContaining('at a time in the future · due now')});
	expect(await clockFindings()).toMatchObject([{path: record, severity: 'warning'}]);
	await runUnit(home, unit);
	await runUnit(home, unit);
	expect(runs()).toHaveLength(1);
	expect(await clockFindings()).toEqual([]);
});

test('with a damaged record of the last run, nothing is sent', async () => {
	const {home, unit, runs, record} = await scheduled();
	home.write(record, '{"version":1,"startedAt":"soon"}');
	expect(await runUnit(home, unit)).toMatchObject({exitCode: 2, stderr: expect.stringContaining(record)});
	expect(runs()).toEqual([]);
});
