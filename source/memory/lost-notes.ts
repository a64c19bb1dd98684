// Notes that were deleted along with a worktree. Only the transcripts still hold their text.
import path from 'node:path';
import {statIfExists} from '../basics/files.js';
import {readMarkdown} from '../claude/memory/markdown.js';
import {memoryRoot} from '../claude/memory/memory-folders.js';
import {memoryIndexName} from '../claude/memory/notes.js';
import type {ConfigReader} from './config-reader.js';
import {findChanges, type MemoryChange, type MemoryOwner} from './learned.js';

/** The writes in worktrees that have been removed, newest first, without those that reached the main checkout. */
export function findLostChanges(configReader: ConfigReader): MemoryChange[] {
	// Every `who` asks this, so the memories and transcripts are read only if a note was written to a folder that is gone.
	const folders = new Set(configReader.sources.catalog.edits('.md').filter(edit => edit.path.includes('agent-memory')).map(edit => path.dirname(edit.path)));
	const changes = [...folders].every(folder => statIfExists(folder)) ? [] : findChanges(configReader, owner => isInRemovedWorktree(owner));
	return changes.filter(change => !isInMainCheckout(change));
}

/** The folder in the main checkout that a lost change belongs in. */
export function mainMemoryFolder({key, scope, project}: MemoryOwner): string {
	return path.join(memoryRoot(scope === 'local' ? 'local' : 'project', project!), path.basename(key));
}

/** The folder is `<worktree>/.claude/agent-memory/<agent>`. If only the memory was deleted, somebody meant to. */
function isInRemovedWorktree({key, scope, project}: MemoryOwner): boolean {
	const isInProject = (scope === 'project' || scope === 'local') && project !== undefined && statIfExists(project) !== undefined;
	return isInProject && !statIfExists(path.resolve(key, '../../..'));
}

function isInMainCheckout(change: MemoryChange): boolean {
	const {text} = readMarkdown(path.join(mainMemoryFolder(change), path.relative(change.key, change.path)));
	// A note that was merged may have been edited since, so its being there is enough. MEMORY.md is always there.
	const isMergedNote = text !== '' && change.kind === 'created' && path.basename(change.path) !== memoryIndexName;
	return isMergedNote || change.added.every(row => text.includes(row.trim()));
}
