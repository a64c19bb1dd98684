// The current item. It is always on screen: moving it scrolls the view, and scrolling drags it along.
import type {Block, Blocks} from './blocks.js';
import type {ViewportRow, Viewport} from './viewport.js';

export class Cursor {
	/** The current item's key. It is absent while the cursor rests on the last item, whichever that is. */
	private key: number | undefined;

	constructor(private readonly blocks: Blocks, private readonly viewport: Viewport) {}

	current(rows = this.viewport.rows()): Block | undefined {
		const bodies = rows.filter(({block, index}) => index >= block.lead);
		const selected = bodies.find(({block}) => this.key !== undefined && block.key >= this.key);
		const block = (selected ?? bodies.at(-1) ?? rows.at(-1))?.block;
		// If scrolling took the item off the screen, the cursor stays on the item that it was dragged to.
		if (this.key !== undefined || !this.viewport.isAtEnd) {
			this.key = block?.key;
		}

		return block;
	}

	firstRowAmong(rows: ViewportRow[]): ViewportRow | undefined {
		const block = this.current(rows);
		return rows.find(row => row.block.key === block?.key && row.index >= block.lead);
	}

	select(key: number): void {
		this.key = key;
	}

	toEnd(): void {
		this.viewport.toEnd();
		this.key = undefined;
	}

	/** Puts an item at the top of the screen, under its speaker's name. */
	jumpTo(key: number): void {
		const block = this.blocks.at(key);
		if (block) {
			this.viewport.put({block, index: Math.max(0, block.lead - 1)}, 0);
			this.key = block.key;
		}
	}

	/** Moves to the next item. If the current one runs past the edge of the screen, it scrolls one line further into that instead. */
	move(direction: number): void {
		const rows = this.viewport.rows();
		const block = this.current(rows);
		if (!block) {
			return;
		}

		const edge = rows.at(direction > 0 ? -1 : 0)!;
		if (edge.block.key === block.key && edge.index !== (direction > 0 ? block.lines.length - 1 : 0)) {
			this.key = block.key;
			this.viewport.scroll(direction);
			return;
		}

		const next = this.blocks.beside(block.key, direction);
		if (next) {
			this.bringIn(next, direction);
		}

		const isLast = direction > 0 && !(next && this.blocks.beside(next.key, 1));
		this.key = isLast ? undefined : (next ?? block).key;
	}

	/** Makes a change to the layout while the current item stays where it is on screen. */
	hold(change: () => void): void {
		const rows = this.viewport.rows();
		const block = this.current(rows);
		const screenRow = rows.findIndex(row => row.block.key === block?.key && row.index === block.lead);
		change();
		const after = block && this.blocks.at(block.key);
		if (!after) {
			return;
		}

		this.key = after.key;
		if (screenRow === -1 && after.lines.length === block.lines.length) {
			this.viewport.put({block: after, index: rows[0]!.index}, 0);
		} else {
			this.viewport.put({block: after, index: after.lead}, screenRow === -1 ? after.lead : screenRow);
		}
	}

	get isFollowing(): boolean {
		return this.key === undefined && this.viewport.isAtEnd;
	}

	/** Scrolls just far enough to show the item's near end: all of a short one, and `most` rows of a long one. */
	bringIn(block: Block, direction: number, most = Math.ceil(this.viewport.height / 3)): void {
		const count = Math.min(block.lines.length, block.lead + most, this.viewport.height);
		const row: ViewportRow = {block, index: direction > 0 ? count - 1 : block.lines.length - count};
		if (!this.viewport.shows(row)) {
			this.viewport.put(row, direction > 0 ? this.viewport.height - 1 : 0);
		}
	}
}
