// One Claude directory's index file: opening it, its schema and its write lock.
import {setTimeout as sleep} from 'node:timers/promises';
import {pathToFileURL} from 'node:url';
import {UserError} from '../basics/errors.js';
import {makePrivateFolder, statIfExists} from '../basics/files.js';
import type {Profile} from '../config/profile.js';
import type {Chain} from '../transcript/branches.js';
import {Database, isBusy, describeWriteFailure} from './database.js';
import {indexFile, removeEarlierGenerations, indexVersion} from './index-file.js';

export {indexFile} from './index-file.js';

const lockRetryMilliseconds = 25;

// A writer commits every second or two. One that holds the lock this long without a commit has been stopped, as by ctrl+z.
const lockPatienceMilliseconds = 8000;

const contentless = 'content = \'\', contentless_delete = 1, tokenize = \'ascii\'';

const schema = `
	CREATE TABLE meta (key TEXT PRIMARY KEY, json TEXT) WITHOUT ROWID;
	-- A digest of each folder as it was last indexed, so that an unchanged one is passed over whole.
	CREATE TABLE folders (path TEXT PRIMARY KEY, digest INTEGER, skipped TEXT) WITHOUT ROWID;
	-- stamp is the file's ctime, which tells when it has changed. It is 0 until the file has been read to its end.
	-- owner is a key of sessions, and lastTool the last passage of tool text.
	CREATE TABLE files (
		id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, role TEXT, session TEXT, inode INTEGER, stamp INTEGER, size INTEGER, modified INTEGER,
		offset INTEGER, fingerprint INTEGER, problem TEXT, owner INTEGER, lastTool INTEGER, titleFromOtherFile TEXT
	);
	CREATE INDEX files_by_path ON files (path);
	CREATE INDEX files_by_owner ON files (owner);
	CREATE INDEX files_with_problems ON files (path) WHERE problem IS NOT NULL;
	CREATE TABLE summaries (file INTEGER PRIMARY KEY, json TEXT);
	-- What it takes to go on reading a file from its offset.
	CREATE TABLE states (file INTEGER PRIMARY KEY, json TEXT);
	CREATE TABLE chains (file INTEGER, data BLOB);
	CREATE INDEX chains_by_file ON chains (file);
	-- The titles that a file holds for other sessions.
	CREATE TABLE foreign_titles (file INTEGER PRIMARY KEY, folder TEXT, json TEXT);
	CREATE TABLE edits (file INTEGER, path TEXT, call TEXT, start INTEGER, time INTEGER, origin TEXT, isRead INTEGER);
	CREATE INDEX edits_by_file ON edits (file);
	-- file is the copy that stands for the session. card is null while there is nothing to list, and modified once Claude Code's own file is gone.
	CREATE TABLE sessions (key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, file INTEGER, modified INTEGER, card TEXT, lastSeen TEXT);
	CREATE INDEX sessions_by_mtime ON sessions (modified);
	-- What filters go by: a session's branch, agents, tag and so on.
	CREATE TABLE facets (name TEXT, value TEXT, session INTEGER, PRIMARY KEY (name, value, session)) WITHOUT ROWID;
	CREATE INDEX facets_by_session ON facets (session);
	-- Passages with consecutive ids, from one file. marks has a character for each: see passage-marks.ts. said counts those that are no tool text.
	CREATE TABLE ranges (first INTEGER PRIMARY KEY, file INTEGER, owner INTEGER, isSession INTEGER, marks TEXT, said INTEGER);
	CREATE INDEX ranges_by_file ON ranges (file);
	CREATE TABLE passages (id INTEGER PRIMARY KEY, json TEXT);
	-- Each prompt in the history is a passage of its own, and its text is kept.
	CREATE TABLE prompts (id INTEGER PRIMARY KEY, owner INTEGER, time INTEGER, text TEXT);
	CREATE INDEX prompts_by_owner ON prompts (owner);
	CREATE TABLE pastes (name TEXT, prompt INTEGER, start INTEGER, end INTEGER, PRIMARY KEY (name, prompt)) WITHOUT ROWID;
	CREATE TABLE history (owner INTEGER PRIMARY KEY, json TEXT);
	CREATE VIRTUAL TABLE said USING fts5 (text, ${contentless}, prefix = '1 2');
	CREATE VIRTUAL TABLE said_words USING fts5vocab (said, row);
	CREATE VIRTUAL TABLE prompt_words USING fts5 (text, ${contentless}, prefix = '1 2');
	CREATE VIRTUAL TABLE tool USING fts5 (text, ${contentless});
	CREATE VIRTUAL TABLE tool_prefixes USING fts5 (text, ${contentless}, detail = none);
	INSERT INTO tool (tool, rank) VALUES ('hashsize', 8388608), ('automerge', 16), ('crisismerge', 32);
	INSERT INTO said (said, rank) VALUES ('hashsize', 8388608);
	INSERT INTO tool_prefixes (tool_prefixes, rank) VALUES ('hashsize', 8388608), ('automerge', 16), ('crisismerge', 32);
	PRAGMA user_version = ${indexVersion};
`;

export type IndexStore = {profile: Profile; file: string; database: Database; inode: number | undefined};

/** The index cannot be brought up to date just now, though what it holds can be read. */
export class LockedError extends UserError {
	constructor() {
		super('Another ccmuster holds the index, and seems to be stopped.', 'Bring it back with `fg`, or end it.');
	}
}

export async function openStore(profile: Profile, file: string): Promise<IndexStore> {
	makePrivateFolder(profile.cacheDir);
	const database = await openToWrite(file).catch((error: unknown) => openToRead(file, error));
	return {profile, file, database, inode: statIfExists(file)?.ino};
}

async function openToWrite(file: string): Promise<Database> {
	const database = new Database(file);
	try {
		await retryWhileBusy(() => {
			database.execute('PRAGMA busy_timeout = 200; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304');
			if (readVersion(database) > indexVersion) {
				throw new UserError(`${file} was made by a newer ccmuster.`, 'Upgrade this one, or run `ccmuster index --rebuild`.');
			}

			if (readVersion(database) !== indexVersion) {
				removeEarlierGenerations(file);
				database.execute('PRAGMA journal_mode = WAL; BEGIN IMMEDIATE');
				database.execute(readVersion(database) === indexVersion ? 'COMMIT' : `${schema} COMMIT`);
			}
		});
		return database;
	} catch (error) {
		database.close();
		throw error;
	}
}

// Opens an index in a folder that cannot be written. SQLite needs `immutable` for that, or even a reader would have to create the log's
// files.
function openToRead(file: string, refusal: unknown): Database {
	const database = describeWriteFailure(refusal) && statIfExists(file)?.size ? new Database(`${pathToFileURL(file).href}?immutable=1`) : undefined;
	if (!database || readVersion(database) !== indexVersion) {
		throw refusal;
	}

	return database;
}

function readVersion(database: Database): number {
	return database.rows<{user_version: number}>('PRAGMA user_version')[0]!.user_version;
}

/** Whether another process has dropped this index, or the cache was deleted. */
export function isReplaced({profile, file, inode}: IndexStore): boolean {
	return indexFile(profile) !== file || statIfExists(file)?.ino !== inode;
}

/** Takes SQLite's own write lock, which dies with its holder. A commit gives it up. */
export async function lock(store: IndexStore, onWait: () => void): Promise<void> {
	await retryWhileBusy(() => store.database.execute('BEGIN IMMEDIATE'), () => {
		onWait();
		return dataVersion(store);
	});
}

/** Changes whenever another connection commits. */
export function dataVersion({database}: IndexStore): number {
	return database.rows<{data_version: number}>('PRAGMA data_version')[0]!.data_version;
}

export function loadChain({database}: Pick<IndexStore, 'database'>, file: number): Chain {
	const parts = database.rows<{data: ArrayBuffer}>('SELECT data FROM chains WHERE file = ?', file).map(({data}) => new Uint8Array(data));
	return new Float64Array(Uint8Array.from(Buffer.concat(parts)).buffer);
}

export function readMeta<Value>({database}: IndexStore, key: string): Value | undefined {
	return database.json<Value>('SELECT json FROM meta WHERE key = ?', key);
}

export function writeMeta({database}: IndexStore, key: string, value: unknown): void {
	database.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
}

/** Retries while another process holds the lock. `progress` gives a number that changes for as long as that process is working. */
async function retryWhileBusy(attempt: () => void, progress = () => 0): Promise<void> {
	let seen = {progress: Number.NaN, at: 0};
	for (;;) {
		try {
			attempt();
			return;
		} catch (error) {
			if (!isBusy(error)) {
				throw error;
			}
		}

		const latest = {progress: progress(), at: performance.now()};
		seen = latest.progress === seen.progress ? seen : latest;
		if (latest.at - seen.at > lockPatienceMilliseconds) {
			throw new LockedError();
		}

		await sleep(lockRetryMilliseconds);
	}
}
