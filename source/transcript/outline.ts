import {withFile} from '../basics/files.js';
import {mayHoldPrompt, readTranscriptLines} from '../claude/records/record.js';
import {asTitle, headline} from '../claude/records/user-text.js';
import {readLines} from '../jsonl/lines.js';
import {formatAddress} from './address.js';
import {opensTurn} from './item.js';
import type {Keyed} from './pages.js';
import {entriesIn} from './summarize.js';
import {isRewound, isShown, type Summary} from './summary.js';

/** `key` is the item's in a `Conversation`, and `from` names a sender other than the user. */
export type OutlineRow = {key: number; at: string; text: string; from?: string; timestamp?: number; isRewound: boolean};

const maxPromptLength = 1000;

/** What began each turn, in one line. Built-in commands are left out. `run` is the id of a subagent's run, for the addresses. */
export function readOutline(path: string, summary: Summary, run?: string): OutlineRow[] {
	const rows: OutlineRow[] = [];
	withFile(path, (descriptor, size) => {
		for (const {start, end, bytes} of readLines(descriptor, 0, size)) {
			const lines = bytes && mayHoldPrompt(bytes) ? [...readTranscriptLines(descriptor, start, end)] : [];
			const entries = lines.flatMap(line => entriesIn(line).map((entry, index) => ({...entry, key: line.start + index})));
			rows.push(...entries.flatMap(entry => toOutlineRow(entry, summary, run) ?? []));
		}
	});
	return rows;
}

function toOutlineRow(entry: Keyed, summary: Summary, run: string | undefined): OutlineRow | undefined {
	const isOpening = opensTurn({...entry, isRewound: false, isSidechain: run === undefined && entry.isSidechain});
	const isBuiltInCommand = entry.kind === 'command' && !entry.isCustom;
	if (!isOpening || isBuiltInCommand || !('text' in entry) || !isShown(summary, entry)) {
		return undefined;
	}

	return {
		key: entry.key,
		at: formatAddress({run, start: entry.start}),
		text: asTitle(entry.kind === 'shell' ? `! ${entry.text}` : headline(entry.text.slice(0, maxPromptLength))),
		from: entry.kind === 'notice' ? entry.from : undefined,
		timestamp: entry.timestamp,
		isRewound: isRewound(summary, entry.start),
	};
}
