// The parts that pages are built from. A page is a list of rows, each of which may link to a file or a transcript.
import {formatPath} from '../../basics/wording.js';
import type {AgentRun} from '../../memory/runs.js';
import type {TranscriptLocation} from '../../memory/writers.js';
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
	/** The column at which the row's text starts, after a line number that a search must not find. */
	textStart?: number;
};

export type PageOptions = {width: number; now: number; highlighter?: Highlighter};

/** The most columns that a command's page takes, however wide the terminal. Longer rows are hard to follow. */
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

/** Text wrapped beside its label. Only the first row has the target, so that the cursor stops once. */
export function paragraph(label: Line, text: Line, width: number, target?: Target): PageRow[] {
	return indent(wrap(text, width - lineWidth(label)), label).map((row, index) => ({line: row, target: index === 0 ? target : undefined}));
}

/** A faint sentence under a heading. */
export function remark(text: string, width: number): PageRow[] {
	return paragraph(line('  '), line(span(text, styles.faint)), width);
}

/** A heading with only a sentence below it, which says why there is nothing to list. */
export function emptySection(title: string, reason: string, width: number): PageRow[] {
	return [{line: heading(title, [], width)}, ...remark(reason, width)];
}

/** The sections that have any rows, with a blank row between them. */
export function joinSections(sections: PageRow[][]): PageRow[] {
	return sections.filter(rows => rows.length > 0).flatMap((rows, index) => index === 0 ? rows : [gap, ...rows]);
}

/** A path, shortened from its start if need be, since its end says more. */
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

/** A sentence, with what is in backticks highlighted. */
export function prose(text: string, style?: Style): Line {
	return printable(text).split(/(`[^`]+`)/).map((part, index) => span(part, index % 2 === 1 ? styles.accent : style));
}
