// What a session changed, as styled lines for the picker and the terminal.
import {formatPath, plural} from '../../basics/wording.js';
import {shellNote, type ChangedFile, type Changes, type EditSummary} from '../../changes/changes.js';
import type {Commit} from '../../changes/commits.js';
import {formatTime} from '../text/format.js';
import {textWidth} from '../text/layout.js';
import {dotted, line, span, styles, type Line} from '../text/line.js';
import {diffLines, lineTotals} from './diff.js';
import {flow, flowText, type RenderOptions} from './render-options.js';

/** The first line of a file, an edit or a commit has a `target`. `at` is the address of the turn that any line comes from. */
export type ChangeLine = {line: Line; target?: {path: string} | {at: string}; at?: string};

const widestName = 60;

/** The files and the commits, and then each file's diff unless `isStat`. Draw it inside `withLibraries` for syntax colours. */
export function changesLines(changes: Changes, options: RenderOptions, isStat = false): ChangeLine[] {
	return [...summaryLines(changes, options), ...isStat ? [] : changes.files.flatMap(file => [{line: []}, ...fileLines(file, options)])];
}

function summaryLines({files, unchanged, commits}: Changes, options: RenderOptions): ChangeLine[] {
	const sum = (key: 'added' | 'removed') => files.reduce((total, file) => total + file[key], 0);
	const column = Math.min(widestName, Math.max(0, ...files.map(({name}) => textWidth(formatPath(name)))));
	const totals = dotted(
		span(files.length === 0 ? 'No file changed' : `${plural(files.length, 'file')} changed`, styles.strong),
		files.length > 0 && lineTotals(sum('added'), sum('removed')),
		commits.length > 0 && plural(commits.length, 'commit'),
	);
	const notes = [...unchanged.length > 0 ? [`Edited and then put back: ${unchanged.map(name => formatPath(name)).join(', ')}`] : [], shellNote];
	return [
		...flow(totals, options).map(line => ({line})),
		...files.flatMap(file => {
			const name = formatPath(file.name);
			const row = line('  ', name, ' '.repeat(Math.max(0, column - textWidth(name)) + 2), fileFacts(file));
			return withTarget({path: file.path}, flow(row, options));
		}),
		...commits.flatMap(commit => withTarget({at: commit.at}, flow(commitLine(commit, options), options))),
		...notes.flatMap(text => flowText(text, options, styles.faint)).map(line => ({line})),
	];
}

function withTarget(target: ChangeLine['target'], lines: Line[]): ChangeLine[] {
	return lines.map((line, index) => ({line, target: index === 0 ? target : undefined}));
}

// In the picker, enter leads to the turn, so its address is left out.
function addressNote(at: string, {canExpand}: RenderOptions): string | false {
	return !canExpand && `at ${at}`;
}

function fileFacts({added, removed, isNew, isNet}: ChangedFile): Line {
	return dotted(lineTotals(added, removed), isNew && span('new', styles.faint), !isNet && span('in separate edits', styles.faint));
}

function commitLine({sha, subject, isAmend, at}: Commit, options: RenderOptions): Line {
	const name = sha === undefined ? span('(no sha)', styles.faint) : span(sha, styles.place);
	const remarks = [isAmend && 'amended', addressNote(at, options)].map(text => text && span(text, styles.faint));
	return line('  ', span('commit ', styles.faint), name, ' ', dotted(subject, ...remarks));
}

/** One file: its name, then each diff under the edits that add up to it. */
export function fileLines(file: ChangedFile, options: RenderOptions): ChangeLine[] {
	const {path, name, diffs} = file;
	const why = file.isNet ? [] : flowText('No net diff: the whole file was not recorded, or something else changed it between edits.', options, styles.faint);
	return [
		...[...flow(line(span(formatPath(name), {...styles.place, bold: true}), '  ', fileFacts(file)), options), ...why].map(line => ({line})),
		...diffs.flatMap(diff => [
			...diff.edits.flatMap(edit => withTarget({at: edit.at}, flow(editLine(edit, options), options))),
			...diffLines(diff, options, path).map(line => ({line, at: diff.edits.at(-1)!.at})),
		]),
	];
}

function editLine({tool, agent, timestamp, at, isRewound}: EditSummary, options: RenderOptions): Line {
	const time = timestamp !== undefined && formatTime(timestamp, options.now);
	const facts = [agent === undefined ? tool : `${tool} by ${agent}`, time, isRewound && 'rewound', addressNote(at, options)];
	return [span(`▸ ${facts.filter(Boolean).join(' · ')}`, styles.faint)];
}
