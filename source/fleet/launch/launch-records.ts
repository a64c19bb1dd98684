// How and where each session was last launched. Claude Code stores neither, so both are read from the live process.
import {second} from '../../basics/time.js';
import type {Session} from '../../catalog/session.js';
import {readLaunchFlags} from '../../claude/launch/flags.js';
import {readPidFiles, parseTmuxSession} from '../../claude/state/pid-files.js';
import {openJournal, type Journal, type LaunchRecord} from '../restore/journal.js';
import {readArguments} from '../../platform/processes.js';
import {ignoreErrors} from '../record-store.js';
import type {KnownProcess} from '../restore/evidence.js';

type ObservedLaunch = {sessionId: string; pid: number; directory: string; tmuxSession?: string};

// The hook may run a little before the pid file is written, and the last message may follow the hook.
const hookSlack = 5 * second;

export function recordLaunch(journal: Journal, {sessionId, pid, directory, tmuxSession}: ObservedLaunch): void {
	const argv = readArguments(pid);
	journal.flags.write(sessionId, {
		...readLaunchFlags(argv ?? [], directory), areFlagsUnknown: argv === undefined, pid, seenAt: Date.now(), tmuxSession,
	});
}

/**
Records the launches of the running sessions.
The hooks alone are not enough: they do not run under `--restricted` or without the user's settings, and may not be installed.
*/
export function recordLiveLaunches(dataDir: string, processes: KnownProcess[]): void {
	const journal = openJournal(dataDir);
	for (const {liveness, isHeadless, isBackground, sessionId, pid, cwd = '/', startedAt, tmux} of processes) {
		if (liveness !== 'alive' || isHeadless || isBackground) {
			continue;
		}

		const known = journal.flags.read(sessionId);
		const tmuxSession = parseTmuxSession(tmux);
		ignoreErrors(() => {
			if (known?.pid !== pid || known.seenAt! + hookSlack < startedAt) {
				recordLaunch(journal, {sessionId, pid, directory: cwd, tmuxSession});
			} else if (tmuxSession !== undefined && known.tmuxSession !== tmuxSession) {
				journal.flags.write(sessionId, {...known, tmuxSession});
			}
		});
	}
}

/** Whether the record describes the session's latest launch. It does not if the session has run since without our seeing it. */
export function isLatestLaunch(record: LaunchRecord | undefined, session: Session): boolean {
	if (!record || record.areFlagsUnknown) {
		return false;
	}

	const {pid, seenAt = Number.POSITIVE_INFINITY, endedAt = Number.POSITIVE_INFINITY} = record;
	const ranSince = !session.isLastRunHeadless && (session.lastActiveAt ?? 0) > endedAt + hookSlack;
	return !ranSince && !readPidFiles(session.claudeDir).some(file =>
		file.sessionId === session.id && !file.isHeadless && file.pid !== pid && file.startedAt > seenAt);
}
