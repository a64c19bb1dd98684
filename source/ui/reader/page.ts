// A scrolling page of rows, some of which are links. The cursor stops only at those.
import {truncate} from '../../render/text/layout.js';
import {highlight, plainText, span, styles, type Highlighter, type Line} from '../../render/text/line.js';
import {positionLabel, type Pane, type PaneContent} from './pane.js';

type AnyRow = {
	line: Line;
	/** Where the row leads, as any plain data. */
	target?: unknown;
	/** The line of a file that it shows. */
	sourceLine?: number;
	/** Where its text starts, after a line number that a search must not find. */
	textStart?: number;
};

type PageOptions = {
	highlighter?: Highlighter;
	/** The `sourceLine` to open at. */
	startLine?: number;
	hasCursor: boolean;
};

const linesAroundMatch = 3;

/** A page with one line of text, such as “Reading the prompts…”. */
export function notePage<Row extends AnyRow>(text: string): Page<Row> {
	const rows: AnyRow[] = [{line: [span(text, styles.faint)]}];
	return new Page(() => rows as Row[], {hasCursor: true});
}

export class Page<Row extends AnyRow> implements Pane {
	private rows: Row[] = [];
	private width = 0;
	private height = 1;
	private top = 0;
	private cursor: number | undefined;
	private highlighter: Highlighter | undefined;
	private startLine: number | undefined;

	constructor(private rowsAt: (width: number) => Row[], private readonly options: PageOptions) {
		this.highlighter = options.highlighter;
		this.startLine = options.startLine;
	}

	update(rowsAt: (width: number) => Row[]): void {
		this.rowsAt = rowsAt;
		this.layOut();
	}

	view(width: number, height: number): PaneContent & {rows: Row[]; top?: Row; selected?: Row} {
		const {hasCursor} = this.options;
		const inner = width - (hasCursor ? 2 : 0);
		const isCursorCutOff = height < this.height && this.cursor !== undefined && this.cursor >= this.top + height;
		this.height = Math.max(1, height);
		if (inner !== this.width) {
			this.width = inner;
			this.layOut();
		} else if (isCursorCutOff) {
			this.goTo(this.cursor!);
		}

		this.scroll(0);
		const {rows, top, cursor = -1} = this;
		const gutter = (index: number) => hasCursor ? [span(index === cursor ? '❯ ' : '  ', styles.selected)] : [];
		const lines = rows.slice(top, top + height)
			.map((row, offset) => truncate([...gutter(top + offset), ...highlight(row.line, () => this.matchesIn(row))], width));
		const isAtEnd = top + height >= rows.length;
		const position = positionLabel(top === 0, isAtEnd, top / rows.length);
		return {lines, position, rows, top: rows[top], selected: rows[cursor]};
	}

	/** A cursor that scrolls out of sight goes to the nearest row in sight that leads somewhere. */
	scroll(lines: number): void {
		this.top = Math.max(0, Math.min(this.top + lines, this.rows.length - this.height));
		if (this.cursor === undefined || !this.isVisible(this.cursor)) {
			const stops = this.visibleStops();
			this.cursor = lines < 0 ? stops.at(-1) : stops[0];
		}
	}

	toStart(): void {
		this.cursor = undefined;
		this.top = 0;
	}

	toEnd(): void {
		this.scroll(this.rows.length);
		this.cursor = this.visibleStops().at(-1);
	}

	/** Moves to the next link in sight, scrolling by a line when there is none. */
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
		// The search goes on from the match under the cursor, and otherwise starts at the top of the screen.
		const current = hits.find(index => index === this.cursor);
		const hit = direction > 0
			? hits.find(index => current === undefined ? index >= this.top : index > current) ?? hits[0]
			: hits.findLast(index => index < (current ?? this.top)) ?? hits.at(-1);
		if (hit !== undefined) {
			this.goTo(hit);
		}

		return hit === undefined ? 'none' : 'found';
	}

	// Lays the rows out again, keeping the same line of the file at the top and the cursor on the same link.
	private layOut(): void {
		const target = JSON.stringify(this.rows[this.cursor ?? -1]?.target);
		const topLine = this.rows[this.top]?.sourceLine;
		this.rows = this.rowsAt(this.width);
		const same = this.rows.flatMap((row, index) => row.target && JSON.stringify(row.target) === target ? [index] : []);
		this.cursor = same.sort((a, b) => Math.abs(a - this.cursor!) - Math.abs(b - this.cursor!))[0];
		this.top = topLine === undefined ? this.top : Math.max(0, this.rows.findIndex(({sourceLine}) => sourceLine === topLine));
		const start = this.rows.findIndex(({sourceLine = 0}) => sourceLine >= (this.startLine ?? Number.NaN));
		if (start !== -1) {
			this.startLine = undefined;
			this.goTo(start);
		}
	}

	private matchesIn({line, textStart = 0}: Row): ReturnType<Highlighter> {
		return this.highlighter?.(plainText(line).slice(textStart)).map(([start, end]) => [start + textStart, end + textStart]) ?? [];
	}

	private goTo(index: number): void {
		this.cursor = index;
		if (!this.isVisible(index) || !this.isVisible(index + linesAroundMatch)) {
			const linesAbove = Math.max(linesAroundMatch, Math.floor(this.height / 3));
			this.top = Math.max(0, index - linesAbove);
		}
	}

	private isVisible(index: number): boolean {
		return index >= this.top && index < this.top + this.height;
	}

	private visibleStops(): number[] {
		return this.rows.slice(this.top, this.top + this.height).flatMap(({target}, offset) => target ? [this.top + offset] : []);
	}
}
