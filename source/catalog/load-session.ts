// Loads a session straight from Claude Code's files, for callers that must not wait for the index. Each function builds on the next.
import fs from 'node:fs';
import {isSystemError} from '../basics/errors.js';
import {findProjectRoot} from '../claude/paths.js';
import type {Profile} from '../config/profile.js';
import {summarize} from '../transcript/summarize.js';
import type {Summary} from '../transcript/summary.js';
import {expiredSession, historyPages, addHistoryRow, type HistoryFacts} from './history.js';
import {findSessionTranscripts} from './kept.js';
import {createSession, deduplicateSessions, type Session} from './session.js';

type LoadOptions = {
	/** Stands in for reading the whole transcript: with the index's copy of its summary, say, or with its last lines. */
	readSummary?: (transcript: string, profile: Profile) => Summary | undefined;
	/** Stands in for looking up the git root of the session's directory. */
	findProject?: (directory: string) => string;
};

/** A session by its full id, with what the history knows of it. An expired session is only in the history. */
export async function loadSession(profiles: Profile[], id: string, options?: LoadOptions): Promise<Session | undefined> {
	const session = readSession(profiles, id, options);
	if (session) {
		const history = await readHistoryFacts(profiles.find(({claudeDir}) => claudeDir === session.claudeDir)!, id);
		return {...session, lastInput: history?.facts.lastInput};
	}

	const copies = await Promise.all(profiles.map(async profile => {
		const history = await readHistoryFacts(profile, id);
		return (history && expiredSession(profile, history.id, history.facts, findProjectRoot)) ?? [];
	}));
	return deduplicateSessions(copies.flat())[0];
}

/** A session by its full id, from the newest of its transcripts alone. */
export function readSession(profiles: Profile[], id: string, options?: LoadOptions): Session | undefined {
	const readCopies = (profile: Profile) => findSessionTranscripts(profile, id).flatMap(file => readSessionFile(profile, file, options) ?? []);
	return deduplicateSessions(profiles.flatMap(profile => readCopies(profile)))[0];
}

/** The session in one transcript, which may lie anywhere. Nothing, if the file holds no conversation. */
export function readSessionFile(profile: Profile, transcript: string, options: LoadOptions & {mtimeMs?: number} = {}): Session | undefined {
	const {readSummary = file => summarize(file), findProject, mtimeMs = fs.statSync(transcript).mtimeMs} = options;
	const summary = readSummary(transcript, profile);
	return summary && createSession(profile, {path: transcript, modifiedAt: Math.floor(mtimeMs), isPartial: false}, summary, findProject);
}

/** A history that cannot be read counts as empty, so that it does not stand in the way of the transcript. */
async function readHistoryFacts(profile: Profile, id: string): Promise<{id: string; facts: HistoryFacts} | undefined> {
	const wanted = id.toLowerCase();
	let found: {id: string; facts: HistoryFacts} | undefined;
	try {
		for await (const {rows} of historyPages(profile, {only: wanted})) {
			for (const row of rows.filter(({sessionId}) => sessionId.toLowerCase() === wanted)) {
				found = {id: row.sessionId, facts: addHistoryRow(found?.facts, row)};
			}
		}
	} catch (error) {
		if (!isSystemError(error)) {
			throw error;
		}
	}

	return found;
}
