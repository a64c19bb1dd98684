// Turns a file, or what was appended to it, into pieces for the writer. It never touches the database.
import fs from 'node:fs';
import {isSystemError, reasonFor} from '../basics/errors.js';
import {openFile, readBytes} from '../basics/files.js';
import {hashText} from '../basics/hash.js';
import {readRunDetails, type FileRole} from '../claude/layout.js';
import {readTranscriptLines} from '../claude/record.js';
import {isHousekeeping} from '../claude/user-text.js';
import {readLines} from '../jsonl/lines.js';
import type {Chain} from '../transcript/branches.js';
import {searchableText} from '../transcript/searchable.js';
import {Summarizer, type FileEdit, type SummarizerState} from '../transcript/summarizer.js';
import type {Summary} from '../transcript/summary.js';
import {outputText, PassageBuilder, type Passage} from './passages.js';

/** A file as it was when listed. */
export type Source = {path: string; role: FileRole; session?: string; inode: number; stamp: number; size: number; modified: number};

export type StoredSummary = Summary & {description?: string};

/** A stretch of a file. The index is whole after each, so a kill costs one piece at most. */
export type Piece = {
	source: Source;
	/** How far the file has now been read. */
	offset: number;
	fingerprint: number;
	isLast: boolean;
	said: Passage[];
	tool: Passage[];
	transcript?: {summary: StoredSummary; state: SummarizerState; edits: FileEdit[]; chain: Chain};
	problem?: string;
};

export type Earlier = {offset: number; state: SummarizerState; loadChain: () => Chain};

const pieceBytes = 16 * 1024 * 1024;
const outputSpanBytes = 32 * 1024;
const fingerprintBytes = 4096;

/** Tells a file that was appended to from one that was cut short and has regrown. */
export function fingerprintOf(descriptor: number, offset: number): number {
	const length = Math.min(offset, fingerprintBytes);
	return hashText(readBytes(descriptor, 0, length).toString('latin1') + readBytes(descriptor, offset - length, length).toString('latin1'));
}

export function * scanFile(source: Source, earlier?: Earlier): Generator<Piece> {
	let descriptor: number | undefined;
	try {
		descriptor = openFile(source.path).descriptor;
		yield * (source.role === 'output' ? scanOutput(source, descriptor) : scanTranscript(source, descriptor, earlier));
	} catch (error) {
		if (!isSystemError(error)) {
			throw error;
		}

		yield unreadable(source, error);
	} finally {
		if (descriptor !== undefined) {
			fs.closeSync(descriptor);
		}
	}
}

export function unreadable(source: Source, error: unknown): Piece {
	return {source, offset: 0, fingerprint: 0, isLast: true, said: [], tool: [], problem: reasonFor(error)};
}

function * scanTranscript(source: Source, descriptor: number, earlier?: Earlier): Generator<Piece> {
	const isRun = source.role === 'run';
	const summarizer = new Summarizer(isRun ? undefined : source.session, earlier);
	const builders = {said: new PassageBuilder('said'), tool: new PassageBuilder('tool')};
	let offset = earlier?.offset ?? 0;
	let pieceStart = offset;

	const piece = (isLast: boolean): Piece => {
		const summary: StoredSummary = summarizer.summary();
		const [said, tool] = [builders.said.take(), builders.tool.take()];
		const isHidden = isRun && isHousekeeping(summary.firstPrompt ?? '');
		if (isRun) {
			const {agent = summary.agent, description} = readRunDetails(source.path);
			Object.assign(summary, {agent, description});
		}

		return {
			source, offset, fingerprint: fingerprintOf(descriptor, offset), isLast, said: isHidden ? [] : said, tool: isHidden ? [] : tool, transcript: {summary, ...summarizer.checkpoint()},
		};
	};

	for (const line of readTranscriptLines(descriptor, offset, source.size)) {
		for (const {record, start, end} of summarizer.add(line)) {
			for (const content of 'contents' in record ? record.contents : []) {
				const searchable = searchableText(content);
				if (searchable && searchable.text !== '') {
					builders[searchable.textClass].add(searchable.text, start, end);
				}
			}
		}

		offset = line.next;
		if (offset - pieceStart >= pieceBytes) {
			pieceStart = offset;
			yield piece(false);
		}
	}

	yield piece(true);
}

// Saved output is written once, so it is always read from its start.
function * scanOutput(source: Source, descriptor: number): Generator<Piece> {
	const builder = new PassageBuilder('tool');
	const piece = (offset: number, isLast: boolean): Piece => ({source, offset, fingerprint: 0, isLast, said: [], tool: builder.take()});
	let spanStart = 0;
	let pieceStart = 0;
	for (const {end} of readLines(descriptor, 0, source.size)) {
		if (end - spanStart >= outputSpanBytes || end === source.size) {
			builder.add(outputText(descriptor, spanStart, end), spanStart, end);
			spanStart = end;
		}

		if (spanStart - pieceStart >= pieceBytes / 4) {
			pieceStart = spanStart;
			yield piece(spanStart, false);
		}
	}

	yield piece(source.size, true);
}
