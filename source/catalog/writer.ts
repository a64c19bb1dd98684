// Every write to the index, in batches that each hold the lock.
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import type {Passage} from './passages.js';
import type {Piece, Source} from './scan.js';
import {dataVersion, lock, readMeta, writeMeta, type Store} from './store.js';

/** Another process wrote between two batches, so the plan is out of date. */
export class OvertakenError extends Error {
	override name = 'OvertakenError';
}

// The first batches are short, so that the newest sessions show at once. Long ones make fewer segments to merge.
const batchMilliseconds = {first: 40, longest: 1500};

export class Writer {
	private revision = 0;
	private nextPassage = 1;
	private version = 0;
	private batchLength = batchMilliseconds.first;
	private batchStart = 0;

	constructor(private readonly store: Store, private readonly onWait: () => void) {}

	async begin(): Promise<void> {
		await lock(this.store, this.onWait);
		const {revision = 0, nextPassage = 1} = readMeta<{revision: number; nextPassage: number}>(this.store, 'counters') ?? {};
		this.revision = revision + 1;
		this.nextPassage = nextPassage;
		this.version = dataVersion(this.store);
		this.batchStart = performance.now();
	}

	commit(): void {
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
			throw new OvertakenError();
		}
	}

	addFile({path, role, session}: Source): number {
		return this.store.database.run('INSERT INTO files (path, role, session) VALUES (?, ?, ?)', path, role, session);
	}

	removeFile(file: number): void {
		this.clearFile(file);
		this.store.database.run('DELETE FROM files WHERE id = ?', file);
	}

	clearFile(file: number): void {
		const {database} = this.store;
		for (const {first, end} of database.rows<{first: number; end: number}>('SELECT first, end FROM ranges WHERE file = ?', file)) {
			for (const table of ['words', 'prefixes', 'passages', 'prompts']) {
				// Numbers are bound as reals, and FTS5 uses only integers to narrow a scan.
				database.run(`DELETE FROM ${table} WHERE rowid >= CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER)`, first, end);
			}
		}

		for (const table of ['ranges', 'summaries', 'states', 'chains', 'edits']) {
			database.run(`DELETE FROM ${table} WHERE file = ?`, file);
		}
	}

	/** Gives the id of the piece's first passage. */
	addPiece(file: number, {source, offset, fingerprint, isLast, said, tool, transcript, problem}: Piece): number {
		const {database} = this.store;
		const first = this.addPassages(file, said, tool);
		database.run(
			'UPDATE files SET path = ?, inode = ?, stamp = ?, size = ?, modified = ?, offset = ?, fingerprint = ?, problem = ?, revision = ? WHERE id = ?',
			source.path,
			source.inode,
			isLast ? source.stamp : 0,
			source.size,
			source.modified,
			offset,
			fingerprint,
			problem,
			this.revision,
			file,
		);
		if (transcript) {
			this.addTranscript(file, transcript);
		}

		return first;
	}

	private addPassages(file: number, said: Passage[], tool: Passage[]): number {
		const {database} = this.store;
		const first = this.nextPassage;
		for (const {spans, words, prefixes} of [...said, ...tool]) {
			const id = this.nextPassage++;
			database.run('INSERT INTO words (rowid, text) VALUES (CAST(? AS INTEGER), ?)', id, Buffer.from(words.buffer));
			database.run('INSERT INTO prefixes (rowid, text) VALUES (CAST(? AS INTEGER), ?)', id, prefixes);
			database.run('INSERT INTO passages VALUES (?, ?)', id, JSON.stringify(spans));
		}

		if (this.nextPassage > first) {
			database.run('INSERT INTO ranges VALUES (?, ?, ?, ?)', first, first + said.length, this.nextPassage, file);
		}

		return first;
	}

	private addTranscript(file: number, {summary, state, edits, chain}: NonNullable<Piece['transcript']>): void {
		const {database} = this.store;
		database.run('INSERT OR REPLACE INTO summaries VALUES (?, ?)', file, JSON.stringify(summary));
		database.run('INSERT OR REPLACE INTO states VALUES (?, ?)', file, JSON.stringify(state));
		if (chain.length > 0) {
			database.run('INSERT INTO chains VALUES (?, ?)', file, Buffer.from(chain.buffer, chain.byteOffset, chain.byteLength));
		}

		for (const {path, callId, start, timestamp, origin} of edits) {
			database.run('INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?)', file, path, callId, start, timestamp, origin);
		}
	}
}
