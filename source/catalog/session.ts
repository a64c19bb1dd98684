import fs from 'node:fs';
import path from 'node:path';
import type {Profile} from '../config/profile.js';
import {sessionFolder} from '../claude/layout.js';
import type {SessionKind} from '../claude/records/message.js';
import {findProjectRoot} from '../claude/paths.js';
import {summarize} from '../transcript/summarize.js';
import {getDirectory, getTitle, type Summary} from '../transcript/summary.js';
import {findSessionTranscripts} from './kept.js';

/** The plain facts of one session, from its transcript, the history or both. */
export type Session = Summary & {
	id: string;
	claudeDir: string;
	/** The transcript. A session that only the history knows has none, and is expired. */
	path?: string;
	/** `path` is the file that its pin keeps, since Claude Code's own is gone or holds less. */
	isKept: boolean;
	/** The transcript's mtime: the moment of exit, and what the sweep goes by. */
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
	'id', 'claudeDir', 'path', 'isKept', 'isPartial', 'modifiedAt', 'lastActiveAt', 'version', 'wasLeft', 'isLastRunHeadless', 'lastInput', 'teamName', 'teamMember', 'pending',
] as const;

/** What it takes to tell whether a session is running or was interrupted. Every command asks that of a week's sessions. */
export type SessionActivity = Pick<Session, typeof activityFields[number]>;

/** `titleFromOtherFile` is one that another file holds for it. */
type SessionFile = {path: string; modifiedAt: number; isPartial: boolean; titleFromOtherFile?: string | null};

/** Nothing, for a file that holds only bookkeeping. */
export function createSession(profile: Profile, file: SessionFile, summary: Summary, findProject = findProjectRoot): Session | undefined {
	if (summary.entries === 0) {
		return undefined;
	}

	summary.leafSummary ??= file.titleFromOtherFile ?? undefined;
	const slash = file.path.lastIndexOf(path.sep);
	const cwd = getDirectory(summary, file.path.slice(file.path.lastIndexOf(path.sep, slash - 1) + 1, slash));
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
	};
}

/** A way to spare reading a transcript. */
export type KnownSummary = (profile: Profile, transcript: string) => Summary | undefined;

/** Reads one session straight from its transcript, for callers that must not wait for the index. */
export function readSession(profiles: Profile[], id: string, known?: KnownSummary): Session | undefined {
	const copies = profiles.flatMap(profile => findSessionTranscripts(profile, id).flatMap(file => {
		const facts = {path: file, modifiedAt: Math.floor(fs.statSync(file).mtimeMs), isPartial: false};
		return createSession(profile, facts, known?.(profile, file) ?? summarize(file)) ?? [];
	}));
	return deduplicateSessions(copies)[0];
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

// A tie must not go by the order in which the copies were indexed.
function isBetterCopy(copy: Session, rival: Session): boolean {
	const lead = Number(copy.path !== undefined) - Number(rival.path !== undefined)
		|| activity(copy) - activity(rival)
		|| (copy.modifiedAt ?? 0) - (rival.modifiedAt ?? 0);
	return lead === 0 ? (copy.path ?? '') < (rival.path ?? '') : lead > 0;
}

function activity(session: Session): number {
	return session.lastActiveAt ?? 0;
}
