// What one transcript records of changed files and commits.
import path from 'node:path';
import {withFile} from '../../basics/files.js';
import {asNumber, asObject, asText, asTime, type JsonObject} from '../../basics/json.js';
import {CompletedCallReader, type CompletedCall} from './completed-calls.js';
import type {MadeEdit} from './edits.js';
import type {ToolCall} from './entry.js';
import {readTranscriptLines} from './record.js';
import {runsShell} from './tools.js';

/** `run` is the id of the subagent's run that made the call, if the session did not make it itself. */
export type RecordedCommand = CompletedCall & {run?: string};

export type RecordedEdit = MadeEdit & Pick<RecordedCommand, 'callId' | 'tool' | 'run' | 'start' | 'timestamp' | 'finishedAt'>;

/** Claude Code's copy of a file from before the session's first edit of it. `name` is absent for a new file. */
export type Backup = {path: string; name?: string; time?: number};

export type RecordedChanges = {edits: RecordedEdit[]; gitCommands: RecordedCommand[]; backups: Backup[]; runIds: string[]};

/** `root` is the session's directory, to which the paths of backups are relative. */
export function readRecordedChanges(transcript: string, run: string | undefined, root: string | undefined): RecordedChanges {
	const recorded: RecordedChanges = {edits: [], gitCommands: [], backups: [], runIds: []};
	const reader = new CompletedCallReader(call => call.edit !== undefined || mentionsGit(call));
	const addCall = (call: CompletedCall) => {
		const {callId, tool, start, timestamp, finishedAt, madeEdit} = call;
		if (madeEdit) {
			recorded.edits.push({...madeEdit, callId, tool, run, start, timestamp, finishedAt});
		} else if (!call.edit) {
			recorded.gitCommands.push({...call, run});
		}
	};

	withFile(transcript, (descriptor, size) => {
		for (const line of readTranscriptLines(descriptor, 0, size)) {
			for (const record of line.records) {
				const runId = asText(asObject(record.value.toolUseResult).agentId);
				recorded.runIds.push(...runId === undefined ? [] : [runId]);
				recorded.backups.push(...readBackups(record.value, root));
				for (const call of reader.add(record)) {
					addCall(call);
				}
			}
		}
	});
	return recorded;
}

function mentionsGit(call: ToolCall): boolean {
	return runsShell(call) && /\bgit\b/.test(call.input.command ?? '');
}

function readBackups(record: JsonObject, root: string | undefined): Backup[] {
	if (record.type !== 'file-history-delta' && record.type !== 'file-history-snapshot') {
		return [];
	}

	// A snapshot lists every tracked file, and a delta names one.
	const tracked = {...asObject(asObject(record.snapshot).trackedFileBackups), [asText(record.trackingPath) ?? '']: record.backup};
	return Object.entries(tracked).flatMap(([file, value]) => {
		const {version, backupFileName, backupTime} = asObject(value);
		// Only the backup's name is kept, so that a crafted transcript cannot make us read a file elsewhere.
		const name = asText(backupFileName)?.split(/[\\/]/).at(-1);
		return asNumber(version) === 1 ? {path: path.resolve(root ?? '/', file), name, time: asTime(backupTime)} : [];
	});
}
