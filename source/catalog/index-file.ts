// Names the index's file. Each index that is dropped is followed by one with the next generation number. If the name were reused, a process
// that still had the old index open would share the new one's write-ahead log and damage it.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, makePrivateFolder} from '../basics/files.js';
import type {Profile} from '../config/profile.js';

/** Raise it when the schema, or what is read out of a transcript, changes. The old index is then dropped. */
export const indexVersion = 2;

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

	removeOlderIndexes(next);
}

/** Earlier indexes, and what was made from them. Those of a newer ccmuster are its own. */
export function removeOlderIndexes(file: string): void {
	const folder = path.dirname(file);
	const isNewer = (name: string) => Number(/^[a-z]+-(\d+)/.exec(name)?.[1]) > indexVersion;
	for (const name of listFolder(folder).filter(name => !isNewer(name) && parseGeneration(name) < parseGeneration(path.basename(file)))) {
		fs.rmSync(path.join(folder, name), {force: true, recursive: true});
	}
}

function getIndexPath(folder: string, generation: number): string {
	return path.join(folder, `index-${indexVersion}-${generation}.db`);
}

function parseGeneration(name: string): number {
	const [, nameVersion, generation] = /^index-(\d+)-(\d{1,9})\.db/.exec(name) ?? [];
	return Number(nameVersion) === indexVersion ? Number(generation) : -1;
}
