// What one transcript records of changed files and commits. Edits need more of a record than an `Entry` keeps.
import path from 'node:path';
import {withFile} from '../basics/files.js';
import {asArray, asNumber, asObject, asText, asTime, type JsonObject} from '../basics/json.js';
import type {Hunk, ToolCall, ToolResult} from '../claude/records/entry.js';
import {readTranscriptLines} from '../claude/records/record.js';
import type {Replacement} from '../claude/records/replacement.js';
import {toBlocks, readToolCall, readToolResult} from '../claude/records/tool-blocks.js';

/** A call that has come back. `start` is where the call is in the transcript of `run`, or else of the session. */
export type CompletedCall = {callId: string; tool: string; run?: string; start: number; timestamp?: number; cwd?: string};

export type RecordedEdit = CompletedCall & {
	path: string;
	finishedAt?: number;
	/** The file as the tool found it, where that was recorded. It is null for a new file. */
	original?: string | null;
	/** The whole file afterwards, from a tool that replaces all of it. */
	written?: string;
	replacements: Replacement[];
	patch?: Hunk[];
};

export type RecordedCommand = CompletedCall & {command: string; output: string; isError: boolean; finishedAt?: number; sha?: string};

/** Claude Code's copy of a file from before the session's first edit of it. `name` is absent for a new file. */
export type Backup = {path: string; name?: string; time?: number};

export type RecordedChanges = {edits: RecordedEdit[]; gitCommands: RecordedCommand[]; backups: Backup[]; runIds: string[]};

type OpenCall = {call: ToolCall; input: JsonObject; step: CompletedCall};

export function readRecordedChanges(transcript: string, run: string | undefined, root: string | undefined): RecordedChanges {
	const recorded: RecordedChanges = {edits: [], gitCommands: [], backups: [], runIds: []};
	const open = new Map<unknown, OpenCall>();
	withFile(transcript, (descriptor, size) => {
		for (const line of readTranscriptLines(descriptor, 0, size)) {
			for (const {value: record, start} of line.records) {
				recorded.backups.push(...backupsIn(record, root));
				addRecord(recorded, open, record, {run, start});
			}
		}
	});
	return recorded;
}

function addRecord(recorded: RecordedChanges, open: Map<unknown, OpenCall>, record: JsonObject, place: Pick<CompletedCall, 'run' | 'start'>): void {
	const details = asObject(record.toolUseResult);
	const timestamp = asTime(record.timestamp);
	recorded.runIds.push(...[asText(details.agentId) ?? []].flat());
	for (const block of toBlocks(asObject(record.message).content)) {
		const call = block.type === 'tool_use' ? readToolCall(block) : undefined;
		if (call && (call.edit !== undefined || (call.tool === 'Bash' && /\bgit\b/.test(call.input.command ?? '')))) {
			const step = {...place, callId: call.callId, tool: call.tool, timestamp, cwd: asText(record.cwd)};
			open.set(block.id, {call, input: asObject(block.input), step});
		}

		const answered = block.type === 'tool_result' ? open.get(block.tool_use_id) : undefined;
		if (!answered) {
			continue;
		}

		open.delete(block.tool_use_id);
		const result = readToolResult(block, details);
		if (!answered.call.edit) {
			const sha = asText(asObject(asObject(details.gitOperation).commit).sha);
			const {text: output, isError} = result;
			recorded.gitCommands.push({...answered.step, command: answered.call.input.command!, output, isError, sha, finishedAt: timestamp});
		} else if (!result.isError) {
			recorded.edits.push({...readEdit(answered, result, details), finishedAt: timestamp});
		}
	}
}

// The result is preferred to the input, since the user may have changed an edit before allowing it.
function readEdit({call, input, step}: OpenCall, result: ToolResult, details: JsonObject): RecordedEdit {
	const isNew = details.type === 'create' || result.text.startsWith('File created successfully');
	const named = call.edit!.path;
	const edit = {
		...step,
		path: step.cwd?.startsWith('/') ? path.resolve(step.cwd, named) : named,
		original: isNew ? null : fileText(details.originalFile ?? details.originalFileContents ?? details.original_file),
		patch: result.patch,
	};
	if (call.tool === 'Write') {
		return {...edit, written: fileText(details.content ?? input.content) ?? '', replacements: []};
	}

	if (call.tool === 'NotebookEdit') {
		const after = fileText(input.new_source) ?? '';
		return {...edit, written: fileText(details.updated_file), replacements: [{before: '', after, isEverywhere: false}]};
	}

	const pieces = call.tool === 'MultiEdit' ? asArray(input.edits).map(piece => asObject(piece)) : [input];
	return {
		...edit,
		replacements: pieces.map(piece => ({
			before: fileText(details.oldString ?? piece.old_string) ?? '',
			after: fileText(details.newString ?? piece.new_string) ?? '',
			isEverywhere: piece.replace_all === true,
		})),
	};
}

function backupsIn(record: JsonObject, root: string | undefined): Backup[] {
	if (record.type !== 'file-history-delta' && record.type !== 'file-history-snapshot') {
		return [];
	}

	const tracked = {...asObject(asObject(record.snapshot).trackedFileBackups), [asText(record.trackingPath) ?? '']: record.backup};
	return Object.entries(tracked).flatMap(([file, value]) => {
		const {version, backupFileName, backupTime} = asObject(value);
		// Only the name is kept, since a recorded path is not to be followed.
		const name = asText(backupFileName)?.split(/[\\/]/).at(-1);
		return asNumber(version) === 1 ? {path: path.resolve(root ?? '/', file), name, time: asTime(backupTime)} : [];
	});
}

/** As Claude Code's tools see a file: with LF line ends and no byte order mark. */
export function fileText(value: unknown): string | undefined {
	return typeof value === 'string' ? value.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') : undefined;
}
