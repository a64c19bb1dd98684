// Finds and reads every memory. `search` waits for this, so it parses no YAML and runs git only for a worktree's copy that differs.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, realPath, statIfExists} from '../basics/files.js';
import {formerPaths, readMoves} from '../catalog/moves.js';
import {projectsFolder} from '../claude/layout.js';
import {apparentName, type AgentScope} from '../claude/memory/agent-definition.js';
import {hasClaudeFolder, hasProjectFolder} from '../claude/memory/agent-folders.js';
import {isLink} from '../claude/memory/markdown.js';
import {
	autoMemoryFolder, customAutoMemoryFolder, memoryFolderName, memoryRoot, memorySwitch, projectFolderNames, refusedLink,
} from '../claude/memory/memory-folders.js';
import {findProjectRoot, projectFolderName} from '../claude/paths.js';
import {foldCopies, markCopies} from './copies.js';
import {
	mainAgent, readMemory, type Memory, type MemoryFolder, type MemoryObstacle,
} from './memory.js';
import {withMergeBase} from './older-copies.js';
import {findPlaces, type LaunchPlace} from './places.js';
import type {ConfigReader} from './config-reader.js';

/** A memory that worktrees hold copies of is listed once, unless `keepsCopies` is set. */
export function findMemories(configReader: ConfigReader, {keepsCopies = false} = {}): Memory[] {
	const places = configReader.sources.profiles.flatMap(({claudeDir}) => {
		// A directory with no `.claude` adds nothing, unless the user's settings give every project one auto memory.
		const isShared = customAutoMemoryFolder(configReader.settingsAt({claudeDir})) !== undefined;
		return findPlaces(claudeDir, configReader.listDirectories(claudeDir), cwd => isShared || hasClaudeFolder(cwd));
	});
	const folders = places.flatMap(place => {
		if (place.cwd === undefined) {
			return [...agentMemories(configReader, place, 'user'), ...autoMemories(configReader, place.claudeDir, places)];
		}

		const scopes = hasProjectFolder(place.cwd, place.claudeDir) ? ['project', 'local'] as const : [];
		return scopes.flatMap(scope => agentMemories(configReader, place, scope));
	});
	// Transcripts name a note by the path that it had when it was written, which `ccmuster move` may have changed since.
	const moves = configReader.sources.profiles.flatMap(profile => readMoves(profile));
	const memories = mergeAliases(folders).map(folder => readMemory({...folder, aliases: [...folder.aliases, ...formerPaths(moves, folder.directory)]}));
	return keepsCopies ? markCopies(memories) : foldCopies(memories).map(memory => withMergeBase(memory));
}

function agentMemories(configReader: ConfigReader, place: LaunchPlace, scope: AgentScope): MemoryFolder[] {
	const {claudeDir, cwd, project} = place;
	const root = memoryRoot(scope, cwd ?? claudeDir);
	return listSubfolders(root).map(directory => {
		const link = cwd === undefined ? undefined : refusedLink(directory, cwd);
		return {
			agent: findAgentName(configReader, place, path.basename(directory)),
			scope,
			claudeDir,
			directory,
			aliases: [],
			project,
			cwds: cwd === undefined ? [] : [cwd],
			obstacle: link === undefined ? findOffSwitch(configReader, place) : {kind: 'symlink', link},
		};
	});
}

function autoMemories(configReader: ConfigReader, claudeDir: string, places: LaunchPlace[]): MemoryFolder[] {
	const projects = projectsFolder(claudeDir);
	const started = configReader.listDirectories(claudeDir).flatMap(({cwd, project}) => project === undefined ? [] : [{cwd, project}]);
	// `/a/b-c` and `/a/b/c` give the same folder name. Projects' roots are listed last, so that they win such a tie.
	const directories = [...started.map(({cwd}) => cwd), ...started.map(({project}) => project)];
	const owners = new Map(directories.flatMap(directory => projectFolderNames(directory).map(name => [name, directory] as const)));
	const candidates = [
		...listFolder(projects).map(name => ({directory: path.join(projects, name, 'memory'), project: owners.get(name) ?? owners.get(projectFolderName(name))})),
		...places.filter(place => place.claudeDir === claudeDir && place.cwd === place.project).flatMap(place => {
			const directory = customAutoMemoryFolder(configReader.settingsAt(place));
			return directory === undefined ? [] : [{directory, project: place.project}];
		}),
	];
	return candidates.filter(({directory}) => isFolder(directory)).map(({directory, project}) => ({
		agent: mainAgent,
		scope: 'auto',
		claudeDir,
		directory,
		aliases: [],
		project,
		cwds: project === undefined ? [] : [project],
		obstacle: findAutoMemoryObstacle(configReader, {claudeDir, cwd: project}, directory),
	}));
}

function findAutoMemoryObstacle(configReader: ConfigReader, place: LaunchPlace, directory: string): MemoryObstacle | undefined {
	const {claudeDir, cwd} = place;
	const custom = customAutoMemoryFolder(configReader.settingsAt(place));
	if (custom !== undefined) {
		return realPath(custom) === realPath(directory) ? findOffSwitch(configReader, place) : {kind: 'moved', to: custom};
	}

	if (cwd !== undefined && !statIfExists(cwd)) {
		return {kind: 'project-gone'};
	}

	// Claude sometimes spells the folder itself, as `-work-my_app`. Claude Code reads only `-work-my-app`, which is named after the project's root.
	const name = path.basename(path.dirname(directory));
	const project = cwd && findProjectRoot(cwd);
	if (project === undefined ? /[^a-zA-Z\d-]/.test(name) : !projectFolderNames(project).includes(name)) {
		return {kind: 'misplaced', to: project && autoMemoryFolder(claudeDir, project, [])};
	}

	return findOffSwitch(configReader, place);
}

/** If `root` cannot be listed, it is returned in place of its subfolders, so that the problem is reported. */
function listSubfolders(root: string): string[] {
	try {
		const names = isFolder(root) ? fs.readdirSync(root).filter(name => !name.startsWith('.')) : [];
		return names.sort().map(name => path.join(root, name)).filter(directory => isFolder(directory));
	} catch {
		return [root];
	}
}

/** A link that loops or leads nowhere counts as a folder, so that the problem is reported. */
function isFolder(directory: string): boolean {
	return statIfExists(directory)?.isDirectory() ?? isLink(directory);
}

export function findOffSwitch(configReader: ConfigReader, place: LaunchPlace): MemoryObstacle | undefined {
	const by = memorySwitch(configReader.settingsAt(place));
	return by && {kind: 'off', by};
}

/** The agent whose memory a folder is. A hyphen may stand for any character, so `kit-review` may belong to `kit:review`. */
function findAgentName(configReader: ConfigReader, place: LaunchPlace, folder: string): string {
	for (const agents of folder.includes('-') ? configReader.agentFoldersAt(place) : []) {
		const mayHold = agents.plugin === undefined || folder.startsWith(memoryFolderName(agents.plugin));
		const names = mayHold ? configReader.filesIn(agents).map(file => apparentName(file)) : [];
		const name = names.find(name => memoryFolderName(name) === folder);
		if (name !== undefined) {
			return name;
		}
	}

	return folder;
}

/** A folder reached through links, or from several Claude directories, is one memory. */
function mergeAliases(folders: MemoryFolder[]): MemoryFolder[] {
	const byIdentity = new Map<string, MemoryFolder>();
	for (const folder of folders) {
		const real = folder.obstacle?.kind === 'symlink' ? folder.directory : realPath(folder.directory);
		const identity = [folder.scope, folder.agent, real].join('\0');
		const first = byIdentity.get(identity) ?? folder;
		byIdentity.set(identity, {
			...first,
			aliases: [...new Set([...first.aliases, folder.directory, real])].filter(alias => alias !== first.directory),
			project: first.project === folder.project ? first.project : undefined,
			cwds: [...new Set([...first.cwds, ...folder.cwds])],
			obstacle: folder.obstacle && first.obstacle,
		});
	}

	return [...byIdentity.values()];
}
