// One Claude directory's index file: opening it, its schema and its write lock.
import {setTimeout as sleep} from 'node:timers/promises';
import {makePrivateFolder, statOf} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import {Database, isBusy} from './database.js';
import {indexFile, removeOlder, version} from './index-file.js';

export {indexFile} from './index-file.js';

const lockRetryMilliseconds = 25;

const schema = `
	CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, json TEXT) WITHOUT ROWID;
	-- stamp is 0 until the file has been read to its end; revision orders changes for readers that cache.
	CREATE TABLE IF NOT EXISTS files (
		id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, role TEXT, session TEXT, inode INTEGER, stamp INTEGER, size INTEGER, modified INTEGER,
		offset INTEGER, fingerprint INTEGER, problem TEXT, revision INTEGER
	);
	CREATE TABLE IF NOT EXISTS summaries (file INTEGER PRIMARY KEY, json TEXT);
	-- What it takes to go on reading a file from its offset.
	CREATE TABLE IF NOT EXISTS states (file INTEGER PRIMARY KEY, json TEXT);
	CREATE TABLE IF NOT EXISTS chains (file INTEGER, data BLOB);
	CREATE INDEX IF NOT EXISTS chains_by_file ON chains (file);
	CREATE TABLE IF NOT EXISTS edits (file INTEGER, path TEXT, call TEXT, start INTEGER, time INTEGER, origin TEXT);
	CREATE INDEX IF NOT EXISTS edits_by_file ON edits (file);
	-- A file's passages have consecutive ids: first up to tool were said, and tool up to end are tool text.
	CREATE TABLE IF NOT EXISTS ranges (first INTEGER PRIMARY KEY, tool INTEGER, end INTEGER, file INTEGER);
	CREATE INDEX IF NOT EXISTS ranges_by_file ON ranges (file);
	CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, json TEXT);
	-- Each prompt in the history is a passage of its own, and its text is kept.
	CREATE TABLE IF NOT EXISTS prompts (id INTEGER PRIMARY KEY, session TEXT, time INTEGER, text TEXT);
	CREATE TABLE IF NOT EXISTS history (session TEXT PRIMARY KEY, json TEXT);
	CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii');
	CREATE VIRTUAL TABLE IF NOT EXISTS prefixes USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii', detail = none);
	INSERT INTO words (words, rank) VALUES ('hashsize', 16777216);
	INSERT INTO words (words, rank) VALUES ('automerge', 16);
	INSERT INTO words (words, rank) VALUES ('crisismerge', 32);
	INSERT INTO prefixes (prefixes, rank) VALUES ('hashsize', 16777216);
	PRAGMA user_version = ${version};
`;

export type Store = {profile: Profile; file: string; database: Database; inode: number | undefined};

export async function openStore(profile: Profile, file: string): Promise<Store> {
	makePrivateFolder(profile.cacheDir);
	const database = new Database(file);
	const isReady = () => database.rows<{user_version: number}>('PRAGMA user_version')[0]?.user_version === version;
	try {
		await whenFree(() => {
			database.execute('PRAGMA busy_timeout = 200; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304');
			if (!isReady()) {
				removeOlder(file);
				database.execute('PRAGMA journal_mode = WAL; BEGIN IMMEDIATE');
				database.execute(isReady() ? 'COMMIT' : `${schema} COMMIT`);
			}
		});
	} catch (error) {
		database.close();
		throw error;
	}

	return {profile, file, database, inode: statOf(file)?.ino};
}

/** Whether another process has dropped this index, or the cache was deleted. */
export function isReplaced({profile, file, inode}: Store): boolean {
	return indexFile(profile) !== file || statOf(file)?.ino !== inode;
}

/** Takes SQLite's own write lock, which dies with its holder. A commit gives it up. */
export async function lock({database}: Store, onWait: () => void): Promise<void> {
	await whenFree(() => {
		database.execute('BEGIN IMMEDIATE');
	}, onWait);
}

/** Changes whenever another connection commits. */
export function dataVersion({database}: Store): number {
	return database.rows<{data_version: number}>('PRAGMA data_version')[0]!.data_version;
}

export function readMeta<Value>({database}: Store, key: string): Value | undefined {
	return database.json<Value>('SELECT json FROM meta WHERE key = ?', key);
}

export function writeMeta({database}: Store, key: string, value: unknown): void {
	database.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
}

async function whenFree(attempt: () => void, onWait?: () => void): Promise<void> {
	for (;;) {
		try {
			attempt();
			return;
		} catch (error) {
			if (!isBusy(error)) {
				throw error;
			}

			onWait?.();
			await sleep(lockRetryMilliseconds);
		}
	}
}
