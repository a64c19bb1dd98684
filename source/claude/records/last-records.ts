// What the end of a transcript says of how and when it was last written.
import fs from 'node:fs';
import {readBytes, withFile} from '../../basics/files.js';
import {asNumber, asText, asTime, parseObject, type JsonObject} from '../../basics/json.js';
import {hour, second} from '../../basics/time.js';
import {lineStart} from '../../jsonl/lines.js';

type LastRecords = {
	/** The program that wrote the last message, such as `cli` or `claude-vscode`. */
	entrypoint?: string;
	/** Where the names and tags at the very end begin. The SDK appends those to sessions that are closed. */
	labelsStart?: number;
	/** The file was created and last written at the same moment, long after its last message, as `cp` leaves it. */
	isFreshCopy: boolean;
	/** The longest that the session's last process can have run. It is unknown for a session that was reopened and left idle. */
	longestRun?: number;
	/** The session's last process had started by this moment. */
	startedBy: number;
};

type RecordAtOffset = {start: number; record: JsonObject};

const firstTailBytes = 16 * 1024;
const longestTailBytes = 4 * 1024 * 1024;
const labelTypes = new Set<unknown>(['custom-title', 'agent-name', 'tag']);

// An exit writes `cost-state` twice, a few milliseconds apart.
const sameExitWindow = 2 * second;

export function readLastRecords(transcript: string): LastRecords | undefined {
	try {
		return withFile(transcript, (descriptor, size) => interpret(readFromLastMessage(descriptor, size), fs.fstatSync(descriptor)));
	} catch {
		return undefined;
	}
}

function readFromLastMessage(descriptor: number, size: number): RecordAtOffset[] {
	for (let length = firstTailBytes; ; length *= 4) {
		let offset = lineStart(descriptor, Math.max(0, size - length));
		const records = readBytes(descriptor, offset, size - offset).toString().split('\n').flatMap(text => {
			const [start, record] = [offset, parseObject(text.trim())];
			offset += Buffer.byteLength(text) + 1;
			return record ? {start, record} : [];
		});
		const last = records.findLastIndex(({record}) => record.entrypoint !== undefined && record.timestamp !== undefined);
		if (last !== -1 || length >= Math.min(size, longestTailBytes)) {
			return records.slice(Math.max(0, last));
		}
	}
}

function interpret(records: RecordAtOffset[], {mtimeMs, birthtimeMs}: fs.Stats): LastRecords {
	const message = records[0]?.record ?? {};
	const writtenAt = asTime(message.timestamp) ?? mtimeMs;
	const exits = records.map(({record}) => record).filter(({type}) => type === 'cost-state');
	const durations = exits.flatMap(({totalDuration}) => asNumber(totalDuration) ?? []);
	const wasReopened = durations.length > 0 && durations.at(-1)! - durations[0]! > sameExitWindow;
	return {
		entrypoint: asText(message.entrypoint),
		labelsStart: records[records.findLastIndex(({record}) => !labelTypes.has(record.type)) + 1]?.start,
		isFreshCopy: Math.abs(mtimeMs - birthtimeMs) < second && mtimeMs - writtenAt > hour,
		longestRun: wasReopened ? undefined : durations.at(-1),
		startedBy: Math.max(writtenAt, asTime(exits.at(-1)?.startTime) ?? 0),
	};
}
