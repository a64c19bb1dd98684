// An item as plain text, for the reader's find and for copying.
import {getCommand, presentedText} from '../../claude/records/tools.js';
import {itemText, type Item} from '../../transcript/item.js';
import {plainText, printable} from '../text/line.js';
import {getDiff} from './diff.js';
import {getSpeaker} from './speaker.js';
import {firstWords} from './render-options.js';
import {callHeadline, imageLine} from './tool-call.js';

/** `what` completes the sentence "Copied …". */
type Copy = {what: string; text: string};

/** All that the item can show: its text, and the headline, labels and file lines that the reader draws around it. */
export function findableText(item: Item, cwd?: string): string {
	return [...drawnText(item, cwd), itemText(item)].filter(Boolean).join('\n');
}

function drawnText(item: Item, cwd: string | undefined): Array<string | undefined> {
	if (item.kind === 'call') {
		const headline = callHeadline(item, {
			width: Number.POSITIVE_INFINITY, hasColour: false, now: 0, cwd,
		});
		const details = getDiff(item)?.hunks.flatMap(({lines}) => lines) ?? Object.entries(item.input).map(([key, value]) => `${key}: ${firstWords(value)}`);
		return [plainText(headline), ...details];
	}

	if (item.kind === 'notice') {
		return [getSpeaker(item), item.notice === 'summary' ? 'Summary of the conversation so far' : undefined, item.isRecap ? 'Recap' : undefined];
	}

	return item.kind === 'image' ? [plainText(imageLine(item))] : [];
}

/** What a user most likely wants to copy: a call's command, or a message's code blocks. Failing those, it is the whole item. */
export function copyPart(item: Item): Copy | undefined {
	const command = item.kind === 'call' ? getCommand(item) : undefined;
	if (command !== undefined) {
		return {what: 'the command', text: printable(command)};
	}

	const blocks = item.kind === 'reply' || item.kind === 'prompt' ? codeBlocksIn(printable(item.text)) : [];
	if (blocks.length > 0) {
		return {what: blocks.length === 1 ? 'the code' : `${blocks.length} code blocks`, text: blocks.join('\n\n')};
	}

	const presented = item.kind === 'call' ? presentedText(item) : undefined;
	return presented === undefined ? copyWhole(item) : {what: 'the text', text: printable(presented)};
}

export function copyWhole(item: Item): Copy | undefined {
	const text = printable(itemText(item));
	return text === '' ? undefined : {what: item.kind === 'call' ? 'the call and its output' : 'the message', text};
}

/** Fenced blocks, less the margin that a list gives them. One that was cut off runs to the end. */
function codeBlocksIn(text: string): string[] {
	const blocks: string[][] = [];
	let open: {margin: string; fence: string} | undefined;
	for (const row of text.split('\n')) {
		const [, margin = '', fence = '', rest = ''] = /^( *)(`{3,}|~{3,})(.*)/.exec(row) ?? [];
		if (!open && fence !== '' && !rest.includes('`')) {
			open = {margin, fence};
			blocks.push([]);
		} else if (open && fence.startsWith(open.fence) && rest.trim() === '') {
			open = undefined;
		} else if (open) {
			blocks.at(-1)!.push(row.startsWith(open.margin) ? row.slice(open.margin.length) : row);
		}
	}

	return blocks.map(rows => rows.join('\n')).filter(block => block.trim() !== '');
}
