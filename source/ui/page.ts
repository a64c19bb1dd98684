// A page of rows, some of which lead elsewhere: an agent, a note, a finding, the keys. It moves as the reader does.
import {truncate} from '../render/layout.js';
import type {PageRow, Target} from '../render/memory/page.js';
import {highlight, plainText, span, styles, type Highlighter, type Line} from '../render/text.js';
import type {Detail, DetailRequest} from '../engine/protocol.js';
import {fileOf, pageRows} from './page-rows.js';

export type PageOptions = {
	detail: Detail;
	/** How to ask for it again when something has changed on disk. */
	request?: DetailRequest;
	highlighter?: Highlighter;
	/** The line of the file to open at. */
	startLine?: number;
	hasCursor: boolean;
};

const linesAboveMatch = 3;

export class Page {
	detail: Detail;
	readonly request: DetailRequest | undefined;
	private rows: PageRow[] = [];
	private width = 0;
	private height = 1;
	private top = 0;
	private cursor: number | undefined;
	private highlighter: Highlighter | undefined;
	private startLine: number | undefined;

	constructor(private readonly options: PageOptions) {
		this.detail = options.detail;
		this.request = options.request;
		this.highlighter = options.highlighter;
		this.startLine = options.startLine;
	}

	get selected(): PageRow | undefined {
		return this.rows[this.cursor ?? -1];
	}

	/** The transcript behind the selected row, or else the latest write of the file that the page shows. */
	get write(): Extract<Target, {kind: 'transcript'}> | undefined {
		const targets = [this.selected?.write, this.selected?.target, ...this.detail.kind === 'file' ? this.rows.map(({target}) => target) : []];
		return targets.find(target => target?.kind === 'transcript');
	}

	/** What an editor should open. */
	get file(): {path: string; line?: number} | undefined {
		const target = this.selected?.target;
		const own = fileOf(this.detail);
		if (this.detail.kind === 'file') {
			return own && {...own, line: (this.selected ?? this.rows[this.top])?.sourceLine};
		}

		return target?.kind === 'file' ? target : own;
	}

	update(detail: Detail): void {
		this.detail = detail;
		this.layOut();
	}

	view(width: number, height: number): {lines: Line[]; position: string} {
		const inner = width - (this.options.hasCursor ? 2 : 0);
		this.height = Math.max(1, height);
		if (inner !== this.width) {
			this.width = inner;
			this.layOut();
		}

		this.scroll(0);
		const gutter = (index: number) => this.options.hasCursor ? [index === this.cursor ? span('❯ ', styles.selected) : span('  ')] : [];
		const lines = this.rows.slice(this.top, this.top + height).map((row, offset) => truncate([...gutter(this.top + offset), ...highlight(row.line, () => this.matchesIn(row))], width));
		const isAtEnd = this.top + height >= this.rows.length;
		return {lines, position: this.top === 0 ? (isAtEnd ? 'all' : 'top') : (isAtEnd ? 'end' : `${Math.floor(100 * this.top / this.rows.length)}%`)};
	}

	/** A cursor that scrolls out of sight goes to the nearest row in sight that leads somewhere. */
	scroll(lines: number): void {
		this.top = Math.max(0, Math.min(this.top + lines, this.rows.length - this.height));
		if (this.cursor === undefined || !this.isVisible(this.cursor)) {
			const stops = this.visibleStops();
			this.cursor = lines < 0 ? stops.at(-1) : stops[0];
		}
	}

	page(fraction: number): void {
		this.scroll(Math.sign(fraction) * Math.max(1, Math.round(Math.abs(fraction) * (this.height - 1))));
	}

	toStart(): void {
		this.cursor = undefined;
		this.top = 0;
	}

	toEnd(): void {
		this.scroll(this.rows.length);
		this.cursor = this.visibleStops().at(-1);
	}

	/** To the next row in sight that leads somewhere, scrolling by a line when there is none. */
	moveCursor(direction: 1 | -1): void {
		const from = this.cursor;
		const next = () => {
			const stops = this.visibleStops().filter(index => from === undefined || (index - from) * direction > 0);
			return direction > 0 ? stops[0] : stops.at(-1);
		};

		if (next() === undefined) {
			this.scroll(direction);
		}

		this.cursor = next() ?? this.cursor;
	}

	search(highlighter: Highlighter | undefined): void {
		this.highlighter = highlighter;
	}

	async findNext(direction: 1 | -1): Promise<'found' | 'none'> {
		const hits = this.rows.flatMap((row, index) => this.matchesIn(row).length > 0 ? [index] : []);
		const from = this.cursor !== undefined && hits.includes(this.cursor) ? this.cursor : this.top - 0.5;
		const hit = direction > 0 ? hits.find(index => index > from) ?? hits[0] : hits.findLast(index => index < from) ?? hits.at(-1);
		if (hit !== undefined) {
			this.goTo(hit);
		}

		return hit === undefined ? 'none' : 'found';
	}

	// The same line of the file stays at the top, and the cursor on the same link.
	private layOut(): void {
		const target = JSON.stringify(this.selected?.target);
		const topLine = this.rows[this.top]?.sourceLine;
		this.rows = this.width > 0 ? pageRows(this.detail, {width: this.width, now: Date.now()}) : [];
		const same = this.rows.flatMap((row, index) => row.target && JSON.stringify(row.target) === target ? [index] : []);
		this.cursor = same.sort((a, b) => Math.abs(a - this.cursor!) - Math.abs(b - this.cursor!))[0];
		this.top = topLine === undefined ? this.top : Math.max(0, this.rows.findIndex(({sourceLine}) => sourceLine === topLine));
		const start = this.rows.findIndex(({sourceLine = 0}) => sourceLine >= (this.startLine ?? Number.NaN));
		if (start !== -1) {
			this.startLine = undefined;
			this.goTo(start);
		}
	}

	private matchesIn({line, textStart = 0}: PageRow): ReturnType<Highlighter> {
		return this.highlighter?.(plainText(line).slice(textStart)).map(([start, end]) => [start + textStart, end + textStart]) ?? [];
	}

	private goTo(index: number): void {
		this.cursor = index;
		this.top = this.isVisible(index + linesAboveMatch) && this.isVisible(index) ? this.top : Math.max(0, index - Math.max(linesAboveMatch, Math.floor(this.height / 3)));
	}

	private isVisible(index: number): boolean {
		return index >= this.top && index < this.top + this.height;
	}

	private visibleStops(): number[] {
		return this.rows.slice(this.top, this.top + this.height).flatMap(({target}, offset) => target ? [this.top + offset] : []);
	}
}
