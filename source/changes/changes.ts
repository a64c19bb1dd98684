// What a session and its subagents did to files and to git. All of it is plain data.
import path from 'node:path';
import {UserError, isSystemError, describeError} from '../basics/errors.js';
import {readText} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import type {Session} from '../catalog/session.js';
import {listRuns, readRunDetails, runId} from '../claude/layout.js';
import {comparablePath, pathInside} from '../claude/paths.js';
import {fileText} from '../claude/records/edits.js';
import {readRecordedChanges, type Backup, type RecordedChanges, type RecordedEdit} from '../claude/records/recorded-changes.js';
import {findRun} from '../claude/records/side-files.js';
import {formatAddress} from '../transcript/address.js';
import {countLines, type Diff} from '../transcript/diff.js';
import {isRewound} from '../transcript/summary.js';
import {findCommits, type Commit} from './commits.js';
import {groupConsecutiveEdits} from './net.js';

/** `at` is the address of the call, and `agent` the subagent that made it. */
export type EditSummary = {at: string; tool: string; timestamp?: number; agent?: string; isRewound: boolean};

export type FileDiff = Diff & {edits: EditSummary[]};

export type ChangedFile = {
	path: string;
	/** The path from the session's directory, if it is inside that. */
	name: string;
	added: number;
	removed: number;
	isNew: boolean;
	/** Whether there is one diff, from before the first edit to after the last. */
	isNet: boolean;
	diffs: FileDiff[];
};

export type Changes = {
	files: ChangedFile[];
	/** The names of files whose edits cancel out. */
	unchanged: string[];
	commits: Commit[];
};

export const shellNote = 'Changes made through the shell (sed, rm, a formatter, a generator) are not seen.';

/** With `paths`, only the files that they name or hold, and no commits. */
export async function readChanges(session: Session, paths: string[] = []): Promise<Changes> {
	const {all, agents} = readWithRuns(session);
	const backups = all.flatMap(({backups}) => backups);
	const byFile = new Map<string, RecordedEdit[]>();
	for (const edit of uniqueByTime(all.flatMap(({edits}) => edits))) {
		getOrAdd(byFile, comparablePath(edit.path), () => []).push(edit);
	}

	const describe = (edit: RecordedEdit): EditSummary => ({
		at: formatAddress(edit),
		tool: edit.tool,
		timestamp: edit.timestamp,
		agent: agents.get(edit.run),
		isRewound: edit.run === undefined && isRewound(session, edit.start),
	});
	const isWanted = (file: string) => paths.length === 0 || paths.some(wanted => isNamedBy(file, wanted, session.cwd));
	const files = [...byFile]
		.filter(([file]) => isWanted(file))
		.map(([, edits]) => toChangedFile(edits, session, backups, describe))
		.sort((a, b) => a.name < b.name ? -1 : 1);
	const isChanged = ({added, removed, isNew, isNet}: ChangedFile) => added + removed > 0 || isNew || !isNet;
	return {
		files: files.filter(file => isChanged(file)),
		unchanged: files.filter(file => !isChanged(file)).map(({name}) => name),
		commits: paths.length > 0 ? [] : await findCommits(uniqueByTime(all.flatMap(({gitCommands}) => gitCommands))),
	};
}

function toChangedFile(edits: RecordedEdit[], session: Session, backups: Backup[], describe: (edit: RecordedEdit) => EditSummary): ChangedFile {
	const first = edits[0]!;
	const backup = first.original === undefined ? backupBefore(first, backups, session) : undefined;
	const groups = groupConsecutiveEdits(edits, backup);
	const hunks = groups.flatMap(({hunks}) => hunks);
	return {
		path: first.path,
		name: pathInside(first.path, session.cwd) ?? first.path,
		added: countLines(hunks, '+'),
		removed: countLines(hunks, '-'),
		isNew: groups[0]!.isNew,
		isNet: groups.length === 1 && groups[0]!.isExact,
		diffs: groups.map(({edits, hunks, isNumbered}) => ({edits: edits.map(edit => describe(edit)), hunks, isNumbered})),
	};
}

function readWithRuns({path: transcript, cwd}: Session): {all: RecordedChanges[]; agents: Map<string | undefined, string>} {
	if (transcript === undefined) {
		throw new UserError('This session has expired, and what it changed went with its transcript.', 'What you typed is left: `ccmuster show` prints it.');
	}

	const read = (file: string, run?: string) => {
		try {
			return readRecordedChanges(file, run, cwd);
		} catch (error) {
			if (isSystemError(error)) {
				throw new UserError(`${file} cannot be read: ${describeError(error)}.`, 'Check that it is still there and that you may read it.');
			}

			throw error;
		}
	};

	const own = read(transcript);
	const listed = listRuns(transcript);
	// Older releases kept runs beside the sessions, where only a call's result leads to them.
	const beside = own.runIds.filter(id => !listed.some(run => runId(run) === id)).flatMap(id => findRun(transcript, '', id) ?? []);
	const runs = [...new Set([...listed, ...beside])];
	return {
		all: [own, ...runs.map(run => read(run, runId(run)))],
		agents: new Map(runs.map(run => [runId(run), readRunDetails(run).agent ?? 'subagent'])),
	};
}

/** Sorts calls by time and keeps each once, since a resumed session or a forked subagent may repeat records. */
function uniqueByTime<Call extends {callId: string; finishedAt?: number}>(calls: Call[]): Call[] {
	const seen = new Set<string>();
	return calls.filter(({callId}) => !seen.has(callId) && seen.add(callId)).sort((a, b) => (a.finishedAt ?? 0) - (b.finishedAt ?? 0));
}

// The file's text before an edit, from Claude Code's backup. A backup that is newer than the edit is of no use:
// a background subagent's edit makes none, so the first backup may already hold that edit.
function backupBefore(edit: RecordedEdit, backups: Backup[], {claudeDir, id}: Session): string | null | undefined {
	const backup = backups.find(backup => comparablePath(backup.path) === comparablePath(edit.path));
	if (!backup || (backup.time ?? 0) > (edit.finishedAt ?? Number.POSITIVE_INFINITY)) {
		return undefined;
	}

	try {
		return backup.name === undefined ? null : fileText(readText(path.join(claudeDir, 'file-history', id, backup.name)));
	} catch {
		// Claude Code sweeps its backups, and without one the edits are shown one by one.
		return undefined;
	}
}

/** Whether `wanted` is the file's path or whole parts of it: `src`, `invoice.js`, `./src/invoice.js`. */
function isNamedBy(file: string, wanted: string, cwd: string | undefined): boolean {
	const parts = path.posix.normalize(comparablePath(wanted)).replace(/\/$/, '');
	if (parts === '.' || `${file}/`.startsWith(`${parts}/`)) {
		return true;
	}

	// A match must reach below the session's directory, or `src` would name every file of a project in ~/src.
	const above = file.length - (pathInside(file, cwd && comparablePath(cwd)) ?? file).length;
	return file.includes(`/${parts}/`, above - parts.length - 1) || file.endsWith(`/${parts}`);
}
