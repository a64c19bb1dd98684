// What we know of sessions' endings after Claude Code's own evidence is gone. docs/files.md has the formats.
import type {LaunchFlags} from '../../claude/launch/flags.js';
import type {ProcessIdentity} from '../../platform/system.js';
import {RecordStore} from '../record-store.js';
import type {Interruption} from '../types.js';

/** An interruption as first seen, with the transcript's mtime and size at that moment. */
export type RecordedInterruption = Interruption & {modifiedAt: number; size: number};

/** Whatever ended up to this moment needs no restoring. `isQuit` says that the hook saw the user quit. */
type HandledEnding = {at: number; isQuit: boolean};

/** A process that the hook saw open a session, and not leave it on purpose. */
type HookedProcess = ProcessIdentity & {endedAt?: number; isHungUp?: boolean};

/** A session's latest launch. The first release stored only the flags. */
export type LaunchRecord = LaunchFlags & {
	/** Its command line could not be read, as on macOS. */
	areFlagsUnknown?: boolean;
	pid?: number;
	seenAt?: number;
	/** When the hook saw it end. */
	endedAt?: number;
	tmuxSession?: string;
};

/**
When the previous boot ended, and when a group of sessions last ended together. Both come from transcripts' mtimes, which a resume changes.
Say A was quit at 17:00 and B was shut down at 18:00. Once B is resumed, A's is the last write before boot, and without these times A
would seem to have ended with the shutdown.
*/
export type LastShutdownTimes = {previousBootEndedAt: number; latestGroupEndedAt: number};

export type Journal = ReturnType<typeof openJournal>;

export const shutdownTimesKey = 'latest';

/** Keyed by session id, except `runs` (id and pid) and `shutdownTimes` (one record). */
export function openJournal(dataDir: string) {
	return {
		interrupted: new RecordStore<RecordedInterruption>(dataDir, 'journal/interrupted', ({reason, isCertain, endedAt, modifiedAt, size, tmuxSession = ''}) =>
			(reason === 'killed' || reason === 'shutdown') && typeof isCertain === 'boolean' && typeof tmuxSession === 'string'
			&& areNumbers(endedAt, modifiedAt, size)),
		handled: new RecordStore<HandledEnding>(dataDir, 'journal/settled', ({at}) => areNumbers(at)),
		runs: new RecordStore<HookedProcess>(dataDir, 'journal/runs', ({pid, pidDomain, startedAt, endedAt = 0}) =>
			typeof pidDomain === 'string' && areNumbers(pid, startedAt, endedAt)),
		flags: new RecordStore<LaunchRecord>(dataDir, 'journal/flags', ({kept, withheld, tmuxSession = ''}) =>
			Array.isArray(kept) && kept.every(flag => isTextList(flag)) && isTextList(withheld) && typeof tmuxSession === 'string'),
		shutdownTimes: new RecordStore<LastShutdownTimes>(dataDir, 'journal/landmarks', ({previousBootEndedAt, latestGroupEndedAt}) =>
			areNumbers(previousBootEndedAt, latestGroupEndedAt)),
	};
}

export function runKey(sessionId: string, pid: number): string {
	return `${sessionId}.${pid}`;
}

export function parseSessionId(key: string): string {
	return key.split('.', 1)[0]!;
}

/** Notes that the session was resumed, restored, dismissed or quit, so its earlier endings no longer count. */
export function markHandled(journal: Journal, sessionId: string, {at = Date.now(), isQuit = false}: Partial<HandledEnding> = {}): void {
	journal.handled.write(sessionId, {at, isQuit});
	journal.interrupted.remove(sessionId);
}

/** Gives a function that puts the session's records back as they are now. */
export function snapshotRecords({handled, interrupted}: Journal, sessionId: string): () => void {
	const [handledEnding, interruption] = [handled.read(sessionId), interrupted.read(sessionId)];
	return () => {
		if (interruption) {
			interrupted.write(sessionId, interruption);
		}

		if (handledEnding) {
			handled.write(sessionId, handledEnding);
		} else {
			handled.remove(sessionId);
		}
	};
}

export function isTextList(value: unknown): value is string[] {
	return Array.isArray(value) && value.every(item => typeof item === 'string');
}

function areNumbers(...values: unknown[]): boolean {
	return values.every(value => Number.isFinite(value));
}
