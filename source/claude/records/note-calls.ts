// The calls that read and wrote Markdown files, with all that the transcript says of the files' text.
import {
	asArray, asObject, asText, asTime, type JsonObject,
} from '../../basics/json.js';
import type {Replacement} from './replacement.js';
import {skim} from './skim.js';
import {toBlocks} from './tool-blocks.js';

export type NoteCall = {
	callId: string;
	path: string;
	/** Where the call is in the transcript. */
	start: number;
	/** Of its result, since a call may wait long for permission. */
	time?: number;
	/** The whole file as the call found it, where that is recorded. It is empty for a file that the call made. */
	found?: string;
} & ({kind: 'read'} | {kind: 'write'; content: string} | {kind: 'edit'; replacements: Replacement[]});

type Pending = {block: JsonObject; start: number};

// Read gives no more than this unless it is asked to.
const readLineLimit = 2000;

/** Those that succeeded, in the order of their results, from a byte offset on. */
export function * noteCalls(transcript: string, from = 0): Generator<NoteCall> {
	const pending = new Map<string, Pending>();
	const mayMatter = (line: string) => line.includes('.md"') || [...pending.keys()].some(id => line.includes(id));
	for (const {value: record, start} of skim(transcript, from, mayMatter)) {
		for (const block of toBlocks(asObject(record.message).content)) {
			if (block.type === 'tool_use' && asText(asObject(block.input).file_path)?.endsWith('.md')) {
				pending.set(String(block.id), {block, start});
			}

			const call = pending.get(String(block.tool_use_id));
			pending.delete(String(block.tool_use_id));
			const finished = call && block.is_error !== true ? finish(call, block, record) : undefined;
			if (finished) {
				yield finished;
			}
		}
	}
}

function finish({block, start}: Pending, result: JsonObject, record: JsonObject): NoteCall | undefined {
	const input = asObject(block.input);
	const call = {callId: String(block.id), path: String(input.file_path), start, time: asTime(record.timestamp)};
	const output = toBlocks(result.content).map(({text}) => asText(text) ?? '').join('\n');
	// A subagent's results have no details, and those of a long file lack its text.
	const {originalFile, type} = asObject(record.toolUseResult);
	const found = typeof originalFile === 'string' ? originalFile : undefined;
	switch (block.name) {
		case 'Read': {
			return {...call, kind: 'read', found: (input.offset ?? input.limit) === undefined ? unnumbered(output) : undefined};
		}

		case 'Write': {
			const isNew = (record.toolResultWriteKind ?? type) === 'create' || output.startsWith('File created');
			return {...call, kind: 'write', found: isNew ? '' : found, content: asText(input.content) ?? ''};
		}

		case 'Edit':
		case 'MultiEdit': {
			const replacements = (block.name === 'Edit' ? [input] : asArray(input.edits)).map(edit => replacementOf(asObject(edit)));
			return {...call, kind: 'edit', found, replacements};
		}

		default: {
			return undefined;
		}
	}
}

function replacementOf(edit: JsonObject): Replacement {
	return {before: asText(edit.old_string) ?? '', after: asText(edit.new_string) ?? '', isEverywhere: edit.replace_all === true};
}

/** The text of a Read, if it is all there. Older releases put an arrow after each number. */
function unnumbered(output: string): string | undefined {
	const rows = [...output.matchAll(/(?<=^|\n) *(\d+)[\t→]([^\n]*)/g)];
	const isWhole = rows.length > 0 && rows.length < readLineLimit && rows.every(([, number], index) => Number(number) === index + 1);
	return isWhole ? rows.map(row => row[2]).join('\n') : undefined;
}
