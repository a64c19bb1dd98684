// When a repeating job is due. Service managers start a unit more often than that: at each login, at each periodic check and,
// in systemd, at every reload (systemd#31914). So the run itself keeps the time.
import process from 'node:process';
import {statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import {minute} from '../../basics/time.js';
import {findSessionTranscripts} from '../../catalog/kept.js';
import {isInFuture} from '../../platform/clock.js';
import {RecordStore} from '../record-store.js';
import {serviceStore} from './services.js';

/** The next run counts from `countsFrom`. For a run that was due at 9:00 and began at the 9:05 check, that is 9:00, so that runs do not drift. */
export type LastRun = {startedAt: number; countsFrom: number; exitCode?: number};

/** `since` stands in for the last run of a unit that was installed before runs were recorded. */
export type JobSchedule = {every: number; since?: number};

export function lastRunStore({dataDir}: Profile): RecordStore<LastRun> {
	return new RecordStore(dataDir, 'last-runs', ({startedAt, countsFrom, exitCode = 0}) =>
		[startedAt, countsFrom, exitCode].every(value => typeof value === 'number'));
}

/** How many minutes apart the service manager asks whether the job is due. Each divides an hour. */
export function minutesBetweenChecks(every: number): number {
	return [60, 15, 5].find(minutes => minutes * minute <= every / 12) ?? 1;
}

/**
When the job is next due. Undefined if it has never run, or if its last run is dated in the future, so that it is due now.
A damaged record throws, since passing over it would send the prompt at every check.
*/
export function nextRunAt(profile: Profile, id: string, {every, since}: JobSchedule): number | undefined {
	const runs = lastRunStore(profile);
	runs.protect(id);
	const from = runs.read(id)?.countsFrom ?? since;
	return from === undefined || isInFuture(from) ? undefined : from + every;
}

export function recordStart(profile: Profile, id: string, schedule: JobSchedule, now = Date.now()): LastRun {
	const dueAt = nextRunAt(profile, id, schedule) ?? now;
	const isOnTime = now - dueAt <= Math.min((minutesBetweenChecks(schedule.every) + 1) * minute, schedule.every);
	const run = {startedAt: now, countsFrom: isOnTime ? dueAt : now};
	lastRunStore(profile).write(id, run);
	return run;
}

/** The units of release 0.1.0 do not pass `--every`, so only the service manager's variables tell their runs from one by hand. */
export function scheduleOfOlderUnit(profile: Profile, id: string, unitName: string): JobSchedule | undefined {
	const {INVOCATION_ID, SYSTEMD_EXEC_PID, XPC_SERVICE_NAME} = process.env;
	// A desktop's terminals inherit INVOCATION_ID too. The pid, which systemd sets from version 248, is exact.
	const isFromSystemd = SYSTEMD_EXEC_PID === undefined ? INVOCATION_ID !== undefined && !process.stdin.isTTY : Number(SYSTEMD_EXEC_PID) === process.pid;
	const services = serviceStore(profile);
	if (!isFromSystemd && XPC_SERVICE_NAME !== unitName) {
		return undefined;
	}

	services.protect(id);
	const every = services.read(id)?.every;
	const writtenAt = Math.max(...findSessionTranscripts(profile, id).map(file => statIfExists(file)?.mtimeMs ?? 0));
	if (every === undefined) {
		return undefined;
	}

	const installedAt = statIfExists(services.pathOf(id))!.mtimeMs;
	return {every, since: writtenAt > installedAt ? Math.floor(writtenAt) : undefined};
}
