import type {Entry, ToolCall, ToolResult} from '../claude/records/entry.js';
import {inputTexts} from '../claude/records/tools.js';
import type {ByteRange} from '../jsonl/salvage.js';
import {withoutEscapes} from '../basics/escapes.js';

/** One thing that a reader sees: an entry, a call with its result, or the label of rewound turns. */
export type Item = {key: number; isRewound: boolean; isParallel?: boolean} & (
	| Exclude<Entry, {kind: 'call'}>
	| (Extract<Entry, {kind: 'call'}> & CallItem)
	| {kind: 'rewound'; text: string; range: ByteRange; timestamp?: number; isSidechain: false}
);

export type CallItem = ToolCall & {
	result?: ToolResult;
	/** The conversation ends while this call still awaits its result. */
	isPending?: boolean;
	/** The checklist that a TodoWrite replaced. */
	earlierTodos?: string;
};

/** The offset that an address gives to lead to this item. */
export function itemOffset(item: Item): number {
	return item.kind === 'rewound' ? item.range[0] : item.key;
}

export function opensTurn(item: Item): boolean {
	if (item.kind === 'notice') {
		return !item.isSidechain && item.notice === 'message';
	}

	return !item.isSidechain && (item.kind === 'prompt' ? !item.isAnswer : ['queued', 'shell', 'command'].includes(item.kind));
}

/** All of an item's text, to search or to copy. */
export function itemText(item: Item): string {
	return withoutEscapes(textParts(item).filter(Boolean).join('\n'));
}

function textParts(item: Item): Array<string | undefined> {
	if (item.kind === 'call') {
		// An edit shows its diff, and not the tool's word that it was made.
		return [...inputTexts(item), item.edit && !item.result?.isError ? undefined : item.result?.text];
	}

	if (item.kind === 'notice') {
		return [item.text, item.report];
	}

	return item.kind === 'image' ? [] : [item.text];
}
