// Pages are rows that may lead somewhere, so that one screen can move through any of them.
import type {AgentRun} from '../../memory/runs.js';
import type {TranscriptLocation} from '../../memory/writers.js';
import {formatPath} from '../text/format.js';
import {
	graphemes, indent, lineWidth, textWidth, truncate, wrap,
} from '../text/layout.js';
import {
	line, printable, span, styles, type Highlighter, type Line, type Style,
} from '../text/line.js';

export type Target = {kind: 'file'; path: string; line?: number} | ({kind: 'transcript'} & TranscriptLocation);

export type PageRow = {
	line: Line;
	target?: Target;
	/** On a note's row: its latest write. */
	write?: Target;
	/** On a run's row: the run whose knowledge it can show. */
	run?: Pick<AgentRun, 'path' | 'agent'>;
	/** The line of the file that the row shows. */
	sourceLine?: number;
	/** Where its text starts, after a line number that a search must not find. */
	textStart?: number;
};

export type PageOptions = {width: number; now: number; highlighter?: Highlighter};

/** Plain commands stop here on a wide terminal, where the eye could not follow a row to its end. */
export const widestPage = 120;

export const gap: PageRow = {line: []};

export function fileTarget(path: string, line?: number): Target {
	return {kind: 'file', path, line};
}

export function transcriptTarget(location: TranscriptLocation | undefined): Target | undefined {
	return location && {kind: 'transcript', ...location};
}

/** A title on a rule, with a remark at its end while there is room. */
export function heading(title: string, aside: Line, width: number): Line {
	const start = line(span(title, styles.strong), ' ');
	const end = aside.length > 0 && lineWidth(start) + lineWidth(aside) + 3 <= width ? line(' ', aside) : [];
	return truncate(line(start, span('─'.repeat(Math.max(0, width - lineWidth(start) - lineWidth(end))), styles.faint), end), width);
}

/** Wrapped under its label. Only the first row leads anywhere, so the cursor stops once. */
export function paragraph(label: Line, text: Line, width: number, target?: Target): PageRow[] {
	return indent(wrap(text, width - lineWidth(label)), label).map((row, index) => ({line: row, target: index === 0 ? target : undefined}));
}

/** A faint sentence under a heading. */
export function remark(text: string, width: number): PageRow[] {
	return paragraph(line('  '), line(span(text, styles.faint)), width);
}

/** A path that gives way at its start, since its end says more. */
export function pathSpan(file: string, width: number, style?: Style): Line {
	const whole = span(formatPath(file)).text;
	if (textWidth(whole) <= width) {
		return [{text: whole, style}];
	}

	let end = '';
	for (const grapheme of graphemes(whole).reverse()) {
		if (textWidth(grapheme + end) >= width) {
			break;
		}

		end = grapheme + end;
	}

	return [{text: `…${end.replace(/^[^/]{1,12}(?=\/)/, '')}`, style}];
}

/** With what is in backticks picked out. */
export function prose(text: string, style?: Style): Line {
	return printable(text).split(/(`[^`]+`)/).map((part, index) => span(part, index % 2 === 1 ? styles.accent : style));
}
