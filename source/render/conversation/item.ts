import {plural} from '../../basics/wording.js';
import type {Notice} from '../../claude/records/entry.js';
import type {CallItem, Item} from '../../transcript/item.js';
import {indent, lineWidth, truncate} from '../text/layout.js';
import {highlight, line, span, styles, type Line, type Style} from '../text/line.js';
import {diffLines, getDiff} from './diff.js';
import {speakerLines} from './speaker.js';
import {flowText, firstWords, hasMatch, narrower, type RenderOptions} from './render-options.js';
import {looksLikeMarkdown, markdownLines} from './markdown.js';
import {callDetails, callHeadline, imageLine, presentedLines, resultLines, withoutRepeats} from './tool-call.js';

/** `lead` is how many of the lines are the gap and the speaker's name before the item itself. */
export type RenderedItem = {lines: Line[]; lead: number; isFoldable: boolean};

type Body = {lines: Line[]; isFoldable: boolean};

// Pasted text and a command's output fold to this many lines.
const clampedLines = 12;

const noticeMarks: Record<Notice['notice'], [string, Style]> = {
	interrupted: ['! ', styles.warning],
	oversized: ['! ', styles.warning],
	error: ['✗ ', styles.bad],
	compacted: ['◆ ', styles.strong],
	summary: ['', styles.faint],
	message: ['', {}],
	task: ['● ', styles.faint],
	info: ['● ', styles.faint],
};

export function renderItem(item: Item, previous: Item | undefined, isOpen: boolean, options: RenderOptions): RenderedItem {
	const inner = item.isRewound ? narrower(options, 2) : options;
	const lead = speakerLines(item, previous, inner);
	const {lines, isFoldable} = renderBody(item, isOpen, inner);
	const all = [...lead, ...lines];
	const bar = [span('┆ ', styles.warning)];
	return {lines: item.isRewound ? indent(all, bar, bar) : all, lead: lead.length, isFoldable};
}

function renderBody(item: Item, isOpen: boolean, options: RenderOptions): Body {
	switch (item.kind) {
		case 'prompt':
		case 'queued': {
			return messageBody(item.text, isOpen, options);
		}

		case 'command':
		case 'shell': {
			return clamp(flowText(item.kind === 'shell' ? `! ${item.text}` : item.text, options, styles.accent), isOpen, options);
		}

		case 'output': {
			const {lines, isFoldable} = clamp(flowText(item.text, narrower(options, 2), styles.faint), isOpen, narrower(options, 2));
			return {lines: indent(lines, line('  ')), isFoldable};
		}

		case 'reply': {
			return {lines: markdownLines(item.text, options), isFoldable: false};
		}

		case 'image': {
			return {lines: [imageLine(item)], isFoldable: false};
		}

		case 'thinking': {
			const title = [span(isOpen ? 'Thinking' : `Thinking: ${firstWords(item.text)}`, {dim: true, italic: true})];
			return fold(title, isOpen, options, inner => flowText(item.text, inner, styles.faint));
		}

		case 'call': {
			return callBody(item, isOpen, options);
		}

		case 'result': {
			return fold([span('Result of a call that is not in the transcript', styles.faint)], isOpen, options, inner => resultLines(item, inner));
		}

		case 'notice': {
			return noticeBody(item, isOpen, options);
		}

		case 'rewound': {
			const title = line(span('Rewound', {...styles.warning, bold: true}), span(` from “${firstWords(item.text)}”`, styles.faint));
			return fold(title, isOpen, options, () => []);
		}
	}
}

function messageBody(text: string, isOpen: boolean, options: RenderOptions): Body {
	return clamp(looksLikeMarkdown(text) ? markdownLines(text, options) : flowText(text, options), isOpen, options);
}

function callBody(call: CallItem, isOpen: boolean, options: RenderOptions): Body {
	const inner = narrower(options, 2);
	const {lines} = fold(callHeadline(call, inner), isOpen, options, inner => callDetails(call, inner));
	const presented = isOpen ? [] : clamp(linesWhileFolded(call, inner), false, inner).lines;
	return {lines: [...lines, ...indent(presented, line('  '))], isFoldable: true};
}

/** A plan, a question, a checklist or an edit that awaits permission is meant for the user, so it shows while the call is folded too. */
function linesWhileFolded(call: CallItem, options: RenderOptions): Line[] {
	const diff = call.isPending && options.canExpand ? getDiff(call) : undefined;
	return diff ? diffLines(diff, options) : presentedLines(withoutRepeats(call), options) ?? [];
}

function noticeBody({notice, text, report, isRecap}: Notice, isOpen: boolean, options: RenderOptions): Body {
	const [mark, style] = noticeMarks[notice];
	if (notice === 'message') {
		return messageBody(text, isOpen, options);
	}

	if (notice === 'summary' || report !== undefined) {
		const title = report === undefined ? 'Summary of the conversation so far' : text;
		return fold([span(title, style)], isOpen, options, inner => markdownLines(report ?? text, inner));
	}

	return clamp(indent(flowText(isRecap ? `Recap: ${text}` : text, narrower(options, 2), style), [span(mark, style)]), isOpen, options);
}

function fold(title: Line, isOpen: boolean, options: RenderOptions, details: (options: RenderOptions) => Line[]): Body {
	const head = line(span(isOpen ? '▾ ' : '▸ ', styles.faint), hasMatch(title) ? title : highlight(title, options.highlighter));
	const bar = [span('│ ', styles.faint)];
	return {
		lines: [lineWidth(head) > options.width ? truncate(head, options.width) : head, ...isOpen ? indent(details(narrower(options, 2)), bar, bar) : []],
		isFoldable: true,
	};
}

function clamp(lines: Line[], isOpen: boolean, {canExpand}: RenderOptions): Body {
	const isFoldable = canExpand === true && lines.length > clampedLines + 3;
	const more = [span(`▸ ${plural(lines.length - clampedLines, 'more line')}`, styles.faint)];
	return {lines: isFoldable && !isOpen ? [...lines.slice(0, clampedLines), more] : lines, isFoldable};
}
