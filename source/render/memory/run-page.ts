// What one run knew: the MEMORY.md and instructions that it was given, how each has changed since, and the notes that it used.
import {plural} from '../../basics/wording.js';
import {memoryIndexName} from '../../claude/memory/notes.js';
import type {GivenFile, RunKnowledge, UsedNote} from '../../memory/run-knowledge.js';
import {formatTime, shortId} from '../text/format.js';
import {lineWidth, spread, truncate} from '../text/layout.js';
import {
	highlight, line, span, styles, type Line,
} from '../text/line.js';
import {nameAndPlace} from './agent-row.js';
import {differenceRows, totals} from './difference.js';
import {
	emptySection, fileTarget, heading, joinSections, paragraph, pathSpan, prose, remark, transcriptTarget, type PageOptions, type PageRow,
} from './page.js';

const staleWarning = 'This session is working from an old MEMORY.md. A session started with `--agent` keeps the one that it began with, '
	+ 'even when it is resumed. Run `/compact` in it to load today’s.';

const notRecorded = 'This transcript does not record what the run was given, as those of older releases of Claude Code do not. '
	+ 'Today’s files may differ, so they are not shown in its place.';

export function runPageRows(knowledge: RunKnowledge, options: PageOptions): PageRow[] {
	const {width} = options;
	const sections = [
		titleRows(knowledge, options),
		...knowledge.given
			? [givenMemoryRows(knowledge, options), memoryChangeRows(knowledge, options), instructionRows(knowledge, options)]
			: [emptySection('Given', notRecorded, width)],
		noteRows('Notes opened', knowledge.notesRead, knowledge, width),
		noteRows('Notes written', knowledge.notesWritten, knowledge, width),
	];
	return joinSections(sections);
}

function titleRows({name, agent, run, runId, isMemoryStale: isIndexStale, givenAtStart}: RunKnowledge, options: PageOptions): PageRow[] {
	const {width, now} = options;
	const who = agent ? nameAndPlace({...agent, name}, {...options, isSelected: true}) : line(span(name, styles.selected));
	const session = line(span('in ', styles.faint), span(shortId(run.sessionId), styles.accent), ` ${run.title ?? ''}`);
	const id = line(runId !== undefined && width >= 70 && span(`run ${runId}`, styles.faint));
	return [
		{line: spread(who, line(run.at !== undefined && span(formatTime(run.at, now), styles.faint)), width)},
		{line: spread(session, id, width), target: transcriptTarget({sessionId: run.sessionId, path: run.path})},
		...isIndexStale ? paragraph(line(span('! ', styles.warning)), prose(staleWarning, styles.warning), width) : [],
		...givenAtStart ? paragraph([], line(span('What it was given changed along the way. This is what it had last.', styles.faint)), width) : [],
	];
}

function givenMemoryRows({given, memoryIndex, isMemoryRecorded}: RunKnowledge, options: PageOptions): PageRow[] {
	const {width} = options;
	const title = `${memoryIndexName} as given`;
	if (!given?.index) {
		const absence = isMemoryRecorded ? 'It was given no memory of its own.' : 'The transcript does not record its system prompt, which holds MEMORY.md.';
		return emptySection(title, given?.index === '' ? 'It was empty.' : absence, width);
	}

	const size = line(span(plural(given.index.split('\n').length, 'line'), styles.faint));
	return [{line: heading(title, size, width), target: memoryIndex && givenFileTarget(memoryIndex)}, ...textRows(given.index, '  ', options)];
}

function memoryChangeRows({memoryIndex}: RunKnowledge, options: PageOptions): PageRow[] {
	const {width} = options;
	if (!memoryIndex) {
		return [];
	}

	const title = {line: heading(`${memoryIndexName} since then`, memoryIndex.since ? totals(memoryIndex.since) : [], width)};
	if (!memoryIndex.since?.hunks.length) {
		return [title, ...remark(memoryIndex.since ? 'A run would be given the same today.' : 'It cannot be read today.', width)];
	}

	return [title, ...memoryIndex.isGone ? remark('It has been deleted.', width) : [], ...differenceRows(memoryIndex.since, options)];
}

function instructionRows({instructions}: RunKnowledge, options: PageOptions): PageRow[] {
	const {width} = options;
	const rows = instructions.flatMap((file): PageRow[] => {
		const state = fileStateLine(file);
		const {since, content} = file;
		const changes = since && !file.isGone ? differenceRows(since, options) : [];
		return [
			{line: spread(line('  ', pathSpan(file.path, width - lineWidth(state) - 4, styles.accent)), state, width), target: givenFileTarget(file)},
			...file.isNested ? remark('  Given later, once it had read a file that this applies to.', width) : [],
			...content === undefined ? [] : textRows(content, '    ', options),
			...changes.length > 0 && content !== undefined ? remark('Since then:', width) : [],
			...changes,
		];
	});
	return [{line: heading('Instructions as given', [], width)}, ...rows.length === 0 ? remark('None.', width) : rows];
}

function fileStateLine({content, isGone, since}: GivenFile): Line {
	if (content === undefined || isGone) {
		return line(span(isGone ? 'deleted since' : 'not given then', styles.warning));
	}

	return since?.hunks.length ? line(span('changed since', styles.warning)) : line(span(since ? 'unchanged' : 'unreadable today', styles.faint));
}

function noteRows(title: string, notes: UsedNote[], {directory}: RunKnowledge, width: number): PageRow[] {
	const rows = notes.map(({name, location, isGone}): PageRow => ({
		line: truncate(line(`  ${name}`, isGone && span('  deleted since', styles.warning)), width), target: transcriptTarget(location),
	}));
	return directory === undefined ? [] : [{line: heading(title, [], width)}, ...rows.length === 0 ? remark('None.', width) : rows];
}

function textRows(text: string, margin: string, {width, highlighter}: PageOptions): PageRow[] {
	return text.split('\n').flatMap(row => paragraph(line(margin), highlight(line(row), highlighter), width));
}

function givenFileTarget({path, isGone}: GivenFile): PageRow['target'] {
	return isGone ? undefined : fileTarget(path);
}
