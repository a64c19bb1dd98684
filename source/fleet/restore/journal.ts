// What we know of sessions' endings after Claude Code's own evidence is gone. docs/files.md has the formats.
import {statIfExists} from '../../basics/files.js';
import {asObject, type JsonObject} from '../../basics/json.js';
import type {LaunchFlags} from '../../claude/launch/flags.js';
import {isInFuture} from '../../platform/clock.js';
import type {ProcessIdentity} from '../../platform/system.js';
import {RecordStore} from '../record-store.js';
import type {TmuxPlace} from '../tmux.js';
import type {FleetSession, Interruption} from '../types.js';

/** An interruption as first seen, with the transcript's mtime and size at that moment. */
export type RecordedInterruption = Interruption & {modifiedAt: number; size: number};

/** Whatever ended up to this moment needs no restoring. `isQuit` says that the hook saw the user quit. */
type HandledEnding = {
	at: number;
	isQuit: boolean;
	/** The transcript's mtime at that moment. A later write with an earlier date shows that the clock has been set back. */
	modifiedAt?: number;
	/** We only launched Claude Code, which may yet have failed. The interruption's record stays until the transcript shows otherwise. */
	isLaunch?: boolean;
};

/** The last time that we reopened a session, with the size that its transcript had. */
type Reopened = {at: number; size: number; wasMidTurn: boolean};

/** A process that the hook saw open a session, and not leave it on purpose. */
type HookedProcess = ProcessIdentity & {endedAt?: number; isHungUp?: boolean};

/** A session's latest launch. The first release stored only the flags. */
export type LaunchRecord = LaunchFlags & {
	/** Its command line could not be read. */
	areFlagsUnknown?: boolean;
	/** A hash of `claudeArguments`, if its inline `--settings` came from there. The JSON itself is never stored. */
	configuredHash?: number;
	pid?: number;
	seenAt?: number;
	/** When the hook saw it end. */
	endedAt?: number;
	tmuxSession?: string;
	tmuxPlace?: TmuxPlace;
};

/**
When the previous boot ended, and when a group of sessions last ended together. Both come from transcripts' mtimes, which a resume changes.
Say A was quit at 17:00 and B was shut down at 18:00. Once B is resumed, A's is the last write before boot, and without these times A
would seem to have ended with the shutdown.
*/
export type LastShutdownTimes = {
	previousBootEndedAt: number;
	latestGroupEndedAt: number;
	/** The same for endings that are dated in the future, which are compared only with each other. */
	futureGroupEndedAt?: number;
};

export type Journal = ReturnType<typeof openJournal>;

export const shutdownTimesKey = 'latest';

/** Keyed by session id, except `processes` (id and pid) and `shutdownTimes` (one record). */
export function openJournal(dataDir: string) {
	return {
		interrupted: new RecordStore<RecordedInterruption>(dataDir, 'journal/interrupted', ({reason, isCertain, endedAt, modifiedAt, size, tmuxSession = ''}) =>
			(reason === 'killed' || reason === 'shutdown') && typeof isCertain === 'boolean' && typeof tmuxSession === 'string'
			&& areNumbers(endedAt, modifiedAt, size)),
		handled: new RecordStore<HandledEnding>(dataDir, 'journal/settled', ({at}) => areNumbers(at)),
		reopened: new RecordStore<Reopened>(dataDir, 'journal/reopened', ({at, size}) => areNumbers(at, size)),
		processes: new RecordStore<HookedProcess>(dataDir, 'journal/runs', ({pid, pidDomain, startedAt, endedAt = 0}) =>
			typeof pidDomain === 'string' && areNumbers(pid, startedAt, endedAt)),
		flags: new RecordStore<LaunchRecord>(dataDir, 'journal/flags', ({kept, withheld, tmuxSession = '', tmuxPlace}) =>
			Array.isArray(kept) && kept.every(flag => isTextList(flag)) && isTextList(withheld) && typeof tmuxSession === 'string'
			&& (tmuxPlace === undefined || isTmuxPlace(tmuxPlace))),
		shutdownTimes: new RecordStore<LastShutdownTimes>(dataDir, 'journal/landmarks', ({previousBootEndedAt, latestGroupEndedAt, futureGroupEndedAt = 0}) =>
			areNumbers(previousBootEndedAt, latestGroupEndedAt, futureGroupEndedAt)),
	};
}

export function processKey(sessionId: string, pid: number): string {
	return `${sessionId}.${pid}`;
}

export function parseSessionId(key: string): string {
	return key.split('.', 1)[0]!;
}

/** Notes that the session was resumed, restored, dismissed or quit, so its earlier endings no longer count. */
export function markHandled(journal: Journal, sessionId: string, {at = Date.now(), isQuit = false, modifiedAt, isLaunch}: Partial<HandledEnding> = {}): void {
	journal.handled.write(sessionId, {at, isQuit, modifiedAt, isLaunch});
	if (!isLaunch) {
		journal.interrupted.remove(sessionId);
	}
}

/** Stops offering a session's present interruption, even one that is dated in the future, as when the clock is behind. */
export function markDismissed(journal: Journal, {id, interruption, modifiedAt}: FleetSession): void {
	markHandled(journal, id, {at: Math.max(Date.now(), interruption?.endedAt ?? 0), modifiedAt});
}

/** Notes that we launched Claude Code on the session at this time. */
export function markReopened(journal: Journal, session: FleetSession, at = Date.now()): void {
	const {id, path = '', interruption, ending, modifiedAt} = session;
	markHandled(journal, id, {at: Math.max(at, interruption?.endedAt ?? 0), modifiedAt, isLaunch: interruption && true});
	journal.reopened.write(id, {at, size: statIfExists(path)?.size ?? 0, wasMidTurn: interruption !== undefined && ending === 'cut-off'});
}

/** When the session was last reopened, if an interruption had left its turn unfinished. */
export function restoredMidTurnAt(journal: Journal, sessionId: string): number | undefined {
	const reopened = journal.reopened.read(sessionId);
	return reopened?.wasMidTurn && !isInFuture(reopened.at) ? reopened.at : undefined;
}

/** The stored times, without those that a wrong clock put in the future. */
export function readShutdownTimes(journal: Journal, now = Date.now()): LastShutdownTimes {
	const {previousBootEndedAt = 0, latestGroupEndedAt = 0, futureGroupEndedAt} = journal.shutdownTimes.read(shutdownTimesKey) ?? {};
	const believed = (time: number) => isInFuture(time, now) ? 0 : time;
	return {previousBootEndedAt: believed(previousBootEndedAt), latestGroupEndedAt: believed(latestGroupEndedAt), futureGroupEndedAt};
}

/** Gives a function that puts the session's records back as they are now. */
export function snapshotRecords({handled, interrupted, reopened}: Journal, sessionId: string): () => void {
	const rollBacks = [snapshot(interrupted, sessionId), snapshot(handled, sessionId), snapshot(reopened, sessionId)];
	return () => {
		for (const rollBack of rollBacks) {
			rollBack();
		}
	};
}

function snapshot<Value extends JsonObject>(store: RecordStore<Value>, key: string): () => void {
	const value = store.read(key);
	return () => {
		if (value) {
			store.write(key, value);
		} else {
			store.remove(key);
		}
	};
}

export function isTextList(value: unknown): value is string[] {
	return Array.isArray(value) && value.every(item => typeof item === 'string');
}

function isTmuxPlace(value: unknown): boolean {
	const {windowIndex, paneIndex, windowName = '', splits = ''} = asObject(value);
	return areNumbers(windowIndex, paneIndex) && isTextList([windowName, splits]);
}

function areNumbers(...values: unknown[]): boolean {
	return values.every(value => Number.isFinite(value));
}
