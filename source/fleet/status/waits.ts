// Which sessions cannot go on until the user answers.
import {minute} from '../../basics/time.js';
import {readJobs, type Job} from '../../claude/state/jobs.js';
import type {LiveProcess, SessionSource, Wait} from '../types.js';

/** By session id. */
export function findWaits(live: Map<string, LiveProcess>, blockedJobs: Map<string, Job>): Map<string, Wait> {
	const waits = new Map<string, Wait>();
	for (const [id, {waitingFor, statusSince}] of live) {
		if (waitingFor) {
			waits.set(id, {for: waitingFor, since: statusSince});
		}
	}

	for (const [id, {updatedAt}] of blockedJobs) {
		waits.set(id, {for: 'question', since: updatedAt || undefined});
	}

	return waits;
}

/**
The background jobs whose turn ended with a question that has no answer yet, by session id.
The pid file of such a job says `idle`, and after about an hour Claude Code ends its process.
*/
export function readBlockedJobs(claudeDir: string, source: SessionSource, live: Map<string, LiveProcess>): Map<string, Job> {
	const jobs = new Map(readJobs(claudeDir).filter(({isBlocked}) => isBlocked).map(job => [job.sessionId, job]));
	const sessions = jobs.size > 0 ? source.withIds([...jobs.keys()]) : [];
	const waiting = sessions.filter(({id, path, lastActiveAt = 0}) => {
		const process = live.get(id);
		const {updatedAt} = jobs.get(id)!;
		// A job that was answered through `claude --resume` in a terminal still says that it is blocked.
		const wasContinued = updatedAt > 0 && lastActiveAt > updatedAt + minute;
		return process ? process.isBackground && process.status === 'idle' : path !== undefined && !wasContinued;
	});
	return new Map(waiting.map(({id}) => [id, jobs.get(id)!]));
}
