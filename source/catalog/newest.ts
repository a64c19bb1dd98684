// The newest sessions, in a small file beside the index, so that the picker's first frame needs no database.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {readObject} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import {oneForEachId, type Session} from './session.js';

export type Newest = {sessions: Session[]; total: number};

const keptSessions = 120;

/** Raise it with any change to `Session`. */
const fileName = 'newest-1.json';

export function writeNewest({cacheDir}: Profile, sessions: Session[]): void {
	const listed = oneForEachId(sessions).filter(session => session.path !== undefined);
	const temporary = path.join(cacheDir, `${fileName}.${process.pid}`);
	try {
		fs.writeFileSync(temporary, JSON.stringify({sessions: listed.slice(0, keptSessions), total: listed.length} satisfies Newest));
		fs.renameSync(temporary, path.join(cacheDir, fileName));
	} catch {
		// The picker only opens a little later without it.
		fs.rmSync(temporary, {force: true});
	}
}

export function hasNewest({cacheDir}: Profile): boolean {
	return fs.existsSync(path.join(cacheDir, fileName));
}

export function readNewest(profiles: Profile[]): Newest {
	const parts = profiles.flatMap(({cacheDir}) => (readObject(path.join(cacheDir, fileName)) as Newest | undefined) ?? []);
	return {sessions: oneForEachId(parts.flatMap(({sessions}) => sessions)), total: parts.reduce((sum, {total}) => sum + total, 0)};
}
