// Each release has an index of its own version, and two releases may be in use at once, as when a picker is left open during an upgrade.
// Deleting an index under a running process would make it fail or index everything again, so another release's goes only when idle.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, statIfExists} from '../basics/files.js';
import {day} from '../basics/time.js';
import {Database, DatabaseError, isBusy} from './database.js';
import {indexVersion, parseVersion} from './index-file.js';

// Long enough that a release which only runs now and then, as from a daily job, keeps its index.
const abandonedAfter = 7 * day;

/** Removes the indexes of other releases that no process has open, and that none has written to for a week. */
export function removeAbandonedIndexes(folder: string): void {
	// A time in the future came from a wrong clock, and must not keep a file for that long.
	const isRecent = (file: string) => Math.abs(Date.now() - (statIfExists(file)?.mtimeMs ?? 0)) < abandonedAfter;
	removeClosedIndexes(folder, (_, files) => !files.some(file => isRecent(file)));
}

/** Removes the indexes of older releases that no process has open, since they may hold text that the user has deleted. */
export function removeOlderReleasesIndexes(folder: string): void {
	removeClosedIndexes(folder, version => version < indexVersion);
}

function removeClosedIndexes(folder: string, isUnwanted: (version: number, files: string[]) => boolean): void {
	const names = listFolder(folder);
	for (const version of new Set(names.flatMap(name => parseVersion(name) ?? []))) {
		const files = names.filter(name => parseVersion(name) === version).map(name => path.join(folder, name));
		if (version !== indexVersion && isUnwanted(version, files) && !files.some(file => file.endsWith('.db') && isOpen(file))) {
			for (const file of files) {
				fs.rmSync(file, {force: true, recursive: true});
			}
		}
	}
}

/** A connection to a database with a write-ahead log holds a shared lock until it closes, even while it does nothing. */
function isOpen(file: string): boolean {
	let database: Database | undefined;
	try {
		database = new Database(file);
		database.execute('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
		return false;
	} catch (error) {
		if (error instanceof DatabaseError) {
			return isBusy(error);
		}

		throw error;
	} finally {
		database?.close();
	}
}
