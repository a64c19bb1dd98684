// The calls that read and wrote Markdown files, with all that the transcript says of the files' text.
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

/** The calls that succeeded, in the order in which they completed, from a byte offset on. */
export function * noteCalls(transcript: string, from = 0): Generator<NoteCall> {
	const reader = new CompletedCallReader(({input}) => input.file_path?.endsWith('.md') ?? false);
	for (const record of skim(transcript, from, createLineFilter())) {
		yield * reader.add(record).flatMap(call => toNoteCall(call) ?? []);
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
