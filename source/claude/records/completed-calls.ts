// Calls joined to their results, with the texts of edited files that an `Entry` leaves out to stay small.
import path from 'node:path';
import {asObject, asText, asTime, type JsonObject} from '../../basics/json.js';
import type {PositionedRecord} from '../../jsonl/records.js';
import {CallTracker, type CallPair} from './call-tracker.js';
import {readEffects} from './effects.js';
import {readMadeEdit, type MadeEdit} from './edits.js';
import type {ToolCall, ToolResult} from './entry.js';
import {readToolCall, readToolResult, toBlocks} from './tool-blocks.js';

/** `start` is the offset of the call's record. */
type RecordedCall = ToolCall & {start: number; timestamp?: number; cwd?: string};

export type CompletedCall = RecordedCall & {
	result: ToolResult;
	/** The time of the result. A call may wait long for permission. */
	finishedAt?: number;
	/** Present if the call changed a file. */
	madeEdit?: MadeEdit;
	/** The hash of a commit that Claude Code saw the call make. */
	commit?: string;
};

/** A result is parsed only once its call turns out to be wanted. */
type UnparsedResult = {callId: string; block: JsonObject; record: JsonObject};

export class CompletedCallReader {
	private readonly tracker = new CallTracker<RecordedCall, UnparsedResult>();

	constructor(private readonly isWanted: (call: ToolCall) => boolean) {}

	/** Returns the wanted calls that this record completes. */
	add({value: record, start}: PositionedRecord): CompletedCall[] {
		return toBlocks(asObject(record.message).content).flatMap(block => {
			const pair = this.addBlock(block, record, start);
			return pair && this.isWanted(pair.call) ? complete(pair) : [];
		});
	}

	private addBlock(block: JsonObject, record: JsonObject, start: number) {
		if (block.type === 'tool_use') {
			return this.tracker.addCall({...readToolCall(block), start, timestamp: asTime(record.timestamp), cwd: asText(record.cwd)});
		}

		return block.type === 'tool_result' ? this.tracker.addResult({callId: asText(block.tool_use_id) ?? '', block, record}) : undefined;
	}
}

function complete({call, result: {block, record}}: CallPair<RecordedCall, UnparsedResult>): CompletedCall {
	const result = readToolResult(block, record.toolUseResult);
	const completed = {...call, result, finishedAt: asTime(record.timestamp), commit: readEffects(record)?.commit};
	if (!call.edit || result.isError) {
		return completed;
	}

	const file = call.cwd?.startsWith('/') ? path.posix.resolve(call.cwd, call.edit.path) : call.edit.path;
	return {...completed, madeEdit: readMadeEdit(call.tool, {...call.edit, path: file}, result, record)};
}
