// A passage is one row of the full-text table: a run of records of one class. Its text is not stored,
// only where its records lie, and is read again from the file when a hit is shown or confirmed.
import fs from 'node:fs';
import {withoutEscapes} from '../basics/escapes.js';
import {openFile, readBytes} from '../basics/files.js';
import type {FileRole} from '../claude/layout.js';
import {readTranscriptLines} from '../claude/record.js';
import {readLines} from '../jsonl/lines.js';
import {entriesIn} from '../transcript/read.js';
import {searchableText, type TextClass} from '../transcript/searchable.js';
import {indexable} from './indexable.js';

/** `spans` alternates the gap before a record with its length. */
export type Passage = {spans: number[]; words: Uint8Array; prefixes: string};

/** The searchable text of one entry. */
export type Excerpt = {text: string; start: number; timestamp?: number};

// Larger passages make a smaller index, and smaller ones quicker snippets.
const passageCharacters = 32 * 1024;

export class PassageBuilder {
	private passages: Passage[] = [];
	private texts: string[] = [];
	private spans: number[] = [];
	private length = 0;
	private end = 0;

	add(text: string, start: number, end: number): void {
		const isNewRecord = end !== this.end;
		if (isNewRecord && this.length >= passageCharacters) {
			this.close();
		}

		if (isNewRecord) {
			this.spans.push(start - this.end, end - start);
			this.end = end;
		}

		this.texts.push(text);
		this.length += text.length;
	}

	take(): Passage[] {
		this.close();
		const {passages} = this;
		this.passages = [];
		return passages;
	}

	private close(): void {
		if (this.texts.length > 0) {
			this.passages.push({spans: this.spans, ...indexable(this.texts.join('\n'))});
		}

		this.texts = [];
		this.spans = [];
		this.length = 0;
		this.end = 0;
	}
}

export type PassagePlace = {path: string; role: FileRole; spans: number[]; textClass: TextClass};

/** A passage's excerpts, in order. Records whose bytes lack `mark` are passed over without being parsed. */
export function * readPassage({path, role, spans, textClass}: PassagePlace, mark = ''): Generator<Excerpt> {
	const {descriptor} = openFile(path);
	try {
		let end = 0;
		for (let index = 0; index < spans.length; index += 2) {
			const start = end + spans[index]!;
			end = start + spans[index + 1]!;
			if (mark === '' || readBytes(descriptor, start, end - start).includes(mark)) {
				yield * (role === 'output' ? [{text: outputText(descriptor, start, end), start}] : recordExcerpts(descriptor, start, end, textClass));
			}
		}
	} finally {
		fs.closeSync(descriptor);
	}
}

/** Whole lines of a saved tool output. */
export function outputText(descriptor: number, start: number, end: number): string {
	return withoutEscapes(Array.from(readLines(descriptor, start, end), ({bytes}) => bytes?.toString() ?? '').join('\n'));
}

function recordExcerpts(descriptor: number, start: number, end: number, textClass: TextClass): Excerpt[] {
	return [...readTranscriptLines(descriptor, start, end)].flatMap(line => entriesIn(line)).flatMap(entry => {
		const searchable = searchableText(entry);
		return searchable?.textClass === textClass ? [{text: searchable.text, start: entry.start, timestamp: entry.timestamp}] : [];
	});
}
