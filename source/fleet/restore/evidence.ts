// Gathers what the interruption rule needs from pid files, jobs and the hook's records.
import {hour} from '../../basics/time.js';
import type {SessionActivity} from '../../catalog/session.js';
import {jobId, listJobIds, readJob} from '../../claude/state/jobs.js';
import {readLastRecords} from '../../claude/records/last-records.js';
import {isTerminalEntrypoint, readPidFiles, type PidFile} from '../../claude/state/pid-files.js';
import {checkLiveness, type Liveness} from '../../platform/processes.js';
import type {LiveProcess} from '../types.js';
import type {SessionEvidence} from './interruption-rule.js';
import {parseSessionId, type Journal} from './journal.js';

export type KnownProcess = PidFile & {liveness: Liveness};

export function readProcesses(claudeDir: string): KnownProcess[] {
	return readPidFiles(claudeDir).map(file => ({...file, liveness: checkLiveness(file)}));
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

export function gatherEvidence(claudeDir: string, sessions: SessionActivity[], processes: KnownProcess[], journal: Journal): SessionEvidence[] {
	const jobs = listJobIds(claudeDir);
	const evidenceById = new Map<string, SessionEvidence>();
	for (const {id, modifiedAt = 0, lastActiveAt, version, wasLeft, isLastRunHeadless, lastInput, teamMember} of sessions) {
		const job = jobs.size > 0 && jobs.has(jobId(id)) ? readJob(claudeDir, id) : undefined;
		evidenceById.set(id, {
			id,
			modifiedAt,
			lastActiveAt,
			version,
			wasLeft,
			isLastRunHeadless,
			lastInput,
			isTeammate: teamMember !== undefined,
			stoppedAt: job?.isStopped ? job.updatedAt : undefined,
		});
	}

	for (const {sessionId, liveness, isHeadless, updatedAt} of processes) {
		if (liveness === 'alive' || !isHeadless) {
			addProcess(evidenceById.get(sessionId), liveness, updatedAt);
		}
	}

	for (const key of journal.runs.keys()) {
		const evidence = evidenceById.get(parseSessionId(key));
		const run = evidence && journal.runs.read(key);
		if (run && run.endedAt === undefined) {
			addProcess(evidence, checkLiveness(run), run.startedAt);
		} else if (run?.endedAt !== undefined && run.endedAt > (evidence!.signal?.at ?? 0)) {
			evidence!.signal = {at: run.endedAt, isHungUp: run.isHungUp ?? false};
		}
	}

	return [...evidenceById.values()];
}

/** Adds the evidence that needs the transcript's last records, which the index does not hold. */
export function addLastRecords(evidence: SessionEvidence, transcript: string, journal: Journal): void {
	const last = readLastRecords(transcript);
	if (!last) {
		return;
	}

	const isLongAfter = (time: number) => evidence.modifiedAt - time > hour;
	// A run that is killed adds nothing to the recorded duration, so a resume that we saw counts as a start too.
	const startedBy = Math.max(last.startedBy, evidence.lastInput?.timestamp ?? 0, journal.handled.read(evidence.id)?.at ?? 0);
	evidence.isInApp = !isTerminalEntrypoint(last.entrypoint);
	evidence.isTouched = last.isFreshCopy || (last.labelsStart !== undefined && (evidence.wasLeft || isLongAfter(last.startedBy)));
	evidence.isExitTooLate = last.longestRun !== undefined && isLongAfter(startedBy + last.longestRun);
}

/** Adds what one process of the session shows: that it is live, that it died without cleaning up, or that it runs on another machine. */
function addProcess(evidence: SessionEvidence | undefined, liveness: Liveness, lastSeenAt: number): void {
	if (evidence && liveness === 'alive') {
		evidence.isLive = true;
	} else if (evidence) {
		const field = liveness === 'dead' ? 'abandonedAt' : 'seenElsewhereAt';
		evidence[field] = Math.max(evidence[field] ?? 0, lastSeenAt);
	}
}
