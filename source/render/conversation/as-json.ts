import {toolName} from '../../claude/tools.js';
import type {Item} from '../../transcript/item.js';
import {withoutEscapes} from '../../basics/escapes.js';
import {isoTime} from '../format.js';
import {plainText} from '../text.js';
import {imageLine, subjectOf} from './tool-call.js';

const roles: Record<Item['kind'], string> = {
	prompt: 'user',
	queued: 'user',
	command: 'user',
	shell: 'user',
	image: 'user',
	reply: 'assistant',
	thinking: 'assistant',
	call: 'tool',
	result: 'tool',
	output: 'system',
	notice: 'system',
	rewound: 'system',
};

/** A row for each message or tool call. Scripts depend on these names. */
export function * asJson(items: Iterable<Item>, showsTools: boolean): Generator<Record<string, unknown>> {
	for (const item of items) {
		yield {
			role: roles[item.kind],
			kind: item.kind === 'notice' ? item.notice : (item.kind === 'queued' ? 'prompt' : item.kind),
			text: withoutEscapes(textFor(item, showsTools)),
			timestamp: isoTime(item.timestamp),
			rewound: item.isRewound,
			subagent: item.isSidechain,
			...item.kind === 'call' && {tool: item.tool, input: item.input, failed: item.result?.isError},
		};
	}
}

// A call's first line says what it was. The rest is its output.
function textFor(item: Item, showsTools: boolean): string {
	if (item.kind === 'call') {
		const headline = `${toolName(item)} ${subjectOf(item, undefined)}`.trim();
		return showsTools && item.result ? `${headline}\n${item.result.text}` : headline;
	}

	if (item.kind === 'notice' && item.report !== undefined) {
		return `${item.text}\n${item.report}`;
	}

	return item.kind === 'image' ? plainText(imageLine(item)) : item.text;
}
