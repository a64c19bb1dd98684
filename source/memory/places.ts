// The directories that sessions ran in are the only map of the user's projects: the disk is never crawled.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, realPath, statOf} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import type {Catalog} from '../catalog/catalog.js';
import type {Session} from '../catalog/session.js';
import {hasProjectFolder} from '../claude/agent-folders.js';
import {projectOf} from '../claude/paths.js';

export type Sources = {profiles: Profile[]; catalog: Pick<Catalog, 'sessions' | 'runs' | 'edits'> & {reads?: () => ReturnType<Catalog['edits']>}};

/** Where a session may start. Without a directory, it stands for what applies everywhere. */
export type Place = {claudeDir: string; cwd?: string; project?: string};

/** Each Claude directory by itself, then its projects, then their subfolders and worktrees, of which `isWanted` may leave some out. */
export function findPlaces({profiles, catalog}: Sources, isWanted: (cwd: string) => boolean = () => true): Place[] {
	return profiles.flatMap(({claudeDir}) => [{claudeDir}, ...placesOf(claudeDir, catalog.sessions().filter(session => session.claudeDir === claudeDir), isWanted)]);
}

function placesOf(claudeDir: string, sessions: Session[], isWanted: (cwd: string) => boolean): Place[] {
	const started = new Map<string, string>();
	const visited = new Set<string>();
	for (const {cwd, project, cwds} of sessions) {
		if (cwd !== undefined && project !== undefined) {
			started.set(project, project).set(cwd, project);
		}

		for (const directory of cwds) {
			visited.add(directory);
		}
	}

	// An isolated agent works in a worktree that no session started in.
	const worktrees = [...new Set(started.values())].map(project => path.join(project, '.claude/worktrees'))
		.flatMap(folder => fs.existsSync(folder) ? listFolder(folder).map(name => path.join(folder, name)) : []);
	for (const directory of [...visited, ...worktrees]) {
		if (!started.has(directory) && hasProjectFolder(directory, claudeDir)) {
			started.set(directory, projectOf(directory));
		}
	}

	const existing = [...started].filter(([cwd, project]) => path.isAbsolute(cwd) && (cwd === project || isWanted(cwd)) && statOf(cwd)?.isDirectory());
	return [...new Map(existing.map(([cwd, project]) => [realPath(cwd), project]))]
		.map(([cwd, project]) => ({claudeDir, cwd, project}))
		.sort((a, b) => Number(b.cwd === b.project) - Number(a.cwd === a.project) || (a.cwd < b.cwd ? -1 : 1));
}
