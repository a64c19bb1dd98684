// A worktree's copy differs from the main checkout's memory as soon as that moves on. Git tells such a copy from one with changes of its own.
import path from 'node:path';
import {getOrAdd} from '../basics/maps.js';
import {findCheckout} from '../claude/paths.js';
import {listDifferingFiles} from './copies.js';
import type {Memory} from './memory.js';

// The picker searches the same list at every key.
const markedLists = new WeakMap<Memory[], Promise<Memory[]>>();

/** Sets `isOlderCopy` on each copy whose differing files are all earlier versions of the main checkout's. Git runs only if a copy differs. */
export async function markOlderCopies(memories: Memory[]): Promise<Memory[]> {
	return memories.some(memory => memory.differsFrom) ? getOrAdd(markedLists, memories, async () => askGit(memories)) : memories;
}

async function askGit(memories: Memory[]): Promise<Memory[]> {
	const {isBlob, readPastVersions} = await import('./git.js');
	const byRepository = new Map<string, Memory[]>();
	for (const memory of memories) {
		const root = memory.differsFrom && findCheckout(memory.differsFrom.directory)?.root;
		if (root !== undefined) {
			getOrAdd(byRepository, root, () => []).push(memory);
		}
	}

	const older = new Set<Memory>();
	for (const [root, copies] of byRepository) {
		const versions = await readPastVersions(root, [...new Set(copies.map(copy => copy.differsFrom!.directory))]);
		const isOlder = (copy: Memory) => listDifferingFiles(copy.differsFrom!, copy)
			.every(({name, inCopy}) => inCopy === undefined || isBlob(path.join(copy.directory, name), hash => versions.has(hash)));
		// Memory that was never committed has no versions, and a worktree's empty folder is then no copy of it.
		for (const copy of versions.size === 0 ? [] : copies.filter(copy => copy.scope === 'project' && isOlder(copy))) {
			older.add(copy);
		}
	}

	return memories.map(memory => older.has(memory) ? {...memory, isOlderCopy: true} : memory);
}
