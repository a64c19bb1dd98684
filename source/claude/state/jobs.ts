// `jobs/<short id>/state.json`: a background session, whether or not its process is alive.
import path from 'node:path';
import {listFolder, readObject} from '../../basics/files.js';
import {asText, asTime} from '../../basics/json.js';
import {isInFuture} from '../../platform/clock.js';

export type Job = {
	sessionId: string;
	/** Ended by `claude stop`. */
	isStopped: boolean;
	/** It gave its result, or failed. */
	isFinished: boolean;
	/** Its turn ended with a question. A job at a permission prompt is still `working`, and its pid file says that it waits. */
	isBlocked: boolean;
	/** What a blocked job asked. */
	question?: string;
	/** 0 if it is missing, or lies in the future. */
	updatedAt: number;
};

/** The short id that names a job's folder, and that `claude attach` takes. */
export function jobId(sessionId: string): string {
	return sessionId.slice(0, 8);
}

export function jobsFolder(claudeDir: string): string {
	return path.join(claudeDir, 'jobs');
}

export function listJobIds(claudeDir: string): Set<string> {
	return new Set(listFolder(jobsFolder(claudeDir)));
}

export function readJobs(claudeDir: string): Job[] {
	return [...listJobIds(claudeDir)].flatMap(id => readJobFile(claudeDir, id) ?? []);
}

export function readJob(claudeDir: string, sessionId: string): Job | undefined {
	const job = readJobFile(claudeDir, jobId(sessionId));
	return job?.sessionId === sessionId ? job : undefined;
}

function readJobFile(claudeDir: string, id: string): Job | undefined {
	const record = readObject(path.join(jobsFolder(claudeDir), id, 'state.json')) ?? {};
	const sessionId = asText(record.sessionId);
	if (sessionId === undefined) {
		return undefined;
	}

	const updatedAt = asTime(record.updatedAt) ?? 0;
	return {
		sessionId,
		isStopped: record.state === 'stopped',
		isFinished: record.state === 'done' || record.state === 'failed',
		isBlocked: record.state === 'blocked',
		question: asText(record.needs) ?? asText(record.detail),
		updatedAt: isInFuture(updatedAt) ? 0 : updatedAt,
	};
}
