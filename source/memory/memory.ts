// A memory is a folder with a MEMORY.md and notes. It is read from disk each time, and is never in the search index.
import fs from 'node:fs';
import path from 'node:path';
import {statIfExists} from '../basics/files.js';
import type {AgentScope} from '../claude/memory/agent-definition.js';
import {findCutOff, isPastCutOff, type CutOff} from '../claude/memory/cut-off.js';
import {describeReadProblem, readMarkdown, readMarkdownTree, type MarkdownFile} from '../claude/memory/markdown.js';
import type {MemorySwitch} from '../claude/memory/memory-folders.js';
import {memoryIndexName} from '../claude/memory/notes.js';

export type MemoryScope = AgentScope | 'auto';

/** Why none of a memory is loaded. */
export type MemoryObstacle
	= | {kind: 'symlink'; link: string}
		| {kind: 'off'; by: MemorySwitch}
	/** An auto memory that was left behind when `autoMemoryDirectory` was set. */
		| {kind: 'moved'; to: string}
	/** An auto memory in a folder that Claude Code does not look in. `to` is where it looks, if the project is known. */
		| {kind: 'misplaced'; to?: string}
	/** An auto memory whose project has been moved or deleted. */
		| {kind: 'project-gone'};

export type MemoryFolder = {
	/** `main` for auto memory. */
	agent: string;
	scope: MemoryScope;
	claudeDir: string;
	directory: string;
	/** Other paths that lead to the folder through symlinks. */
	aliases: string[];
	project?: string;
	/** The directories in which an agent must start to get this memory. None for user scope. */
	cwds: string[];
	obstacle?: MemoryObstacle;
};

export type MemoryIndex = MarkdownFile & {cutOff: CutOff};

export type Memory = MemoryFolder & {
	memoryIndex?: MemoryIndex;
	notes: MarkdownFile[];
	changedAt?: number;
	/** Why the folder cannot be listed. */
	problem?: string;
	/** After `foldCopies`: the worktrees that hold the same files. */
	worktrees?: string[];
	/** After `foldCopies`, on a worktree's copy that differs: the main checkout's memory. */
	differsFrom?: Memory;
	/** On a copy that differs: what it held at the last commit that the worktree shares with the main checkout. */
	atMergeBase?: Memory;
	/** The copy differs only because the main checkout has moved on. A merge or a rebase brings it up to date. */
	isOlderCopy?: boolean;
	/** After `markCopies`, on a worktree's copy that is the same: the folder of the main checkout's memory. */
	copyOf?: string;
};

export const mainAgent = 'main';

export function readMemory(folder: MemoryFolder): Memory {
	try {
		fs.accessSync(folder.directory, fs.constants.R_OK | fs.constants.X_OK);
	} catch (error) {
		return {...folder, notes: [], problem: describeReadProblem(folder.directory, error)};
	}

	const files = readMarkdownTree(folder.directory);
	const memoryIndex = findMemoryIndex(files, path.join(folder.directory, memoryIndexName));
	// These two are computed on first use, because a search needs them only for the few memories that match.
	let cutOff: CutOff | undefined;
	let changedAt: number | undefined;
	return {
		...folder,
		memoryIndex: memoryIndex && {
			...memoryIndex,
			get cutOff() {
				cutOff ??= findCutOff(memoryIndex.text, folder.scope === 'auto');
				return cutOff;
			},
		},
		notes: files.filter(file => file !== memoryIndex),
		get changedAt() {
			changedAt ??= files.flatMap(file => readModifiedTime(file) ?? []).sort((a, b) => b - a)[0];
			return changedAt;
		},
	};
}

function findMemoryIndex(files: MarkdownFile[], expectedPath: string): MarkdownFile | undefined {
	const exact = files.find(file => file.path === expectedPath);
	if (exact ?? !statIfExists(expectedPath)) {
		return exact;
	}

	// Where the file system ignores case, as on a Mac, the file may be spelt `memory.md`.
	// Otherwise MEMORY.md is a folder, and reading it reports that.
	return files.find(file => file.path.toLowerCase() === expectedPath.toLowerCase()) ?? readMarkdown(expectedPath);
}

export function readModifiedTime(file: MarkdownFile): number | undefined {
	return statIfExists(file.path)?.mtimeMs;
}

/** The subfolder or worktree that this memory belongs to, unless it belongs to the project's root. */
export function getSubfolder({scope, project, cwds: [cwd]}: MemoryFolder): string | undefined {
	return cwd === project || scope === 'auto' ? undefined : cwd;
}

/** MEMORY.md first, then the notes. */
export function memoryFiles({memoryIndex, notes}: Memory): MarkdownFile[] {
	return memoryIndex ? [memoryIndex, ...notes] : notes;
}

/** Whether this text is in the agent's prompt from the start. A topic note never is: the agent has to open it. */
export function isInjected({memoryIndex, obstacle}: Memory, file: string, line: number, column = 0): boolean {
	return memoryIndex?.path === file
		&& !obstacle
		&& !isPastCutOff(memoryIndex.cutOff, line, column)
		&& !memoryIndex.cutOff.removedLines.includes(line);
}
