// Brings one index up to date, reading only what was appended wherever it can.
import {isSystemError} from '../basics/errors.js';
import {withFile} from '../basics/files.js';
import {isPrompt} from '../claude/commands.js';
import type {Chain} from '../transcript/branches.js';
import type {SummarizerState} from '../transcript/summarizer.js';
import {historyPages, withRow, type HistoryFacts} from './history.js';
import {indexable} from './indexable.js';
import {hasLostPastes, type Change, type Plan} from './plan.js';
import {scanAhead} from './scan-ahead.js';
import {fingerprintOf, scanFile, unreadable, type Piece} from './scan.js';
import {readMeta, writeMeta, type Store} from './store.js';
import type {Writer} from './writer.js';

// A file that was written without growing was touched, or edited in place. Only reading it tells which.
const rereadLimitBytes = 16 * 1024 * 1024;

/** The writer must hold the lock. `onProgress` follows each commit but the last, which is the caller's. */
export async function applyPlan(store: Store, writer: Writer, plan: Plan, onProgress: (done: number, total: number) => void): Promise<void> {
	if (plan.skipped) {
		writeMeta(store, 'skipped', plan.skipped);
	}

	const jobs = plan.changes.map(change => ({...change, from: resumeOffset(store, change)}));
	const total = jobs.reduce((sum, {source, from}) => sum + source.size - from, 0);
	const reached = new Map(jobs.map(({source, row, from}) => [source.path, {file: row?.id, offset: from, isStarted: from > 0}]));
	let done = 0;
	const pause = async () => writer.pause(() => {
		onProgress(done, total);
	});

	for (const row of plan.removed) {
		writer.removeFile(row.id);
		if (row.role === 'history') {
			forgetHistory(store);
		}

		await pause();
	}

	const write = (piece: Piece) => {
		const state = reached.get(piece.source.path)!;
		if (state.file !== undefined && (!state.isStarted || piece.problem !== undefined)) {
			writer.clearFile(state.file);
		}

		state.file ??= writer.addFile(piece.source);
		done += piece.offset - state.offset;
		Object.assign(state, {offset: piece.offset, isStarted: true});
		return writer.addPiece(state.file, piece);
	};

	const transcripts = jobs.filter(({source}) => source.role !== 'history');
	for (const {source, row, from} of transcripts.filter(({from}) => from > 0)) {
		const state = store.database.json<SummarizerState>('SELECT json FROM states WHERE file = ?', row!.id)!;
		for (const piece of scanFile(source, {offset: from, state, loadChain: () => loadChain(store, row!.id)})) {
			write(piece);
			await pause();
		}
	}

	for await (const piece of scanAhead(transcripts.filter(({from}) => from === 0).map(({source}) => source))) {
		write(piece);
		await pause();
	}

	// Last, or a first index would call every session expired until it reached the transcript.
	const history = jobs.find(({source}) => source.role === 'history');
	if (history) {
		await indexHistory(store, history, write);
	}
}

function resumeOffset(store: Store, {source, row}: Change): number {
	if (row?.inode !== source.inode || source.role === 'output' || source.size < row.offset || (source.role === 'history' && hasLostPastes(store))) {
		return 0;
	}

	if (source.size === row.size && source.modified !== row.modified && source.size <= rereadLimitBytes) {
		return 0;
	}

	try {
		return withFile(source.path, descriptor => fingerprintOf(descriptor, row.offset)) === row.fingerprint ? row.offset : 0;
	} catch {
		return 0;
	}
}

function loadChain({database}: Store, file: number): Chain {
	const parts = database.rows<{data: ArrayBuffer}>('SELECT data FROM chains WHERE file = ?', file).map(({data}) => new Uint8Array(data));
	return new Float64Array(Uint8Array.from(Buffer.concat(parts)).buffer);
}

function forgetHistory(store: Store): void {
	store.database.run('DELETE FROM history');
	writeMeta(store, 'pastes', []);
	writeMeta(store, 'damagedHistory', 0);
}

async function indexHistory(store: Store, {source, from}: Change & {from: number}, write: (piece: Piece) => number): Promise<void> {
	const {database} = store;
	if (from === 0) {
		forgetHistory(store);
	}

	try {
		for await (const {rows, next, damaged, descriptor, isLast} of historyPages(store.profile, {from, to: source.size})) {
			const prompts = rows.filter(({text}) => isPrompt(text));
			const said = prompts.map(({text}) => ({spans: [], ...indexable(text)}));
			const first = write({source, offset: next, fingerprint: fingerprintOf(descriptor, next), isLast, said, tool: []});
			for (const [index, {sessionId, timestamp, text}] of prompts.entries()) {
				// SQLite's text functions stop at a NUL.
				database.run('INSERT INTO prompts VALUES (?, ?, ?, ?)', first + index, sessionId, timestamp, text.toWellFormed().replaceAll('\0', ' '));
			}

			const changed = new Map<string, HistoryFacts>();
			for (const row of rows) {
				const facts = changed.get(row.sessionId) ?? database.json<HistoryFacts>('SELECT json FROM history WHERE session = ?', row.sessionId);
				changed.set(row.sessionId, withRow(facts, row));
			}

			for (const [session, facts] of changed) {
				database.run('INSERT OR REPLACE INTO history VALUES (?, ?)', session, JSON.stringify(facts));
			}

			writeMeta(store, 'pastes', [...new Set([...readMeta<string[]>(store, 'pastes') ?? [], ...rows.flatMap(({pastes}) => pastes)])]);
			writeMeta(store, 'damagedHistory', (readMeta<number>(store, 'damagedHistory') ?? 0) + damaged);
		}
	} catch (error) {
		if (!isSystemError(error)) {
			throw error;
		}

		forgetHistory(store);
		write(unreadable(source, error));
	}
}
