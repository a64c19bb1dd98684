// A transcript's entries, read a page at a time from any offset and in either direction.
// A page holds the lines that start in it, so no page depends on another and any can be dropped.
import path from 'node:path';
import {describeError, isSystemError} from '../basics/errors.js';
import {readBytes, statIfExists, withFile} from '../basics/files.js';
import type {Entry} from '../claude/records/entry.js';
import {findTranscripts} from '../claude/layout.js';
import {entriesIn, readTranscriptLines} from '../claude/records/record.js';

/** An entry's `key` is its line's offset plus its index in that line: a whole number, unique and in file order. */
export type Keyed<Value = Entry> = Value & {key: number};

type Page = {entries: Keyed[]; weight: number; isFinal: boolean};

export const maxEntriesPerLine = 1024;

const pageBytes = 64 * 1024;
const minimumWeight = 512;
const maxCacheWeight = 8 * 1024 * 1024;

export class Pages {
	size = 0;
	/** Why the file cannot be read, while it cannot. */
	problem: string | undefined;
	private inode: number | undefined;
	private readonly cache = new Map<number, Page>();
	private weight = 0;

	/** `abridge` is applied to each entry before it is kept. */
	constructor(public path: string, private readonly abridge?: (entry: Entry) => Entry) {
		this.refresh();
	}

	/** Notices a file that grew, was cut or replaced, or moved to another project's folder. */
	refresh(): boolean {
		if (!statIfExists(this.path)) {
			this.path = findTranscripts(path.dirname(path.dirname(this.path)), path.basename(this.path, '.jsonl'))[0] ?? this.path;
		}

		const {size = 0, ino} = statIfExists(this.path) ?? {};
		this.problem = ino === undefined ? 'it does not exist' : undefined;
		if (size === this.size && ino === this.inode) {
			return false;
		}

		const hasGrown = size > this.size && ino === this.inode;
		this.forget(page => !hasGrown || !page.isFinal);
		this.size = size;
		this.inode = ino;
		return true;
	}

	clear(): void {
		this.forget(() => true);
	}

	/** The entry with exactly this key. */
	at(key: number): Keyed | undefined {
		const [entry] = this.after(key - 1);
		return entry?.key === key ? entry : undefined;
	}

	* after(key: number): Generator<Keyed> {
		// The entries of a line that starts at the very end of a page have keys in the next.
		for (let index = Math.max(0, Math.floor((key - maxEntriesPerLine) / pageBytes)); index * pageBytes < this.size; index++) {
			for (const entry of this.page(index).entries) {
				if (entry.key > key) {
					yield entry;
				}
			}
		}
	}

	* before(key: number): Generator<Keyed> {
		for (let index = Math.floor(Math.min(key, this.size) / pageBytes); index >= 0; index--) {
			yield * this.page(index).entries.filter(entry => entry.key < key).reverse();
		}
	}

	private page(index: number): Page {
		let page = this.cache.get(index);
		if (!page) {
			page = this.read(index * pageBytes);
			this.forget(() => this.weight > maxCacheWeight);
			this.weight += page.weight;
		}

		// A Map keeps the order of insertion, so inserting the page again leaves the least recently used one first.
		this.cache.delete(index);
		this.cache.set(index, page);
		return page;
	}

	private read(from: number): Page {
		const page: Page = {entries: [], weight: minimumWeight, isFinal: from + pageBytes < this.size};
		try {
			withFile(this.path, descriptor => {
				this.fill(page, descriptor, from);
			});
		} catch (error) {
			if (!isSystemError(error)) {
				throw error;
			}

			this.problem = describeError(error);
			page.isFinal = false;
		}

		return page;
	}

	private fill(page: Page, descriptor: number, from: number): void {
		const newline = from === 0 ? 0 : readBytes(descriptor, from - 1, pageBytes).indexOf('\n');
		if (newline === -1) {
			return;
		}

		let reached = from + newline;
		for (const line of readTranscriptLines(descriptor, reached, this.size)) {
			for (const [index, whole] of entriesIn(line).entries()) {
				const entry = this.abridge?.(whole) ?? whole;
				page.entries.push({...entry, key: line.start + index});
				page.weight += Math.min(estimateWeight(entry), maxCacheWeight / 2);
			}

			reached = line.next;
			if (reached >= from + pageBytes) {
				break;
			}
		}

		page.isFinal = reached >= from + pageBytes && reached < this.size;
	}

	private forget(isUnwanted: (page: Page) => boolean): void {
		for (const [index, page] of this.cache) {
			if (isUnwanted(page)) {
				this.cache.delete(index);
				this.weight -= page.weight;
			}
		}
	}
}

// Roughly how much memory an entry takes, which for a screenshot is far less than its line.
function estimateWeight(entry: Entry): number {
	const texts = entry.kind === 'call' ? Object.values(entry.input) : ['text' in entry ? entry.text : ''];
	const patch = entry.kind === 'result' ? entry.patch?.flatMap(({lines}) => lines) : undefined;
	return [...texts, ...patch ?? []].reduce((sum, text) => sum + text.length, minimumWeight);
}
