import {withFile} from '../../basics/files.js';
import {readTranscriptLines} from '../../claude/records/record.js';
import {lineStart} from '../../jsonl/lines.js';
import {Summarizer} from '../../transcript/summarizer.js';
import type {Summary} from '../../transcript/summary.js';

const firstTailBytes = 8 * 1024;

/** Summarises only a transcript's last lines. The summary is right about how it ended, but not about its title, directory or totals. */
export function summarizeTail(transcript: string, sessionId?: string): Summary | undefined {
	try {
		return withFile(transcript, (descriptor, size) => {
			for (let length = firstTailBytes; ; length *= 4) {
				const start = lineStart(descriptor, Math.max(0, size - length));
				const summarizer = new Summarizer(sessionId);
				for (const line of readTranscriptLines(descriptor, start, size)) {
					summarizer.add(line);
				}

				const summary = summarizer.summary();
				if (summary.entries > 0 || start === 0) {
					return summary;
				}
			}
		});
	} catch {
		return undefined;
	}
}
