// Looks up which passages hold a word, and which session each belongs to. Words come from `splitWords`, so they hold no FTS5 syntax.
import {isSystemError} from '../../basics/errors.js';
import {getOrAdd} from '../../basics/maps.js';
import type {FileRole} from '../../claude/layout.js';
import {isExpired, type Card} from '../card.js';
import type {Catalog} from '../catalog.js';
import {tableByMark, encodeMark} from '../words/passage-marks.js';
import {readMeta} from '../index-store.js';
import {toPunctuationTokens} from '../words/punctuation.js';
import {isAscii, shortPrefixLength} from '../words/words.js';
import {PassageCache} from './passage-cache.js';
import {PassageOwners, type IndexSlice} from './passage-owners.js';
import type {Excerpt, PassageLocation, RawPrefilter} from './passages.js';

/** Consecutive words, the last of which may be only the start of one. */
export type Phrase = {words: string[]; isPrefix: boolean};

/**
`said` is what the user and Claude wrote, which is little and quick to search. `tool` is tool calls and their output, and is most of the
index.
*/
type TextKind = 'said' | 'tool';

type Table = TextKind | 'tool_prefixes';

// Reading this many passages to check for a phrase takes about as long as having FTS5 look up the phrase with its short prefix.
const maxPassagesToConfirm = 8;
const sampleSize = 6;
// With a longer prefix FTS5 has less to merge, and a sample pays only among this many passages.
const minPassagesToSample = 2000;

// The next key repeats many lookups of the last: a word that is finished, with its typo's hundreds of corrections, or a phrase's first word.
const recentLookups = 32;

const isToolMark = tableByMark(voice => Number(voice === 'tool'));
const roleOrder: FileRole[] = ['session', 'run', 'output'];

/** A view of the index as it was when `catalog.cards()` was last loaded. */
export class Postings {
	readonly cards: Card[];
	/** For each passage that a lookup has given, the index of its session's card, and its mark. */
	readonly owners: Int32Array;
	readonly marks: Buffer;
	/** How many passages of what was said there are, not counting the history's prompts. */
	readonly saidCount: number = 0;
	private readonly passageOwners: PassageOwners;
	private readonly cache = new PassageCache();
	private readonly recent = new Map<string, number[][]>();
	private readonly slices: IndexSlice[] = [];
	private readonly paths = new Map<string, [string, FileRole] | undefined>();

	constructor(catalog: Catalog) {
		this.cards = catalog.cards();
		let base = 0;
		for (const {store} of catalog.readers) {
			const count = readMeta<{nextPassage: number}>(store, 'counters')?.nextPassage ?? 0;
			const slice: IndexSlice = {database: store.database, base, count, byKey: [], hasExpired: false};
			const own = this.cards.filter(({claudeDir}) => claudeDir === store.profile.claudeDir);
			// V8 turns an array that is filled out of order into a slow dictionary, unless it is sized first.
			slice.byKey.length = store.database.json<number>('SELECT max(key) + 1 AS json FROM sessions') ?? 0;
			for (const card of own) {
				slice.byKey[card.key] = card;
				slice.hasExpired ||= isExpired(card);
				this.saidCount += card.saidCount;
			}

			this.slices.push(slice);
			base += slice.count;
		}

		this.passageOwners = new PassageOwners(base);
		this.owners = this.passageOwners.cards;
		this.marks = this.passageOwners.marks;
	}

	/** Loads now what the first search for a common word would. */
	warmUp(): void {
		for (const slice of this.slices) {
			this.passageOwners.loadAll(slice);
		}
	}

	/**
	The passages that hold each phrase. For a phrase of several words there may be false hits, which the caller weeds out by reading them.
	*/
	findPassages(kind: TextKind, phrases: Phrase[]): number[][] {
		const [phrase] = phrases;
		const last = phrase?.words.at(-1) ?? '';
		const start = last.slice(0, shortPrefixLength);
		if (kind === 'said' || phrases.length !== 1 || !phrase!.isPrefix || !isAscii(last) || (start !== last && phrase!.words.length === 1)) {
			return this.match(kind, phrases.map(phrase => toFtsPhrase(phrase)));
		}

		const [prefixed = []] = this.match('tool_prefixes', [`"${start}"`]);
		if (phrase!.words.length === 1) {
			return [prefixed];
		}

		const before = new Set(this.findPassages(kind, [{words: phrase!.words.slice(0, -1), isPrefix: false}])[0]);
		const likely = prefixed.filter(passage => before.has(passage));
		const isFew = likely.length <= (start === last ? maxPassagesToConfirm : minPassagesToSample);
		return (isFew ? start === last : this.isUsualIn(likely, phrase!)) ? [likely] : this.match('tool', [toFtsPhrase(phrase!)]);
	}

	/** The passages that may have the text's punctuation. Gives undefined if the index knows nothing of its marks. */
	findPunctuation(kind: TextKind, text: string): number[] | undefined {
		const expression = toPunctuationTokens(Buffer.from(text)).replaceAll(/\S+/g, '"$&"');
		return expression === '' ? undefined : this.match(kind === 'said' ? kind : 'tool_prefixes', [expression])[0];
	}

	/** The passages in which both phrases of any pair stand with at most so many words between them. */
	findTogether(kind: TextKind, pairs: Array<[Phrase, Phrase]>, distance: number): number[] {
		return this.match(kind, [pairs.map(([a, b]) => `NEAR(${toFtsPhrase(a)} ${toFtsPhrase(b)}, ${distance})`).join(' OR ')])[0]!;
	}

	/** The words that were said and begin with any of these, commonest first. */
	completions(prefixes: string[]): string[] {
		const sql = 'SELECT json_array(term, doc) AS json FROM json_each(?) CROSS JOIN said_words ON term >= value AND term < value || char(1114111)';
		const words = this.slices.flatMap(({database}) => database.list<[string, number]>(sql, JSON.stringify(prefixes)));
		return [...new Set(words.sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([word]) => word))];
	}

	isTool(passage: number): boolean {
		return isToolMark[this.marks[passage]!] === 1;
	}

	/** The order in which to try one session's passages: what was said first, and its own transcript before its runs. */
	readonly inReadingOrder = (a: number, b: number): number => {
		const byKind = Number(this.isTool(a)) - Number(this.isTool(b));
		if (byKind !== 0 || this.passageOwners.files[a] === this.passageOwners.files[b]) {
			return byKind || a - b;
		}

		const [[firstPath, firstRole], [secondPath, secondRole]] = [this.loadFile(a) ?? ['', 'history'], this.loadFile(b) ?? ['', 'history']];
		return roleOrder.indexOf(firstRole) - roleOrder.indexOf(secondRole) || (firstPath < secondPath ? -1 : 1);
	};

	/** Where a passage's text lies. Gives undefined for a prompt of the history, whose text is in the index. */
	locate(passage: number): PassageLocation | undefined {
		const {database, base} = this.getSlice(passage);
		const file = this.loadFile(passage);
		const loadSpans = () => database.json<number[]>('SELECT json FROM passages WHERE id = ?', passage - base) ?? [];
		return file && {path: file[0], role: file[1], isTool: this.isTool(passage), spans: loadSpans()};
	}

	/** The text of a passage, record by record. There is none if the file has gone since it was indexed. */
	* read(passage: number, prefilter?: RawPrefilter): Generator<Excerpt> {
		const {database, base} = this.getSlice(passage);
		const location = this.cache.has(passage) ? undefined : this.locate(passage);
		const sql = `
			SELECT json_object(
				'text', text, 'path', '', 'role', 'history', 'start', (SELECT count(*) FROM prompts WHERE owner = own.owner AND id < own.id)
			) AS json FROM prompts AS own WHERE id = ?
		`;
		try {
			if (location) {
				this.cache.load(passage, location);
			}

			yield * this.cache.has(passage) ? this.cache.read(passage, prefilter) : database.list<Excerpt>(sql, passage - base);
		} catch (error) {
			if (!isSystemError(error)) {
				throw error;
			}
		}
	}

	// FTS5 is slowest for a common phrase, which is also the quickest to confirm by reading. A sample of the passages tells.
	private isUsualIn(passages: number[], {words}: Phrase): boolean {
		const pattern = new RegExp(String.raw`\b${words.join(String.raw`[^a-z\d]+`)}`, 'i');
		const sample = Array.from({length: sampleSize}, (_, index) => passages[Math.floor(index * passages.length / sampleSize)]!);
		return sample.filter(passage => [...this.read(passage)].some(({text}) => pattern.test(text))).length >= sampleSize / 3;
	}

	private match(table: Table, expressions: string[]): number[][] {
		if (expressions.length === 0) {
			return [];
		}

		const key = `${table} ${expressions.join(',')}`;
		const found = this.recent.get(key) ?? this.query(table, expressions);
		// A Map keeps the order of insertion, so the first key is the one that was used longest ago.
		this.recent.delete(key);
		this.recent.set(key, found);
		if (this.recent.size > recentLookups) {
			this.recent.delete(this.recent.keys().next().value!);
		}

		return [...found];
	}

	// Each expression is a query of its own. An OR of hundreds of words would make FTS5 check every one of them for every row.
	private query(table: Table, expressions: string[]): number[][] {
		const found = expressions.map((): number[] => []);
		const sql = `SELECT (SELECT json_group_array(rowid) FROM ${table} WHERE ${table} MATCH value) AS json FROM json_each(?)`;
		for (const slice of this.slices) {
			for (const [index, ids] of slice.database.list<number[]>(sql, JSON.stringify(expressions)).entries()) {
				const passages = this.passageOwners.toPassages(slice, ids);
				found[index] = found[index]!.length === 0 ? passages : [...found[index]!, ...passages];
			}

			if (table === 'said' && slice.hasExpired) {
				this.matchHistory(slice, expressions, found);
			}
		}

		return found;
	}

	// Adds hits in the history's prompts, but only for expired sessions. For the others, the transcript has the same prompts.
	private matchHistory({database, base, count, byKey}: IndexSlice, expressions: string[], found: number[][]): void {
		const rows = database.list<[index: number, id: number, owner: number, length: number]>(`
			SELECT json_array(wanted.key, prompts.id, owner, length(text)) AS json FROM json_each(?) AS wanted
			CROSS JOIN prompts ON prompts.id IN (SELECT rowid FROM prompt_words WHERE prompt_words MATCH wanted.value)
			CROSS JOIN sessions ON sessions.key = owner WHERE file IS NULL
		`, JSON.stringify(expressions));
		for (const [index, id, owner, length] of rows.filter(row => row[1] < count && byKey[row[2]] && isExpired(byKey[row[2]]!))) {
			this.owners[base + id] = byKey[owner]!.index;
			this.marks[base + id] = encodeMark('user', length);
			found[index]!.push(base + id);
		}
	}

	private getSlice(passage: number): IndexSlice {
		return this.slices.findLast(({base}) => base <= passage)!;
	}

	private loadFile(passage: number): [path: string, role: FileRole] | undefined {
		const {database, base} = this.getSlice(passage);
		const file = this.passageOwners.files[passage]!;
		return getOrAdd(this.paths, `${base} ${file}`, () => database.json('SELECT json_array(path, role) AS json FROM files WHERE id = ?', file));
	}
}

function toFtsPhrase({words, isPrefix}: Phrase): string {
	return `"${words.join(' ')}"${isPrefix ? '*' : ''}`;
}
