// The rule for which sessions were cut off, as a pure function. docs/restoring.md words it for users.
import {day, hour, second} from '../../basics/time.js';
import {isExitCommand} from '../../claude/records/slash-commands.js';
import {isInFuture} from '../../platform/clock.js';
import type {Interruption} from '../types.js';
import type {LastShutdownTimes} from './journal.js';

/** Older endings are ignored. The time that the machine was off does not count. */
export const maximumAge = 7 * day;
/** After this long with the machine off, nobody expects their sessions back. */
const longestDowntime = 90 * day;
/** An exit command reaches the history at most this long before the transcript's last write. */
export const exitWindow = 2 * second;
/** Processes signalled together end within this of each other. Quitting by hand takes three times as long. */
export const groupGap = 250;
/** A staged shutdown may spread its endings over this long. */
export const shutdownWindow = 30 * second;
/** A resume touches the transcript within this of its pid file's last update. */
const touchSlack = second;
/** Closing a single terminal is usually deliberate, so its session is offered only for this long. */
const hangUpLifetime = hour;
/** A burst of this many mtimes, with hardly a transcript older than it, is a copy of the folder. */
const copyMinimum = 10;
const copyShare = 0.8;
/** However old, this many of the newest transcripts show what a release writes and whether the folder was copied. */
export const recentSampleSize = 100;

/** What the disk says of one session's last run. */
export type SessionEvidence = {
	id: string;
	/** The transcript's mtime. */
	modifiedAt: number;
	lastActiveAt?: number;
	version?: string;
	exitedCleanly: boolean;
	isLastLaunchHeadless: boolean;
	lastInput?: {text: string; timestamp: number};
	isLive?: boolean;
	isTeammate?: boolean;
	/** Closing VS Code signals all of its chats at once, which looks just like a shutdown. The desktop app does the same. */
	wasInEditorOrDesktop?: boolean;
	/** Its mtime is not that of an exit: the file was copied, or a script added a name or tag to a session that had long been closed. */
	hasMisleadingMtime?: boolean;
	/** Its mtime is too late to be its exit. For example, it started on Monday and recorded ten minutes of running, but is dated Friday. */
	isExitTooLate?: boolean;
	/** The last update of another machine's pid file for it. If that is since our boot, it may well be open there. */
	seenElsewhereAt?: number;
	/** The last sign of life from a process of this machine that died without tidying up. */
	abandonedAt?: number;
	/** It was open at this moment before boot, and its transcript shows no exit since. */
	leftOpenAt?: number;
	/** Its transcript ends in the zero bytes that a power cut leaves. */
	hasZeroTail?: boolean;
	/** It is a background job with nothing to do. Claude Code ends all such jobs together once they have been idle for a while. */
	restingJob?: 'finished' | 'blocked';
	/** When `claude stop` ended it. */
	stoppedAt?: number;
	/** The hook saw it end without a quit: it was signalled, or its terminal closed. */
	signal?: {at: number; isHungUp: boolean};
};

export type Clock = {now: number; bootedAt: number};

export type InterruptionVerdict = {
	interruptions: Map<string, Interruption>;
	/** Sessions whose mtime is shown to be no shutdown: left on purpose, or copied. */
	explained: Set<string>;
	shutdownTimes: LastShutdownTimes;
};

const noShutdownTimes: LastShutdownTimes = {previousBootEndedAt: 0, latestGroupEndedAt: 0};

/** Decides which sessions were interrupted. Give it every session that was modified from `evidenceStart` on. */
export function findInterruptions(sessions: SessionEvidence[], clock: Clock, known = noShutdownTimes): InterruptionVerdict {
	const sorted = sessions.toSorted((a, b) => a.modifiedAt - b.modifiedAt);
	const previousBootEndedAt = previousBootEnd(sorted.map(session => session.modifiedAt), clock, known);
	const oldest = oldestEnding(clock, previousBootEndedAt);
	const copied = findCopiedTranscripts(sorted);
	const versionsWithExitRecord = new Set(sessions.filter(session => session.exitedCleanly).map(session => session.version));
	const verdict: InterruptionVerdict = {interruptions: new Map(), explained: new Set(), shutdownTimes: {...known, previousBootEndedAt}};
	const endings: SessionEvidence[] = [];
	for (const session of sorted.filter(session => !session.isLive && !session.isLastLaunchHeadless && !session.isTeammate)) {
		const isMtimeMisleading = copied.has(session) || (session.hasMisleadingMtime === true && !lastSignal(session));
		const endedAt = Math.max(isMtimeMisleading ? session.lastActiveAt ?? 0 : session.modifiedAt, session.abandonedAt ?? 0, session.leftOpenAt ?? 0);
		if (session.restingJob !== 'finished' && wasKilled(session, versionsWithExitRecord)) {
			if (endedAt >= oldest) {
				const isCertain = !session.wasInEditorOrDesktop && (wasAbandoned(session) || (session.seenElsewhereAt ?? 0) < clock.bootedAt);
				verdict.interruptions.set(session.id, {reason: 'killed', isCertain, endedAt});
			}
		} else if (wasLeftOnPurpose(session) || isMtimeMisleading || session.restingJob) {
			verdict.explained.add(session.id);
		} else if (session.modifiedAt >= oldest) {
			endings.push(session);
		}
	}

	addShutdowns(verdict, endings, clock, known);
	return verdict;
}

/** Transcripts modified before this play no part in the rule, so nobody need read them. */
export function evidenceStart(modifiedTimes: number[], clock: Clock, known = noShutdownTimes): number {
	const sampleStart = Float64Array.from(modifiedTimes).sort().at(-recentSampleSize) ?? 0;
	return Math.min(sampleStart, oldestEnding(clock, previousBootEnd(modifiedTimes, clock, known)));
}

/** Picks, from the orderly endings that nothing explains, those that look like a shutdown: several at once, a signal, or the last before boot. */
function addShutdowns({interruptions, shutdownTimes}: InterruptionVerdict, endings: SessionEvidence[], clock: Clock, known: LastShutdownTimes): void {
	const {together, atShutdown, atEarlierShutdown} = findShutdownGroups(endings.filter(session => isReliable(session)), shutdownTimes, clock, known);
	for (const session of endings) {
		const signal = isReliable(session) ? lastSignal(session) : undefined;
		const isCertain = together.has(session) || (signal !== undefined && (!signal.isHungUp || atShutdown.includes(session)));
		const isRecentHangUp = signal !== undefined && signal.at >= Math.max(clock.bootedAt, clock.now - hangUpLifetime);
		if (isCertain || endsPreviousBoot(session, shutdownTimes, clock) || isRecentHangUp || atEarlierShutdown.includes(session)) {
			interruptions.set(session.id, {reason: 'shutdown', isCertain, endedAt: signal?.at ?? session.modifiedAt});
		}
	}
}

/** The groups that ended together. It also brings `shutdownTimes` up to date with them. */
function findShutdownGroups(reliable: SessionEvidence[], shutdownTimes: LastShutdownTimes, clock: Clock, known: LastShutdownTimes) {
	const {now, bootedAt} = clock;
	const beforeBoot = groupByEndTime(reliable.filter(({modifiedAt}) => modifiedAt < bootedAt));
	const sinceBoot = latestGroup(groupByEndTime(reliable.filter(({modifiedAt}) => modifiedAt >= bootedAt && !isInFuture(modifiedAt, now))));
	const inFuture = latestGroup(groupByEndTime(reliable.filter(({modifiedAt}) => isInFuture(modifiedAt, now))));

	// Once the sessions of the shutdown have been resumed, the ones that ended before them must not move up to take their place.
	const last = beforeBoot.at(-1) ?? [];
	const knownBeforeBoot = known.latestGroupEndedAt < bootedAt ? known.latestGroupEndedAt : shutdownTimes.previousBootEndedAt;
	const atShutdown = last.length > 0 && endsPreviousBoot(last.at(-1)!, shutdownTimes, clock) && endTime(last) >= knownBeforeBoot - exitWindow ? last : [];
	const together = new Set([
		...atShutdown.length > 1 ? atShutdown : [],
		...endTime(sinceBoot) >= known.latestGroupEndedAt ? sinceBoot : [],
		...endTime(inFuture) >= (known.futureGroupEndedAt ?? 0) ? inFuture : [],
	]);

	// Nothing records the boots before the last. A group that we never saw may be an earlier reboot, or only a closed tmux session.
	const earlier = latestGroup(beforeBoot.filter(group => group !== atShutdown));
	const atEarlierShutdown = endTime(earlier) > Math.max(known.previousBootEndedAt, known.latestGroupEndedAt) ? earlier : [];

	shutdownTimes.latestGroupEndedAt = Math.max(known.latestGroupEndedAt, endTime(atShutdown), endTime(sinceBoot));
	if (inFuture.length > 0) {
		shutdownTimes.futureGroupEndedAt = Math.max(known.futureGroupEndedAt ?? 0, endTime(inFuture));
	}

	return {together, atShutdown, atEarlierShutdown};
}

function isReliable(session: SessionEvidence): boolean {
	return !session.wasInEditorOrDesktop && (!session.isExitTooLate || lastSignal(session) !== undefined);
}

function endsPreviousBoot({modifiedAt}: SessionEvidence, {previousBootEndedAt}: LastShutdownTimes, {bootedAt}: Clock): boolean {
	return modifiedAt < bootedAt && previousBootEndedAt - modifiedAt <= shutdownWindow;
}

function latestGroup(groups: SessionEvidence[][]): SessionEvidence[] {
	return groups.findLast(group => group.length > 1) ?? [];
}

function endTime(group: SessionEvidence[]): number {
	return group.at(-1)?.modifiedAt ?? 0;
}

function wasKilled(session: SessionEvidence, versionsWithExitRecord: Set<string | undefined>): boolean {
	const {exitedCleanly, version, hasZeroTail = false, leftOpenAt} = session;
	const lacksExitRecord = !exitedCleanly && version !== undefined && versionsWithExitRecord.has(version);
	return !wasStopped(session) && (wasAbandoned(session) || lacksExitRecord || hasZeroTail || leftOpenAt !== undefined);
}

/**
Whether a dead process's pid file describes the session's last run. It may not: if a session is killed on Monday, and resumed and
quit on Tuesday, Monday's pid file can still be there. The orderly exit after that file's last update gives this away.
*/
function wasAbandoned({abandonedAt, exitedCleanly, modifiedAt, lastInput}: SessionEvidence): boolean {
	return abandonedAt !== undefined && !(exitedCleanly && (modifiedAt > abandonedAt + touchSlack || (lastInput?.timestamp ?? 0) > abandonedAt));
}

function wasStopped({stoppedAt, modifiedAt}: SessionEvidence): boolean {
	return stoppedAt !== undefined && modifiedAt <= stoppedAt + exitWindow;
}

function wasLeftOnPurpose(session: SessionEvidence): boolean {
	const {lastInput, modifiedAt} = session;
	const isExit = lastInput !== undefined && Math.abs(modifiedAt - lastInput.timestamp) <= exitWindow && isExitCommand(lastInput.text);
	return wasStopped(session) || (isExit && !lastSignal(session));
}

/** The signal that the hook saw, unless the session has run since. */
function lastSignal({signal, modifiedAt}: SessionEvidence): SessionEvidence['signal'] {
	return signal && modifiedAt <= signal.at + exitWindow ? signal : undefined;
}

/**
The transcripts whose mtime comes from a copy of the folder, such as `cp -r`: a burst of mtimes with hardly any older ones.
A large file may split a copy into two bursts, so those already found to be copies do not count as older.
*/
function findCopiedTranscripts(sorted: SessionEvidence[]): Set<SessionEvidence> {
	const copied = new Set<SessionEvidence>();
	let seen = 0;
	for (const burst of groupByEndTime(sorted)) {
		seen += burst.length;
		// A headless run ends with its last message, so only a copy gives it a much later mtime.
		const hasLateHeadlessRun = burst.some(({isLastLaunchHeadless, modifiedAt, lastActiveAt = modifiedAt}) => isLastLaunchHeadless && modifiedAt - lastActiveAt > hour);
		const isSuspect = burst.length >= copyMinimum || hasLateHeadlessRun;
		if (isSuspect && copied.size + burst.length >= seen * copyShare) {
			for (const session of burst) {
				copied.add(session);
			}
		}
	}

	return copied;
}

function groupByEndTime(sorted: SessionEvidence[]): SessionEvidence[][] {
	const groups: SessionEvidence[][] = [];
	let previous = Number.NEGATIVE_INFINITY;
	for (const session of sorted) {
		if (session.modifiedAt - previous > groupGap) {
			groups.push([]);
		}

		groups.at(-1)!.push(session);
		previous = session.modifiedAt;
	}

	return groups;
}

/** Nothing records when the machine went down, so the last write before boot stands for it. */
function previousBootEnd(modifiedTimes: number[], {bootedAt}: Clock, known: LastShutdownTimes): number {
	let latest = 0;
	for (const time of [known.previousBootEndedAt, known.latestGroupEndedAt, ...modifiedTimes]) {
		latest = time < bootedAt && time > latest ? time : latest;
	}

	return latest;
}

/** The earliest ending that is still offered: `maximumAge` ago, not counting the time for which the machine was off. */
function oldestEnding({now, bootedAt}: Clock, previousBootEndedAt: number): number {
	const uptime = now - bootedAt;
	return uptime >= maximumAge ? now - maximumAge : Math.max(previousBootEndedAt - (maximumAge - uptime), bootedAt - longestDowntime);
}
