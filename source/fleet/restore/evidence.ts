// Gathers what the interruption rule needs from pid files, jobs and the hook's records.
import {statIfExists} from '../../basics/files.js';
import {hour} from '../../basics/time.js';
import type {SessionActivity} from '../../catalog/session.js';
import {jobId, listJobIds, readJob, type Job} from '../../claude/state/jobs.js';
import {readLastRecords} from '../../claude/records/last-records.js';
import {isTerminalEntrypoint, readPidFiles, type PidFile} from '../../claude/state/pid-files.js';
import {isInFuture} from '../../platform/clock.js';
import {withLiveness, type Liveness} from '../../platform/processes.js';
import type {LiveProcess} from '../types.js';
import {exitWindow, type Clock, type SessionEvidence} from './interruption-rule.js';
import {parseSessionId, type Journal} from './journal.js';
import {endsInZeroBytes} from './transcript-tail.js';

export type KnownProcess = PidFile & {liveness: Liveness};

export function readProcesses(claudeDir: string): KnownProcess[] {
	return withLiveness(readPidFiles(claudeDir));
}

/** The live process of each session, by session id. Of several processes on one session, one with a terminal is the one to show. */
export function liveProcesses(processes: KnownProcess[]): Map<string, LiveProcess> {
	return new Map(processes
		.filter(({liveness}) => liveness === 'alive')
		.sort((a, b) => Number(b.isHeadless) - Number(a.isHeadless) || a.startedAt - b.startedAt)
		.map(({sessionId, pid, status, waitingFor, statusSince, isBackground, isHeadless, tmux}) => [sessionId, {
			pid, status, waitingFor, statusSince, isBackground, isHeadless, tmux,
		}]));
}

type EvidenceSources = {claudeDir: string; processes: KnownProcess[]; journal: Journal};

export function gatherEvidence(sessions: SessionActivity[], {claudeDir, processes, journal}: EvidenceSources, clock: Clock): SessionEvidence[] {
	const jobs = listJobIds(claudeDir);
	const evidenceById = new Map(sessions.map(session => {
		const job = jobs.size > 0 && jobs.has(jobId(session.id)) ? readJob(claudeDir, session.id) : undefined;
		return [session.id, {...transcriptEvidence(session, clock), ...job && jobEvidence(session, job)}];
	}));

	for (const {sessionId, liveness, isHeadless, isBackground, updatedAt} of processes) {
		const evidence = evidenceById.get(sessionId);
		if (evidence && (liveness === 'alive' || !isHeadless)) {
			addProcess(evidence, liveness, updatedAt, clock);
			evidence.restingJob = isBackground ? evidence.restingJob : undefined;
		}
	}

	addHookRecords(evidenceById, journal, clock);
	addUnfinishedLaunches(sessions, evidenceById, journal, clock);
	return [...evidenceById.values()];
}

/**
Whether a time that was stored about a session can be compared with its transcript's mtime. One in the future can only if the mtime
is too: after a boot with the clock two hours behind, all of a session's times are in the future, and still agree with each other.
*/
export function isBelievable(time: number, modifiedAt: number | undefined, {now}: Clock): boolean {
	return !isInFuture(time, now) || isInFuture(modifiedAt, now);
}

function transcriptEvidence(session: SessionActivity, clock: Clock): SessionEvidence {
	const {id, modifiedAt = 0, lastActiveAt, version, exitedCleanly, isLastLaunchHeadless, lastInput, teamMember} = session;
	return {
		id,
		modifiedAt,
		lastActiveAt,
		version,
		exitedCleanly,
		isLastLaunchHeadless,
		lastInput: lastInput && isBelievable(lastInput.timestamp, modifiedAt, clock) ? lastInput : undefined,
		isTeammate: teamMember !== undefined,
	};
}

/** A job's file stays when its session is continued in a terminal, so it says nothing about messages that came after it. */
function jobEvidence({lastActiveAt = 0}: SessionActivity, {isStopped, isFinished, isBlocked, updatedAt}: Job): Partial<SessionEvidence> {
	const state = isFinished ? 'finished' : (isBlocked ? 'blocked' : undefined);
	return {stoppedAt: isStopped ? updatedAt : undefined, restingJob: lastActiveAt <= updatedAt + exitWindow ? state : undefined};
}

function addHookRecords(evidenceById: Map<string, SessionEvidence>, journal: Journal, clock: Clock): void {
	const records = journal.processes.keys().flatMap(key => {
		const evidence = evidenceById.get(parseSessionId(key));
		const record = evidence && journal.processes.read(key);
		return record ? {...record, evidence} : [];
	});
	for (const {evidence, liveness, startedAt} of withLiveness(records.filter(({endedAt}) => endedAt === undefined))) {
		addProcess(evidence, liveness, startedAt, clock);
	}

	for (const {evidence, endedAt = 0, isHungUp = false} of records) {
		// The hook records no background runs, so this one was in a terminal.
		evidence.restingJob = undefined;
		if (endedAt > (evidence.signal?.at ?? 0) && isBelievable(endedAt, evidence.modifiedAt, clock)) {
			evidence.signal = {at: endedAt, isHungUp};
		}
	}
}

/**
Finds the sessions that we reopened or saw running before this boot, and that have written nothing since. Every orderly exit writes,
so they were killed. Only a pid file would otherwise show that, and the first `claude` after a power cut deletes those.
*/
function addUnfinishedLaunches(sessions: SessionActivity[], evidenceById: Map<string, SessionEvidence>, journal: Journal, {bootedAt}: Clock): void {
	const [reopenedIds, seenIds] = [new Set(journal.reopened.keys()), new Set(journal.flags.keys())];
	for (const {id, path = '', modifiedAt = 0} of sessions.filter(({exitedCleanly, modifiedAt = 0}) => exitedCleanly && modifiedAt < bootedAt)) {
		const reopened = reopenedIds.has(id) ? journal.reopened.read(id) : undefined;
		const seen = seenIds.has(id) ? journal.flags.read(id) : undefined;
		const seenAt = seen?.endedAt === undefined ? seen?.seenAt ?? 0 : 0;
		const openAt = Math.max(
			// What ended up to the moment of reopening is handled, so this run counts from just after it.
			reopened && reopened.size === statIfExists(path)?.size ? reopened.at + 1 : 0,
			seenAt > modifiedAt + exitWindow ? seenAt : 0,
		);
		if (openAt > 0 && openAt < bootedAt) {
			evidenceById.get(id)!.leftOpenAt = openAt;
		}
	}
}

/** Adds the evidence that needs the transcript's last records, which the index does not hold. */
export function addLastRecords(evidence: SessionEvidence, transcript: string, journal: Journal): void {
	const last = readLastRecords(transcript);
	if (!last) {
		return;
	}

	const isLongAfter = (time: number) => evidence.modifiedAt - time > hour;
	const handledAt = journal.handled.read(evidence.id)?.at ?? 0;
	// A run that is killed adds nothing to the recorded duration, so a resume that we saw counts as a start too.
	const startedBy = Math.max(last.startedBy, evidence.lastInput?.timestamp ?? 0, isInFuture(handledAt) ? 0 : handledAt);
	evidence.hasZeroTail = endsInZeroBytes(transcript);
	evidence.wasInEditorOrDesktop = !isTerminalEntrypoint(last.entrypoint);
	evidence.hasMisleadingMtime = last.isFreshCopy || (last.labelsStart !== undefined && (evidence.exitedCleanly || isLongAfter(last.startedBy)));
	evidence.isExitTooLate = last.longestRun !== undefined && isLongAfter(startedBy + last.longestRun);
}

/** Adds what one process of the session shows: that it is live, that it died without cleaning up, or that it runs on another machine. */
function addProcess(evidence: SessionEvidence, liveness: Liveness, lastSeenAt: number, clock: Clock): void {
	if (liveness === 'alive') {
		evidence.isLive = true;
	} else if (isBelievable(lastSeenAt, evidence.modifiedAt, clock)) {
		const field = liveness === 'dead' ? 'abandonedAt' : 'seenElsewhereAt';
		evidence[field] = Math.max(evidence[field] ?? 0, lastSeenAt);
	}
}
