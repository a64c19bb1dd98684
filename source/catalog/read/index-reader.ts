// Reads sessions, runs and edits from one Claude directory's index. Loaded sessions are kept until the index changes.
import {getOrAdd} from '../../basics/maps.js';
import {plural} from '../../basics/wording.js';
import type {FileRole, Skipped} from '../../claude/layout.js';
import {findProjectRoot} from '../../claude/paths.js';
import {isHousekeeping} from '../../claude/records/user-text.js';
import {lineLimitBytes} from '../../jsonl/lines.js';
import {toLocalPath} from '../../platform/wsl.js';
import type {FileEdit} from '../../transcript/summarizer.js';
import type {Ending, Summary} from '../../transcript/summary.js';
import {fromStoredCard, type Card, type StoredCard} from '../card.js';
import {expiredSession, type HistoryFacts} from '../history.js';
import type {FacetName} from '../facets.js';
import {createSession, type SessionActivity, type Session} from '../session.js';
import {readMeta, type IndexStore} from '../index-store.js';

/** `isLoss` is false for what costs the user nothing, such as a record type that we do not know. */
export type SkippedFile = Skipped & {isLoss: boolean};

/** A subagent's run. */
export type SubagentRun = {
	sessionId: string;
	claudeDir: string;
	path: string;
	agent?: string;
	description?: string;
	cwds: string[];
	startedAt?: number;
	lastActiveAt?: number;
	ending?: Ending;
};

/** `transcript` is the file that holds the call: the session's own, or one of its runs. */
export type IndexedEdit = FileEdit & {sessionId: string; transcript: string; claudeDir: string};

type StoredSession = [
	key: number,
	id: string,
	path: string | null,
	modified: number,
	stamp: number,
	titleFromOtherFile: string | null,
	summary: Summary | null,
	history: HistoryFacts | null,
];

export class IndexReader {
	/** The last commit that has been seen. */
	revision = -1;
	private readonly loaded = new Map<number, Session | undefined>();
	private readonly projects = new Map<string, string>();

	constructor(readonly store: IndexStore) {}

	/** Moves on to the index's latest commit. Returns whether anything has changed. */
	catchUp(): boolean {
		const earlier = this.revision;
		this.revision = readMeta<{revision: number}>(this.store, 'counters')?.revision ?? 0;
		if (this.revision !== earlier) {
			this.loaded.clear();
		}

		return this.revision !== earlier;
	}

	readonly findProject = (directory: string): string => getOrAdd(this.projects, directory, () => findProjectRoot(directory));

	cards(): Card[] {
		const {database, profile} = this.store;
		return database.list<StoredCard>('SELECT card AS json FROM sessions WHERE card IS NOT NULL').map(stored => fromStoredCard(stored, profile.claudeDir));
	}

	sessions(keys: number[]): Session[] {
		const {database, profile} = this.store;
		const missing = keys.filter(key => !this.loaded.has(key));
		const sql = `
			SELECT rtrim(json_array(sessions.key, sessions.id, files.path, files.modified, stamp, titleFromOtherFile), ']')
				|| ',' || ifnull(summaries.json, 'null') || ',' || ifnull(history.json, 'null') || ']' AS json
			FROM json_each(?) CROSS JOIN sessions ON sessions.key = value LEFT JOIN files ON files.id = sessions.file
			LEFT JOIN summaries ON summaries.file = sessions.file LEFT JOIN history ON history.owner = sessions.key
		`;
		const rows = missing.length > 0 ? database.list<StoredSession>(sql, JSON.stringify(missing)) : [];
		for (const [key, id, path, modifiedAt, stamp, titleFromOtherFile, summary, history] of rows) {
			const file = path === null ? undefined : {path, modifiedAt, isPartial: stamp === 0, titleFromOtherFile};
			const session = file && summary && createSession(profile, file, summary, this.findProject);
			if (session) {
				this.loaded.set(key, Object.assign(session, {lastInput: history?.lastInput}));
			} else {
				this.loaded.set(key, history ? expiredSession(profile, id, history, this.findProject) : undefined);
			}
		}

		return keys.flatMap(key => this.loaded.get(key) ?? []);
	}

	/** The mtime of each session's transcript, newest first. */
	modifiedTimes(): number[] {
		return this.store.database.list('SELECT modified AS json FROM sessions WHERE modified IS NOT NULL ORDER BY modified DESC');
	}

	modifiedSince(time: number): SessionActivity[] {
		return this.store.database.list('SELECT lastSeen AS json FROM sessions WHERE modified >= ? ORDER BY modified DESC, id', time);
	}

	/** Each value of a facet, such as each branch, with the keys of the sessions that have it. */
	facet(name: FacetName): Array<[value: string, keys: number[]]> {
		return this.store.database.list('SELECT json_array(value, json_group_array(session)) AS json FROM facets WHERE name = ? GROUP BY value', name);
	}

	facetValues(name: FacetName): string[] {
		return this.store.database.list('SELECT json_quote(value) AS json FROM facets WHERE name = ? GROUP BY value', name);
	}

	/** A session's transcript, runs and saved output, with how far each has been indexed. */
	loadFiles(key: number): Array<{path: string; role: FileRole; indexedTo: number}> {
		return this.store.database.list(`
			SELECT json_object('path', path, 'role', role, 'indexedTo', offset) AS json
			FROM files JOIN sessions ON key = owner WHERE key = ? AND (role != 'session' OR files.id = file) ORDER BY path
		`, key);
	}

	runs(): SubagentRun[] {
		const {database, profile: {claudeDir}} = this.store;
		const sql = `
			SELECT json_patch('{}', json_object(
				'sessionId', sessions.id, 'path', path, 'agent', json -> 'agent', 'description', json -> 'description', 'cwds', json -> 'cwds',
				'startedAt', json -> 'startedAt', 'lastActiveAt', json -> 'lastActiveAt', 'ending', json -> 'ending',
				'firstPrompt', substr(json ->> 'firstPrompt', 1, 80)
			)) AS json FROM files JOIN summaries ON summaries.file = files.id JOIN sessions ON key = owner WHERE role = 'run'
		`;
		const runs = database.list<SubagentRun & {firstPrompt?: string}>(sql);
		return runs.flatMap(({firstPrompt = '', ...run}) => isHousekeeping(firstPrompt) ? [] : {...run, cwds: run.cwds.map(cwd => toLocalPath(cwd)), claudeDir});
	}

	/** As many as `runs` gives, without the memory that loading tens of thousands takes. */
	countRuns(): number {
		const sql = `
			SELECT json_quote(substr(coalesce(json ->> 'firstPrompt', ''), 1, 80)) AS json
			FROM files JOIN summaries ON summaries.file = files.id JOIN sessions ON key = owner WHERE role = 'run'
		`;
		return this.store.database.list<string>(sql).filter(firstPrompt => !isHousekeeping(firstPrompt)).length;
	}

	/** `condition` is SQL of our own, about the table of edits. */
	edits(condition: string, ...values: Array<string | number>): IndexedEdit[] {
		const {database, profile: {claudeDir}} = this.store;
		return database.list<IndexedEdit>(`
			SELECT json_patch('{}', json_object(
				'path', edits.path, 'callId', call, 'start', start, 'timestamp', time, 'origin', origin, 'sessionId', sessions.id, 'transcript', files.path
			)) AS json FROM edits CROSS JOIN files ON files.id = edits.file JOIN sessions ON key = owner WHERE ${condition}
		`, ...values).map(edit => Object.assign(edit, {claudeDir, path: toLocalPath(edit.path)}));
	}

	loadPrompts(id: string): Array<{text: string; timestamp: number}> {
		return this.store.database.list(`
			SELECT json_object('text', text, 'timestamp', time) AS json
			FROM prompts JOIN sessions ON key = owner WHERE sessions.id = ? ORDER BY prompts.id
		`, id);
	}

	loadSummary(path: string): Summary | undefined {
		return this.store.database.json('SELECT json FROM files JOIN summaries ON file = id WHERE path = ?', path);
	}

	skipped(): SkippedFile[] {
		const {database} = this.store;
		const unlisted = database.list<Skipped[]>('SELECT skipped AS json FROM folders').flat().map(skip => ({...skip, isLoss: true}));
		const files = database.list<[string, string, string | null, number, Partial<Summary['faults']> | null]>(`
			SELECT json_array(path, role, problem, stamp != 0 AND problem IS NULL AND offset < size, json -> 'faults') AS json
			FROM files LEFT JOIN summaries ON file = id
			WHERE problem IS NOT NULL OR offset < size OR role = 'history' OR (SELECT sum(value) FROM json_each(summaries.json, '$.faults')) > 0 ORDER BY id
		`);
		return [...unlisted, ...files.flatMap(([path, role, problem, isUnfinished, faults]) => {
			const {damaged = 0, oversized = 0, unknown = 0} = (role === 'history' ? {damaged: readMeta<number>(this.store, 'damagedHistory')} : faults) ?? {};
			const losses = [
				problem,
				damaged > 0 && plural(damaged, 'damaged line'),
				oversized > 0 && `${plural(oversized, 'line')} over ${lineLimitBytes / 1024 / 1024} MiB`,
			].filter(Boolean);
			const harmless = [isUnfinished && 'an unfinished last line', unknown > 0 && `${plural(unknown, 'record')} of an unknown type`];
			const reasons = [...losses, ...harmless.filter(Boolean)];
			return reasons.length > 0 ? [{path, reason: reasons.join(', '), isLoss: losses.length > 0}] : [];
		})];
	}
}
