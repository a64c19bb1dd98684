// A mark is an empty file that says: one of Claude Code's files could be neither copied nor linked. If that file is gone later, something was lost.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, makePrivateFolder} from '../../basics/files.js';
import {getOrAdd} from '../../basics/maps.js';
import type {Profile} from '../../config/profile.js';
import {fileIdentity} from './kept-files.js';

/** The paths of all marks, by session id. */
export function listMarks(profile: Profile): Map<string, string[]> {
	const marks = new Map<string, string[]>();
	for (const folder of markFolders(profile)) {
		for (const name of listFolder(folder).filter(name => name.endsWith('.behind'))) {
			getOrAdd(marks, name.slice(0, name.indexOf('.')), () => []).push(path.join(folder, name));
		}
	}

	return marks;
}

export function addMark(profile: Profile, id: string, file: string): void {
	for (const folder of markFolders(profile)) {
		try {
			makePrivateFolder(folder);
			// It is empty, so that even a full disk has room for it.
			fs.writeFileSync(path.join(folder, `${id}.${fileIdentity(file)}.behind`), '', {mode: 0o600});
			return;
		} catch {}
	}
}

/** Those of the marks that stand for one of these files. */
export function filterMarks(marks: string[], files: string[]): string[] {
	const identities = new Set(files.map(file => fileIdentity(file)));
	return marks.filter(mark => identities.has(path.basename(mark).split('.')[1]!));
}

/** The second is for when the data folder is read-only, which may be the very reason that a copy fell behind. A new index does not empty it. */
function markFolders({dataDir, cacheDir}: Profile): string[] {
	return [path.join(dataDir, 'pins'), `${cacheDir}.behind`];
}
