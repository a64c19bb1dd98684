// Compares the files on disk with the index, by their metadata alone.
import path from 'node:path';
import {listFolder, readBytes, withFile} from '../../basics/files.js';
import type {FileStats, FoundFile} from '../../claude/layout.js';
import {isBeneathFolder} from '../database.js';
import type {IndexStore} from '../index-store.js';
import {changedFolders, type FolderDigest} from './changed-folders.js';
import type {SourceFile} from './scan.js';

export type FileRow = SourceFile & {id: number; offset: number; fingerprint: number; problem?: string};

export type FileChange = {source: SourceFile; row?: FileRow};

export type RefreshPlan = {
	/** Newest first. */
	changes: FileChange[];
	removed: FileRow[];
	/** The folders whose digests differ from the index's. */
	folders: FolderDigest[];
};

/** A thorough plan looks at every session's runs and saved output, even where nothing suggests that they have changed. */
export function makePlan(store: IndexStore, isThorough: boolean): RefreshPlan {
	const {files, compared, changed} = changedFolders(store, isThorough);
	const rows = compared.flatMap(folder => loadRows(store, folder));
	const unclaimed = new Map(rows.map(row => [row.path, row]));
	const changes: FileChange[] = [];
	for (const source of files.map(file => toSourceFile(file))) {
		const row = unclaimed.get(source.path);
		unclaimed.delete(source.path);
		if (!row || !isUnchanged(row, source) || (row.problem !== undefined && isReadable(row.path))) {
			changes.push({source, row});
		}
	}

	// A transcript moves to another folder on /cd, and a pin's hard link takes over when Claude Code deletes the original. Both keep their
	// inode, so neither needs reading again.
	const identity = (file: SourceFile) => `${file.inode} ${file.session} ${path.basename(file.path)}`;
	const vanished = new Map([...unclaimed.values()].map(row => [identity(row), row]));
	for (const change of changes.filter(({row}) => !row)) {
		change.row = vanished.get(identity(change.source));
		vanished.delete(identity(change.source));
		unclaimed.delete(change.row?.path ?? '');
	}

	return {
		changes: changes.sort((a, b) => b.source.modified - a.source.modified),
		removed: [...unclaimed.values()],
		folders: changed,
	};
}

export function isEmpty({changes, removed, folders}: RefreshPlan): boolean {
	return changes.length === 0 && removed.length === 0 && folders.length === 0;
}

/** The files of pasted text that the index refers to and Claude Code has since deleted. */
export function findLostPastes({database, profile}: IndexStore): string[] {
	const indexed = database.list<string>('SELECT DISTINCT json_quote(name) AS json FROM pastes');
	const present = new Set(indexed.length > 0 ? listFolder(path.join(profile.claudeDir, 'paste-cache')) : []);
	return indexed.filter(name => !present.has(name));
}

/**
What tells whether a file has changed, as whole numbers, which SQLite stores exactly. `stamp` is the ctime in microseconds, plus one so that
it is never zero.
*/
export function getFileIdentity({ino, size, mtimeMs, ctimeMs}: FileStats): Pick<SourceFile, 'inode' | 'stamp' | 'size' | 'modified'> {
	return {inode: ino % (2 ** 52), stamp: Math.round(ctimeMs * 1000) + 1, size, modified: Math.floor(mtimeMs)};
}

function isUnchanged(row: FileRow, {inode, stamp, size, modified}: SourceFile): boolean {
	return row.stamp === stamp && row.size === size && row.modified === modified && row.inode === inode;
}

// A file that could not be read, as on a network mount that was down, may become readable without its ctime changing.
function isReadable(file: string): boolean {
	try {
		withFile(file, descriptor => readBytes(descriptor, 0, 1));
		return true;
	} catch {
		return false;
	}
}

/** The rows of a path and of everything beneath it. */
function loadRows({database}: IndexStore, location: string): FileRow[] {
	return database.list(`
		SELECT json_patch('{}', json_object(
			'id', id, 'path', path, 'role', role, 'session', session, 'inode', inode, 'stamp', stamp, 'size', size, 'modified', modified,
			'offset', offset, 'fingerprint', fingerprint, 'problem', problem
		)) AS json FROM files WHERE path = ?1 OR ${isBeneathFolder}
	`, location);
}

function toSourceFile({path, role, sessionId, stats}: FoundFile): SourceFile {
	return {path, role, session: sessionId, ...getFileIdentity(stats)};
}
