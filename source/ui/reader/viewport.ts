// Which rows are on screen. A position is an item and a row in it, never a count of rows from the start, which would mean laying out the whole file.
import type {Block, Blocks} from './blocks.js';

export type ViewportRow = {block: Block; index: number};

/** `rowCount` is how many rows the item had, so that the place can be found again at another width. */
type ScrollPosition = {key: number; index: number; rowCount: number};

export class Viewport {
	height = 24;
	/** Absent at the end, where the view follows what is written. */
	private top: ScrollPosition | undefined;

	constructor(private readonly blocks: Blocks) {}

	get isAtEnd(): boolean {
		return this.top === undefined;
	}

	rows(): ViewportRow[] {
		const top = this.top && this.rowAt(this.top);
		const rows = top ? this.walk(top, this.height) : [];
		if (rows.length > this.height) {
			return rows.slice(0, this.height);
		}

		this.top = undefined;
		const last = this.blocks.last();
		return last ? this.walk({block: last, index: last.lines.length - 1}, 1 - this.height).reverse() : [];
	}

	scroll(count: number): void {
		const [top] = this.rows();
		if (top) {
			this.put(top, -count);
		}
	}

	/** Scrolls until a row is this many rows from the top of the screen, or as near as the ends allow. */
	put(row: ViewportRow, screenRow: number): void {
		const {block, index} = this.walk(row, -screenRow).at(-1)!;
		this.top = {key: block.key, index, rowCount: block.lines.length};
	}

	/** After a change of size, brings back a row of the old layout if it has gone off the screen. */
	keep({block, index}: ViewportRow): void {
		const row = this.rowAt({key: block.key, index, rowCount: block.lines.length});
		if (row && !this.shows(row)) {
			this.put(row, Math.floor(this.height / 3));
		}
	}

	shows({block, index}: ViewportRow): boolean {
		return this.rows().some(row => row.block.key === block.key && row.index === index);
	}

	toEnd(): void {
		this.top = undefined;
	}

	private rowAt({key, index, rowCount}: ScrollPosition): ViewportRow | undefined {
		const block = this.blocks.at(key);
		if (block?.key !== key) {
			return block && {block, index: 0};
		}

		return {block, index: index <= block.lead ? index : Math.floor(index * block.lines.length / rowCount)};
	}

	/** The row and up to `count` more after it, or before it if negative. */
	private walk(from: ViewportRow, count: number): ViewportRow[] {
		const rows = [from];
		const step = Math.sign(count);
		let {block, index} = from;
		while (rows.length <= Math.abs(count)) {
			index += step;
			if (index < 0 || index >= block.lines.length) {
				const neighbour = this.blocks.beside(block.key, step);
				if (!neighbour) {
					break;
				}

				block = neighbour;
				index = step > 0 ? 0 : block.lines.length - 1;
			}

			rows.push({block, index});
		}

		return rows;
	}
}
