import path from 'node:path';
import {withFile} from '../basics/files.js';
import {readTranscriptLines} from '../claude/records/record.js';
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
