// Every write to the index, in batches that each hold the lock.
import path from 'node:path';
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import {getOrAdd} from '../../basics/maps.js';
import type {Summary} from '../../transcript/summary.js';
import {encodeMark} from '../words/passage-marks.js';
import {dataVersion, lock, readMeta, writeMeta, type IndexStore} from '../index-store.js';
import {applyForeignTitles, writeForeignTitles} from './foreign-titles.js';
import type {ScannedChunk, SourceFile} from './scan.js';
import {rewriteSession} from './session-rows.js';

/** Another process wrote between two batches, so the plan is out of date. */
export class ConcurrentWriteError extends Error {
	override name = 'ConcurrentWriteError';
}

// The first batches are short, so that the newest sessions show at once. Later ones are longer, which leaves FTS5 fewer segments to merge.
const batchMilliseconds = {first: 40, longest: 1500};

export class IndexWriter {
	private revision = 0;
	private nextPassage = 1;
	private version = 0;
	private batchLength = batchMilliseconds.first;
	private batchStart = 0;
	/** The keys of the sessions whose rows must be worked out again before the commit. */
	private readonly changed = new Set<number>();
	/** By folder, the files that may have a new title from another file. Without a set, any of them may. */
	private readonly titled = new Map<string, Set<number> | undefined>();

	constructor(private readonly store: IndexStore, private readonly onWait: () => void) {}

	async begin(): Promise<void> {
		await lock(this.store, this.onWait);
		const {revision = 0, nextPassage = 1} = readMeta<{revision: number; nextPassage: number}>(this.store, 'counters') ?? {};
		this.revision = revision + 1;
		this.nextPassage = nextPassage;
		this.version = dataVersion(this.store);
		this.batchStart = performance.now();
	}

	commit(): void {
		for (const id of [...this.titled].flatMap(([folder, files]) => applyForeignTitles(this.store, folder, files))) {
			this.change(id);
		}

		this.titled.clear();
		for (const key of this.changed) {
			rewriteSession(this.store, key);
		}

		this.changed.clear();
		writeMeta(this.store, 'counters', {revision: this.revision, nextPassage: this.nextPassage});
		this.store.database.execute('COMMIT');
	}

	abandon(): void {
		if (this.store.database.isInTransaction) {
			this.store.database.execute('ROLLBACK');
		}
	}

	/** Ends the batch if it has run its time, and begins the next. */
	async pause(onCommit: () => void): Promise<void> {
		if (performance.now() - this.batchStart < this.batchLength) {
			return;
		}

		const {version} = this;
		this.commit();
		onCommit();
		this.batchLength = Math.min(this.batchLength * 2, batchMilliseconds.longest);
		await yieldToEvents();
		await this.begin();
		if (this.version !== version) {
			throw new ConcurrentWriteError();
		}
	}

	/** Marks a session as changed in this batch, and gives its key. */
	change(id: string): number {
		const {database} = this.store;
		const key = database.json<number>('SELECT key AS json FROM sessions WHERE id = ?', id) ?? database.run('INSERT INTO sessions (id) VALUES (?)', id);
		this.changed.add(key);
		return key;
	}

	newPassageId(): number {
		return this.nextPassage++;
	}

	addFile({path, role, session}: SourceFile): number {
		return this.store.database.run('INSERT INTO files (path, role, session) VALUES (?, ?, ?)', path, role, session);
	}

	removeFile(file: number): void {
		this.clearFile(file);
		this.store.database.run('DELETE FROM files WHERE id = ?', file);
	}

	clearFile(file: number): void {
		const {database} = this.store;
		for (const {first, count} of database.rows<{first: number; count: number}>('SELECT first, length(marks) AS count FROM ranges WHERE file = ?', file)) {
			this.removePassages(first, count);
		}

		for (const table of ['ranges', 'summaries', 'states', 'chains', 'edits']) {
			database.run(`DELETE FROM ${table} WHERE file = ?`, file);
		}

		for (const id of database.list<string>('SELECT json_quote(sessions.id) AS json FROM files JOIN sessions ON key = owner WHERE files.id = ?', file)) {
			this.change(id);
		}

		this.setForeignTitles(file, '', []);
		database.run('UPDATE files SET owner = NULL, lastTool = NULL WHERE id = ?', file);
	}

	addChunk(file: number, chunk: ScannedChunk): void {
		const {source, offset, fingerprint, isLast, transcript, problem} = chunk;
		// Older releases put a subagent's run beside the sessions, where only its records say which session it belongs to.
		const id = source.session ?? transcript?.summary.recordedId;
		const owner = id === undefined ? undefined : this.change(id);
		this.store.database.run(
			'UPDATE files SET path = ?, inode = ?, stamp = ?, size = ?, modified = ?, offset = ?, fingerprint = ?, problem = ?, owner = ? WHERE id = ?',
			source.path,
			source.inode,
			isLast ? source.stamp : 0,
			source.size,
			source.modified,
			offset,
			fingerprint,
			problem,
			owner,
			file,
		);
		if (owner !== undefined && chunk.passages.length > 0) {
			this.addPassages(file, owner, chunk);
		}

		if (transcript) {
			this.addTranscript(file, transcript);
		}

		if (source.role === 'session') {
			this.setForeignTitles(file, source.path, transcript?.summary.foreignTitles);
			getOrAdd(this.titled, path.dirname(source.path), () => new Set())?.add(file);
		}
	}

	private setForeignTitles(file: number, transcript: string, titles: Summary['foreignTitles']): void {
		const folder = writeForeignTitles(this.store, file, transcript, titles);
		if (folder !== undefined) {
			this.titled.set(folder, undefined);
		}
	}

	private removePassages(first: number, count: number): void {
		for (const table of ['said', 'tool', 'tool_prefixes', 'passages']) {
			// Numbers are bound as reals, and FTS5 uses only integers to narrow a scan.
			this.store.database.run(`DELETE FROM ${table} WHERE rowid >= CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER)`, first, first + count);
		}
	}

	private addPassages(file: number, owner: number, {source, passages, isContinued}: ScannedChunk): void {
		const {database} = this.store;
		if (isContinued) {
			this.removePassages(database.json<number>('SELECT lastTool AS json FROM files WHERE id = ?', file) ?? 0, 1);
		}

		const first = this.nextPassage;
		// One row a statement: a statement that wrote several would take a savepoint, which makes FTS5 write out its buffer.
		for (const {voice, spans, words, prefixes, punctuation} of passages) {
			const id = this.newPassageId();
			database.run('INSERT INTO passages VALUES (?, ?)', id, JSON.stringify(spans));
			if (voice === 'tool') {
				database.run('INSERT INTO tool (rowid, text) VALUES (CAST(? AS INTEGER), ?)', id, Buffer.from(words.buffer));
				database.run('INSERT INTO tool_prefixes (rowid, text) VALUES (CAST(? AS INTEGER), ?)', id, prefixes + punctuation);
			} else {
				database.run('INSERT INTO said (rowid, text) VALUES (CAST(? AS INTEGER), ? || ?)', id, Buffer.from(words.buffer), punctuation);
			}
		}

		const marks = passages.map(({voice, words}) => String.fromCodePoint(encodeMark(voice, words.length))).join('');
		const said = passages.filter(({voice}) => voice !== 'tool').length;
		database.run('INSERT INTO ranges VALUES (?, ?, ?, ?, ?, ?)', first, file, owner, Number(source.role === 'session'), marks, said);
		const lastTool = passages.findLastIndex(({voice}) => voice === 'tool');
		if (lastTool !== -1) {
			database.run('UPDATE files SET lastTool = ? WHERE id = ?', first + lastTool, file);
		}
	}

	private addTranscript(file: number, {summary, state, edits, reads, chain}: NonNullable<ScannedChunk['transcript']>): void {
		const {database} = this.store;
		database.run('INSERT OR REPLACE INTO summaries VALUES (?, ?)', file, JSON.stringify(summary));
		database.run('INSERT OR REPLACE INTO states VALUES (?, ?)', file, JSON.stringify(state));
		if (chain.length > 0) {
			database.run('INSERT INTO chains VALUES (?, ?)', file, Buffer.from(chain.buffer, chain.byteOffset, chain.byteLength));
		}

		for (const [index, {path, callId, start, timestamp, origin}] of [...edits, ...reads].entries()) {
			database.run('INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?, ?)', file, path, callId, start, timestamp, origin, Number(index >= edits.length));
		}
	}
}
