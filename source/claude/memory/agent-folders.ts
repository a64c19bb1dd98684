// Where Claude Code looks for agent definitions, and in which order.
import fs from 'node:fs';
import path from 'node:path';
import {realPath, statIfExists} from '../../basics/files.js';
import {childPath} from '../../basics/paths.js';
import {system} from '../../platform/current.js';
import {findCheckout} from '../paths.js';
import type {DefinitionFile} from './agent-definition.js';
import {readMarkdown, readMarkdownTree} from './markdown.js';
import type {Plugin} from './plugins.js';

export type AgentFolder = {
	path: string;
	source: DefinitionFile['source'];
	plugin?: string;
	/** For a project's folder, the directory that holds its `.claude`. */
	directory?: string;
};

/** The folders of agents that a session started in `cwd` reads. If two define the same name, the earlier folder wins. */
export function agentFolders(claudeDir: string, plugins: Plugin[], cwd?: string): AgentFolder[] {
	return [
		{path: path.join(system.managedDirectory, '.claude/agents'), source: 'managed'},
		...cwd === undefined ? [] : projectFolders(claudeDir, cwd),
		{path: path.join(claudeDir, 'agents'), source: 'user'},
		...plugins.flatMap(plugin => plugin.agentPaths.map((folder): AgentFolder => ({path: folder, source: 'plugin', plugin: plugin.name}))),
	];
}

/** A folder's definitions in order of precedence, which is the reverse order of their paths. */
export function readDefinitionFiles({path: folder, source, plugin}: AgentFolder): DefinitionFile[] {
	const files = folder.endsWith('.md') ? [readMarkdown(folder)] : readMarkdownTree(folder);
	return files
		.filter(file => !/^readme\.md$/i.test(path.basename(file.path)) || file.text.startsWith('---'))
		.reverse()
		.map(file => {
			const subfolders = path.relative(folder, file.path).split(path.sep).slice(0, -1);
			return {...file, source, prefix: plugin === undefined ? undefined : [plugin, ...subfolders, ''].join(':')};
		});
}

/** The directory and its parents, nearest first, ending at `top` or the root. */
export function ancestors(directory: string, top?: string): string[] {
	const parent = path.dirname(directory);
	return directory === top || parent === directory ? [directory] : [directory, ...ancestors(parent, top)];
}

/** Whether the directory has a project's `.claude`. The one in the home directory is the user's, and does not count. */
export function hasProjectFolder(directory: string, claudeDir: string): boolean {
	return hasClaudeFolder(directory) && realPath(path.join(directory, '.claude')) !== claudeDir;
}

export function hasClaudeFolder(directory: string): boolean {
	return fs.existsSync(childPath(directory, '.claude'));
}

function projectFolders(claudeDir: string, cwd: string): AgentFolder[] {
	const checkout = findCheckout(cwd);
	// A worktree with no agents of its own uses those of the main checkout.
	const usesMainCheckout = checkout !== undefined && checkout.root !== checkout.mainRoot && !statIfExists(path.join(checkout.root, '.claude/agents'));
	return [...ancestors(cwd, checkout?.root), ...usesMainCheckout ? [checkout.mainRoot] : []]
		.filter(directory => hasProjectFolder(directory, claudeDir))
		.map(directory => ({path: path.join(directory, '.claude/agents'), source: 'project', directory}));
}
