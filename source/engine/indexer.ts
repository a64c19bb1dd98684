// The picker's background indexer: a process of its own, so that it can be stopped at any moment.
import {once} from 'node:events';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {listPaths, statIfExists} from '../basics/files.js';
import type {Profile} from '../config/profile.js';
import type {Progress} from '../catalog/catalog.js';
import {readNewest} from '../catalog/read/newest-sessions.js';
import {projectsFolder, sessionFolder} from '../claude/layout.js';
import {readPidFiles} from '../claude/state/pid-files.js';
import {jobId, jobsFolder, readJob} from '../claude/state/jobs.js';
import {isAlive} from '../platform/processes.js';
import {serializeError} from './failure.js';
import {Pace} from './pace.js';
import type {WorkerEvent, EngineOptions} from './protocol.js';
import {FolderWatch} from './watch.js';
import {Workspace} from './workspace.js';

const watchLimits = {folders: 96, newestSessions: 8};
const milliseconds = {settle: 100, transcriptLag: 1000, liveness: 3000, shortestPoll: 60_000, longestPoll: 300_000};
// The poll for changes that no watcher covers comes after this many times the length of a refresh, so a large fleet costs no more while idle.
const pollFactor = 1000;
const longJobBytes = 32 * 1024 * 1024;

export async function run(): Promise<void> {
	process.once('disconnect', () => process.exit());
	const [{profiles}] = await once(process, 'message') as [EngineOptions];
	const workspace = new Workspace(profiles);

	let changed = new AbortController();
	let urgent = new AbortController();
	let waiting = serializeWaitingSessions(profiles);
	let hasRefreshed = false;
	const watch = new FolderWatch(watchLimits.folders, (folder, name) => {
		// The cache is watched only to notice that another process has dropped the index.
		if (!profiles.some(({cacheDir}) => cacheDir === folder) || (name.endsWith('.db') && !statIfExists(path.join(folder, name))?.size)) {
			changed.abort();
		}

		// A session that needs the user is shown at once, and the refresh that reads its question does not wait for the pause to end.
		const isStatusFile = profiles.some(({claudeDir}) => folder === path.join(claudeDir, 'sessions') || path.dirname(folder) === jobsFolder(claudeDir));
		const waitingNow = isStatusFile ? serializeWaitingSessions(profiles) : waiting;
		if (waitingNow !== waiting) {
			waiting = waitingNow;
			send({kind: 'status'});
			urgent.abort();
			// Claude Code may write the call a moment after it says that it waits.
			setTimeout(() => urgent.abort(), milliseconds.transcriptLag);
		}
	});

	// A process that is killed leaves its pid file as it was, so no watcher tells of it.
	let pids: number[] = [];
	setInterval(() => pids.every(pid => isAlive(pid)) || changed.abort(), milliseconds.liveness);

	const pace = new Pace();
	for (;;) {
		// Only the slow poll checks the subagent transcripts of old sessions. A refresh that a watcher asked for skips them.
		const isThorough = hasRefreshed && !changed.signal.aborted;
		const isFirst = !hasRefreshed;
		hasRefreshed = true;
		changed = new AbortController();
		urgent = new AbortController();
		pids = profiles.flatMap(({claudeDir}) => readPidFiles(claudeDir)).map(({pid}) => pid).filter(pid => isAlive(pid));
		const usageBefore = process.cpuUsage();
		await refresh(workspace, {isFirst, isThorough});
		if (watch.follow(foldersToWatch(profiles))) {
			changed.abort();
		}

		const {user, system} = process.cpuUsage(usageBefore);
		const cost = (user + system) / 1000;
		const poll = Math.min(Math.max(cost * pollFactor, milliseconds.shortestPoll), milliseconds.longestPoll);
		await sleep(isFirst ? 0 : pace.restAfter(cost), undefined, {signal: urgent.signal}).catch(() => undefined);
		await sleep(poll, undefined, {signal: changed.signal}).catch(async () => sleep(milliseconds.settle));
	}
}

function send(event: WorkerEvent): void {
	process.send!(event, () => undefined);
}

/** Who waits and since when, as text that can be compared. */
function serializeWaitingSessions(profiles: Profile[]): string {
	const waiting = profiles.flatMap(({claudeDir}) => readPidFiles(claudeDir).filter(({status, isBackground, sessionId}) =>
		status === 'waiting' || (isBackground && status === 'idle' && readJob(claudeDir, sessionId)?.isBlocked)));
	return JSON.stringify(waiting.map(({pid, statusSince}) => [pid, statusSince]));
}

async function refresh(workspace: Workspace, {isFirst, isThorough}: Record<'isFirst' | 'isThorough', boolean>): Promise<void> {
	let hasLoweredPriority = false;
	const onProgress = (progress: Progress) => {
		const isLongJob = progress.kind === 'reading' && progress.total > longJobBytes;
		// Progress makes every screen reload, which a few new turns are not worth.
		if (isFirst || isLongJob || progress.kind === 'waiting') {
			send({kind: 'progress', progress});
		}

		// The newest sessions are on screen after the first batch, and typing matters more than indexing the rest.
		if (isLongJob) {
			os.setPriority(os.constants.priority.PRIORITY_LOW);
			hasLoweredPriority = true;
		}
	};

	try {
		const writeError = await workspace.use(async () => workspace.refresh({onProgress, isThorough}));
		send(writeError ? {kind: 'failed', failure: serializeError(writeError)} : {kind: 'refreshed'});
		// A priority cannot be raised again, and on a busy machine a low one would make every new wait late. The picker starts another indexer.
		if (hasLoweredPriority && !writeError) {
			await sleep(milliseconds.settle);
			process.exit();
		}
	} catch (error) {
		workspace.close();
		send({kind: 'failed', failure: serializeError(error)});
	}
}

function foldersToWatch(profiles: Profile[]): string[] {
	const transcripts = readNewest(profiles).sessions.flatMap(session => session.path ?? []);
	const projects = profiles.flatMap(({claudeDir}) => listPaths(projectsFolder(claudeDir)))
		.map(folder => ({folder, modified: statIfExists(folder)?.mtimeMs ?? 0}))
		.sort((a, b) => b.modified - a.modified);
	return [
		...profiles.flatMap(({claudeDir, cacheDir, dataDir}) => [
			claudeDir,
			...['projects', 'sessions', 'tasks', 'teams', 'jobs'].map(name => path.join(claudeDir, name)),
			...['names', 'hidden', 'seen'].map(name => path.join(dataDir, name)),
			...readPidFiles(claudeDir).filter(({isBackground}) => isBackground).map(({sessionId}) => path.join(jobsFolder(claudeDir), jobId(sessionId))),
			cacheDir,
		]),
		...transcripts.slice(0, watchLimits.newestSessions).flatMap(file => [path.dirname(file), path.join(sessionFolder(file), 'subagents')]),
		...projects.map(({folder}) => folder),
	];
}
