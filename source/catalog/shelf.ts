// One index's plain facts, held in memory and reloaded only where they have changed.
import type {FileRole, Skipped} from '../claude/layout.js';
import {projectOf} from '../claude/paths.js';
import {lineLimitBytes} from '../jsonl/lines.js';
import {expiredSession, type HistoryFacts} from './history.js';
import type {FileRow} from './plan.js';
import type {StoredSummary} from './scan.js';
import {sessionFrom, type Session} from './session.js';
import {readMeta, type Store} from './store.js';

/** `isLoss` is false for what costs the user nothing, such as a record type that we do not know. */
export type Skip = Skipped & {isLoss: boolean};

type StoredRow = [number, string, FileRole, string | null, number, number, number, number, number, number, string | null];

export class Shelf {
	/** The last commit that has been loaded. */
	revision = -1;
	files = new Map<number, FileRow>();
	private readonly summaries = new Map<number, StoredSummary | undefined>();
	private readonly sessionsByFile = new Map<number, Session | undefined>();
	private readonly projects = new Map<string, string>();
	private history: Map<string, HistoryFacts> | undefined;

	constructor(readonly store: Store) {}

	/** Returns whether anything has changed. */
	load(): boolean {
		const {database} = this.store;
		const revision = readMeta<{revision: number}>(this.store, 'counters')?.revision ?? 0;
		if (revision === this.revision) {
			return false;
		}

		const ids = new Set(this.files.size > 0 ? database.json<number[]>('SELECT json_group_array(id) AS json FROM files') : []);
		const changed = database.json<StoredRow[]>(`
			SELECT json_group_array(json_array(id, path, role, session, inode, stamp, size, modified, offset, fingerprint, problem)) AS json
			FROM files WHERE revision > ?
		`, this.revision)!.map(row => fileRowOf(row));
		for (const row of this.revision === -1 ? [] : [...changed, ...[...this.files.values()].filter(({id}) => !ids.has(id))]) {
			this.files.delete(row.id);
			this.summaries.delete(row.id);
			this.sessionsByFile.delete(row.id);
			this.history = row.role === 'history' ? undefined : this.history;
		}

		for (const row of changed) {
			this.files.set(row.id, row);
		}

		this.revision = revision;
		return true;
	}

	/** Every copy of every session here, with the expired ones. */
	sessions(): Session[] {
		const sql = 'SELECT \'[\' || group_concat(\'[\' || json_quote(session) || \',\' || json || \']\') || \']\' AS json FROM history';
		this.history ??= new Map(this.store.database.json<Array<[string, HistoryFacts]>>(sql));
		const {profile} = this.store;
		const files = this.filesWithSummaries('session');
		const sessions = files.flatMap(file => {
			if (!this.sessionsByFile.has(file.id)) {
				const summary = this.summaries.get(file.id);
				const facts = {path: file.path, modifiedAt: file.modified, isPartial: file.stamp === 0};
				this.sessionsByFile.set(file.id, summary && sessionFrom(profile, facts, summary, this.findProject));
			}

			const session = this.sessionsByFile.get(file.id);
			return session ? Object.assign(session, {lastInput: this.history!.get(session.id)?.lastInput}) : [];
		});
		const known = new Set(sessions.map(({id}) => id));
		return [...sessions, ...[...this.history].flatMap(([id, facts]) => known.has(id) ? [] : expiredSession(profile, id, facts, this.findProject) ?? [])];
	}

	summaryOf(file: FileRow): StoredSummary | undefined {
		if (!this.summaries.has(file.id)) {
			this.summaries.set(file.id, this.store.database.json('SELECT json FROM summaries WHERE file = ?', file.id));
		}

		return this.summaries.get(file.id);
	}

	/** The session that a file belongs to. An old run that lies beside the sessions names it only in its records. */
	ownerOf(file: FileRow): string | undefined {
		return file.session ?? (file.role === 'run' ? this.summaryOf(file)?.recordedId : undefined);
	}

	/** Loads their summaries in one query. */
	filesWithSummaries(role: 'session' | 'run'): FileRow[] {
		const files = [...this.files.values()].filter(file => file.role === role);
		const missing = files.filter(({id}) => !this.summaries.has(id)).map(({id}) => id);
		const loaded = new Map(missing.length === 0
			? []
			: this.store.database.json<Array<[number, StoredSummary]>>(
				'SELECT \'[\' || group_concat(\'[\' || file || \',\' || summaries.json || \']\') || \']\' AS json FROM json_each(?) JOIN summaries ON file = value',
				JSON.stringify(missing),
			));
		for (const id of missing) {
			this.summaries.set(id, loaded.get(id));
		}

		return files;
	}

	skipped(): Skip[] {
		const unlisted = (readMeta<Skipped[]>(this.store, 'skipped') ?? []).map(skip => ({...skip, isLoss: true}));
		const count = (number: number, what: string) => number > 0 && `${number} ${what.replace('#', number === 1 ? '' : 's')}`;
		return [...unlisted, ...[...this.files.values()].flatMap(file => {
			const {damaged = 0, oversized = 0, unknown = 0} = file.role === 'history' ? {damaged: readMeta<number>(this.store, 'damagedHistory')} : this.summaryOf(file)?.faults ?? {};
			const losses = [file.problem, count(damaged, 'damaged line#'), count(oversized, `line# over ${lineLimitBytes / 1024 / 1024} MiB`)].filter(Boolean);
			const isUnfinished = file.stamp !== 0 && file.problem === undefined && file.offset < file.size;
			const reasons = [...losses, isUnfinished && 'an unfinished last line', count(unknown, 'record# of an unknown type')].filter(Boolean);
			return reasons.length > 0 ? [{path: file.path, reason: reasons.join(', '), isLoss: losses.length > 0}] : [];
		})];
	}

	private readonly findProject = (directory: string): string => {
		const project = this.projects.get(directory) ?? projectOf(directory);
		this.projects.set(directory, project);
		return project;
	};
}

// By index, since taking an array apart runs an iterator, and this runs before the optimiser has.
function fileRowOf(row: StoredRow): FileRow {
	return {
		id: row[0],
		path: row[1],
		role: row[2],
		session: row[3] ?? undefined,
		inode: row[4],
		stamp: row[5],
		size: row[6],
		modified: row[7],
		offset: row[8],
		fingerprint: row[9],
		problem: row[10] ?? undefined,
	};
}
