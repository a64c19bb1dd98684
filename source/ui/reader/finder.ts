// Goes to the next prompt or match. It tries the rows of the current item, then the rest of the file, then the session's other files.
import {findableText} from '../../render/conversation/item-text.js';
import {hasMatch} from '../../render/conversation/render-options.js';
import {Conversation} from '../../transcript/conversation.js';
import {opensTurn, type Item} from '../../transcript/item.js';
import type {Block, Blocks} from './blocks.js';
import type {Cursor} from './cursor.js';
import type {FindOutcome} from './pane.js';
import {scan, type Scan} from './scan.js';
import {planSearchRanges, type SearchedFile} from './search-ranges.js';
import type {ViewportRow, Viewport} from './viewport.js';

export class Finder {
	/** `ordinal` counts the item's matching rows, which outlasts a change of width better than a row's number. */
	private hit: {key: number; ordinal: number} | undefined;
	private running: AbortController | undefined;

	constructor(private readonly blocks: Blocks, private readonly viewport: Viewport, private readonly cursor: Cursor) {}

	get isSearching(): boolean {
		return this.running !== undefined;
	}

	/** The row of the match that was last gone to, if it is among these. */
	hitAmong(rows: ViewportRow[]): ViewportRow | undefined {
		const block = rows.find(({block}) => block.key === this.hit?.key)?.block;
		const matching = block ? matchingRows(block) : [];
		const index = matching[this.hit?.ordinal ?? 0] ?? matching.at(-1);
		return rows.find(row => row.block.key === block?.key && row.index === index);
	}

	cancel(): void {
		this.running?.abort();
		this.running = undefined;
	}

	reset(): void {
		this.cancel();
		this.hit = undefined;
	}

	/** Goes to the record at a byte offset, and to the first match in it. */
	open(offset: number): void {
		const keys = this.blocks.conversation.keysFor(offset);
		const whole = this.whole();
		const isMatch = (key: number) => {
			const item = whole.at(key);
			return item && this.matches(item, whole);
		};

		// In a record with several items, prefer one that matches, and then anything but thinking.
		const wanted = keys.length > 1 ? keys.find(key => isMatch(key)) ?? keys.find(key => whole.at(key)?.kind !== 'thinking') : undefined;
		this.goToItem(wanted ?? keys[0] ?? offset, 1, true);
	}

	/** `loadFiles` is called only if the current item has no further match. */
	async nextMatch(direction: number, loadFiles?: () => Promise<SearchedFile[]>): Promise<FindOutcome> {
		this.cancel();
		const rows = this.viewport.rows();
		const isFirst = this.hit === undefined;
		// As in less, a new search begins at the top of the screen.
		const block = isFirst && direction > 0 ? rows[0]?.block : this.cursor.current(rows);
		if (!this.blocks.highlighter || !block) {
			return 'none';
		}

		const hit = this.hitAmong(rows);
		const isOnHit = hit?.block.key === block.key;
		const shown = rows.filter(row => row.block.key === block.key);
		const from = isOnHit ? hit.index : shown.at(direction > 0 ? 0 : -1)!.index - direction;
		const matching = matchingRows(block);
		const isFolded = block.isFoldable && !this.blocks.isOpen(block.item);
		const ordinal = direction > 0 ? matching.findIndex(index => index > from) : matching.findLastIndex(index => index < from);
		if (ordinal !== -1 && !isFolded) {
			this.show(block, ordinal, false);
			return 'found';
		}

		// What is folded in the current item has not been searched yet, so the scan starts one key short of it.
		const start = isFolded ? block.key - direction : block.key;
		const plan = async (): Promise<Scan> => ({
			searchRanges: planSearchRanges(this.whole(), await loadFiles?.() ?? [], {from: start, direction, isFirst}),
			direction,
			isWanted: (item, conversation) => this.matches(item, conversation),
		});
		return this.seek(plan(), key => this.goToItem(key, direction, false));
	}

	async nextPrompt(direction: number): Promise<FindOutcome> {
		this.cancel();
		const from = this.cursor.current()?.key;
		const searchRanges = from === undefined ? [] : [{conversation: this.blocks.conversation, from}];
		return this.seek({searchRanges, direction, isWanted: opensTurn}, key => this.cursor.jumpTo(key));
	}

	/** The conversation with nothing folded or shortened. */
	whole(): Conversation {
		const {pages, summary} = this.blocks.conversation;
		return new Conversation(pages.path, {summary});
	}

	private matches(item: Item, conversation: Conversation): boolean {
		const {highlighter, cwd} = this.blocks;
		return item.kind !== 'rewound' && Boolean(highlighter?.(findableText(conversation.withSavedOutput(item), cwd)).length);
	}

	/** A match in another file is for the caller to go to. */
	private async seek(wanted: Scan | Promise<Scan>, goTo: (key: number) => void): Promise<FindOutcome> {
		const running = new AbortController();
		this.running = running;
		const match = await scan(wanted instanceof Promise ? await wanted : wanted, running.signal);
		if (running.signal.aborted) {
			return 'cancelled';
		}

		this.running = undefined;
		if (match?.path !== this.blocks.conversation.pages.path) {
			return match ?? 'none';
		}

		goTo(match.key);
		return 'found';
	}

	private goToItem(key: number, direction: number, isOpening: boolean): void {
		const [top] = this.viewport.rows();
		if (top && !isOpening) {
			this.viewport.put(top, 0);
		}

		this.blocks.uncover(key);
		const block = this.blocks.at(key);
		if (block) {
			this.show(block, direction > 0 ? 0 : Math.max(0, matchingRows(block).length - 1), isOpening);
		}
	}

	private show(block: Block, ordinal: number, isOpening: boolean): void {
		const index = matchingRows(block)[ordinal] ?? block.lead;
		if (isOpening || !this.viewport.shows({block, index})) {
			this.viewport.put({block, index}, Math.floor(this.viewport.height / 3));
		}

		this.hit = {key: block.key, ordinal};
		this.cursor.select(block.key);
	}
}

// Every frame asks, and an item may have tens of thousands of rows.
const knownRows = new WeakMap<Block, number[]>();

function matchingRows(block: Block): number[] {
	const rows = knownRows.get(block) ?? [...block.lines.keys()].filter(index => hasMatch(block.lines[index]!));
	knownRows.set(block, rows);
	return rows;
}
