// One agent on a page: its definition, what it remembers, what else it is told, and its runs.
import path from 'node:path';
import {formatPath, plural} from '../../basics/wording.js';
import type {AgentTools} from '../../claude/memory/agent-definition.js';
import type {InstructionLayer} from '../../claude/memory/instructions.js';
import {memoryIndexName} from '../../claude/memory/notes.js';
import type {AgentDetail} from '../../memory/detail.js';
import {placeLabel} from '../../memory/row.js';
import {lastWriter, type NoteWriter} from '../../memory/writers.js';
import {formatCompact, shortId} from '../text/format.js';
import {lineWidth, spread, truncate} from '../text/layout.js';
import {
	dotted, highlight, line, span, styles, type Line,
} from '../text/line.js';
import {age, deletedFileLines, gauge} from './agent-row.js';
import {differenceRows, totals} from './difference.js';
import {
	budgetLine, sizeLine, useLine, whyUnknown, writerLine,
} from './file-page.js';
import {textRows} from './file-text.js';
import {
	emptySection, fileTarget, heading, joinSections, paragraph, pathSpan, prose, remark, transcriptTarget, type PageOptions, type PageRow,
} from './page.js';

type AgentPageOptions = PageOptions & {
	/** Shows all of a long MEMORY.md, which is otherwise folded so that the cut-off and the notes stay in sight. */
	isWhole?: boolean;
};

const margin = line('  ');
const writersShown = 3;
const foldedLines = 6;

export function agentPageRows(detail: AgentDetail, options: AgentPageOptions): PageRow[] {
	const sections = [titleRows, differenceSection, definitionRows, memoryIndexRows, staleRows, noteRows, unknownWriterRows, layerRows, runRows];
	return joinSections(sections.map(section => section(detail, options)));
}

function titleRows({row, directory, worktrees}: AgentDetail, {width}: AgentPageOptions): PageRow[] {
	const scope = row.scope === undefined ? span('no memory', styles.faint) : span(`${row.scope} memory`);
	const kind = dotted(scope, span(placeLabel(row), styles.place));
	const name = line(span(row.name, styles.selected));
	const names = worktrees.map(worktree => path.basename(worktree)).join(', ');
	const fits = lineWidth(name) + lineWidth(kind) + 19 <= width;
	return [
		{line: spread(line(name, fits && line('  ', kind)), gauge(row.usage), width)},
		...fits ? [] : [{line: truncate(kind, width)}],
		...directory === undefined ? [] : [{line: pathSpan(directory, width, styles.faint)}],
		...worktrees.length === 0 ? [] : paragraph([], line(span(`The same in ${plural(worktrees.length, 'worktree')}: ${names}`, styles.faint)), width),
		...row.status?.isFault ? paragraph(line(span('✗ ', styles.bad)), prose(row.status.text, styles.bad), width) : [],
	];
}

function differenceSection({differences}: AgentDetail, options: AgentPageOptions): PageRow[] {
	const {width, isWhole} = options;
	const rows = differences.flatMap(({path: file, name, difference}) => [
		{line: spread(line(margin, span(name, styles.accent)), totals(difference), width), target: fileTarget(file)},
		...differenceRows(difference, options, isWhole ? undefined : foldedLines),
	]);
	return rows.length === 0 ? [] : [{line: heading('Differs from the main checkout', [], width)}, ...rows];
}

/** The lines that name deleted files. A MEMORY.md that is shown whole has its own marked in place. */
function staleRows({staleLines, memoryIndex}: AgentDetail, {width, isWhole}: AgentPageOptions): PageRow[] {
	const unseen = isWhole ? staleLines.filter(stale => stale.path !== memoryIndex?.path) : staleLines;
	const shown = isWhole ? unseen : unseen.slice(0, foldedLines);
	const rows = shown.flatMap(({path: file, line: number, deletedFiles}) => [
		{line: truncate(line(margin, span(`${path.basename(file)}:${number}`, styles.accent)), width), target: fileTarget(file, number)},
		...deletedFileLines(deletedFiles, 4, width).map(row => ({line: row})),
	]);
	const rest = shown.length < unseen.length ? remark(`and ${unseen.length - shown.length} more, which are marked in the notes`, width) : [];
	return rows.length === 0 ? [] : [{line: heading('Out of date', line(span(plural(unseen.length, 'line'), styles.faint)), width)}, ...rows, ...rest];
}

function definitionRows({row, definition, tools}: AgentDetail, {width, highlighter}: AgentPageOptions): PageRow[] {
	if (!definition) {
		return row.scope === 'auto' ? [] : emptySection('Definition', 'None found. It may be given with --agents, or have been renamed or deleted.', width);
	}

	const {description, model, skipped, ignoredMemory, overrides, overriddenBy} = definition;
	const label = (text: string) => line(span(`  ${text.padEnd(width < 50 ? 7 : 10)}`, styles.faint));
	const definitionLink = (text: string, file: string) => ({line: line(label(text), pathSpan(file, width - lineWidth(label(text)))), target: fileTarget(file)});
	const fault = skipped ?? ignoredMemory;
	return [
		{line: heading('Definition', line(span(definition.source, styles.faint)), width)},
		{line: line(margin, pathSpan(definition.path, width - 2, styles.accent)), target: fileTarget(definition.path)},
		...description === undefined ? [] : paragraph(margin, highlight(truncate(line(description.trim()), (width - 2) * 3), highlighter), width),
		...tools ? paragraph(label('tools'), toolsLine(tools), width) : [],
		...model === undefined ? [] : paragraph(label('model'), line(model), width),
		...ignoredMemory ? paragraph(label('memory'), prose(`Ignored: ${ignoredMemory.reason}.`), width) : [],
		...fault ? paragraph(label('fix'), prose(fault.fix), width) : [],
		...overrides.map(file => definitionLink('hides', file)),
		...overriddenBy.map(file => definitionLink(width < 50 ? 'under' : 'hidden by', file)),
	];
}

function toolsLine({listed, added, denied}: AgentTools): Line {
	return dotted(
		listed === undefined ? 'all' : (listed.length + added.length === 0 ? 'none' : listed.join(', ')),
		added.length > 0 && line(span(added.join(', '), styles.warning), span(' (added by memory)', styles.faint)),
		denied.length > 0 && span(`never ${denied.join(', ')}`, styles.faint),
	);
}

function memoryIndexRows({row, memoryIndex, directory, notes, problem}: AgentDetail, options: AgentPageOptions): PageRow[] {
	const {width} = options;
	if (!memoryIndex) {
		const empty = directory === undefined ? 'None yet. Its folder is made when the agent first runs.' : 'Nothing has been saved here.';
		const text = notes.length > 0 ? 'There is none, so the agent is told of no note.' : empty;
		return row.scope === undefined || problem !== undefined ? [] : emptySection(memoryIndexName, text, width);
	}

	const isReadable = memoryIndex.problem === undefined;
	return [
		{
			line: heading(memoryIndexName, isReadable && memoryIndex.cutOff ? budgetLine(memoryIndex.cutOff, width - 14) : [], width),
			target: fileTarget(memoryIndex.path),
			write: transcriptTarget(lastWriter(memoryIndex.writers ?? [])?.location),
		},
		...isReadable ? textRows(memoryIndex, options, !options.isWhole) : remark(`It cannot be read: ${memoryIndex.problem}.`, width),
		...isReadable ? writerRows(memoryIndex.writers ?? [], margin, width) : [],
	];
}

function noteRows({notes}: AgentDetail, {width, now, highlighter}: AgentPageOptions): PageRow[] {
	const rows = notes.flatMap((note): PageRow[] => {
		const flag = note.problem ?? {listed: undefined, unlisted: `not in ${memoryIndexName}`, 'past-cut-off': 'past the cut-off'}[note.listing];
		const fileName = width >= 70 && span(`  ${path.basename(note.path)}`, styles.faint);
		const title = line(margin, highlight(line(span(note.title, styles.strong)), highlighter), fileName);
		const facts = line(flag !== undefined && truncate(line(span(flag, styles.warning)), Math.floor(width / 2)), age(note.modifiedAt, now));
		return [
			{line: spread(title, facts, width), target: fileTarget(note.path), write: transcriptTarget(lastWriter(note.writers)?.location)},
			...note.description === undefined ? [] : [{line: truncate(line('    ', highlight(line(note.description), highlighter)), width)}],
			...writerRows(note.writers, line('    '), width),
			{line: truncate(line('    ', dotted(useLine(note, now), sizeLine(note.characters))), width), target: transcriptTarget(note.lastRead)},
		];
	});
	const unread = notes.filter(note => note.reads === 0).length;
	const count = line(span(`${notes.length}${unread > 0 ? ` · ${unread} never read` : ''}`, styles.faint));
	const caveat = unread > 0 ? remark('Reads are counted in the transcripts that are still kept.', width) : [];
	return notes.length === 0 ? [] : [{line: heading('Notes', count, width)}, ...rows, ...caveat];
}

function unknownWriterRows({memoryIndex, notes}: AgentDetail, {width}: AgentPageOptions): PageRow[] {
	const files = memoryIndex && memoryIndex.problem === undefined ? [memoryIndex, ...notes] : notes;
	return files.some(file => file.writers?.length === 0) ? remark(`A writer is unknown when ${whyUnknown}`, width) : [];
}

function writerRows(writers: NoteWriter[], start: Line, width: number): PageRow[] {
	const earlier = writers.length - writersShown;
	const rows: PageRow[] = [
		...writers.length === 0 ? [{line: line(span('writer unknown', styles.faint))}] : [],
		...earlier > 0 ? [{line: line(span(`by ${plural(earlier, 'earlier session')}`, styles.faint))}] : [],
		...writers.slice(-writersShown).map(writer => ({
			line: line(span('by ', styles.faint), writerLine(writer, styles.faint)),
			target: transcriptTarget(writer.location),
		})),
	];
	return rows.map(row => ({...row, line: truncate(line(start, row.line), width)}));
}

function layerRows({layers, layersFor, definition}: AgentDetail, {width}: AgentPageOptions): PageRow[] {
	if (layers.length === 0) {
		return definition?.omitsInstructions ? emptySection('Also receives', 'Nothing: omitClaudeMd is set.', width) : [];
	}

	const total = layers.filter(layer => layer.problem === undefined && !layer.onlyFor).reduce((sum, layer) => sum + layer.characters, 0);
	const where = layersFor !== undefined && width >= 40 + formatPath(layersFor).length ? `in ${formatPath(layersFor)} · ` : '';
	const size = line(span(`${where}${formatCompact(total)} characters`, styles.faint));
	return [{line: heading('Also receives', size, width)}, ...layers.flatMap(layer => instructionLayerRows(layer, width))];
}

function instructionLayerRows({path: file, source, depth, lines, characters, onlyFor, problem}: InstructionLayer, width: number): PageRow[] {
	const length = width >= 90 ? `${plural(lines, 'line')}${lines === 1 ? ' ' : ''}` : '';
	const size = line(span(`${length}${formatCompact(characters).padStart(length === '' ? 0 : 7)} chars`, styles.faint));
	const start = line(margin, width >= 60 && span(source.padEnd(9), styles.faint), depth > 0 && span(`${'  '.repeat(depth - 1)}└ `, styles.faint));
	const condition = problem === undefined ? onlyFor && `only once it reads ${onlyFor.join(', ')}` : `not loaded: ${problem}`;
	const name = pathSpan(file, width - lineWidth(start) - lineWidth(size) - 2, condition ? styles.faint : undefined);
	const conditionStyle = problem === undefined ? styles.faint : styles.warning;
	return [
		{line: spread(line(start, name), size, width), target: fileTarget(file)},
		...condition ? [{line: truncate(line(' '.repeat(lineWidth(start) + 2), span(condition, conditionStyle)), width)}] : [],
	];
}

function runRows({row, runs}: AgentDetail, {width, now}: AgentPageOptions): PageRow[] {
	const count = runs.length < (row.runs ?? 0) ? `${runs.length} of ${row.runs}` : String(runs.length);
	const rows = runs.map(({sessionId, path, agent, title, at, saved}) => {
		const outcome = saved > 0
			? span(width < 50 ? 'saved' : `saved ${plural(saved, 'file')}`, styles.good)
			: span(width < 50 ? 'no save' : 'saved nothing', styles.faint);
		const facts = line(row.scope !== undefined && outcome, age(at, now));
		const label = line(margin, span(shortId(sessionId), styles.accent), ` ${title ?? ''}`);
		return {line: spread(label, facts, width), target: transcriptTarget({sessionId, path}), run: {path, agent}};
	});
	return runs.length === 0 ? [] : [{line: heading('Recent runs', line(span(count, styles.faint)), width)}, ...rows];
}
