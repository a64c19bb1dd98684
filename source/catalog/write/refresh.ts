// Brings one index up to date, reading only what was appended wherever it can.
import {withFile} from '../../basics/files.js';
import {facetsSignature} from '../facets.js';
import {recordClock} from '../index-clock.js';
import {loadChain, readMeta, writeMeta, type IndexStore} from '../index-store.js';
import {forgetHistory, forgetPastes, indexHistory} from './history-writer.js';
import type {FileChange, RefreshPlan} from './plan.js';
import {scanAhead} from './scan-ahead.js';
import {readFingerprint, scanFile, type ScannedChunk, type ScanState} from './scan.js';
import type {IndexWriter} from './writer.js';

export {ConcurrentWriteError, IndexWriter} from './writer.js';

// A file with a new mtime and the same size was either touched or edited in place. Up to this size, it is read again to be sure.
const rereadLimitBytes = 16 * 1024 * 1024;

// FTS5 looks for each of a typo's hundreds of corrections in every segment of a table. After indexing this many bytes, the segments are
// merged into one.
const mergeAfterBytes = 256 * 1024 * 1024;

/** The writer must hold the lock. `onProgress` follows each commit but the last, which is the caller's. */
export async function applyPlan(store: IndexStore, writer: IndexWriter, plan: RefreshPlan, onProgress: (done: number, total: number) => void): Promise<void> {
	// A folder's digest says that all of it is indexed. Digests are removed first and written last, so that a refresh that is killed leaves
	// none behind.
	for (const {path} of plan.folders) {
		store.database.run('DELETE FROM folders WHERE path = ?', path);
	}

	recordClock(store, plan.changes.map(({source}) => source.modified));
	updateFacets(store, writer);
	const jobs = plan.changes.map(change => ({...change, from: resumeOffset(change)}));
	const total = jobs.reduce((sum, {source, from}) => sum + source.size - from, 0);
	const reached = new Map(jobs.map(({source, row, from}) => [source.path, {file: row?.id, offset: from, isStarted: from > 0}]));
	let done = 0;
	const pause = async () => writer.pause(() => {
		onProgress(done, total);
	});

	for (const row of plan.removed) {
		writer.removeFile(row.id);
		if (row.role === 'history') {
			forgetHistory(store, writer);
		}

		await pause();
	}

	const write = async (chunk: ScannedChunk) => {
		const state = reached.get(chunk.source.path)!;
		if (state.file !== undefined && (!state.isStarted || chunk.problem !== undefined)) {
			writer.clearFile(state.file);
		}

		state.file ??= writer.addFile(chunk.source);
		done += chunk.offset - state.offset;
		Object.assign(state, {offset: chunk.offset, isStarted: true});
		writer.addChunk(state.file, chunk);
		await pause();
	};

	const transcripts = jobs.filter(({source}) => source.role !== 'history');
	for (const {source, row, from} of transcripts.filter(({from}) => from > 0)) {
		const state = store.database.json<ScanState>('SELECT json FROM states WHERE file = ?', row!.id)!;
		for (const chunk of scanFile(source, {offset: from, state, loadChain: () => loadChain(store, row!.id)})) {
			await write(chunk);
		}
	}

	for await (const chunk of scanAhead(transcripts.filter(({from}) => from === 0).map(({source}) => source))) {
		await write(chunk);
	}

	// The history comes last. Otherwise a first index would show every session as expired until it reached the transcript.
	const history = jobs.find(({source}) => source.role === 'history');
	if (history) {
		await indexHistory(store, writer, history, write);
	}

	await forgetPastes(store, writer, pause);
	if (total > mergeAfterBytes) {
		store.database.run('INSERT INTO said (said) VALUES (\'optimize\')');
	}

	for (const {path, digest, skipped} of plan.folders.filter(({digest}) => digest !== undefined)) {
		store.database.run('INSERT INTO folders VALUES (?, ?, ?)', path, digest, JSON.stringify(skipped));
	}
}

/** Has every session's facets stored again, if the index was made with others. */
function updateFacets(store: IndexStore, writer: IndexWriter): void {
	if (readMeta(store, 'facets') !== facetsSignature) {
		for (const id of store.database.list<string>('SELECT json_quote(id) AS json FROM sessions')) {
			writer.change(id);
		}

		writeMeta(store, 'facets', facetsSignature);
	}
}

function resumeOffset({source, row}: FileChange): number {
	if (row?.inode !== source.inode || source.role === 'output' || source.size < row.offset) {
		return 0;
	}

	if (source.size === row.size && source.modified !== row.modified && source.size <= rereadLimitBytes) {
		return 0;
	}

	try {
		return withFile(source.path, descriptor => readFingerprint(descriptor, row.offset)) === row.fingerprint ? row.offset : 0;
	} catch {
		return 0;
	}
}
