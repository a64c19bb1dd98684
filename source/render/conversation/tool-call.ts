import {formatPath, plural} from '../../basics/wording.js';
import type {Media, ToolResult} from '../../claude/records/entry.js';
import {pathInside} from '../../claude/paths.js';
import {
	getTodos, presentedText, runsShell, startsRun, subjectKey, subjectText, toolName, withoutChecklistRows,
} from '../../claude/records/tools.js';
import type {Diff} from '../../transcript/diff.js';
import type {CallItem} from '../../transcript/item.js';
import {formatBytes} from '../text/format.js';
import {indent, lineWidth, sliceLine, truncate} from '../text/layout.js';
import {highlight, line, span, styles, type Line} from '../text/line.js';
import {wasShortened} from './abridge.js';
import {codeRows} from './code.js';
import {diffLines, getDiff, diffTotals} from './diff.js';
import {flow, flowText, firstWords, narrower, splitRows, type Activity, type RenderOptions} from './render-options.js';
import {markdownLines} from './markdown.js';

// How many characters of a failed call's output are searched for its reason.
const reasonLimit = 4000;
// A single line longer than this is described by its size, since “1 line” would belittle a whole document of JSON.
const longLine = 1000;

// When these succeed, their result only acknowledges the call or instructs the model.
const acknowledged = new Set('AskUserQuestion EnterPlanMode ExitPlanMode SendMessage Skill TaskCreate TaskStop TaskUpdate TodoWrite'.split(' '));

const pendingMarks = {running: span('● running', styles.good), waiting: span('▲ waiting for you', styles.attention)};

const todoMarks = {completed: span('✓ ', styles.good), in_progress: span('◐ ', styles.strong), pending: span('○ ', styles.faint)};

/** The tool, what it was used on and what came of it, on one line. The middle part is cut first. */
export function callHeadline(call: CallItem, options: RenderOptions): Line {
	// A plan or a question is drawn under the headline, which would only repeat its start.
	const about = call.tool !== 'TodoWrite' && presentedText(call) !== undefined ? '' : callSubject(call, options.cwd);
	const name = line(highlight([span(toolName(call), styles.strong)], options.highlighter), about !== '' && (startsRun(call) ? ': ' : ' '));
	const subject = highlight(line(about), options.highlighter);
	const outcome = highlight(outcomeLine(call, options.activity), options.highlighter);
	if (!Number.isFinite(options.width)) {
		return line(name, subject, '  ', outcome);
	}

	const room = options.width - lineWidth(name) - 2;
	const end = truncate(outcome, Math.max(room - lineWidth(subject), Math.floor(room / 2), 1));
	const cut = subjectKey(call)?.endsWith('path') ? withoutFirstFolders(subject, about, room - lineWidth(end)) : subject;
	return truncate(line(name, truncate(cut, room - lineWidth(end)), '  ', end), options.width);
}

// The end of a path says more than its start.
function withoutFirstFolders(path: Line, text: string, width: number): Line {
	let rest = path;
	for (const {index} of text.matchAll(/(?!^)[\\/]/g)) {
		rest = lineWidth(rest) > width ? line('…', sliceLine(path, index, text.length)) : rest;
	}

	return rest;
}

export function callSubject(call: CallItem, cwd: string | undefined): string {
	const key = subjectKey(call) ?? '';
	const subject = firstWords(key === 'command' ? withoutShellNoise(subjectText(call)) : subjectText(call));
	if (!key.endsWith('path')) {
		return cwd === undefined ? subject : subject.replace(`cd ${cwd} && `, '');
	}

	return pathInside(subject, cwd) ?? formatPath(subject);
}

// A commit's message comes in a here-document, whose opening would take the room of its first words. `2>&1` ends most commands.
function withoutShellNoise(command: string): string {
	return command.slice(0, 2000).replaceAll(/\$\(cat <<'?(\w+)'?\n([^]*?)(?:\n\s*\1\s*\)|$)/g, '$2').replaceAll(/\\\n| 2>&1/g, '');
}

/** What the call was given and what it gave back. */
export function callDetails(call: CallItem, options: RenderOptions): Line[] {
	const {result} = call;
	const diff = getDiff(call);
	const presented = presentedLines(call, options);
	const given = diff ? diffLines(diff, options) : presented ?? inputLines(call, options);
	const returned = !result || ((diff ?? presented) && !result.isError) ? [] : resultLines(result, options, startsRun(call));
	return [...given, ...given.length > 0 && returned.length > 0 ? [[]] : [], ...returned];
}

/** A folded call shows only the rows of a checklist that it changed, as Claude writes all of it each time. */
export function withoutRepeats(call: CallItem): CallItem {
	return call.earlierTodos === undefined ? call : withoutChecklistRows(call, call.earlierTodos);
}

/** A checklist, a plan or questions. */
export function presentedLines(call: CallItem, options: RenderOptions): Line[] | undefined {
	const text = presentedText(call);
	const checklist = getTodos(call)?.flatMap(({subject, status}) =>
		indent(flowText(subject, narrower(options, 2), status === 'completed' ? styles.faint : undefined), [todoMarks[status]]));
	if (text === undefined || checklist?.length) {
		return checklist;
	}

	return markdownLines(text, options);
}

export function resultLines({text, images, isError, isBackground}: ToolResult, options: RenderOptions, isRun = false): Line[] {
	// The result of starting a background run holds only instructions for the model, so it is shown only if it has a match.
	if (isRun && isBackground && !options.highlighter?.(text).length) {
		return [];
	}

	const body = isRun && !isError ? markdownLines(text, options) : flowText(text, options, isError ? styles.bad : undefined);
	return [...text.trim() === '' ? [] : body, ...images.map(image => imageLine(image))];
}

export function imageLine({mediaType, bytes, name}: Media): Line {
	return [span(`[${[name && firstWords(name), mediaType, formatBytes(bytes)].filter(Boolean).join(', ')}]`, styles.faint)];
}

function inputLines(call: CallItem, options: RenderOptions): Line[] {
	return Object.entries(call.input).flatMap(([key, value]) => {
		if (key === 'command' && runsShell(call)) {
			const rows = codeRows(value, call.tool.toLowerCase(), options);
			return indent(rows.flatMap(row => flow(row, narrower(options, 2))), [span('$ ', styles.faint)]);
		}

		const label = span(`${key}: `, styles.faint);
		return value.includes('\n') ? [[label], ...indent(flowText(value, narrower(options, 2)), line('  '))] : flow(line(label, value), options);
	});
}

export function outcomeLine(call: CallItem, activity?: Activity): Line {
	const {result} = call;
	if (!result) {
		return [call.isPending && activity ? pendingMarks[activity] : span('○ no result', styles.warning)];
	}

	// When one of several calls fails, Claude Code drops the others.
	if (result.isError && result.text === 'Sibling tool call errored') {
		return [span('○ skipped, as another call failed', styles.faint)];
	}

	if (result.isError) {
		return [result.isDeclined ? span('✗ declined', styles.accent) : span(`✗ ${failureReason(result.text)}`, styles.bad)];
	}

	if (acknowledged.has(call.tool)) {
		return line(span('✓', styles.good), call.tool === 'ExitPlanMode' && span(' approved', styles.faint));
	}

	if (call.tool === 'TaskOutput' || call.tool === 'BashOutput') {
		const status = firstWords(result.text.split('\n', 1)[0]!);
		return status.startsWith('failed') ? [span(`✗ ${status}`, styles.bad)] : line(span('✓ ', styles.good), span(status, styles.faint));
	}

	return line(span('✓ ', styles.good), filesFound(call.tool, result) ?? describeSuccess(result, getDiff(call)));
}

/** A command's exit code, and the first line of its output that speaks of an error. Other tools begin with their reason. */
function failureReason(text: string): string {
	const rows = splitRows(text.slice(0, reasonLimit)).map(row => firstWords(row)).filter(Boolean);
	const exit = /^Exit code \d+$/.test(rows[0] ?? '') ? rows.shift() : undefined;
	const errorRow = rows.find(row => exit && /error\b|\bfatal\b|\bfail|\bnot ok\b|[✗✖×]/i.test(row)) ?? rows[0];
	return [exit, errorRow].filter(Boolean).join(': ') || 'failed';
}

/** Glob lists files, and so does Grep under a count of them. */
function filesFound(tool: string, {text}: ToolResult): Line | undefined {
	const counted = tool === 'Grep' ? /^Found (\d+) files?\b/.exec(text)?.[1] : undefined;
	const isListed = tool === 'Glob' && /^(?:[A-Z]:)?[/\\]/.test(text) && !text.includes('\n(');
	const count = isListed ? text.trim().split('\n').length : Number(counted);
	return count > 0 ? [span(plural(count, 'file'), styles.faint)] : undefined;
}

function describeSuccess({text, images, savedAs, isBackground}: ToolResult, diff: Diff | undefined): Line {
	if (diff) {
		return diffTotals(diff);
	}

	if (images[0]) {
		return imageLine(images[0]);
	}

	if (isBackground === true || savedAs !== undefined || wasShortened(text)) {
		return [span(isBackground ? 'in the background' : 'long output', styles.faint)];
	}

	// Read numbers every row, even the empty one after the last newline, which is not counted.
	const rows = text.replace(/\n *\d+[\t→]$/, '').trim().split('\n');
	if (rows.length === 1 && rows[0]!.length > longLine) {
		return [span(formatBytes(Buffer.byteLength(text)), styles.faint)];
	}

	const isBrief = rows.length === 1 && rows[0]!.length <= 40 && !/^\d+[\t→]/.test(rows[0]!);
	return [span(isBrief ? rows[0]! || 'no output' : plural(rows.length, 'line'), styles.faint)];
}
