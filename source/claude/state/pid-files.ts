// `sessions/<pid>.json`: one for each running process, and left behind by one that was killed.
import path from 'node:path';
import {listFolder, readObject} from '../../basics/files.js';
import {asNumber, asText, asTime} from '../../basics/json.js';
import {isInFuture} from '../../platform/clock.js';

export type ProcessStatus = 'busy' | 'idle' | 'waiting';

export type WaitingFor = 'permission' | 'question' | 'dialog';

export type PidFile = {
	pid: number;
	sessionId: string;
	cwd?: string;
	/** The machine and pid namespace in which `pid` means something. */
	pidDomain?: string;
	/** When the process began: on Linux, in clock ticks since boot. */
	procStart?: string;
	startedAt: number;
	updatedAt: number;
	status: ProcessStatus;
	waitingFor?: WaitingFor;
	/** When `status` last changed. */
	statusSince?: number;
	/** True while it is idle, and also while it is busy only with a background shell. */
	isTurnOver: boolean;
	/** When it was last given a prompt. */
	promptedAt?: number;
	isBackground: boolean;
	isHeadless: boolean;
	/** The tmux pane that it runs in, as `session:@window.%pane`. */
	tmux?: string;
};

// `shell` is a finished turn whose background shell still runs, which `claude agents` calls busy too.
const statuses = new Map<unknown, ProcessStatus>([['busy', 'busy'], ['shell', 'busy'], ['waiting', 'waiting']]);
const waitReasons = new Map<unknown, WaitingFor>([['permission prompt', 'permission'], ['sandbox request', 'permission'], ['input needed', 'question']]);

export function readPidFiles(claudeDir: string): PidFile[] {
	const folder = path.join(claudeDir, 'sessions');
	return listFolder(folder).filter(name => /^\d+\.json$/.test(name)).flatMap(name => readPidFile(path.join(folder, name)) ?? []);
}

/** Whether a session was started by `claude -p` or an SDK. `kind` does not tell, since their pid files also say "interactive". */
export function isHeadlessEntrypoint(entrypoint: string | undefined): boolean {
	return entrypoint?.startsWith('sdk') ?? false;
}

/** Whether a session belongs in a terminal. Other entrypoints, such as `claude-vscode` and `claude-desktop`, are chats in an app. */
export function isTerminalEntrypoint(entrypoint = 'cli'): boolean {
	return entrypoint === 'cli' || isHeadlessEntrypoint(entrypoint);
}

/** The name of the tmux session in a pid file's `session:@window.%pane`. */
export function parseTmuxSession(place: string | undefined): string | undefined {
	return /^(.+):@\d+\.%\d+$/s.exec(place ?? '')?.[1];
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
		cwd: asText(record.cwd),
		pidDomain: asText(record.pidDomain),
		procStart: asText(record.procStart),
		startedAt,
		updatedAt: Math.max(startedAt, asTime(record.updatedAt) ?? 0),
		status: statuses.get(record.status) ?? 'idle',
		waitingFor: record.status === 'waiting' ? waitReasons.get(record.waitingFor) ?? 'dialog' : undefined,
		statusSince: asPastTime(record.statusUpdatedAt),
		isTurnOver: record.status === 'shell' || !statuses.has(record.status),
		promptedAt: asPastTime(record.promptedAt),
		isBackground: record.kind === 'bg',
		isHeadless: isHeadlessEntrypoint(asText(record.entrypoint)),
		tmux: asText(record.tmux),
	};
}

/** A time in the future was written by a wrong clock, and says nothing. */
function asPastTime(value: unknown): number | undefined {
	const time = asTime(value);
	return time === undefined || isInFuture(time) ? undefined : time;
}
