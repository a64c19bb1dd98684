import path from 'node:path';
import {statIfExists} from '../basics/files.js';
import {memoryRoot} from '../claude/memory/memory-folders.js';
import type {Agent} from './agents.js';
import {memoryFiles} from './memory.js';
import type {ConfigReader} from './config-reader.js';

/** Folders to watch, each by itself and not recursively. The most useful come first, so a caller may keep only the top. */
export function foldersToWatch(configReader: ConfigReader, agents: Agent[]): string[] {
	const folders = [
		...agents.flatMap(({memory}) => memory ? [memory.directory, ...memoryFiles(memory).map(file => path.dirname(file.path))] : []),
		// A new agent's memory appears in one of these, or creates one.
		...configReader.places.flatMap(({claudeDir, cwd}) => cwd === undefined
			? [memoryRoot('user', claudeDir), path.join(claudeDir, 'agents')]
			: [memoryRoot('project', cwd), memoryRoot('local', cwd), path.join(cwd, '.claude')]),
		...agents.flatMap(({definition}) => definition && definition.source !== 'plugin' ? [definition.folder, path.dirname(definition.path)] : []),
		// A worktree's copy gets a row of its own as soon as it differs.
		...agents.flatMap(({memory}) => memory?.aliases ?? []),
	];
	return [...new Set(folders)].filter(folder => statIfExists(folder)?.isDirectory());
}
