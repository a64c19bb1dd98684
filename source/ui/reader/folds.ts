// Opens and folds items, while the current one keeps its place on screen.
import type {Blocks, Group} from './blocks.js';
import type {Cursor} from './cursor.js';
import type {Viewport} from './viewport.js';

export class Folds {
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

	toggle(group: Group): void {
		const {isFollowing} = this.cursor;
		this.cursor.hold(() => this.blocks.toggle(group));
		if (isFollowing) {
			this.cursor.toEnd();
		}
	}
}
