// A passage is one row of a full-text table: a message, or a run of records of tool text.
// Its text is not stored, only where its records lie.
import type {Voice} from '../../transcript/searchable.js';
import {toIndexedWords} from '../words/indexable.js';
import {readPassage} from '../read/passages.js';

/** `spans` locates the passage's records in the file, as pairs: the bytes skipped before a record, and its length. */
export type Passage = {voice: Voice; spans: number[]; words: Uint8Array<ArrayBuffer>; prefixes: string; punctuation: string};

/** Tool text is most of a transcript, and large passages make a small index. */
export const toolPassageLength = 32 * 1024;

// A long message is cut up, so that words in one passage are near each other. The overlap keeps any phrase whole.
const message = {step: 2000, overlap: 500};

export function createPassage(voice: Voice, text: string, spans: number[]): Passage {
	return {voice, spans, ...toIndexedWords(text)};
}

/** The passages come out the same wherever reading stops and goes on, so that an index ranks alike however it was built. */
export class PassageBuilder {
	private said: Passage[] = [];
	private tool: Passage[] = [];
	private isContinued = false;
	private texts: string[] = [];
	private spans: number[] = [];
	private length = 0;
	private end = 0;

	/** `openSpans` comes from an earlier `take`: the records of the last passage of tool text, if that still has room. */
	constructor(private readonly path: string, private openSpans?: number[]) {}

	add({voice, text}: {voice: Voice; text: string}, start: number, end: number): void {
		if (voice === 'tool') {
			this.addToolText(text, start, end);
		} else {
			this.said.push(...splitLongMessage(text).map(part => createPassage(voice, part, [start, end - start])));
		}
	}

	take(): {passages: Passage[]; isContinued: boolean; openSpans?: number[]} {
		if (this.spans.length > 0) {
			this.openSpans = this.length < toolPassageLength ? this.spans : undefined;
			this.close();
		}

		const taken = {passages: [...this.said, ...this.tool], isContinued: this.isContinued, openSpans: this.openSpans};
		[this.said, this.tool, this.isContinued] = [[], [], false];
		return taken;
	}

	private addToolText(text: string, start: number, end: number): void {
		if (this.openSpans) {
			this.reopen(this.openSpans);
		}

		if (end !== this.end) {
			if (this.length >= toolPassageLength) {
				this.close();
			}

			this.spans.push(start - this.end, end - start);
			this.end = end;
		}

		this.texts.push(text);
		this.length += text.length;
	}

	private reopen(spans: number[]): void {
		this.texts = readPassage({path: this.path, role: 'session', spans, isTool: true}).map(({text}) => text);
		this.spans = [...spans];
		this.length = this.texts.reduce((sum, text) => sum + text.length, 0);
		this.end = spans.reduce((sum, span) => sum + span, 0);
		this.openSpans = undefined;
		this.isContinued = true;
	}

	private close(): void {
		this.tool.push(createPassage('tool', this.texts.join('\n'), this.spans));
		[this.texts, this.spans, this.length, this.end] = [[], [], 0, 0];
	}
}

function splitLongMessage(text: string): string[] {
	// Cuts fall where no word or name is broken.
	const cut = /[^\p{L}\p{N}\p{M}]|(?<=[\p{sc=Han}\p{sc=Thai}])|$/gu;
	const cutAfter = (index: number) => {
		cut.lastIndex = index;
		return cut.exec(text)?.index ?? text.length;
	};

	const parts: string[] = [];
	let start = 0;
	while (text.length - start > message.step + message.overlap) {
		const next = cutAfter(start + message.step);
		parts.push(text.slice(start, cutAfter(next + message.overlap)));
		start = next;
	}

	return [...parts, text.slice(start)];
}
