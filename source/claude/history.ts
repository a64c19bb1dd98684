// `history.jsonl`: what was typed at a terminal, kept after the transcript is swept.
import path from 'node:path';
import {Readable} from 'node:stream';
import ndjson from 'ndjson';
import {readText} from '../basics/files.js';
import {
	asObject, asText, asTime, parseObject, type JsonObject,
} from '../basics/json.js';
import {readLines} from '../jsonl/lines.js';
import {withoutByteOrderMark} from '../jsonl/records.js';
import {isSessionId} from './layout.js';

export type HistoryRow = {
	sessionId: string;
	/** With pasted text in place of its marker, while that is still on disk. */
	text: string;
	timestamp: number;
	directory?: string;
	/** The files in `paste-cache/` that the text was taken from. */
	pastes: string[];
};

export type HistoryPage = {rows: HistoryRow[]; next: number; damaged: number};

const pageBytes = 4 * 1024 * 1024;

/** Reads on from a line's start, a few megabytes at a time. Rows that name no session are left out. */
export async function readHistoryPage(claudeDir: string, descriptor: number, from: number, to: number): Promise<HistoryPage> {
	const lines: string[] = [];
	let next = from;
	let written = 0;
	for (const line of readLines(descriptor, from, to)) {
		const pieces = (withoutByteOrderMark(line).bytes?.toString() ?? 'too long').split(/\0+/).map(piece => piece.trim()).filter(Boolean);
		if (!line.isComplete && !pieces.every(piece => parseObject(piece))) {
			break;
		}

		written += pieces.length;
		// A line that is `null` would end ndjson's stream.
		lines.push(...pieces.filter(piece => piece.startsWith('{')).map(piece => `${piece}\n`));
		next = line.end;
		if (next - from >= pageBytes) {
			break;
		}
	}

	const values: JsonObject[] = [];
	for await (const value of Readable.from(lines).pipe(ndjson.parse({strict: false}))) {
		values.push(value as JsonObject);
	}

	return {rows: values.flatMap(value => readRow(claudeDir, value) ?? []), next, damaged: written - values.length};
}

function readRow(claudeDir: string, row: JsonObject): HistoryRow | undefined {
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
		sessionId, text, timestamp, directory: asText(row.project), pastes,
	};
}

function readPaste(claudeDir: string, name: string): string | undefined {
	try {
		return readText(path.join(claudeDir, 'paste-cache', name));
	} catch {
		return undefined;
	}
}
