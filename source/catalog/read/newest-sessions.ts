// The newest sessions, in a small file beside the index, so that the picker's first frame needs no database.
import fs from 'node:fs';
import path from 'node:path';
import {crc32} from 'node:zlib';
import {attempt} from '../../basics/errors.js';
import {readText} from '../../basics/files.js';
import {replaceFile} from '../../basics/safe-writes.js';
import type {Profile} from '../../config/profile.js';
import {indexVersion} from '../index-file.js';
import {deduplicateSessions, type Session} from '../session.js';

type Newest = {sessions: Session[]; total: number};

export const newestSessionCount = 120;

/** The file has three lines: the index's revision, a checksum, and the JSON. */
const fileName = `newest-${indexVersion}.json`;

export function writeNewest({cacheDir}: Profile, newest: Newest, revision: number): void {
	const json = JSON.stringify(newest);
	// The file is optional. Without it, the picker's first list only comes a little later.
	attempt(() => replaceFile(path.join(cacheDir, fileName), temporary => fs.writeFileSync(temporary, `${revision}\n${crc32(json)}\n${json}`)));
}

/** Whether the file is sound, and was made from this revision of the index. */
export function hasNewest(profile: Profile, revision: number): boolean {
	return readStored(profile)?.revision === revision;
}

export function readNewest(profiles: Profile[]): Newest {
	const parts = profiles.flatMap(profile => readStored(profile) ?? []).map(({json}) => JSON.parse(json) as Newest);
	return {sessions: deduplicateSessions(parts.flatMap(({sessions}) => sessions)), total: parts.reduce((sum, {total}) => sum + total, 0)};
}

function readStored({cacheDir}: Profile): {revision: number; json: string} | undefined {
	try {
		const [revision, hash, json = ''] = readText(path.join(cacheDir, fileName)).split('\n');
		return hash === String(crc32(json)) ? {revision: Number(revision), json} : undefined;
	} catch {
		return undefined;
	}
}
