import {withFile} from '../basics/files.js';
import {readTranscriptLines} from '../claude/records/record.js';
import {asTitle, headline} from '../claude/records/user-text.js';
import {readLines} from '../jsonl/lines.js';
import {formatAddress} from './address.js';
import {opensTurn} from './item.js';
import {entriesIn} from './summarize.js';
import {isRewound, isShown, type Summary} from './summary.js';

/** `key` is the item's in a `Conversation`, and `from` names a sender other than the user. */
export type OutlineRow = {key: number; at: string; text: string; from?: string; timestamp?: number; isRewound: boolean};

// Replies and results are most of the bytes, and inside a string these quotes would be escaped.
const nonPromptMarkers = ['"role":"assistant"', '"toolUseResult":'];

/** What began each turn, in one line. Built-in commands are left out. `run` is the id of a subagent's run, for the addresses. */
export function readOutline(path: string, summary: Summary, run?: string): OutlineRow[] {
	const rows: OutlineRow[] = [];
	withFile(path, (descriptor, size) => {
		for (const {start, end, bytes} of readLines(descriptor, 0, size)) {
			if (!bytes || (nonPromptMarkers.some(mark => bytes.includes(mark)) && !bytes.includes('}{"parentUuid"'))) {
				continue;
			}

			const entries = [...readTranscriptLines(descriptor, start, end)].flatMap(line => entriesIn(line).map((entry, index) => ({...entry, key: line.start + index})));
			for (const entry of entries) {
				const isOwn = opensTurn({...entry, isRewound: false, isSidechain: run === undefined && entry.isSidechain});
				if (isOwn && 'text' in entry && isShown(summary, entry) && (entry.kind !== 'command' || entry.isCustom)) {
					rows.push({
						key: entry.key,
						at: formatAddress({run, start: entry.start}),
						text: asTitle(entry.kind === 'shell' ? `! ${entry.text}` : headline(entry.text.slice(0, 1000))),
						from: entry.kind === 'notice' ? entry.from : undefined,
						timestamp: entry.timestamp,
						isRewound: isRewound(summary, entry.start),
					});
				}
			}
		}
	});
	return rows;
}
