// Compares the files on disk with the index, by their metadata alone.
import path from 'node:path';
import {listFolder, readBytes, withFile} from '../basics/files.js';
import {addFile, listTranscripts, type FileStats, type FoundFile, type Skipped} from '../claude/layout.js';
import {withKeptFiles} from './kept.js';
import type {Source} from './scan.js';
import {readMeta, type Store} from './store.js';

export type FileRow = Source & {id: number; offset: number; fingerprint: number; problem?: string};

export type Change = {source: Source; row?: FileRow};

export type Plan = {
	/** Newest first. */
	changes: Change[];
	removed: FileRow[];
	/** Present when it differs from what the index has. */
	skipped?: Skipped[];
};

export function makePlan(store: Store, rows: FileRow[]): Plan {
	const {sources, skipped} = listSources(store);
	const unclaimed = new Map(rows.map(row => [row.path, row]));
	const changes: Change[] = [];
	for (const source of sources) {
		const row = unclaimed.get(source.path);
		unclaimed.delete(source.path);
		if (!row || !isUnchanged(row, source) || (row.problem !== undefined && isReadable(row.path)) || (source.role === 'history' && hasLostPastes(store))) {
			changes.push({source, row});
		}
	}

	// A transcript moves on /cd, and a pinned one becomes its kept link when swept. Neither is read again.
	const identity = (file: Source) => `${file.inode} ${file.session} ${path.basename(file.path)}`;
	const vanished = new Map([...unclaimed.values()].map(row => [identity(row), row]));
	for (const change of changes.filter(({row}) => !row)) {
		change.row = vanished.get(identity(change.source));
		vanished.delete(identity(change.source));
		unclaimed.delete(change.row?.path ?? '');
	}

	return {
		changes: changes.sort((a, b) => b.source.modified - a.source.modified),
		removed: [...unclaimed.values()],
		skipped: JSON.stringify(skipped) === JSON.stringify(readMeta(store, 'skipped') ?? []) ? undefined : skipped,
	};
}

export function isEmpty({changes, removed, skipped}: Plan): boolean {
	return changes.length === 0 && removed.length === 0 && !skipped;
}

/** Pasted text leaves the index when Claude Code sweeps it, like any other. */
export function hasLostPastes(store: Store): boolean {
	const indexed = readMeta<string[]>(store, 'pastes') ?? [];
	const present = new Set(indexed.length > 0 ? listFolder(path.join(store.profile.claudeDir, 'paste-cache')) : []);
	return indexed.some(name => !present.has(name));
}

/** Whole numbers, which SQLite hands back exactly. The ctime, in microseconds, differs after any change to a file. */
export function marksOf({ino, size, mtimeMs, ctimeMs}: FileStats): Pick<Source, 'inode' | 'stamp' | 'size' | 'modified'> {
	return {inode: ino % (2 ** 52), stamp: Math.round(ctimeMs * 1000) + 1, size, modified: Math.floor(mtimeMs)};
}

function isUnchanged(row: FileRow, {inode, stamp, size, modified}: Source): boolean {
	return row.stamp === stamp && row.size === size && row.modified === modified && row.inode === inode;
}

// A cause that has passed, such as a network mount that was down, leaves the stamp as it was.
function isReadable(file: string): boolean {
	try {
		withFile(file, descriptor => readBytes(descriptor, 0, 1));
		return true;
	} catch {
		return false;
	}
}

function listSources({profile}: Store): {sources: Source[]; skipped: Skipped[]} {
	const live = listTranscripts(path.join(profile.claudeDir, 'projects'));
	addFile(path.join(profile.claudeDir, 'history.jsonl'), 'history', undefined, live);
	const {files, skipped} = withKeptFiles(profile, live);
	return {sources: files.map(file => sourceOf(file)), skipped};
}

function sourceOf({path, role, sessionId, stats}: FoundFile): Source {
	return {path, role, session: sessionId, ...marksOf(stats)};
}
