// Names the index's file. Each index that is dropped is followed by one with the next generation number. If the name were reused, a process
// that still had the old index open would share the new one's write-ahead log and damage it.
import fs from 'node:fs';
import path from 'node:path';
import {attempt} from '../basics/errors.js';
import {listFolder, makePrivateFolder} from '../basics/files.js';
import type {Profile} from '../config/profile.js';

/** Raise it when the schema, or what is read out of a transcript, changes. Each version has an index of its own. */
export const indexVersion = 3;

/** The index that is in use. It may not exist yet. */
export function indexFile({cacheDir}: Profile): string {
	return getIndexPath(cacheDir, Math.max(0, ...listFolder(cacheDir).map(name => parseGeneration(name))));
}

/** Several processes may drop the same file at once, and all go on to the same new one. */
export function dropIndex(file: string): void {
	const folder = path.dirname(file);
	const next = getIndexPath(folder, parseGeneration(path.basename(file)) + 1);
	makePrivateFolder(folder);
	// The file is not opened if it exists, because closing any descriptor of a file gives up all of this process's SQLite locks on it.
	if (!fs.existsSync(next)) {
		fs.appendFileSync(next, '');
	}

	removeEarlierGenerations(next);
}

/** Removes this version's earlier indexes, and what was made from them. For those of other versions, see other-indexes.ts. */
export function removeEarlierGenerations(file: string): void {
	const folder = path.dirname(file);
	const isEarlier = (name: string) => parseVersion(name) === indexVersion && parseGeneration(name) < parseGeneration(path.basename(file));
	for (const name of listFolder(folder).filter(name => isEarlier(name))) {
		// Windows refuses while a picker has the file open. The next process to open the index removes it.
		attempt(() => fs.rmSync(path.join(folder, name), {force: true, recursive: true}));
	}
}

/** The version of the index that a file in the cache belongs to, as in `index-3-0.db-wal` or `newest-3.json`. */
export function parseVersion(name: string): number | undefined {
	const digits = /^[a-z]+-(\d+)/.exec(name)?.[1];
	return digits === undefined ? undefined : Number(digits);
}

function getIndexPath(folder: string, generation: number): string {
	return path.join(folder, `index-${indexVersion}-${generation}.db`);
}

function parseGeneration(name: string): number {
	const [, nameVersion, generation] = /^index-(\d+)-(\d{1,9})\.db/.exec(name) ?? [];
	return Number(nameVersion) === indexVersion ? Number(generation) : -1;
}
