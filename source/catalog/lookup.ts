// Finds the one session that an id, an id prefix or a name stands for.
import type {Profile} from '../basics/profile.js';
import {projectOf} from '../claude/paths.js';
import {expiredSession, historyPages, withRow, type HistoryFacts} from './history.js';
import {readSession, type Session} from './session.js';
import {fold} from './words.js';

/** Reads only the files that it needs, so it never waits for a first index. */
export async function sessionById(profiles: Profile[], id: string): Promise<Session | undefined> {
	let session = readSession(profiles, id);
	for (const profile of profiles.filter(({claudeDir}) => !session || session.claudeDir === claudeDir)) {
		let facts: HistoryFacts | undefined;
		for await (const {rows} of historyPages(profile)) {
			for (const row of rows.filter(({sessionId}) => sessionId === id)) {
				facts = withRow(facts, row);
			}
		}

		session = session ? {lastInput: facts?.lastInput, ...session} : facts && expiredSession(profile, id, facts, projectOf);
	}

	return session;
}

/** The first way of reading the reference that fits any session decides. An expired namesake is passed over. */
export function sessionsCalled(sessions: Session[], reference: string): Session[] {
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
