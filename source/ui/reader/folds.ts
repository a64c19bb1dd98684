// Opens and folds items, while the current one keeps its place on screen.
import {runsShell} from '../../claude/records/tools.js';
import {getDiff} from '../../render/conversation/diff.js';
import type {Item} from '../../transcript/item.js';
import type {Blocks, Group} from './blocks.js';
import type {Cursor} from './cursor.js';
import type {Viewport} from './viewport.js';

export class Folds {
	/** The calls that `fill` opened. */
	readonly #filled: Item[] = [];

	constructor(private readonly blocks: Blocks, private readonly viewport: Viewport, private readonly cursor: Cursor) {}

	expand(): void {
		const block = this.cursor.current();
		if (!block?.isFoldable || this.blocks.isOpen(block.item)) {
			return;
		}

		this.cursor.hold(() => this.blocks.setOpen(block.item, true));
		if (block.item.kind === 'rewound') {
			this.cursor.bringIn(this.blocks.beside(block.key, 1) ?? block, 1);
		} else {
			this.cursor.bringIn(this.blocks.at(block.key) ?? block, 1, this.viewport.height);
		}
	}

	fold(): boolean {
		const block = this.cursor.current();
		const label = block && this.blocks.conversation.labelOver(block.key);
		const isOpen = block?.isFoldable === true && this.blocks.isOpen(block.item);
		const target = isOpen ? block.item : label !== undefined && {key: label, kind: 'rewound' as const};
		if (target) {
			this.cursor.hold(() => this.blocks.setOpen(target, false));
		}

		return target !== false;
	}

	/** Uses the room that a short conversation leaves to open its edits and commands, the latest first, each only if all still fits. */
	fill(): void {
		const {viewport, blocks} = this;
		for (const item of this.#filled.splice(0)) {
			blocks.setOpen(item, false);
		}

		const rows = viewport.rows();
		let room = viewport.height - rows.length;
		for (const {item, lines} of room > 0 ? new Set(rows.map(({block}) => block).reverse()) : []) {
			const isWorthOpening = item.kind === 'call' && item.result !== undefined && (runsShell(item) || getDiff(item) !== undefined);
			const added = isWorthOpening && room > 0 && !blocks.isOpen(item) ? blocks.countLinesIfOpen(item) - lines.length : Infinity;
			if (added <= room) {
				room -= added;
				this.#filled.push(item);
				blocks.setOpen(item, true);
			}
		}
	}

	toggle(group: Group): void {
		const {isFollowing} = this.cursor;
		this.cursor.hold(() => this.blocks.toggle(group));
		if (isFollowing) {
			this.cursor.toEnd();
		}
	}
}
