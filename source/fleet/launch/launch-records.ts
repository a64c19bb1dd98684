// How and where each session was last launched. Claude Code stores neither, so both are read from the live process.
import {attempt} from '../../basics/errors.js';
import {hashText} from '../../basics/hash.js';
import {second} from '../../basics/time.js';
import type {Session} from '../../catalog/session.js';
import {readJoinedLaunchFlags, readLaunchFlags} from '../../claude/launch/flags.js';
import {readPidFiles, parseTmuxSession} from '../../claude/state/pid-files.js';
import {readConfig} from '../../config/config.js';
import {isInFuture} from '../../platform/clock.js';
import type {CommandLine} from '../../platform/system.js';
import {openJournal, type Journal, type LaunchRecord} from '../restore/journal.js';
import {isOnWindowsHost, readCommandLines} from '../../platform/processes.js';
import type {KnownProcess} from '../restore/evidence.js';
import {describePanes, type TmuxPane} from '../tmux.js';

type ObservedLaunch = Pick<LaunchRecord, 'tmuxSession' | 'tmuxPlace'> & {sessionId: string; pid: number; directory: string; commandLine?: CommandLine};

// The hook may run a little before the pid file is written, and the last message may follow the hook.
const hookSlack = 5 * second;

// An open picker records after every change on disk, and asking tmux each time would be wasteful.
const tmuxCheckInterval = 10 * second;
const tmuxCheckedAt = new Map<string, number>();

export function recordLaunch(journal: Journal, {sessionId, pid, directory, commandLine, tmuxSession, tmuxPlace}: ObservedLaunch): void {
	const flags = typeof commandLine === 'string' ? readJoinedLaunchFlags(commandLine, directory) : readLaunchFlags(commandLine ?? [], directory);
	const configuredHash = flags.withheld.includes('--settings') ? hashConfiguredSettings(commandLine!) : undefined;
	journal.flags.write(sessionId, {
		...flags, configuredHash, areFlagsUnknown: commandLine === undefined, pid, seenAt: Date.now(), tmuxSession, tmuxPlace,
	});
}

/** Nothing if the command line has a `--settings` that did not come from `claudeArguments`. */
function hashConfiguredSettings(commandLine: CommandLine): number | undefined {
	const configured = attempt(() => readConfig().claudeArguments.join(' ')) ?? '';
	return [commandLine].flat().join(' ').replace(configured, '').includes('--settings') ? undefined : hashText(configured);
}

/**
Records the launches of the running sessions, and follows them when the user renames or moves their tmux windows.
The hooks alone are not enough: they do not run under `--restricted` or without the user's settings, and may not be installed.
*/
export function recordLiveLaunches(dataDir: string, processes: KnownProcess[]): void {
	const journal = openJournal(dataDir);
	const live = processes
		.filter(process => process.liveness === 'alive' && !process.isHeadless && !process.isBackground && !isOnWindowsHost(process))
		.map(process => ({process, known: readLaunchRecord(journal, process)}));
	const unrecorded = live.filter(({known}) => !known).map(({process}) => process.pid);
	const commandLines = readCommandLines(unrecorded);
	const panes = live.some(({process}) => process.tmux !== undefined) ? describePanesIfDue(dataDir, unrecorded.length > 0) : [];
	for (const {process: {sessionId, pid, cwd = '/', tmux}, known} of live) {
		const pane = panes.find(({address}) => address === tmux);
		const location = {tmuxSession: parseTmuxSession(tmux) ?? known?.tmuxSession, tmuxPlace: pane?.place ?? known?.tmuxPlace};
		attempt(() => {
			if (!known) {
				recordLaunch(journal, {sessionId, pid, directory: cwd, commandLine: commandLines.get(pid), ...location});
			} else if (JSON.stringify({...known, ...location}) !== JSON.stringify(known)) {
				journal.flags.write(sessionId, {...known, ...location});
			}
		});
	}
}

/** The record of this very process's launch, if there is one. */
function readLaunchRecord(journal: Journal, {sessionId, pid, startedAt}: KnownProcess): LaunchRecord | undefined {
	const record = journal.flags.read(sessionId);
	const seenAt = record?.seenAt ?? 0;
	const isEarlierLaunch = seenAt + hookSlack < startedAt && !isInFuture(startedAt);
	return record?.pid !== pid || isEarlierLaunch || isInFuture(seenAt) ? undefined : record;
}

function describePanesIfDue(dataDir: string, hasNewLaunch: boolean): TmuxPane[] {
	const checkedAt = tmuxCheckedAt.get(dataDir);
	if (!hasNewLaunch && checkedAt !== undefined && performance.now() - checkedAt < tmuxCheckInterval) {
		return [];
	}

	tmuxCheckedAt.set(dataDir, performance.now());
	return describePanes();
}

/** Whether the record describes the session's latest launch. It does not if the session has run since without our seeing it. */
export function isLatestLaunch(record: LaunchRecord | undefined, session: Session): boolean {
	if (!record || record.areFlagsUnknown === true || isInFuture(record.seenAt) || isInFuture(record.endedAt)) {
		return false;
	}

	const {pid, seenAt = Number.POSITIVE_INFINITY, endedAt = Number.POSITIVE_INFINITY} = record;
	const ranSince = !session.isLastLaunchHeadless && (session.lastActiveAt ?? 0) > endedAt + hookSlack;
	return !ranSince && !readPidFiles(session.claudeDir).some(file =>
		file.sessionId === session.id && !file.isHeadless && file.pid !== pid && file.startedAt > seenAt);
}
