// The directories that sessions ran in are the only map of the user's projects: the disk is never crawled.
import fs from 'node:fs';
import path from 'node:path';
import {isDirectory, listPaths, realPath} from '../basics/files.js';
import type {Profile} from '../config/profile.js';
import type {Catalog} from '../catalog/catalog.js';
import {hasProjectFolder} from '../claude/memory/agent-folders.js';
import {findProjectRoot} from '../claude/paths.js';

export type MemorySources = {profiles: Profile[]; catalog: Pick<Catalog, 'directories' | 'withIds' | 'sessions' | 'runs' | 'edits' | 'reads'>};

/** Where a session may start. A place with no `cwd` stands for the user's own agents and settings, which apply everywhere. */
export type LaunchPlace = {claudeDir: string; cwd?: string; project?: string};

/** `project` is absent for a directory that sessions only passed through. */
export type Directory = LaunchPlace & {cwd: string};

/** Lists the Claude directory by itself, then its projects, then their subfolders and worktrees. `isWanted` may leave some out. */
export function findPlaces(claudeDir: string, directories: Directory[], isWanted: (cwd: string) => boolean = () => true): LaunchPlace[] {
	const started = new Map<string, string>();
	for (const {cwd, project} of directories) {
		if (project !== undefined) {
			started.set(project, project).set(cwd, project);
		}
	}

	// An isolated agent works in a worktree that no session started in.
	const worktrees = [...new Set(started.values())].map(project => path.join(project, '.claude', 'worktrees'))
		.flatMap(folder => fs.existsSync(folder) ? listPaths(folder) : []);
	for (const directory of [...directories.map(({cwd}) => cwd), ...worktrees]) {
		if (!started.has(directory) && hasProjectFolder(directory, claudeDir)) {
			started.set(directory, findProjectRoot(directory));
		}
	}

	const existing = [...started].filter(([cwd]) => isWanted(cwd) && isDirectory(cwd));
	const places = [...new Map(existing.map(([cwd, project]) => [realPath(cwd), project]))]
		.map(([cwd, project]) => ({claudeDir, cwd, project}))
		.sort((a, b) => Number(b.cwd === b.project) - Number(a.cwd === a.project) || (a.cwd < b.cwd ? -1 : 1));
	return [{claudeDir}, ...places];
}
