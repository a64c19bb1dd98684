// Writes the history into the index: each prompt with its text, and what is known of each session from it.
import {isSystemError} from '../../basics/errors.js';
import {getOrAdd} from '../../basics/maps.js';
import {isPrompt} from '../../claude/records/slash-commands.js';
import type {HistoryRow} from '../../claude/state/history.js';
import {historyPages, withNewText, addHistoryRow, type HistoryFacts} from '../history.js';
import {toIndexedWords} from '../words/indexable.js';
import {readMeta, writeMeta, type IndexStore} from '../index-store.js';
import {findLostPastes} from './plan.js';
import {readFingerprint, unreadableChunk, type ScannedChunk, type SourceFile} from './scan.js';
import type {IndexWriter} from './writer.js';

type HistoryJob = {source: SourceFile; from: number};

type WriteChunk = (chunk: ScannedChunk) => Promise<void>;

/** Indexes history.jsonl from an offset on. `write` records how far the file has been read, and may commit. */
export async function indexHistory(store: IndexStore, writer: IndexWriter, {source, from}: HistoryJob, write: WriteChunk): Promise<void> {
	if (from === 0) {
		forgetHistory(store, writer);
	}

	try {
		for await (const {rows, next, damaged, descriptor, isLast} of historyPages(store.profile, {from, to: source.size})) {
			addRows(store, writer, rows);
			writeMeta(store, 'damagedHistory', (readMeta<number>(store, 'damagedHistory') ?? 0) + damaged);
			await write({source, offset: next, fingerprint: readFingerprint(descriptor, next), isLast, passages: []});
		}
	} catch (error) {
		if (!isSystemError(error)) {
			throw error;
		}

		forgetHistory(store, writer);
		await write(unreadableChunk(source, error));
	}
}

export function forgetHistory(store: IndexStore, writer: IndexWriter): void {
	for (const id of store.database.list<string>('SELECT json_quote(id) AS json FROM history JOIN sessions ON key = owner')) {
		writer.change(id);
	}

	store.database.execute('DELETE FROM history; DELETE FROM prompts; DELETE FROM pastes; INSERT INTO prompt_words (prompt_words) VALUES (\'delete-all\')');
	writeMeta(store, 'damagedHistory', 0);
}

/** Indexes again each prompt whose pasted text Claude Code has deleted, so that the text is no longer found. */
export async function forgetPastes(store: IndexStore, writer: IndexWriter, pause: () => Promise<void>): Promise<void> {
	const {database, profile} = store;
	for (const name of findLostPastes(store)) {
		const prompts = database.rows<{prompt: number; start: number; end: number}>('SELECT prompt, start, end FROM pastes WHERE name = ?', name);
		for (const {prompt, start, end} of prompts) {
			for await (const {rows: [row]} of historyPages(profile, {from: start, to: end})) {
				if (row) {
					replacePrompt(store, writer.change(row.sessionId), prompt, row);
				}
			}
		}

		database.run('DELETE FROM pastes WHERE name = ?', name);
		await pause();
	}
}

function addRows(store: IndexStore, writer: IndexWriter, rows: HistoryRow[]): void {
	const sessions = new Map<string, {owner: number; facts?: HistoryFacts}>();
	for (const row of rows) {
		const session = getOrAdd(sessions, row.sessionId, () => {
			const owner = writer.change(row.sessionId);
			return {owner, facts: readFacts(store, owner)};
		});
		session.facts = addHistoryRow(session.facts, row);
		if (isPrompt(row.text)) {
			writePrompt(store, session.owner, writer.newPassageId(), row);
		}
	}

	for (const {owner, facts} of sessions.values()) {
		writeFacts(store, owner, facts!);
	}
}

function replacePrompt(store: IndexStore, owner: number, id: number, row: HistoryRow): void {
	store.database.run('DELETE FROM prompt_words WHERE rowid = CAST(? AS INTEGER)', id);
	writePrompt(store, owner, id, row);
	const prompts = store.database.list<string>('SELECT json_quote(text) AS json FROM prompts WHERE owner = ? ORDER BY id', owner);
	writeFacts(store, owner, withNewText(readFacts(store, owner) ?? addHistoryRow(undefined, row), row, prompts));
}

function writePrompt({database}: IndexStore, owner: number, id: number, {timestamp, text, pastes, start, end}: HistoryRow): void {
	// SQLite's text functions stop at a NUL.
	database.run('INSERT OR REPLACE INTO prompts VALUES (?, ?, ?, ?)', id, owner, timestamp, text.toWellFormed().replaceAll('\0', ' '));
	const {words, punctuation} = toIndexedWords(text);
	database.run('INSERT INTO prompt_words (rowid, text) VALUES (CAST(? AS INTEGER), ? || ?)', id, Buffer.from(words.buffer), punctuation);
	for (const name of pastes) {
		database.run('INSERT OR REPLACE INTO pastes VALUES (?, ?, ?, ?)', name, id, start, end);
	}
}

function readFacts({database}: IndexStore, owner: number): HistoryFacts | undefined {
	return database.json('SELECT json FROM history WHERE owner = ?', owner);
}

function writeFacts({database}: IndexStore, owner: number, facts: HistoryFacts): void {
	database.run('INSERT OR REPLACE INTO history VALUES (?, ?)', owner, JSON.stringify(facts));
}
