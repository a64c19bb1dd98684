// Reads `history.jsonl`, which has every prompt that was typed at a terminal, even after the clean-up has deleted its transcript.
import path from 'node:path';
import ndjson from 'ndjson';
import {readText} from '../../basics/files.js';
import {
	asObject, asText, asTime, type JsonObject,
} from '../../basics/json.js';
import {readRecords, type PositionedRecord} from '../../jsonl/records.js';
import {isSessionId} from '../layout.js';

export type HistoryRow = {
	sessionId: string;
	/** The prompt. A marker such as `[Pasted text #1]` is replaced by the pasted text, if that is still on disk. */
	text: string;
	timestamp: number;
	directory?: string;
	/** The files in `paste-cache/` that the text was taken from. */
	pastes: string[];
	/** The byte range of the row in the file. */
	start: number;
	end: number;
};

export type HistoryPage = {rows: HistoryRow[]; next: number; damaged: number};

/** A byte range to read. `only` is a session's id in lower case; lines that do not contain it are skipped unparsed. */
export type HistoryRange = {from: number; to: number; only?: string};

const pageBytes = 1024 * 1024;

/** Reads about a megabyte of rows. `from` must be the start of a line. Rows that name no session are left out. */
export function readHistoryPage(claudeDir: string, descriptor: number, {from, to, only = ''}: HistoryRange): HistoryPage {
	const parser = ndjson.parse({strict: false});
	const parse = (line: string) => {
		if (only !== '' && !line.toLowerCase().includes(only)) {
			return {};
		}

		// Only objects are given to ndjson, because a line that parses to `null` would end its stream.
		parser.write(line.trimStart().startsWith('{') ? `${line}\n` : '\n');
		return parser.read() as JsonObject | undefined ?? undefined;
	};

	const page: HistoryPage = {rows: [], next: from, damaged: 0};
	for (const {records, next, fault} of readRecords(descriptor, from, to, {parse, isRecord: value => 'display' in value})) {
		page.rows.push(...records.flatMap(record => readRow(claudeDir, record) ?? []));
		page.damaged += fault ? 1 : 0;
		page.next = next;
		if (next - from >= pageBytes) {
			break;
		}
	}

	return page;
}

function readRow(claudeDir: string, {value: row, start, end}: PositionedRecord): HistoryRow | undefined {
	const sessionId = asText(row.sessionId) ?? '';
	const display = asText(row.display);
	const timestamp = asTime(row.timestamp);
	if (!isSessionId(sessionId) || display === undefined || timestamp === undefined) {
		return undefined;
	}

	const pastes: string[] = [];
	const text = display.replaceAll(/\[Pasted text #(\d+)(?: \+\d+ lines)?]/g, (marker, number: string) => {
		const {content, contentHash} = asObject(asObject(row.pastedContents)[number]);
		const name = `${asText(contentHash)}.txt`;
		const cached = /^[\da-f]+\.txt$/.test(name) ? readPaste(claudeDir, name) : undefined;
		if (cached !== undefined) {
			pastes.push(name);
		}

		return asText(content) ?? cached ?? marker;
	});
	return {
		sessionId, text, timestamp, directory: asText(row.project), pastes, start, end,
	};
}

function readPaste(claudeDir: string, name: string): string | undefined {
	try {
		return readText(path.join(claudeDir, 'paste-cache', name));
	} catch {
		return undefined;
	}
}
