// Which sessions hold a word, and where. The words come from `wordsOf`, so they hold no FTS5 syntax.
import {getOrAdd} from '../basics/maps.js';
import {isSystemError} from '../basics/errors.js';
import type {FileRole} from '../claude/layout.js';
import type {TextClass} from '../transcript/searchable.js';
import {shortPrefixLength} from './indexable.js';
import {readPassage, type Excerpt} from './passages.js';
import type {Session} from './session.js';
import type {Shelf} from './shelf.js';
import {isAscii} from './words.js';

/** Consecutive words, or else any one of `spellings`. */
export type Wanted = {words: string[]; isPrefix: boolean; spellings?: Set<string>};

/** The ids of a session's passages that hold what was wanted. */
export type Hits = Record<TextClass, number[]>;

export type PlacedExcerpt = Excerpt & {path: string; role: FileRole};

type Range = [first: number, tool: number, end: number, file: number];

const promptSql = 'SELECT json_array(json_object(\'text\', text, \'timestamp\', time, \'start\', 0)) AS json FROM prompts WHERE id = ?';

/** A view of one shelf at one revision. */
export class Postings {
	private readonly ranges: Range[];
	/** The session that each range's hits count for, if any. */
	private readonly owners: Array<string | undefined>;
	private readonly expired: Set<string>;
	private recent = new Map<string, number[]>();

	/** `sessions` are the chosen copies: a stale copy of a session has no hits. */
	constructor(private readonly shelf: Shelf, sessions: Session[]) {
		const own = sessions.filter(({claudeDir}) => claudeDir === shelf.store.profile.claudeDir);
		const paths = new Map(own.map(({id, path}) => [id, path]));
		this.expired = new Set(own.filter(({path}) => path === undefined).map(({id}) => id));
		this.ranges = shelf.store.database.json<Range[]>('SELECT json_group_array(json_array(first, tool, end, file)) AS json FROM (SELECT * FROM ranges ORDER BY first)')!;
		this.owners = this.ranges.map(range => {
			const file = shelf.files.get(range[3]);
			const owner = file && shelf.ownerOf(file);
			return file?.role === 'session' && paths.get(owner!) !== file.path ? undefined : (paths.has(owner ?? '') ? owner : undefined);
		});
	}

	/** Adds this shelf's sessions to `found`. */
	collect(wanted: Wanted, found: Map<string, Hits>): void {
		// A common word has many hits in a row for one session.
		let last: {session: string; hits: Hits} | undefined;
		const add = (session: string, textClass: TextClass, id: number) => {
			last = last?.session === session ? last : {session, hits: getOrAdd(found, session, () => ({said: [], tool: []}))};
			last.hits[textClass].push(id);
		};

		const unowned: number[] = [];
		let index = 0;
		for (const id of this.passageIds(wanted)) {
			while (index < this.ranges.length && this.ranges[index]![2] <= id) {
				index++;
			}

			const range = this.ranges[index];
			const owner = this.owners[index];
			if (range && owner !== undefined && id >= range[0]) {
				add(owner, id < range[1] ? 'said' : 'tool', id);
			} else {
				unowned.push(id);
			}
		}

		// The history speaks only for sessions that have no transcript.
		const sql = 'SELECT json_group_array(json_array(prompts.id, session)) AS json FROM json_each(?) JOIN prompts ON prompts.id = value';
		for (const [id, session] of this.expired.size > 0 ? this.shelf.store.database.json<Array<[number, string]>>(sql, JSON.stringify(unowned))! : []) {
			if (this.expired.has(session)) {
				add(session, 'said', id);
			}
		}
	}

	/** The text of these passages, the session's own file first. A file that has gone since it was indexed has none. */
	* read(ids: number[], textClass: TextClass, mayHold: (bytes: Buffer) => boolean): Generator<PlacedExcerpt> {
		const {database} = this.shelf.store;
		const placed = ids.flatMap(id => {
			const file = this.shelf.files.get(this.rangeOf(id)?.[3] ?? -1);
			return file ? [{id, path: file.path, role: file.role}] : [];
		});
		const order = ({role, path}: {role: FileRole; path: string}) => `${['session', 'run', 'output'].indexOf(role)}${path}`;
		for (const {id, path, role} of placed.sort((a, b) => order(a) === order(b) ? a.id - b.id : (order(a) < order(b) ? -1 : 1))) {
			try {
				const excerpts = role === 'history'
					? database.json<Excerpt[]>(promptSql, id) ?? []
					: readPassage({path, role, textClass, spans: database.json<number[]>('SELECT json FROM passages WHERE id = ?', id) ?? []}, mayHold);
				for (const excerpt of excerpts) {
					yield {...excerpt, path, role};
				}
			} catch (error) {
				if (!isSystemError(error)) {
					throw error;
				}
			}
		}
	}

	private rangeOf(id: number): Range | undefined {
		let [low, high] = [0, this.ranges.length - 1];
		while (low < high) {
			const middle = (low + high) >>> 1;
			[low, high] = this.ranges[middle]![2] <= id ? [middle + 1, high] : [low, middle];
		}

		return this.ranges[low];
	}

	/** Ascending. With several words it may give too many, which the caller's confirmation weeds out. */
	private passageIds({words, isPrefix, spellings}: Wanted): number[] {
		const last = words.at(-1)!;
		const literal = `"${words.join(' ')}"${isPrefix ? '*' : ''}`;
		if (spellings) {
			// One by one, since an OR of hundreds of words asks each of them about every row.
			const sql = 'SELECT json_group_array(words.rowid) AS json FROM json_each(?) CROSS JOIN words WHERE words MATCH value';
			const near = this.shelf.store.database.json<number[]>(sql, JSON.stringify([...spellings].map(spelling => `"${spelling}"`)))!;
			return [...Uint32Array.from(new Set([...this.passageIds({words, isPrefix}), ...near])).sort()];
		}

		if (!isPrefix || last.length > shortPrefixLength || !isAscii(last)) {
			return this.match('words', literal);
		}

		const prefixed = this.match('prefixes', `"${last}"`);
		const before = words.length > 1 ? new Set(this.match('words', `"${words.slice(0, -1).join(' ')}"`)) : undefined;
		return before ? prefixed.filter(id => before.has(id)) : prefixed;
	}

	private match(table: 'words' | 'prefixes', expression: string): number[] {
		// The near pass asks again for what the exact one just did.
		const sql = `SELECT json_group_array(rowid) AS json FROM ${table} WHERE ${table} MATCH ?`;
		const ids = this.recent.get(table + expression) ?? this.shelf.store.database.json<number[]>(sql, expression)!;
		this.recent = new Map([...this.recent].slice(-3)).set(table + expression, ids);
		return ids;
	}
}
