// Keeps the sessions and facets tables in step with the files and the history, so that a query need not load every session.
import {isHousekeeping} from '../../claude/records/user-text.js';
import type {Summary} from '../../transcript/summary.js';
import {toStoredCard} from '../card.js';
import type {Database} from '../database.js';
import {getFacets, type RunFacets} from '../facets.js';
import {expiredSession, type HistoryFacts} from '../history.js';
import {activityFields, deduplicateSessions, createSession} from '../session.js';
import type {IndexStore} from '../index-store.js';

type Copy = {file: number; path: string; modifiedAt: number; isPartial: number; titleFromOtherFile: string | null; summary: Summary};

// A directory's project depends on what is on disk at the time of asking, so it is never stored.
const noProject = (directory: string) => directory;

export function rewriteSession({database, profile}: IndexStore, key: number): void {
	const copies = database.list<Copy>(`
		SELECT json_object(
			'file', id, 'path', path, 'modifiedAt', modified, 'isPartial', stamp = 0, 'titleFromOtherFile', titleFromOtherFile, 'summary', json(json)
		) AS json FROM files JOIN summaries ON file = id WHERE owner = ? AND role = 'session'
	`, key);
	const sessions = copies.flatMap(copy => createSession(profile, {...copy, isPartial: copy.isPartial === 1}, copy.summary, noProject) ?? []);
	const [chosen] = deduplicateSessions(sessions);
	const history = database.json<[string, HistoryFacts]>(`
		SELECT json_array(id, json(json)) AS json FROM history JOIN sessions ON key = owner WHERE key = ?
	`, key);
	const session = chosen ?? (history && expiredSession(profile, ...history, noProject));
	const file = copies.find(({path}) => path === session?.path)?.file;

	database.run('DELETE FROM facets WHERE session = ?', key);
	const card = session && JSON.stringify(toStoredCard(session, {key, file, saidCount: countSaid(database, key, file)}));
	const activity = chosen && Object.fromEntries(activityFields.map(field => [field, chosen[field]]));
	const lastSeen = activity && JSON.stringify({...activity, lastInput: history?.[1].lastInput});
	const modified = chosen?.isKept ? undefined : chosen?.modifiedAt;
	database.run('UPDATE sessions SET file = ?, modified = ?, card = ?, lastSeen = ? WHERE key = ?', file, modified, card, lastSeen, key);
	if (session) {
		const facets = getFacets(session, loadRunFacets(database, key));
		database.run('INSERT OR IGNORE INTO facets SELECT value ->> 0, value ->> 1, ? FROM json_each(?)', key, JSON.stringify(facets));
	}
}

function loadRunFacets(database: Database, key: number): RunFacets {
	const all = database.list<[agent: string | null, commits: string[] | null, firstPrompt: string | null]>(`
		SELECT json_extract(json, '$.agent', '$.commits', '$.firstPrompt') AS json FROM files JOIN summaries ON file = id WHERE owner = ? AND role = 'run'
	`, key);
	const runs = all.filter(run => !isHousekeeping(run[2] ?? ''));
	return {agents: runs.flatMap(([agent]) => agent ?? []), commits: runs.flatMap(([, commits]) => commits ?? [])};
}

/** Counts the passages of what was said in a session's runs and in `file`, the copy of its transcript that stands for it. */
function countSaid(database: Database, key: number, file = 0): number {
	return database.json<number>(`
		SELECT sum(said) AS json FROM files JOIN ranges ON file = id WHERE files.owner = ? AND (NOT isSession OR file = ?)
	`, key, file) ?? 0;
}
