import path from 'node:path';
import type {Profile} from '../config/profile.js';
import {sessionFolder} from '../claude/layout.js';
import type {SessionKind} from '../claude/records/message.js';
import {findProjectRoot} from '../claude/paths.js';
import {toLocalPath} from '../platform/wsl.js';
import {getDirectory, getTitle, type Summary} from '../transcript/summary.js';

/** The plain facts of one session, from its transcript, the history or both. */
export type Session = Summary & {
	id: string;
	claudeDir: string;
	/** The transcript. A session that only the history knows has none, and is expired. */
	path?: string;
	/** `path` is the file that its pin keeps, since Claude Code's own is gone or holds less. */
	isKept: boolean;
	/** The transcript's mtime. It is the moment of exit, and Claude Code's clean-up counts from it. */
	modifiedAt?: number;
	/** Indexing has not reached the end of the transcript, so the totals are still short. */
	isPartial: boolean;
	title: string;
	kind: SessionKind;
	cwd?: string;
	project?: string;
	/** Its last line in the history, cut short if long. */
	lastInput?: {text: string; timestamp: number};
};

export const activityFields = [
	'id', 'claudeDir', 'path', 'isKept', 'isPartial', 'modifiedAt', 'lastActiveAt', 'version', 'exitedCleanly', 'isLastLaunchHeadless', 'lastInput', 'teamName', 'teamMember', 'pending',
] as const;

/** The few fields that tell whether a session is running or was interrupted. They load quickly, since most commands need them for a week's sessions. */
export type SessionActivity = Pick<Session, typeof activityFields[number]>;

/** `titleFromOtherFile` is a title that an old release of Claude Code wrote into another session's transcript. */
type SessionFile = {path: string; modifiedAt: number; isPartial: boolean; titleFromOtherFile?: string | null};

/** Makes every session that has a transcript, whether its summary comes from the index or from the file. Nothing, for a file with no conversation. */
export function createSession(profile: Profile, file: SessionFile, summary: Summary, findProject = findProjectRoot): Session | undefined {
	if (summary.entries === 0) {
		return undefined;
	}

	summary.leafSummary ??= file.titleFromOtherFile ?? undefined;
	const slash = file.path.lastIndexOf(path.sep);
	const recordedCwd = getDirectory(summary, file.path.slice(file.path.lastIndexOf(path.sep, slash - 1) + 1, slash));
	const cwd = recordedCwd && toLocalPath(recordedCwd);
	return {
		// On Node 20 a literal that begins with a spread gets a hidden class of its own, which is ten times slower.
		id: sessionFolder(file.path.slice(slash + 1)),
		path: file.path,
		modifiedAt: file.modifiedAt,
		isPartial: file.isPartial,
		claudeDir: profile.claudeDir,
		isKept: file.path.startsWith(profile.keptDir + path.sep),
		title: getTitle(summary),
		cwd,
		project: cwd === undefined ? undefined : findProject(cwd),
		lastInput: undefined,
		kind: 'interactive',
		...summary,
		cwds: cwd === recordedCwd ? summary.cwds : summary.cwds.map(directory => toLocalPath(directory)),
	};
}

/** Newest first. Of several copies with one id, the one with the newest message is the session. */
export function deduplicateSessions(copies: Session[]): Session[] {
	const chosen = new Map<string, Session>();
	for (const copy of copies) {
		const rival = chosen.get(copy.id);
		if (!rival || isBetterCopy(copy, rival)) {
			chosen.set(copy.id, copy);
		}
	}

	return [...chosen.values()].sort(newestFirst);
}

function newestFirst(a: Session, b: Session): number {
	return activity(b) - activity(a) || (a.id < b.id ? -1 : 1);
}

// The path breaks a tie, so that the order in which the copies were indexed cannot matter.
function isBetterCopy(copy: Session, rival: Session): boolean {
	const lead = Number(copy.path !== undefined) - Number(rival.path !== undefined)
		|| activity(copy) - activity(rival)
		|| (copy.modifiedAt ?? 0) - (rival.modifiedAt ?? 0);
	return lead === 0 ? (copy.path ?? '') < (rival.path ?? '') : lead > 0;
}

function activity(session: Session): number {
	return session.lastActiveAt ?? 0;
}
