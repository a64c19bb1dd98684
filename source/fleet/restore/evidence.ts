// Gathers what the interruption rule needs from pid files, jobs and the hook's records.
import {hour} from '../../basics/time.js';
import type {SessionActivity} from '../../catalog/session.js';
import {jobId, listJobIds, readJob} from '../../claude/state/jobs.js';
import {readLastRecords} from '../../claude/records/last-records.js';
import {isTerminalEntrypoint, readPidFiles, type PidFile} from '../../claude/state/pid-files.js';
import type {SessionEvidence} from './interruption-rule.js';
import {sessionOfKey, type Journal} from './journal.js';
import {checkLiveness, type Liveness} from '../../platform/processes.js';
import type {LiveProcess} from '../types.js';

export type KnownProcess = PidFile & {liveness: Liveness};

export function readProcesses(claudeDir: string): KnownProcess[] {
	return readPidFiles(claudeDir).map(file => ({...file, liveness: checkLiveness(file)}));
}

/** By session id. Of several processes on one session, one with a terminal is the one to show. */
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
	const traces = new Map<string, SessionEvidence>();
	for (const {id, modifiedAt = 0, lastActiveAt, version, wasLeft, isLastRunHeadless, lastInput, teamMember} of sessions) {
		const job = jobs.size > 0 && jobs.has(jobId(id)) ? readJob(claudeDir, id) : undefined;
		traces.set(id, {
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
			addProcess(traces.get(sessionId), liveness, updatedAt);
		}
	}

	for (const key of journal.runs.keys()) {
		const trace = traces.get(sessionOfKey(key));
		const run = trace && journal.runs.read(key);
		if (run && run.endedAt === undefined) {
			addProcess(trace, checkLiveness(run), run.startedAt);
		} else if (run?.endedAt !== undefined && run.endedAt > (trace!.signal?.at ?? 0)) {
			trace!.signal = {at: run.endedAt, isHungUp: run.isHungUp ?? false};
		}
	}

	return [...traces.values()];
}

/** Adds what only the transcript's last records can tell. */
export function addLastRecords(trace: SessionEvidence, transcript: string, journal: Journal): void {
	const last = readLastRecords(transcript);
	if (!last) {
		return;
	}

	const isLongAfter = (time: number) => trace.modifiedAt - time > hour;
	// A run that is killed adds nothing to the recorded duration, so a resume that we saw counts as a start too.
	const startedBy = Math.max(last.startedBy, trace.lastInput?.timestamp ?? 0, journal.settled.read(trace.id)?.at ?? 0);
	trace.isInApp = !isTerminalEntrypoint(last.entrypoint);
	trace.isTouched = last.isFreshCopy || (last.labelsStart !== undefined && (trace.wasLeft || isLongAfter(last.startedBy)));
	trace.isExitTooLate = last.longestRun !== undefined && isLongAfter(startedBy + last.longestRun);
}

function addProcess(trace: SessionEvidence | undefined, liveness: Liveness, lastSeenAt: number): void {
	if (trace && liveness === 'alive') {
		trace.isLive = true;
	} else if (trace) {
		const field = liveness === 'dead' ? 'abandonedAt' : 'seenElsewhereAt';
		trace[field] = Math.max(trace[field] ?? 0, lastSeenAt);
	}
}
