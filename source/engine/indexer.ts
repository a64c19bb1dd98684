// The picker's background indexer: a process of its own, so that it can be stopped at any moment.
import {once} from 'node:events';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {listFolder, statIfExists} from '../basics/files.js';
import type {Profile} from '../config/profile.js';
import type {Progress} from '../catalog/catalog.js';
import {readNewest} from '../catalog/read/newest-sessions.js';
import {projectsFolder, sessionFolder} from '../claude/layout.js';
import {readPidFiles} from '../claude/state/pid-files.js';
import {jobId, jobsFolder, readJob} from '../claude/state/jobs.js';
import {serializeError} from './failure.js';
import type {WorkerEvent, EngineOptions} from './protocol.js';
import {FolderWatch} from './watch.js';
import {Workspace} from './workspace.js';

const watchLimits = {folders: 96, newestSessions: 8};
const milliseconds = {settle: 100, longestRest: 3000, shortestPoll: 60_000, longestPoll: 300_000};
// Pauses, as multiples of how long the last refresh took. After a refresh of 50 ms it rests for 400 ms, so that busy agents cannot keep
// it busy too. It polls for changes that no watcher covers less often on a large fleet, which then costs no more while idle.
const factors = {rest: 8, poll: 500};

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
		}
	});

	for (;;) {
		// Only the slow poll checks the subagent transcripts of old sessions. A refresh that a watcher asked for skips them.
		const isThorough = hasRefreshed && !changed.signal.aborted;
		hasRefreshed = true;
		changed = new AbortController();
		urgent = new AbortController();
		const startedAt = performance.now();
		await refresh(workspace, isThorough);
		if (watch.follow(foldersToWatch(profiles))) {
			changed.abort();
		}

		const duration = performance.now() - startedAt;
		const poll = Math.min(Math.max(duration * factors.poll, milliseconds.shortestPoll), milliseconds.longestPoll);
		await sleep(Math.min(duration * factors.rest, milliseconds.longestRest), undefined, {signal: urgent.signal}).catch(() => undefined);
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

async function refresh(workspace: Workspace, isThorough: boolean): Promise<void> {
	const onProgress = (progress: Progress) => {
		send({kind: 'progress', progress});
		// The newest sessions are on screen after the first batch, and typing matters more than indexing the rest.
		os.setPriority(os.constants.priority.PRIORITY_LOW);
	};

	try {
		const writeError = await workspace.use(async () => workspace.refresh({onProgress, isThorough}));
		send(writeError ? {kind: 'failed', failure: serializeError(writeError)} : {kind: 'refreshed'});
	} catch (error) {
		workspace.close();
		send({kind: 'failed', failure: serializeError(error)});
	}
}

function foldersToWatch(profiles: Profile[]): string[] {
	const transcripts = readNewest(profiles).sessions.flatMap(session => session.path ?? []);
	const projects = profiles.flatMap(({claudeDir}) => listFolder(projectsFolder(claudeDir)).map(name => path.join(projectsFolder(claudeDir), name)))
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
