// The calls that read and wrote Markdown files, with all that the transcript says of the files' text.
import fs from 'node:fs';
import type {PositionedRecord} from '../../jsonl/records.js';
import {CompletedCallReader, type CompletedCall} from './completed-calls.js';
import {fileText, type MadeEdit} from './edits.js';
import {skim} from './skim.js';

export type NoteCall = {
	callId: string;
	path: string;
	/** The offset of the call's record. */
	start: number;
	/** The time of its result, since a call may wait long for permission. */
	time?: number;
} & ({kind: 'read'; original?: string} | ({kind: 'write'} & MadeEdit) | ({kind: 'edit'} & MadeEdit));

// Read returns no more lines than this unless it is asked to.
const readLineLimit = 2000;

// A call's result is nearly always within this many bytes of it.
const firstReachBytes = 8 * 1024;

/** The calls that succeeded, in the order in which they completed. */
export function * noteCalls(transcript: string): Generator<NoteCall> {
	for (const call of completeCalls(skim(transcript, createLineFilter()))) {
		const noteCall = toNoteCall(call);
		if (noteCall) {
			yield noteCall;
		}
	}
}

/** The call at a known offset, if it succeeded. Its result may be on either side, so the search widens in both directions. */
export function noteCallAt(transcript: string, start: number, callId: string): NoteCall | undefined {
	const {size} = fs.statSync(transcript);
	for (let reach = firstReachBytes; ; reach *= 4) {
		const records = skim(transcript, line => line.includes(callId), [Math.max(0, start - reach), start + reach]);
		const call = [...completeCalls(records)].find(call => call.callId === callId && call.start === start);
		if (call !== undefined || reach >= size) {
			return call && toNoteCall(call);
		}
	}
}

function * completeCalls(records: Iterable<PositionedRecord>): Generator<CompletedCall> {
	const reader = new CompletedCallReader(({input}) => input.file_path?.endsWith('.md') ?? false);
	for (const record of records) {
		yield * reader.add(record);
	}
}

/** Passes the lines that name a Markdown file, and every result that is not known to answer some other call. */
function createLineFilter(): (line: string) => boolean {
	const otherCalls = new Set<string>();
	return line => {
		if (line.includes('.md"')) {
			return true;
		}

		for (const [, id] of line.matchAll(/"type":"tool_use","id":"([^"]+)"/g)) {
			otherCalls.add(id!);
		}

		return [...line.matchAll(/"tool_use_id":\s*"([^"]+)"/g)].some(([, id]) => !otherCalls.has(id!));
	};
}

function toNoteCall({callId, tool, input, start, finishedAt, result, madeEdit}: CompletedCall): NoteCall | undefined {
	const call = {callId, start, time: finishedAt};
	if (madeEdit) {
		return {...call, ...madeEdit, kind: tool === 'Write' ? 'write' : 'edit'};
	}

	if (tool !== 'Read' || result.isError) {
		return undefined;
	}

	const isPartial = (input.offset ?? input.limit) !== undefined;
	return {...call, path: input.file_path!, kind: 'read', original: isPartial ? undefined : fileText(parseWholeFile(result.text))};
}

/** The file's text from the numbered output of Read, if all of it is there. Older releases put an arrow after each number. */
function parseWholeFile(output: string): string | undefined {
	const rows = [...output.matchAll(/(?<=^|\n) *(\d+)[\t→]([^\n]*)/g)];
	const isWhole = rows.length > 0 && rows.length < readLineLimit && rows.every(([, number], index) => Number(number) === index + 1);
	return isWhole ? rows.map(row => row[2]).join('\n') : undefined;
}
