// `jobs/<short id>/state.json`: a background session, whether or not its process is alive.
import path from 'node:path';
import {listFolder, readObject} from '../../basics/files.js';
import {asTime} from '../../basics/json.js';

type Job = {
	/** Ended by `claude stop`. */
	isStopped: boolean;
	updatedAt: number;
};

/** The short id that names a job's folder, and that `claude attach` takes. */
export function jobId(sessionId: string): string {
	return sessionId.slice(0, 8);
}

export function listJobIds(claudeDir: string): Set<string> {
	return new Set(listFolder(path.join(claudeDir, 'jobs')));
}

export function readJob(claudeDir: string, sessionId: string): Job | undefined {
	const record = readObject(path.join(claudeDir, 'jobs', jobId(sessionId), 'state.json'));
	return record?.sessionId === sessionId ? {isStopped: record.state === 'stopped', updatedAt: asTime(record.updatedAt) ?? 0} : undefined;
}
