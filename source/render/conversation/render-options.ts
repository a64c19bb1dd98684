import {wrap} from '../text/layout.js';
import {highlight, printable, span, type Highlighter, type Line, type Style} from '../text/line.js';

export type Activity = 'running' | 'waiting';

/** How a conversation is to be drawn. */
export type RenderOptions = {
	/** Infinite for a pipe, where nothing is wrapped. */
	width: number;
	hasColour: boolean;
	now: number;
	highlighter?: Highlighter;
	/** Paths inside it are shown relative to it. */
	cwd?: string;
	/** Who speaks in a subagent's run. */
	agent?: string;
	/** Whether there are keys to open what is folded. */
	canExpand?: boolean;
	/** What the session is doing now, if it is open. It says what a pending call is waiting for. */
	activity?: Activity;
};

export function narrower(options: RenderOptions, columns: number): RenderOptions {
	return {...options, width: Math.max(4, options.width - columns)};
}

/** Marks matches and wraps the line. Marking comes first, since wrapping may part the words of a phrase. */
export function flow(row: Line, {width, highlighter}: RenderOptions): Line[] {
	const marked = highlight(row, highlighter);
	return Number.isFinite(width) ? wrap(marked, width) : [marked];
}

export function flowText(text: string, options: RenderOptions, style?: Style): Line[] {
	return splitRows(text).flatMap(row => flow([span(row, style)], options));
}

/** Splits a text into rows, less the blank ones at either end. A lone CR, as a progress bar prints, starts a row too. */
export function splitRows(text: string): string[] {
	return printable(text.replaceAll(/\r(?![\r\n])/g, '\n')).replace(/^\n+/, '').trimEnd().split('\n');
}

/** The start of a text, on one line. */
export function firstWords(text: string): string {
	return printable(text.slice(0, 1000)).replaceAll(/\s+/g, ' ').trim();
}

export function hasMatch(row: Line): boolean {
	return row.some(({isMatch}) => isMatch);
}
