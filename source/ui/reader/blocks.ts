// The conversation as blocks of lines, each laid out when it is first asked for. Knows what is folded.
import process from 'node:process';
import {isDeepStrictEqual} from 'node:util';
import {readRunDetails} from '../../claude/layout.js';
import {abridge} from '../../render/conversation/abridge.js';
import {renderItem, type RenderedItem} from '../../render/conversation/item.js';
import {librariesLoaded} from '../../render/conversation/libraries.js';
import type {Activity, RenderOptions} from '../../render/conversation/render-options.js';
import {paletteFor, type Highlighter} from '../../render/text/line.js';
import {Conversation} from '../../transcript/conversation.js';
import type {Item} from '../../transcript/item.js';
import type {Summary} from '../../transcript/summary.js';

export type BlockSource = {
	path: string;
	/** Absent until the file is indexed. */
	summary?: Summary;
	cwd?: string;
	highlighter?: Highlighter;
	/** By default, it is true if stdout takes colour. */
	hasColour?: boolean;
	/** False for a preview. */
	hasCursor?: boolean;
};

export type Block = RenderedItem & {key: number; item: Item};

/** The kinds of item that open all at once. */
export type Group = 'call' | 'thinking';

const cachedBlocks = 400;
const cachedLines = 60_000;

export class Blocks {
	readonly conversation: Conversation;
	readonly openGroups = new Set<Item['kind']>();
	private readonly toggledItems = new Map<number, {kind: Item['kind']; isOpen: boolean}>();
	private readonly cache = new Map<number, Block>();
	private lineCount = 0;
	private libraries = librariesLoaded();
	private readonly renderOptions: RenderOptions;

	constructor({path, summary, cwd, highlighter, hasColour, hasCursor}: BlockSource) {
		this.renderOptions = {
			width: 80,
			now: Date.now(),
			hasColour: hasColour ?? paletteFor(process.stdout) === 'colour',
			canExpand: true,
			agent: readRunDetails(path).agent ?? summary?.agent,
			cwd: cwd ?? summary?.cwds[0],
			highlighter,
		};
		this.conversation = new Conversation(path, {
			summary,
			abridge: entry => abridge(entry, this.renderOptions.highlighter, hasCursor === false),
			isFolded: key => !this.toggledItems.get(key)?.isOpen,
			// Many sessions think before every call, so even one line each would double their length.
			hidesThinking: ({key}) => !this.openGroups.has('thinking') && !this.toggledItems.has(key),
		});
	}

	get highlighter(): Highlighter | undefined {
		return this.renderOptions.highlighter;
	}

	get cwd(): string | undefined {
		return this.renderOptions.cwd;
	}

	setHighlighter(highlighter: Highlighter | undefined): void {
		this.renderOptions.highlighter = highlighter;
		// What is kept of a huge message depends on where the matches are.
		this.conversation.pages.clear();
		this.clear();
	}

	/** A new summary comes whenever any session changes on disk. The layout is kept unless the summary alters which items there are. */
	setSummary(summary: Summary): void {
		const itemLayout = ({rewound, repeats, undelivered, pendingSince}: Summary) => [rewound, repeats, undelivered, pendingSince];
		if (!isDeepStrictEqual(itemLayout(summary), itemLayout(this.conversation.summary))) {
			this.clear();
		}

		this.conversation.summary = summary;
	}

	setActivity(activity: Activity | undefined): void {
		if (activity !== this.renderOptions.activity) {
			this.renderOptions.activity = activity;
			this.clear();
		}
	}

	setWidth(width: number): void {
		if (width !== this.renderOptions.width || this.libraries !== librariesLoaded()) {
			this.renderOptions.width = width;
			this.libraries = librariesLoaded();
			this.clear();
		}
	}

	at(key: number): Block | undefined {
		return this.cache.get(key) ?? this.blockFor(this.conversation.at(key));
	}

	beside(key: number, direction: number): Block | undefined {
		return this.blockFor(direction > 0 ? this.conversation.next(key) : this.conversation.previous(key));
	}

	last(): Block | undefined {
		return this.beside(Number.POSITIVE_INFINITY, -1);
	}

	isOpen({key, kind}: Pick<Item, 'key' | 'kind'>): boolean {
		return this.toggledItems.get(key)?.isOpen ?? this.openGroups.has(kind);
	}

	setOpen({key, kind}: Pick<Item, 'key' | 'kind'>, isOpen: boolean): void {
		if (isOpen !== this.isOpen({key, kind})) {
			this.clear();
		}

		this.toggledItems.set(key, {kind, isOpen});
	}

	countLinesIfOpen(item: Item): number {
		return this.render(item, true).lines.length;
	}

	/** Opens the rewound turns that hide an item. */
	reveal(key: number): void {
		const label = this.conversation.labelOver(key);
		if (label !== undefined) {
			this.setOpen({key: label, kind: 'rewound'}, true);
		}
	}

	/** Reveals an item, even thinking that is hidden, and opens it too. */
	uncover(key: number): void {
		this.reveal(key);
		const entry = this.conversation.pages.at(key);
		const item = entry?.kind === 'thinking' ? entry : this.conversation.at(key);
		if (item) {
			this.setOpen(item, true);
		}
	}

	/** Opens or folds every item of a kind, overriding those that were opened or folded one by one. */
	toggle(group: Group): void {
		if (!this.openGroups.delete(group)) {
			this.openGroups.add(group);
		}

		for (const [key, {kind}] of this.toggledItems) {
			if (kind === group) {
				this.toggledItems.delete(key);
			}
		}

		this.clear();
	}

	clear(): void {
		this.cache.clear();
		this.lineCount = 0;
	}

	private render(item: Item, isOpen: boolean): RenderedItem {
		return renderItem(isOpen ? this.conversation.withSavedOutput(item) : item, this.conversation.previous(item.key), isOpen, this.renderOptions);
	}

	private blockFor(item: Item | undefined): Block | undefined {
		if (!item) {
			return undefined;
		}

		let block = this.cache.get(item.key);
		if (!block) {
			block = {...this.render(item, this.isOpen(item)), key: item.key, item};
			if (this.cache.size > cachedBlocks || this.lineCount > cachedLines) {
				this.clear();
			}

			this.cache.set(item.key, block);
			this.lineCount += Math.min(block.lines.length, cachedLines / 4);
		}

		return block;
	}
}
