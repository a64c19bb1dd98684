// A transcript as a Markdown document. Whatever a tool was given or gave back stays inside a fence.
import type {Session} from '../../catalog/session.js';
import {presentedText, toolName} from '../../claude/records/tools.js';
import type {CallItem, Item} from '../../transcript/item.js';
import {formatTime} from '../text/format.js';
import {plainText, printable} from '../text/line.js';
import {getDiff} from './diff.js';
import {sessionFactLines} from './session-facts.js';
import {newSpeaker} from './speaker.js';
import {firstWords} from './render-options.js';
import type {Format} from './part.js';
import {imageLine, outcomeLine, callSubject, withoutRepeats} from './tool-call.js';

const factsWidth = 400;

// Characters kept free in a cut text, for an ellipsis and for the fences that close and reopen a code block.
const roomToClose = 30;

/** `runNote` says how to read the run that a call started. */
export function asMarkdown(session: Session, agent: string | undefined, runNote: (item: Item) => string | undefined): Format<string> {
	const facts = sessionFactLines(session, factsWidth).map(row => `- ${escaped(plainText(row))}\n`);
	const mark = (text: string) => `\n*\\[${escaped(text)}]*\n`;
	return {
		head: `# ${escaped(session.title)}\n\n${facts.join('')}`,
		item(item, previous, isOpen) {
			const speaker = newSpeaker(item, previous, agent);
			const about = [speaker, item.timestamp !== undefined && formatTime(item.timestamp), item.isRewound && 'rewound'].filter(Boolean);
			const blocks = [...speaker === undefined ? [] : [`## ${escaped(about.join(' · '))}`], ...itemBlocks(item, session.cwd, isOpen)];
			const note = runNote(item);
			return blocks.map(block => `\n${block}\n`).join('') + (note === undefined ? '' : mark(note));
		},
		mark,
		size: markdown => markdown.length,
		cut: withoutMiddle,
	};
}

function itemBlocks(item: Item, cwd: string | undefined, showsTools: boolean): string[] {
	switch (item.kind) {
		case 'prompt':
		case 'queued':
		case 'reply': {
			return [withFencesClosed(printable(item.text).trimEnd())];
		}

		case 'thinking': {
			return [quoted(`*Thinking*\n\n${item.text}`)];
		}

		case 'command':
		case 'shell':
		case 'output': {
			return [fenced(item.kind === 'shell' ? `! ${item.text}` : item.text)];
		}

		case 'image': {
			return [escaped(plainText(imageLine(item)))];
		}

		case 'call': {
			return callBlocks(item, cwd, showsTools);
		}

		case 'result': {
			return showsTools ? [fenced(item.text)] : [];
		}

		case 'notice': {
			if (item.notice === 'message') {
				return [withFencesClosed(printable(item.text).trimEnd())];
			}

			const [title, body] = item.notice === 'summary' ? ['Summary of the conversation so far', item.text] : [item.text, item.report];
			return [quoted(`*${escaped(title)}*${showsTools && body !== undefined ? `\n\n${body}` : ''}`)];
		}

		case 'rewound': {
			return [];
		}
	}
}

function callBlocks(call: CallItem, cwd: string | undefined, showsTools: boolean): string[] {
	const {result} = call;
	const subject = callSubject(call, cwd);
	const headline = [`**${escaped(toolName(call))}**`, subject && codeSpan(subject), escaped(plainText(outcomeLine(call)))].filter(Boolean).join(' ');
	const presented = presentedText(showsTools ? call : withoutRepeats(call));
	if (presented !== undefined && (!showsTools || !result?.isError || result.isDeclined)) {
		return [headline, quoted(presented)];
	}

	if (!showsTools) {
		return [headline];
	}

	const diff = getDiff(call);
	const given = diff
		? fenced(diff.hunks.map(({lines}) => lines.join('\n')).join('\n@@\n'), 'diff')
		: fenced(Object.entries(call.input).map(([key, value]) => `${key}: ${value}`).join('\n'));
	const returned = result && result.text.trim() !== '' && (!diff || result.isError) ? [fenced(result.text)] : [];
	return [headline, given, ...returned];
}

// A fence is closed only by one at least as long.
function fenced(raw: string, language = ''): string {
	const text = printable(raw).trimEnd();
	const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1));
	return `${fence}${language}\n${text}\n${fence}`;
}

function codeSpan(text: string): string {
	const count = longestBackticks(text);
	const [marks, gap] = ['`'.repeat(count + 1), count > 0 ? ' ' : ''];
	return marks + gap + text + gap + marks;
}

function longestBackticks(text: string): number {
	let longest = 0;
	for (const [run] of text.matchAll(/`+/g)) {
		longest = Math.max(longest, run.length);
	}

	return longest;
}

function withoutMiddle(markdown: string, room: number): string {
	const third = Math.floor((room - roomToClose) / 3);
	if (third < 1) {
		return '';
	}

	const fence = findOpenFence(markdown.slice(0, -third));
	return `${withFencesClosed(`${markdown.slice(0, third * 2)}…`)}\n\n${fence === undefined ? '' : `${fence}\n`}…${markdown.slice(-third)}`.toWellFormed();
}

// A reply that was cut off inside a code block would take the rest of the document with it.
function withFencesClosed(text: string): string {
	const fence = findOpenFence(text);
	return fence === undefined ? text : `${text}\n${fence}`;
}

function findOpenFence(text: string): string | undefined {
	let open: {margin: string; fence: string} | undefined;
	for (const [, margin = '', fence = '', rest = ''] of text.matchAll(/^( {0,3})(`{3,}|~{3,})(.*)/gm)) {
		if (!open && !(fence.startsWith('`') && rest.includes('`'))) {
			open = {margin, fence};
		} else if (open && fence.startsWith(open.fence) && rest.trim() === '') {
			open = undefined;
		}
	}

	return open && open.margin + open.fence;
}

function quoted(text: string): string {
	return printable(text).trimEnd().split('\n').map(row => `> ${row}`.trimEnd()).join('\n');
}

function escaped(text: string): string {
	return firstWords(text).replaceAll(/[\\`*_<[]/g, String.raw`\$&`);
}
