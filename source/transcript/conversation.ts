// A transcript as a reader sees it: results joined to their calls, repeats left out, retries counted and rewound turns labelled.
import type {Entry} from '../claude/records/entry.js';
import {readSavedOutput} from '../claude/records/side-files.js';
import {getChecklist, getUpdatedTask, taskSubjectIn} from '../claude/records/tools.js';
import type {ByteRange} from '../jsonl/salvage.js';
import type {Item} from './item.js';
import {findOtherHalf, type CallOrResult} from './other-half.js';
import {Pages, maxEntriesPerLine, type Keyed} from './pages.js';
import {emptySummary, isShown, type Summary} from './summary.js';

export type ConversationOptions = {
	/** Without a summary, nothing is known to be rewound or repeated. */
	summary?: Summary;
	abridge?: (entry: Entry) => Entry;
	/** Whether the rewound turns under the label with this key are skipped. */
	isFolded?: (key: number) => boolean;
	/** Whether this block of thinking is skipped. */
	hidesThinking?: (thinking: Keyed) => boolean;
};

// How many entries may lie between two versions of a checklist.
const checklistReach = 256;

// How far back a task's creation is searched for. Nearly all are within it, and that many pages fit in the cache.
const taskReachBytes = 3e6;

export class Conversation {
	readonly pages: Pages;
	summary: Summary;

	constructor(path: string, private readonly options: ConversationOptions = {}) {
		this.pages = new Pages(path, options.abridge);
		this.summary = options.summary ?? emptySummary();
	}

	* [Symbol.iterator](): Generator<Item> {
		for (let item = this.next(-1); item; item = this.next(item.key)) {
			yield item;
		}
	}

	next(key: number): Item | undefined {
		for (const entry of this.pages.after(key)) {
			const range = this.rangeAt(entry.start);
			if (range && key < labelKey(range)) {
				return this.label(range);
			}

			if (range && this.options.isFolded?.(labelKey(range))) {
				return this.atOrAfter(Math.max(entry.key + 1, labelKeyAt(range[1])));
			}

			if (this.standsAlone(entry)) {
				return this.itemFor(entry);
			}
		}

		return undefined;
	}

	previous(key: number): Item | undefined {
		const own = this.rangeAt(key);
		for (const entry of this.pages.before(key)) {
			if (own && entry.start < own[0]) {
				break;
			}

			const range = this.rangeAt(entry.start);
			if (range && this.options.isFolded?.(labelKey(range))) {
				return this.label(range);
			}

			if (this.standsAlone(entry)) {
				return this.itemFor(entry);
			}
		}

		return own && this.label(own);
	}

	/** The item with this key, or what now stands in its place. */
	at(key: number): Item | undefined {
		const range = this.rangeAt(key);
		return range && this.options.isFolded?.(labelKey(range)) ? this.label(range) : this.atOrAfter(key) ?? this.previous(key);
	}

	atOrAfter(key: number): Item | undefined {
		return this.next(key - 1);
	}

	/** The first item from a byte offset on. If rewound turns start exactly there, that is their label. */
	firstFrom(offset: number): Item | undefined {
		const range = this.rangeAt(offset);
		return this.atOrAfter(range?.[0] === offset ? labelKey(range) : offset);
	}

	/** The keys of the items that show the record at this offset. A result is shown by its call. */
	keysFor(offset: number): number[] {
		const keys: number[] = [];
		for (const entry of this.pages.before(offset + maxEntriesPerLine)) {
			if (entry.end <= offset) {
				break;
			}

			if (entry.start <= offset) {
				keys.unshift(entry.kind === 'result' ? (this.findPartner(entry) ?? entry).key : entry.key);
			}
		}

		return keys;
	}

	/** The key of the label over this key, if the key is in a rewound turn. */
	labelOver(key: number): number | undefined {
		const range = this.rangeAt(key);
		return range && labelKey(range);
	}

	/** A call with the whole of its output, where the transcript holds only the start. */
	withSavedOutput(item: Item): Item {
		if (item.kind !== 'call' || item.result?.savedAs === undefined) {
			return item;
		}

		const text = readSavedOutput(this.pages.path, item.result.savedAs);
		if (text === undefined) {
			return item;
		}

		const whole: Entry = {...item, ...item.result, text};
		const shown = this.options.abridge?.(whole) ?? whole;
		return {...item, result: {...item.result, text: shown.kind === 'result' ? shown.text : text}};
	}

	private standsAlone(entry: Keyed): boolean {
		if (entry.kind === 'thinking' && this.options.hidesThinking?.(entry)) {
			return false;
		}

		if (entry.kind === 'notice' && entry.retries !== undefined) {
			const [next] = this.pages.after(entry.key);
			return isShown(this.summary, entry) && !(next?.kind === 'notice' && next.notice === 'error');
		}

		return isShown(this.summary, entry) && (entry.kind !== 'result' || !this.findPartner(entry));
	}

	private itemFor(entry: Keyed): Item {
		const isRewound = this.rangeAt(entry.start) !== undefined;
		if (entry.kind === 'notice' && entry.notice === 'error') {
			const [previous] = this.pages.before(entry.key);
			const retries = entry.retries ?? (previous?.kind === 'notice' ? previous.retries : undefined);
			const times = retries === 1 ? 'once' : `${retries} times`;
			return {...entry, isRewound, text: retries ? `${entry.text} (retried ${times})` : entry.text};
		}

		if (entry.kind !== 'call') {
			return {...entry, isRewound, ...this.summary.parallelTurns?.includes(entry.start) && {isParallel: true}};
		}

		const result = this.findPartner(entry);
		const taskId = getUpdatedTask(entry);
		return {
			...entry,
			isRewound,
			result: result?.kind === 'result' ? result : undefined,
			...!result && entry.start >= (this.summary.pendingSince ?? Number.POSITIVE_INFINITY) && {isPending: true},
			...getChecklist(entry) !== undefined && {earlierTodos: this.todosBefore(entry)},
			...taskId !== undefined && {task: this.taskBefore(entry.key, taskId)},
		};
	}

	private taskBefore(key: number, id: string): string | undefined {
		for (const other of this.pages.before(key)) {
			const subject = taskSubjectIn(other, id);
			if (subject !== undefined || key - other.key > taskReachBytes) {
				return subject;
			}
		}

		return undefined;
	}

	private todosBefore({key, start, isSidechain}: Keyed): string | undefined {
		let passed = 0;
		for (const other of this.pages.before(key)) {
			const isSameBranch = other.isSidechain === isSidechain && this.rangeAt(other.start) === this.rangeAt(start);
			const checklist = other.kind === 'call' ? getChecklist(other) : undefined;
			if (checklist !== undefined && isSameBranch) {
				return checklist;
			}

			if (++passed > checklistReach) {
				break;
			}
		}

		return undefined;
	}

	/** A call's result, or a result's call. Calls made at once are answered in any order, and a result may be written before its call. */
	private findPartner(half: CallOrResult): Keyed | undefined {
		const [before, after] = [this.pages.before(half.key), this.pages.after(half.key)];
		if (half.kind === 'result') {
			return findOtherHalf(half, before) ?? findOtherHalf(half, after);
		}

		return findOtherHalf(half, after) ?? this.unlessAnswered(findOtherHalf(half, before));
	}

	// Some providers reuse ids, so an earlier result may belong to an earlier call.
	private unlessAnswered(result: CallOrResult | undefined): CallOrResult | undefined {
		return result && findOtherHalf(result, this.pages.before(result.key)) ? undefined : result;
	}

	private label(range: ByteRange): Item {
		const [first] = this.pages.after(labelKey(range));
		const text = first && 'text' in first ? first.text : '';
		return {kind: 'rewound', key: labelKey(range), range, text, timestamp: first?.timestamp, isRewound: false, isSidechain: false};
	}

	private rangeAt(offset: number): ByteRange | undefined {
		return this.summary.rewound.find(([start, end]) => offset >= start && offset < labelKeyAt(end));
	}
}

function labelKey([start]: ByteRange): number {
	return labelKeyAt(start);
}

// A label takes the offset of the newline before the turns that it covers, which is no entry's key.
function labelKeyAt(offset: number): number {
	return offset - 1;
}
