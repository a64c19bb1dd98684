import path from 'node:path';
import {withFile} from '../basics/files.js';
import type {Entry} from '../claude/records/entry.js';
import {toEntries, readRecord, readTranscriptLines} from '../claude/records/record.js';
import {lineLimitBytes} from '../jsonl/lines.js';
import type {ParsedLine} from '../jsonl/records.js';
import {Summarizer} from './summarizer.js';
import type {Summary} from './summary.js';

/** Reads a whole transcript for its summary, without the index. */
export function summarize(file: string): Summary {
	const name = path.basename(file, '.jsonl');
	const summarizer = new Summarizer(name.startsWith('agent-') ? undefined : name);
	withFile(file, (descriptor, size) => {
		for (const line of readTranscriptLines(descriptor, 0, size)) {
			summarizer.add(line);
		}
	});
	return summarizer.summary();
}

/** The entries of one line. Whether they are repeated or rewound depends on the rest of the file: see `isShown` and `isRewound`. */
export function entriesIn({start, next, records, fault}: ParsedLine): Entry[] {
	if (fault === 'oversized') {
		const text = `A line of ${Math.round((next - start) / 1024 / 1024)} MiB was skipped: the limit is ${lineLimitBytes / 1024 / 1024} MiB`;
		return [{
			kind: 'notice', notice: 'oversized', text, start, end: next, timestamp: undefined, isSidechain: false,
		}];
	}

	return records.flatMap(({value, start, end}) => toEntries(readRecord(value), start, end));
}
