import {withFile} from '../basics/files.js';
import {entriesIn, mayHoldPrompt, readTranscriptLines} from '../claude/records/record.js';
import {asTitle, headline} from '../claude/records/user-text.js';
import {readLines} from '../jsonl/lines.js';
import {formatAddress} from './address.js';
import {opensTurn} from './item.js';
import type {Keyed} from './pages.js';
import {isRewound, isShown, type Summary} from './summary.js';
import {isUserPrompt} from './turns.js';

export type OutlineRow = {
	/** The item's key in a `Conversation`. */
	key: number;
	at: string;
	/** Only the user's prompts are numbered, so that the last number is the count in the heading. */
	number?: number;
	text: string;
	/** A sender other than the user. */
	from?: string;
	timestamp?: number;
	isRewound: boolean;
};

const maxPromptLength = 1000;

/** What began each turn, in one line. Built-in commands are left out. `run` is the id of a subagent's run, for the addresses. */
export function readOutline(path: string, summary: Summary, run?: string): OutlineRow[] {
	const rows: OutlineRow[] = [];
	let prompts = 0;
	withFile(path, (descriptor, size) => {
		for (const {start, end, bytes} of readLines(descriptor, 0, size)) {
			const lines = bytes && mayHoldPrompt(bytes) ? [...readTranscriptLines(descriptor, start, end)] : [];
			const entries = lines.flatMap(line => entriesIn(line).map((entry, index) => ({...entry, key: line.start + index})));
			for (const entry of entries) {
				const row = toOutlineRow(entry, summary, run);
				if (row) {
					rows.push({...row, number: isUserPrompt(entry) ? ++prompts : undefined});
				}
			}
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
