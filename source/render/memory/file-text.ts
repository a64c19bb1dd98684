// A Markdown file as it is on disk, numbered, with the line drawn where the agent stops seeing it.
import path from 'node:path';
import {getOrAdd} from '../../basics/maps.js';
import {formatCount, plural} from '../../basics/wording.js';
import type {CutOff} from '../../claude/memory/cut-off.js';
import {splitFrontMatter} from '../../claude/memory/front-matter.js';
import {numberLines, type NumberedLine} from '../../claude/memory/markdown.js';
import type {FilePage} from '../../memory/detail.js';
import type {ResolvedLink} from '../../memory/notes.js';
import type {DeletedFile} from '../../memory/stale-line.js';
import {
	blank, lineWidth, truncate, wrap,
} from '../text/layout.js';
import {
	highlight, line, restyle, span, styles, type Line,
} from '../text/line.js';
import {deletedFileLines} from './agent-row.js';
import {fileTarget, type PageOptions, type PageRow} from './page.js';

type TextLine = NumberedLine & {isLost: boolean};

type TextLayout = PageOptions & {
	page: FilePage;
	isBrief: boolean;
	/** The width of the line numbers. */
	gutter: number;
	/** These three go by line number. */
	links: Map<number, ResolvedLink[]>;
	stale: Map<number, DeletedFile[]>;
	faint: Set<number>;
};

// What a file holds beyond these limits is left for an editor to show.
const shownLineLimit = 5000;
const columnLimit = 30_000;

/** When brief, a long file shows only its top and the lines around the cut, and links show only their titles. */
export function textRows(page: FilePage, options: PageOptions, isBrief = false): PageRow[] {
	const lines = numberLines(page.text);
	const links = new Map<number, ResolvedLink[]>();
	for (const link of page.links) {
		getOrAdd(links, link.line, () => []).push(link);
	}

	const stale = new Map(page.staleLines?.map(({line, deletedFiles}) => [line, deletedFiles]));
	const frontMatter = page.cutOff ? [] : lines.slice(0, splitFrontMatter(page.text).bodyLine - 1).map(row => row.number);
	const layout = {
		...options, page, links, stale, isBrief, gutter: Math.max(3, String(lines.length).length), faint: new Set(page.cutOff?.removedLines ?? frontMatter),
	};
	const [seen, lost] = splitAtCutOff(lines, page.cutOff);
	if (!page.cutOff?.isTruncated) {
		return foldedRows(seen, isBrief ? 16 : shownLineLimit, 0, layout);
	}

	const head = isBrief ? 6 : shownLineLimit;
	return [...foldedRows(seen, head, 3, layout), {line: cutOffRule(page.cutOff, lost, options.width)}, ...foldedRows(lost, head, 0, layout)];
}

function splitAtCutOff(lines: NumberedLine[], cutOff: CutOff | undefined): [TextLine[], TextLine[]] {
	const count = cutOff?.isTruncated ? cutOff.lastInjectedLine : lines.length;
	const seen = lines.slice(0, count).map(row => ({...row, isLost: false}));
	const lost = lines.slice(count).map(row => ({...row, isLost: true}));
	const last = seen.at(-1);
	if (!last || cutOff?.cutAtColumn === undefined) {
		return [seen, lost];
	}

	const before = {...last, text: last.text.slice(0, cutOff.cutAtColumn)};
	const after = {...last, text: last.text.slice(cutOff.cutAtColumn), isLost: true};
	return [seen.with(-1, before), [after, ...lost]];
}

/** The first `head` and last `tail` lines, with a count of those between. */
function foldedRows(lines: TextLine[], head: number, tail: number, layout: TextLayout): PageRow[] {
	const hidden = lines.length - head - tail;
	if (hidden <= 2) {
		return lines.flatMap(textLine => lineRows(textLine, layout));
	}

	const more = truncate(line(span(`${'⋮'.padStart(layout.gutter)}  ${formatCount(hidden)} more lines`, styles.faint)), layout.width);
	return [
		...lines.slice(0, head).flatMap(textLine => lineRows(textLine, layout)),
		{line: more, target: layout.isBrief ? fileTarget(layout.page.path, lines[head]!.number) : undefined},
		...lines.slice(head + hidden).flatMap(textLine => lineRows(textLine, layout)),
	];
}

function lineRows({number, text, isLost}: TextLine, {width, gutter, links, stale, faint, highlighter, isBrief}: TextLayout): PageRow[] {
	const own = links.get(number) ?? [];
	const [first, ...others] = own.filter(link => link.target !== undefined).slice(0, 20);
	const room = width - gutter - 2;
	const kept = text.length > columnLimit ? `${text.slice(0, columnLimit)}…` : text;
	const content = line(
		styleMarkdown(isBrief && own.length > 0 ? kept.replaceAll(/]\([^()]{1,500}\)/g, ']') : kept, isLost || faint.has(number)),
		own.some(link => link.target === undefined && link.path?.endsWith('.md')) && span('  ✗ dead link', styles.warning),
	);
	const wrapped = wrap(highlight(isBrief ? truncate(content, Math.floor(room * 2.5)) : content, highlighter), room);
	const label = span(`${String(number).padStart(gutter)}${isLost ? '✗' : ' '} `, isLost ? styles.bad : styles.faint);
	return [
		...wrapped.map((row, index) => ({
			line: line(index === 0 ? label : blank(gutter + 2), row),
			sourceLine: number,
			textStart: gutter + 2,
			target: index === 0 && first ? fileTarget(first.target!) : undefined,
		})),
		...deletedFileLines(stale.get(number) ?? [], gutter + 2, width).map(row => ({line: row, sourceLine: number})),
		// A row leads to one place, so each further link gets a row.
		...others.map(link => ({
			line: truncate(line(blank(gutter + 2), span(`→ ${path.basename(link.target!)}`, styles.accent)), width),
			sourceLine: number,
			target: fileTarget(link.target!),
		})),
	];
}

/** Highlights headings, links and bold text, and keeps their Markdown marks. */
function styleMarkdown(raw: string, isFaint: boolean): Line {
	const {text} = span(raw);
	if (isFaint || /^#+ /.test(text)) {
		return [{text, style: isFaint ? styles.faint : styles.strong}];
	}

	return text.split(/(\[\[[^[\]]{1,200}]]|\[[^[\]]{2,300}](?:\([^()]{1,500}\))?|\*\*[^*]{1,200}\*\*)/).flatMap((part, index): Line => {
		if (index % 2 === 0 || part.startsWith('*')) {
			return [{text: part, style: index % 2 === 0 ? undefined : styles.strong}];
		}

		const end = part.lastIndexOf(']') + 1;
		return [{text: part.slice(0, end), style: styles.accent}, {text: part.slice(end), style: styles.faint}];
	});
}

function cutOffRule({cutAtColumn}: CutOff, lost: TextLine[], width: number): Line {
	const whole = lost.slice(cutAtColumn === undefined ? 0 : 1).filter(textLine => textLine.text.trim() !== '').length;
	const loss = whole === 0 ? 'the rest is not loaded' : `${plural(whole, 'line')} not loaded`;
	const labels = [`the agent stops reading here · ${loss}`, `cut off · ${loss}`, 'cut off'].map(label => line(`━━ ${label} `));
	const label = labels.find(label => lineWidth(label) + 2 <= width) ?? labels.at(-1)!;
	return restyle(truncate(line(label, '━'.repeat(Math.max(0, width - lineWidth(label)))), width), styles.bad);
}
