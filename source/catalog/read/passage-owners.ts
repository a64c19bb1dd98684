// Which session each passage belongs to. Loading that for ten thousand sessions takes longer than a whole search for a rare word,
// so it is loaded only for the passages that a search finds, until those become many.
import type {Card} from '../card.js';
import type {Database} from '../database.js';

/** One Claude directory's index. Its passages are numbered from `base` on, so that numbers are unique across directories. */
export type IndexSlice = {database: Database; base: number; count: number; byKey: Array<Card | undefined>; hasExpired: boolean};

type StoredRange = [first: number, file: number, owner: number, isSession: number, marks: string];

const maxSingleLookups = 1000;

export class PassageOwners {
	/** For each passage, the index of its session's card. It is -1 for a passage of no listed session, as in an outdated copy of a transcript. */
	readonly cards: Int32Array;
	readonly files: Int32Array;
	readonly marks: Buffer;
	private readonly complete = new Set<IndexSlice>();
	private lookups = 0;

	constructor(passageCount: number) {
		this.cards = new Int32Array(passageCount).fill(-1);
		this.files = new Int32Array(passageCount);
		this.marks = Buffer.alloc(passageCount);
	}

	/** Turns an index's row ids into passage numbers, and drops those of no listed session. It works in place, since a common word has very many. */
	toPassages(slice: IndexSlice, ids: number[]): number[] {
		const {cards} = this;
		const {base, count} = slice;
		if (ids.length > 0 && !this.complete.has(slice)) {
			this.loadSome(slice, ids);
		}

		let kept = 0;
		for (let at = 0; at < ids.length && ids[at]! < count; at++) {
			if (cards[base + ids[at]!] !== -1) {
				ids[kept++] = base + ids[at]!;
			}
		}

		ids.length = kept;
		return ids;
	}

	loadAll(slice: IndexSlice): void {
		if (!this.complete.has(slice)) {
			this.loadRanges(slice, 'TRUE');
			this.complete.add(slice);
		}
	}

	private loadSome(slice: IndexSlice, ids: number[]): void {
		this.lookups += ids.length;
		if (this.lookups > maxSingleLookups) {
			this.loadAll(slice);
		} else {
			this.loadRanges(slice, 'first IN (SELECT (SELECT max(first) FROM ranges WHERE first <= value) FROM json_each(?))', JSON.stringify(ids));
		}
	}

	private loadRanges({database, base, count, byKey}: IndexSlice, condition: string, ...values: string[]): void {
		const {cards, files, marks} = this;
		const sql = `SELECT json_array(first, file, owner, isSession, marks) AS json FROM ranges WHERE first < ? AND ${condition}`;
		const ranges = database.list<StoredRange>(sql, count, ...values);
		for (let index = 0; index < ranges.length; index++) {
			const range = ranges[index]!;
			const card = byKey[range[2]];
			if (card && (range[3] === 0 || card.file === range[1])) {
				const first = base + range[0];
				const end = first + marks.write(range[4], first, count - range[0], 'latin1');
				cards.fill(card.index, first, end);
				files.fill(range[1], first, end);
			}
		}
	}
}
