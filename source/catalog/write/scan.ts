// Turns a file, or what was appended to it, into chunks for the writer. It never touches the database.
import fs from 'node:fs';
import {isSystemError, describeError} from '../../basics/errors.js';
import {withoutEscapes} from '../../basics/escapes.js';
import {openFile, readBytes} from '../../basics/files.js';
import {hashText} from '../../basics/hash.js';
import {readRunDetails, type FileRole} from '../../claude/layout.js';
import {readTranscriptLines} from '../../claude/records/record.js';
import {namedByParent} from '../../claude/records/run-agents.js';
import {isHousekeeping} from '../../claude/records/user-text.js';
import type {Chain} from '../../transcript/branches.js';
import {searchableText} from '../../transcript/searchable.js';
import {Summarizer, type FileEdit, type SummarizerState} from '../../transcript/summarizer.js';
import type {Summary} from '../../transcript/summary.js';
import {PassageBuilder, createPassage, toolPassageLength, type Passage} from './passage-builder.js';

/** A file as it was when listed. */
export type SourceFile = {path: string; role: FileRole; session?: string; inode: number; stamp: number; size: number; modified: number};

export type StoredSummary = Summary & {description?: string};

/** A stretch of a file. The index is consistent after each chunk, so a kill loses at most one. */
export type ScannedChunk = {
	source: SourceFile;
	/** How far the file has now been read. */
	offset: number;
	fingerprint: number;
	isLast: boolean;
	passages: Passage[];
	/** The chunk's first passage of tool text continues the file's last one, and replaces it in the index. */
	isContinued?: boolean;
	transcript?: {summary: StoredSummary; state: ScanState; edits: FileEdit[]; reads: FileEdit[]; chain: Chain};
	problem?: string;
};

/** `openSpans` locates the last passage of tool text, while that has room for more. */
export type ScanState = SummarizerState & {openSpans?: number[]};

type ResumePoint = {offset: number; state: ScanState; loadChain: () => Chain};

const chunkBytes = 16 * 1024 * 1024;
const outputPassagesPerChunk = 128;
const fingerprintBytes = 4096;

/**
A hash of the first bytes and of those before `offset`. It tells a file that was appended to from one that was cut short and has grown
again.
*/
export function readFingerprint(descriptor: number, offset: number): number {
	const length = Math.min(offset, fingerprintBytes);
	return hashText(readBytes(descriptor, 0, length).toString('latin1') + readBytes(descriptor, offset - length, length).toString('latin1'));
}

export function * scanFile(source: SourceFile, earlier?: ResumePoint): Generator<ScannedChunk> {
	let descriptor: number | undefined;
	try {
		descriptor = openFile(source.path).descriptor;
		yield * (source.role === 'output' ? scanOutput(source, descriptor) : scanTranscript(source, descriptor, earlier));
	} catch (error) {
		if (!isSystemError(error)) {
			throw error;
		}

		yield unreadableChunk(source, error);
	} finally {
		if (descriptor !== undefined) {
			fs.closeSync(descriptor);
		}
	}
}

export function unreadableChunk(source: SourceFile, error: unknown): ScannedChunk {
	return {source, offset: 0, fingerprint: 0, isLast: true, passages: [], problem: describeError(error)};
}

function * scanTranscript(source: SourceFile, descriptor: number, earlier?: ResumePoint): Generator<ScannedChunk> {
	const isRun = source.role === 'run';
	const summarizer = new Summarizer(isRun ? undefined : source.session, earlier);
	const builder = new PassageBuilder(source.path, earlier?.state.openSpans);
	let offset = earlier?.offset ?? 0;
	let chunkStart = offset;

	const chunk = (isLast: boolean): ScannedChunk => {
		const summary: StoredSummary = summarizer.summary();
		const {passages, isContinued, openSpans} = builder.take();
		const {state, ...checkpoint} = summarizer.checkpoint();
		if (isRun) {
			const details = readRunDetails(source.path);
			const {agent = summary.agent, description} = details.agent === undefined ? namedByParent(source.path, summary.recordedId) : details;
			Object.assign(summary, {agent, description});
		}

		return {
			source,
			offset,
			fingerprint: readFingerprint(descriptor, offset),
			isLast,
			passages: isRun && isHousekeeping(summary.firstPrompt ?? '') ? [] : passages,
			isContinued,
			transcript: {summary, state: {...state, openSpans}, ...checkpoint},
		};
	};

	for (const line of readTranscriptLines(descriptor, offset, source.size)) {
		for (const {record, start, end} of summarizer.add(line)) {
			for (const content of 'contents' in record ? record.contents : []) {
				const searchable = searchableText(content);
				if (searchable && searchable.text !== '') {
					builder.add(searchable, start, end);
				}
			}
		}

		offset = line.next;
		if (offset - chunkStart >= chunkBytes) {
			chunkStart = offset;
			yield chunk(false);
		}
	}

	yield chunk(true);
}

// Saved output is written once, so it is always read from its start. One line of it may be of any length.
function * scanOutput(source: SourceFile, descriptor: number): Generator<ScannedChunk> {
	const passages: Passage[] = [];
	for (let start = 0; start < source.size;) {
		const bytes = readBytes(descriptor, start, Math.min(toolPassageLength, source.size - start));
		const length = bytes.length < toolPassageLength ? bytes.length : findCut(bytes);
		passages.push(createPassage('tool', withoutEscapes(bytes.toString('utf8', 0, length)), [start, length]));
		start = length === 0 ? source.size : start + length;
		if (passages.length >= outputPassagesPerChunk) {
			yield {source, offset: start, fingerprint: 0, isLast: false, passages: passages.splice(0)};
		}
	}

	yield {source, offset: source.size, fingerprint: 0, isLast: true, passages};
}

/** Where to end a passage of saved output: after the last line, else after the last word, else before the last UTF-8 character. */
function findCut(bytes: Buffer): number {
	const cuts = [bytes.lastIndexOf('\n') + 1, bytes.lastIndexOf(' ') + 1, bytes.lastIndexOf(',') + 1];
	return cuts.find(cut => cut > bytes.length / 2) ?? Math.max(bytes.length - 3, bytes.findLastIndex(byte => (byte & 0xC0) !== 0x80));
}
