// Keeps the sessions and facets tables in step with the files and the history, so that a query need not load every session.
import {isHousekeeping} from '../../claude/records/user-text.js';
import type {Summary} from '../../transcript/summary.js';
import {toStoredCard} from '../card.js';
import {expiredSession, type HistoryFacts} from '../history.js';
import {activityFields, deduplicateSessions, createSession, type Session} from '../session.js';
import type {IndexStore} from '../index-store.js';

export type FacetName = 'is' | 'cwd' | 'visited' | 'branch' | 'agent' | 'pr' | 'tag' | 'team' | 'commit';

type Copy = {file: number; path: string; modifiedAt: number; isPartial: number; titleFromOtherFile: string | null; summary: Summary};

type RunFacts = [agent: string | null, commits: string[] | null, firstPrompt: string | null];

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
	const card = session && JSON.stringify(toStoredCard(session, key, file));
	const activity = chosen && Object.fromEntries(activityFields.map(field => [field, chosen[field]]));
	const lastSeen = activity && JSON.stringify({...activity, lastInput: history?.[1].lastInput});
	const modified = chosen?.isKept ? undefined : chosen?.modifiedAt;
	database.run('UPDATE sessions SET file = ?, modified = ?, card = ?, lastSeen = ? WHERE key = ?', file, modified, card, lastSeen, key);
	if (session) {
		const runs = database.list<RunFacts>(`
			SELECT json_extract(json, '$.agent', '$.commits', '$.firstPrompt') AS json FROM files JOIN summaries ON file = id WHERE owner = ? AND role = 'run'
		`, key);
		database.run('INSERT OR IGNORE INTO facets SELECT value ->> 0, value ->> 1, ? FROM json_each(?)', key, JSON.stringify(getFacets(session, runs)));
	}
}

function getFacets(session: Session, allRuns: RunFacts[]): Array<[string, string]> {
	const {kind, name, ending, path, pullRequest, linkedPullRequests = [], commits = []} = session;
	const runs = allRuns.filter(run => !isHousekeeping(run[2] ?? ''));
	const facets: Record<FacetName, Array<string | false | undefined | null>> = {
		is: [kind, name !== undefined && 'named', ending === 'failed' && 'failed', path === undefined && 'expired'],
		cwd: [session.cwd],
		visited: session.cwds.filter(directory => directory !== session.cwd),
		branch: [session.branch],
		agent: [session.agent, ...runs.map(([agent]) => agent)],
		pr: [pullRequest && `#${pullRequest.number}`, pullRequest?.url, ...linkedPullRequests],
		tag: [session.tag],
		team: [session.teamName],
		commit: [...commits, ...runs.flatMap(run => run[1] ?? [])],
	};
	return Object.entries(facets).flatMap(([name, values]) => values
		.filter(value => typeof value === 'string')
		.map((value): [string, string] => [name, value.toWellFormed()]));
}
