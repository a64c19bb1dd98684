import path from 'node:path';
import {formatCount, plural} from '../../basics/wording.js';
import {characterLimit, lineLimit, type CutOff} from '../../claude/memory/cut-off.js';
import {memoryIndexName} from '../../claude/memory/notes.js';
import type {FilePage} from '../../memory/detail.js';
import {largeNoteCharacters} from '../../memory/notes.js';
import type {NoteUse, NoteWriter} from '../../memory/writers.js';
import {formatAgo, formatCompact, shortId} from '../text/format.js';
import {lineWidth, spread, truncate} from '../text/layout.js';
import {
	dotted, line, span, styles, type Line, type Style,
} from '../text/line.js';
import {gauge} from './agent-row.js';
import {textRows} from './file-text.js';
import {
	fileTarget, gap, heading, paragraph, pathSpan, transcriptTarget, type PageOptions, type PageRow,
} from './page.js';

export const whyUnknown = 'no transcript here shows the write. It may have been made by hand or with a shell command, have come through git, or be from a session since deleted.';

/** A note with its writers on top, MEMORY.md with its cut-off, or any other file as it is. */
export function filePageRows(page: FilePage, options: PageOptions): PageRow[] {
	const {width, now} = options;
	const {cutOff, writers, use, problem, modifiedAt} = page;
	const changed = line(modifiedAt !== undefined && width >= 50 && span(`changed ${formatAgo(modifiedAt, now)}`, styles.faint));
	const size = cutOff ? budgetLine(cutOff, width - 10) : sizeLine(page.text.length);
	return [
		{line: spread(line(span(path.basename(page.path), styles.selected)), cutOff && problem === undefined ? gauge(cutOff.usage) : changed, width)},
		{line: pathSpan(path.dirname(page.path), width, styles.faint)},
		...use ? [{line: truncate(useLine(use, now), width), target: transcriptTarget(use.lastRead)}] : [],
		gap,
		...writers ? [{line: heading('Written by', [], width)}, ...writerRows(writers, options), gap] : [],
		...indexLineRows(page, width),
		{line: heading('Text', problem === undefined ? size : [], width)},
		...problem === undefined ? textRows(page, options) : paragraph(line('  '), line(span(`It cannot be read: ${problem}.`, styles.bad)), width),
	];
}

/** The size of MEMORY.md against both limits if there is room, else against the nearer one. */
export function budgetLine({counted}: CutOff, width: number): Line {
	const lines = `${formatCount(counted.lines)} of ${lineLimit} lines`;
	const characters = `${formatCount(counted.characters)} of ${formatCount(characterLimit)} characters`;
	const both = line(span(`${lines} · ${characters}`, styles.faint));
	return lineWidth(both) <= width ? both : line(span(counted.lines / lineLimit >= counted.characters / characterLimit ? lines : characters, styles.faint));
}

export function writerLine({sessionId, title, location}: NoteWriter, style?: Style): Line {
	return line(span(shortId(sessionId), location && styles.accent), title !== undefined && span(` ${title}`, style), !location && span(' (transcript deleted)', styles.faint));
}

export function useLine({reads, lastReadAt}: NoteUse, now: number): Line {
	const when = lastReadAt === undefined ? '' : `${reads === 1 ? ',' : ', last'} ${formatAgo(lastReadAt, now)}`;
	return line(span(reads === 0 ? 'never read' : `read ${reads === 1 ? 'once' : plural(reads, 'time')}${when}`, styles.faint));
}

export function sizeLine(characters: number): Line {
	return line(span(`${formatCompact(characters)} characters`, characters >= largeNoteCharacters ? styles.warning : styles.faint));
}

function indexLineRows({indexLines = []}: FilePage, width: number): PageRow[] {
	const rows = indexLines.flatMap(({path, number, text}) => {
		const label = line(span(`${String(number).padStart(3)}  `, styles.faint));
		return paragraph(label, truncate(line(text), width * 3), width, fileTarget(path, number));
	});
	return rows.length === 0 ? [] : [{line: heading(`Its line in ${memoryIndexName}`, [], width)}, ...rows, gap];
}

function writerRows(writers: NoteWriter[], {width, now}: PageOptions): PageRow[] {
	if (writers.length === 0) {
		return paragraph(line('  '), line('Unknown: ', span(whyUnknown, styles.faint)), width);
	}

	return writers.map(writer => {
		const evidence = writer.writes === 0 ? 'named in the note' : plural(writer.writes, 'write');
		const facts = dotted(width >= 60 && span(evidence, styles.faint), writer.at !== undefined && span(formatAgo(writer.at, now), styles.faint));
		return {line: spread(line('  ', writerLine(writer)), facts, width), target: transcriptTarget(writer.location)};
	});
}
