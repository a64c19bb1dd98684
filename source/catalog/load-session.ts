// Finds the one session that an id, an id prefix or a name stands for.
import {isSystemError} from '../basics/errors.js';
import type {Profile} from '../config/profile.js';
import {findProjectRoot} from '../claude/paths.js';
import {expiredSession, historyPages, addHistoryRow, type HistoryFacts} from './history.js';
import {deduplicateSessions, readSession, type KnownSummary, type Session} from './session.js';
import {fold} from './words/words.js';

/** Reads only the files that it needs, so it never waits for a first index. */
export async function sessionById(profiles: Profile[], id: string, known?: KnownSummary): Promise<Session | undefined> {
	const session = readSession(profiles, id, known);
	if (session) {
		const typed = await historyOf(profiles.find(({claudeDir}) => claudeDir === session.claudeDir)!, id);
		return {...session, lastInput: typed?.facts.lastInput};
	}

	const copies = await Promise.all(profiles.map(async profile => {
		const typed = await historyOf(profile, id);
		return (typed && expiredSession(profile, typed.id, typed.facts, findProjectRoot)) ?? [];
	}));
	return deduplicateSessions(copies.flat())[0];
}

/** The first way of reading the reference that fits any session decides. An expired namesake is passed over. */
export function matchSessionReference<Kind extends Session>(sessions: Kind[], reference: string): Kind[] {
	const wanted = fold(reference.trim());
	const readings: Array<(session: Session) => boolean> = [
		({id}) => id.toLowerCase() === wanted,
		({name, path}) => name !== undefined && fold(name) === wanted && path !== undefined,
		({name}) => name !== undefined && fold(name) === wanted,
		({id}) => wanted !== '' && id.toLowerCase().startsWith(wanted),
		({title}) => fold(title) === wanted,
	];
	return readings.map(fits => sessions.filter(session => fits(session))).find(found => found.length > 0) ?? [];
}

/** A history that cannot be read says nothing, and does not stand in the way of the transcript. */
async function historyOf(profile: Profile, id: string): Promise<{id: string; facts: HistoryFacts} | undefined> {
	let typed: {id: string; facts: HistoryFacts} | undefined;
	try {
		for await (const {rows} of historyPages(profile, {only: id.toLowerCase()})) {
			for (const row of rows.filter(({sessionId}) => sessionId.toLowerCase() === id.toLowerCase())) {
				typed = {id: row.sessionId, facts: addHistoryRow(typed?.facts, row)};
			}
		}
	} catch (error) {
		if (!isSystemError(error)) {
			throw error;
		}
	}

	return typed;
}
