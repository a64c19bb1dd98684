import {attempt} from '../../basics/errors.js';
import {readBytes, withFile} from '../../basics/files.js';
import {readTranscriptLines} from '../../claude/records/record.js';
import {lineStart} from '../../jsonl/lines.js';
import {Summarizer} from '../../transcript/summarizer.js';
import type {Summary} from '../../transcript/summary.js';

const firstTailBytes = 8 * 1024;

/** After a power cut, Linux may have stored a file's new size but not its new bytes, which then read as zeros. */
export function endsInZeroBytes(file: string): boolean {
	return attempt(() => withFile(file, (descriptor, size) => size > 0 && readBytes(descriptor, size - 1, 1)[0] === 0)) ?? false;
}

/** Summarises only a transcript's last lines. The summary is right about how it ended, but not about its title, directory or totals. */
export function summarizeTail(transcript: string, sessionId?: string, isEnough = ({entries}: Summary) => entries > 0): Summary | undefined {
	try {
		return withFile(transcript, (descriptor, size) => {
			for (let length = firstTailBytes; ; length *= 4) {
				const start = lineStart(descriptor, Math.max(0, size - length));
				const summarizer = new Summarizer(sessionId);
				for (const line of readTranscriptLines(descriptor, start, size)) {
					summarizer.add(line);
				}

				const summary = summarizer.summary();
				if (isEnough(summary) || start === 0) {
					return summary;
				}
			}
		});
	} catch {
		return undefined;
	}
}
