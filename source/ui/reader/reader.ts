// One transcript on screen, for the preview and the full-screen reader alike. It knows nothing of keys or Ink.
// Nothing is read before the first `prepare` or `view`, and no file is held open.
import {startsRun} from '../../claude/records/tools.js';
import {librariesLoading, withLibraries} from '../../render/conversation/libraries.js';
import type {Activity} from '../../render/conversation/render-options.js';
import {truncate} from '../../render/text/layout.js';
import type {Highlighter} from '../../render/text/line.js';
import type {Item} from '../../transcript/item.js';
import type {Summary} from '../../transcript/summary.js';
import {Blocks, type BlockSource} from './blocks.js';
import {promptAbove} from './context.js';
import {Cursor} from './cursor.js';
import {Finder} from './finder.js';
import {Folds} from './folds.js';
import {emptyLines, gutterFor, readerPosition, rowLine} from './marks.js';
import type {FindOutcome, Pane, PaneContent} from './pane.js';
import {findItemRun, type RunReference} from './run.js';
import type {SearchedFile} from './search-ranges.js';
import {Viewport, type ViewportRow} from './viewport.js';

type ReaderOptions = BlockSource & {
	/** The byte offset of a record to open at, unfolded. Otherwise it opens at the end. */
	startAt?: number;
	/** Whether a gutter of two columns marks the current item. Without one it is a preview, which keeps the last prompt in sight. */
	hasCursor: boolean;
};

type ReaderView = PaneContent & {
	showsThinking: boolean;
	/** What can be done with the current item, for the line of hints. */
	selected: {canExpand: boolean; canFold: boolean; isRun: boolean};
};

export class Reader implements Pane {
	private readonly blocks: Blocks;
	private readonly viewport: Viewport;
	private readonly cursor: Cursor;
	private readonly finder: Finder;
	private readonly folds: Folds;
	private startAt: number | undefined;
	private size = '';

	constructor(private readonly options: ReaderOptions) {
		this.blocks = new Blocks(options);
		this.viewport = new Viewport(this.blocks);
		this.cursor = new Cursor(this.blocks, this.viewport);
		this.finder = new Finder(this.blocks, this.viewport, this.cursor);
		this.folds = new Folds(this.blocks, this.viewport, this.cursor);
		this.startAt = options.startAt;
	}

	/** Where the file is now. It moves when its session changes directory. */
	get path(): string {
		return this.blocks.conversation.pages.path;
	}

	get summary(): Summary {
		return this.blocks.conversation.summary;
	}

	get currentKey(): number | undefined {
		return this.cursor.current()?.key;
	}

	get isSearching(): boolean {
		return this.finder.isSearching;
	}

	/** Loads what the first screen needs, so that it is never drawn unrendered. The size may be a guess. */
	async prepare(width = 100, height = 40): Promise<void> {
		const {startAt} = this;
		await withLibraries(() => {
			this.layOut(width, height);
			// The match is placed again once all is loaded, and at the true size.
			this.startAt = startAt;
		});
	}

	view(width: number, height: number): ReaderView {
		const rows = this.layOut(width, height);
		const current = this.cursor.current(rows);
		const hit = this.finder.hitAmong(rows);
		const gutter = (row: ViewportRow) => this.options.hasCursor ? [gutterFor(row, current, hit)] : [];
		const lines = rows.map(row => truncate([...gutter(row), ...rowLine(row, hit)], width));
		const prompt = !this.options.hasCursor && this.viewport.isAtEnd && height > 3 ? promptAbove(this.blocks.conversation, rows) : undefined;
		if (prompt && rows[0] !== hit) {
			lines[0] = truncate(prompt, width);
		}

		const isOpen = current !== undefined && this.blocks.isOpen(current.item);
		return {
			lines: (rows.length > 0 ? lines : emptyLines(this.blocks.conversation, width)).slice(0, height),
			position: readerPosition(this.blocks.conversation, rows[0], this.viewport.isAtEnd),
			isSearching: this.isSearching,
			loading: librariesLoading(),
			showsThinking: this.blocks.openGroups.has('thinking'),
			selected: {
				canExpand: current?.isFoldable === true && !isOpen,
				canFold: current?.isFoldable === true && isOpen,
				isRun: current?.item.kind === 'call' && startsRun(current.item),
			},
		};
	}

	setSummary(summary: Summary): void {
		this.blocks.setSummary(summary);
	}

	setActivity(activity: Activity | undefined): void {
		this.blocks.setActivity(activity);
	}

	/** Picks up what was appended, cut or moved. True if there is something new to draw. */
	poll(): boolean {
		const hasChanged = this.blocks.conversation.pages.refresh();
		if (hasChanged) {
			this.blocks.clear();
		}

		return hasChanged;
	}

	/** Scrolling down to the end follows the session from there. */
	scroll(lines: number): void {
		this.viewport.scroll(lines);
		if (lines > 0 && this.viewport.rows().length > 0 && this.viewport.isAtEnd) {
			this.toEnd();
		}
	}

	toStart(): void {
		this.cursor.jumpTo(-1);
	}

	toEnd(): void {
		this.cursor.toEnd();
	}

	/** Puts an item at the top, even one that was rewound. */
	jumpTo(key: number): void {
		this.blocks.reveal(key);
		this.cursor.jumpTo(key);
	}

	/** Goes to the first match in the record at a byte offset. */
	openAt(offset: number, highlighter: Highlighter | undefined): void {
		this.search(highlighter);
		this.finder.open(offset);
	}

	/** Puts the next or previous thing that the user typed at the top. */
	async toPrompt(direction: 1 | -1): Promise<void> {
		await this.finder.nextPrompt(direction);
	}

	/** For j, k and the arrows: item by item, but line by line through one that goes on past the screen. */
	moveCursor(direction: 1 | -1): void {
		this.cursor.move(direction);
	}

	/** Opens the current item, and scrolls to show as much of it as fits. */
	expand(): void {
		this.folds.expand();
	}

	/** Folds the current item, or else the rewound turns that it is in. False if there was nothing to fold. */
	fold(): boolean {
		return this.folds.fold();
	}

	toggleTools(): void {
		this.folds.toggle('call');
	}

	toggleThinking(): void {
		this.folds.toggle('thinking');
	}

	/** Marks matches without moving, so it can be called for each key typed. Cancels a search under way. */
	search(highlighter: Highlighter | undefined): void {
		this.finder.reset();
		this.blocks.setHighlighter(highlighter);
	}

	/** Goes to the next match in this file, wrapping round at the end. A match in another of the session's files is returned instead. */
	async findNext(direction: 1 | -1, loadFiles?: () => Promise<SearchedFile[]>): Promise<FindOutcome> {
		// The search reads the file as it is now, so the screen must know of whatever it may find.
		this.poll();
		return this.finder.nextMatch(direction, loadFiles);
	}

	stopSearching(): void {
		this.finder.cancel();
	}

	/** The current item as it was written, with nothing shortened. */
	selectedItem(): Item | undefined {
		const whole = this.finder.whole();
		const block = this.cursor.current();
		const item = block && whole.at(block.key);
		return item && whole.withSavedOutput(item);
	}

	/** The subagent run that the current call started, or that the current notice reports on. */
	selectedRun(): RunReference | undefined {
		const block = this.cursor.current();
		return block && findItemRun(this.path, block.item);
	}

	private layOut(width: number, height: number): ViewportRow[] {
		const size = `${width}x${height}`;
		const isResized = size !== this.size;
		const rows = !isResized || this.cursor.isFollowing ? [] : this.viewport.rows();
		const anchor = rows.length === 0 ? undefined : this.finder.hitAmong(rows) ?? this.cursor.firstRowAmong(rows);
		this.size = size;
		this.blocks.setWidth(Math.max(4, width - (this.options.hasCursor ? 2 : 0)));
		this.viewport.height = Math.max(1, height);
		if (anchor) {
			this.viewport.keep(anchor);
		}

		if (this.startAt !== undefined) {
			this.finder.open(this.startAt);
			this.startAt = undefined;
		}

		// A preview of a search opens its match instead.
		if (isResized && !this.options.hasCursor && !this.options.highlighter) {
			this.folds.fill();
		}

		return this.viewport.rows();
	}
}
