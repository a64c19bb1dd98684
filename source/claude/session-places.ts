// Where Claude Code leaves a session's files, apart from its transcript and its `<id>/` folder.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {attempt} from '../basics/errors.js';
import {listFolder, listPaths} from '../basics/files.js';
import {isFullId} from './layout.js';
import {readFirstMessage, readPlanSlugs} from './records/session-marks.js';
import {jobId, readJob} from './state/jobs.js';
import {ownTeamName} from './state/teams.js';

// Each holds files or folders that have a session's id in their names. Some are written only by older releases.
const foldersById = ['file-history', 'tasks', 'todos', 'debug', 'session-env', 'image-cache', 'uploads', 'telemetry', 'usage-data/facets', 'usage-data/session-meta'];

/** The subagent runs of old releases, which lie beside the transcripts in a project's folder, by the id of their session. */
export function listOldRuns(folder: string): Map<string | undefined, string[]> {
	const runs = new Map<string | undefined, string[]>();
	for (const run of listPaths(folder, name => /^agent-.*\.jsonl$/.test(name))) {
		const id = readFirstMessage(run)?.sessionId;
		runs.set(id, [...runs.get(id) ?? [], run]);
	}

	return runs;
}

/** A session's plans: `<slug>.md`, those of its subagents, and other versions that `unpack` kept. */
export function listPlans(claudeDir: string, transcript: string): string[] {
	const slugs = listFolder(plansFolder(claudeDir)).length > 0 ? readPlanSlugs(transcript) : new Set<string>();
	return listPaths(plansFolder(claudeDir), name => name.endsWith('.md') && slugs.has(parsePlanSlug(name)));
}

export function plansFolder(claudeDir: string): string {
	return path.join(claudeDir, 'plans');
}

export function parsePlanSlug(name: string): string {
	return name.split(/\.|-agent-\w+\./)[0]!;
}

/** The folders that belong to one session alone, by kind. They need not exist. */
export function sessionStateFolders(claudeDir: string, id: string) {
	return {
		tasks: path.join(claudeDir, 'tasks', id),
		'team-tasks': path.join(claudeDir, 'tasks', ownTeamName(id)),
		'file-history': path.join(claudeDir, 'file-history', id),
	};
}

/** Everything that is named after the session outside `projects/`. Only an id that Claude Code gave is distinct enough to look for. */
export function listNamedAfter(claudeDir: string, id: string): string[] {
	// It is true of `<id>`, `<id>.txt`, `<id>-agent-<x>.json` and `events.<id>.json`.
	const isNamed = (name: string) => isFullId(id) && name.split(/\.|-agent-/).includes(id);
	return [
		...foldersById.flatMap(folder => listPaths(path.join(claudeDir, folder), isNamed)),
		...readJob(claudeDir, id) ? [path.join(claudeDir, 'jobs', jobId(id))] : [],
		...temporaryRoots().flatMap(root => listPaths(root).flatMap(folder => listPaths(folder, isNamed))),
	];
}

/** The task list and inboxes of the team that the session leads. They are named after only the first 8 characters of its id. */
export function listTeamFolders(claudeDir: string, id: string): string[] {
	return ['tasks', 'teams'].map(folder => path.join(claudeDir, folder, ownTeamName(id))).filter(folder => fs.existsSync(folder));
}

/** Where background commands write their output. The temporary folder is shared, so only a real folder of our own counts. */
function temporaryRoots(): string[] {
	const uid = process.getuid?.();
	const configured = process.env.CLAUDE_CODE_TMPDIR;
	const bases = configured ? [configured] : [...new Set([os.tmpdir(), '/tmp'])];
	return bases.map(base => path.join(base, uid === undefined ? 'claude' : `claude-${uid}`)).filter(root => {
		const stats = attempt(() => fs.lstatSync(root));
		return stats?.isDirectory() && (uid === undefined || stats.uid === uid);
	});
}
