// File operations that `move`, `unpack` and `delete` share.
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {attempt} from '../basics/errors.js';
import {listPaths, readBytes, statIfExists, withFile} from '../basics/files.js';
import {isTemporary, removeAbandonedTemporaries} from '../basics/safe-writes.js';
import {findResumeTarget, listFilesUnder, liveTranscripts} from '../catalog/kept.js';
import {beginsWith} from '../catalog/overlap.js';
import type {Session} from '../catalog/session.js';
import type {Profile} from '../config/profile.js';
import {filterTranscripts} from '../fleet/pins/kept-session.js';

/** Where `unpack` keeps an archive's files while it checks them. */
export function stagingFolder({dataDir}: Profile): string {
	return path.join(dataDir, 'unpacking');
}

/** The files in a folder at any depth, by their paths from it. */
export function mapFilesUnder(folder: string): Map<string, string> {
	return new Map(listFilesUnder(folder).filter(file => !isTemporary(file)).map(file => [path.relative(folder, file), file]));
}

export function hasSameContent(file: string, other: string): boolean {
	return statIfExists(file)?.size === statIfExists(other)?.size && beginsWith(file, other);
}

/** The name under which another version of a file is kept beside it, such as `MEMORY.other-1a2b3c4d.md`. The same text always gets the same name. */
export function otherVersionPath(file: string, version: string): string {
	const {dir, name, ext} = path.parse(file);
	const hash = createHash('sha256').update(fs.readFileSync(version)).digest('hex').slice(0, 8);
	return path.join(dir, `${name}.other-${hash}${ext}`);
}

/** Removes a folder, and those in it, as far as they hold no file. */
export function removeEmptyFolders(folder: string): void {
	attempt(() => {
		for (const entry of fs.readdirSync(folder, {withFileTypes: true}).filter(entry => entry.isDirectory())) {
			removeEmptyFolders(path.join(folder, entry.name));
		}

		fs.rmdirSync(folder);
	});
}

/** Removes what a killed ccmuster left half-written in these folders. In a folder of the user's own, `prefix` says which names are ours. */
export function removeLeftoversIn(folders: string[], prefix = ''): void {
	removeAbandonedTemporaries([...new Set(folders)].flatMap(folder => listPaths(folder, name => name.startsWith(prefix))));
}

/** A newline if the file's last line was cut short, so that what is appended starts a line of its own. */
export function missingNewline(file: string): string {
	return withFile(file, (descriptor, size) => size === 0 || readBytes(descriptor, size - 1, 1).toString() === '\n' ? '' : '\n');
}

/** The file that Claude Code would go on in. That is the pin's own if the live transcript is gone or holds less. */
export function findCurrentTranscript(session: Session): string {
	const live = filterTranscripts(liveTranscripts(session.claudeDir, session.id));
	return !session.isKept || live.length === 0 || findResumeTarget(session) !== session.id ? session.path! : live.at(-1)!;
}
