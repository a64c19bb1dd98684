import {toolName} from '../../claude/records/tools.js';
import {formatAddress} from '../../transcript/address.js';
import type {Item} from '../../transcript/item.js';
import {withoutEscapes} from '../../basics/escapes.js';
import {isoTime} from '../text/format.js';
import {plainText} from '../text/line.js';
import type {Format} from '../conversation/part.js';
import {imageLine, callSubject} from '../conversation/tool-call.js';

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

type MessageRow = Record<string, unknown> & {text: string; input?: Record<string, string>};

/** A row for each message or tool call. Scripts depend on these names. `runOf` gives the id of the run that a call started. */
export function asJson(run: string | undefined, runOf: (item: Item) => string | undefined): Format<MessageRow[]> {
	return {
		head: [],
		item: (item, _, isOpen) => [{
			role: roles[item.kind],
			kind: item.kind === 'notice' ? item.notice : (item.kind === 'queued' ? 'prompt' : item.kind),
			text: withoutEscapes(textFor(item, isOpen)),
			timestamp: isoTime(item.timestamp),
			rewound: item.isRewound,
			subagent: item.isSidechain,
			at: formatAddress({run, start: item.kind === 'rewound' ? item.range[0] : item.start}),
			from: item.kind === 'notice' ? item.from : undefined,
			...item.kind === 'call' && {tool: item.tool, input: item.input, failed: item.result?.isError, run: runOf(item)},
		}],
		mark: (text, start) => [{
			role: 'system', kind: 'omitted', text, timestamp: undefined, rewound: false, subagent: false, at: formatAddress({run, start}), from: undefined,
		}],
		size: jsonSize,
		cut: (rows, room) => rows.flatMap(row => shortened(row, room)),
	};
}

function jsonSize(rows: MessageRow[]): number {
	return rows.reduce((sum, row) => sum + JSON.stringify(row, (_, value: unknown) => value ?? null).length + 1, 0);
}

// Shortens a row's texts and keeps all its fields, so that a script can still read it.
function shortened(row: MessageRow, room: number): MessageRow[] {
	for (let length = room; length >= 1; length *= 0.9) {
		const cut = (text: string) => text.length > length ? withoutMiddle(text, length) : text;
		const input = row.input && Object.fromEntries(Object.entries(row.input).map(([key, value]) => [key, cut(value)]));
		const shorter = [{...row, text: cut(row.text), ...input && {input}}];
		if (jsonSize(shorter) <= room) {
			return shorter;
		}
	}

	return [];
}

function withoutMiddle(text: string, length: number): string {
	const start = text.slice(0, length * 2 / 3);
	const end = text.slice(text.length - Math.floor(length / 3));
	return `${start}…${end}`.toWellFormed();
}

// A call's first line says what it was. The rest is its output.
function textFor(item: Item, showsTools: boolean): string {
	if (item.kind === 'call') {
		const headline = `${toolName(item)} ${callSubject(item, undefined)}`.trim();
		return showsTools && item.result ? `${headline}\n${item.result.text}` : headline;
	}

	if (item.kind === 'notice' && item.report !== undefined) {
		return `${item.text}\n${item.report}`;
	}

	return item.kind === 'image' ? plainText(imageLine(item)) : item.text;
}
