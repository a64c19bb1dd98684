// A passage is one row of the full-text table: a run of records of one class. Its text is not stored,
// only where its records lie, and is read again from the file when a hit is shown or confirmed.
import fs from 'node:fs';
import {withoutEscapes} from '../basics/escapes.js';
import {openFile, readBytes} from '../basics/files.js';
import {parseObject} from '../basics/json.js';
import type {FileRole} from '../claude/layout.js';
import {entriesOf, readRecord} from '../claude/record.js';
import {readLines} from '../jsonl/lines.js';
import {searchableText, type TextClass} from '../transcript/searchable.js';
import {indexable} from './indexable.js';

/** `spans` alternates the gap before a record with its length. */
export type Passage = {spans: number[]; words: Uint8Array<ArrayBuffer>; prefixes: string};

/** The searchable text of one entry. */
export type Excerpt = {text: string; start: number; timestamp?: number};

// Larger passages make a smaller index, and smaller ones quicker snippets. What was said is little, and gives most snippets.
const passageCharacters: Record<TextClass, number> = {said: 4 * 1024, tool: 32 * 1024};

export class PassageBuilder {
	private passages: Passage[] = [];
	private texts: string[] = [];
	private spans: number[] = [];
	private length = 0;
	private end = 0;

	constructor(private readonly textClass: TextClass) {}

	add(text: string, start: number, end: number): void {
		const isNewRecord = end !== this.end;
		if (isNewRecord && this.length >= passageCharacters[this.textClass]) {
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

/** A passage's excerpts, in order. Records whose raw bytes fail `mayHold` are passed over without being parsed. */
export function * readPassage({path, role, spans, textClass}: PassagePlace, mayHold: (bytes: Buffer) => boolean): Generator<Excerpt> {
	const {descriptor} = openFile(path);
	try {
		let end = 0;
		for (let index = 0; index < spans.length; index += 2) {
			const start = end + spans[index]!;
			end = start + spans[index + 1]!;
			const bytes = readBytes(descriptor, start, end - start);
			if (mayHold(bytes)) {
				yield * (role === 'output' ? [{text: withoutEscapes(bytes.toString()), start}] : recordExcerpts(bytes, start, textClass));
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

function recordExcerpts(bytes: Buffer, start: number, textClass: TextClass): Excerpt[] {
	return entriesOf(readRecord(parseObject(bytes.toString()) ?? {}), start, start + bytes.length).flatMap(entry => {
		const searchable = searchableText(entry);
		return searchable?.textClass === textClass ? [{text: searchable.text, start, timestamp: entry.timestamp}] : [];
	});
}
