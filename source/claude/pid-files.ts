// `sessions/<pid>.json`: one for each running process, and left behind by one that was killed.
import path from 'node:path';
import {listFolder, readObject} from '../basics/files.js';
import {asNumber, asText, asTime} from '../basics/json.js';

export type PidFile = {
	pid: number;
	sessionId: string;
	/** The machine and pid namespace in which `pid` means something. */
	pidDomain?: string;
	/** When the process began: on Linux, in clock ticks since boot. */
	procStart?: string;
	startedAt: number;
	updatedAt: number;
	status: 'busy' | 'idle';
	isBackground: boolean;
	isHeadless: boolean;
	tmux?: string;
};

export function readPidFiles(claudeDir: string): PidFile[] {
	const folder = path.join(claudeDir, 'sessions');
	return listFolder(folder).filter(name => /^\d+\.json$/.test(name)).flatMap(name => readPidFile(path.join(folder, name)) ?? []);
}

/** `-p` and the SDKs. Their pid files say `kind: "interactive"` all the same. */
export function isHeadlessEntrypoint(entrypoint: string | undefined): boolean {
	return entrypoint?.startsWith('sdk') ?? false;
}

function readPidFile(file: string): PidFile | undefined {
	const record = readObject(file) ?? {};
	const pid = asNumber(record.pid) ?? 0;
	const sessionId = asText(record.sessionId);
	const startedAt = asTime(record.startedAt);
	if (!Number.isInteger(pid) || pid < 1 || sessionId === undefined || startedAt === undefined) {
		return undefined;
	}

	return {
		pid,
		sessionId,
		pidDomain: asText(record.pidDomain),
		procStart: asText(record.procStart),
		startedAt,
		updatedAt: Math.max(startedAt, asTime(record.updatedAt) ?? 0),
		status: record.status === 'busy' ? 'busy' : 'idle',
		isBackground: record.kind === 'bg',
		isHeadless: isHeadlessEntrypoint(asText(record.entrypoint)),
		tmux: asText(record.tmux),
	};
}
