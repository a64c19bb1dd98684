import type {Highlighter, Line} from '../../render/text/line.js';
import type {TranscriptMatch} from './scan.js';

/** What a scroller moves through: a transcript or a page. */
export type Pane<Extra = unknown> = {
	/** Lays out what is in sight, which may read files. */
	view: (width: number, height: number) => PaneContent & Extra;
	scroll: (lines: number) => void;
	moveCursor: (direction: 1 | -1) => void;
	toStart: () => void;
	toEnd: () => void;
	/** Marks matches without moving. */
	search: (highlighter: Highlighter | undefined) => void;
	findNext: (direction: 1 | -1) => Promise<FindOutcome>;
};

/** A `TranscriptMatch` is a match in another transcript, which the caller has to open. */
export type FindOutcome = 'found' | 'none' | 'cancelled' | TranscriptMatch;

export type PaneContent = {
	/** At most as many as the height. */
	lines: Line[];
	/** `all`, `top`, `end`, or how far in: `42%`. */
	position: string;
	isSearching?: boolean;
	/** Settles when the same place could be drawn better, as once a syntax's colours have loaded. */
	loading?: Promise<unknown>;
};

/** How far in a pane is scrolled, as less and vim say it. */
export function positionLabel(isAtTop: boolean, isAtEnd: boolean, fraction: number): string {
	if (isAtTop) {
		return isAtEnd ? 'all' : 'top';
	}

	return isAtEnd ? 'end' : `${Math.floor(100 * fraction)}%`;
}

/** What `n` looks for, and how the status line names it. Unless it is a phrase, each of the words is a match. */
export type FindQuery = {words: string; highlighter: Highlighter; isPhrase?: boolean};
