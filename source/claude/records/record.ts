// One line of a transcript, in our own types. Checked against Claude Code 2.1.358.
import {
	asNumber, asText, asTime, type JsonObject,
} from '../../basics/json.js';
import {lineLimitBytes} from '../../jsonl/lines.js';
import {readRecords, type ParsedLine} from '../../jsonl/records.js';
import type {Content, Entry} from './entry.js';
import {readMessage, readUserContent, type Message} from './message.js';

type PullRequest = {number?: number; url?: string};

/** What a record states about its session. The last statement of each fact holds. */
export type SessionFacts = {
	name?: string;
	aiTitle?: string;
	agent?: string;
	tag?: string;
	relocatedCwd?: string;
	continuedIn?: string;
	pullRequest?: PullRequest;
};

export type QueueOperation = {
	type: 'queue';
	operation: string;
	timestamp?: number;
	/** Whether the record says which item it is about. */
	hasContent: boolean;
	/** The item, if a person typed it. */
	prompt?: string;
	/** The background task whose end the item reports. A shutdown may record that only here. */
	endedTask?: string;
	contents: Content[];
};

export type TranscriptRecord
	= | Message
		| {type: 'facts'; facts: SessionFacts}
		| {type: 'summary'; text: string; leaf: string}
		| QueueOperation
	/** Claude Code writes this on leaving a session, unless it is killed. */
		| {type: 'exit'; cost?: number; since?: number}
	/** Written only by a process that has a terminal. */
		| {type: 'terminal'}
		| {type: 'bookkeeping' | 'unknown'};

const messageTypes = new Set<unknown>(['user', 'assistant', 'system', 'attachment', 'progress']);
const bookkeepingTypes = new Set<unknown>([
	'agent-name',
	'api-request',
	'api-request-blob',
	'api-request-route',
	'api-request-shape',
	'atis-latch',
	'bridge-session',
	'call-started',
	'file-history-delta',
	'file-history-snapshot',
	'last-prompt',
	'mode',
	'saved_hook_context',
	'tools-used',
	'worktree-state',
]);

const factReaders = new Map<unknown, (record: JsonObject) => SessionFacts>([
	['custom-title', record => ({name: asText(record.customTitle)})],
	['ai-title', record => ({aiTitle: asText(record.aiTitle)})],
	['agent-setting', record => ({agent: asText(record.agentSetting)})],
	['tag', record => ({tag: asText(record.tag)})],
	['relocated', record => ({relocatedCwd: asText(record.relocatedCwd)})],
	['continued-in', record => ({continuedIn: asText(record.continuedInSessionId)})],
	['pr-link', record => ({pullRequest: {number: asNumber(record.prNumber), url: asText(record.prUrl)}})],
]);

export function readTranscriptLines(descriptor: number, from: number, to: number): Generator<ParsedLine> {
	return readRecords(descriptor, from, to, {isRecord});
}

/**
Rules out most lines by their bytes, without parsing them. It may pass a line wrongly, but never fails one that holds a prompt:
inside a JSON string these quotes would be escaped, so a prompt that merely mentions the fields does not match.
*/
export function mayHoldPrompt(line: Buffer): boolean {
	// Some releases put a prompt that was sent in mid-turn into the record of a result, as a text block.
	const isOnlyResult = line.includes('"toolUseResult":') && !line.includes('"type":"text"');
	const isReplyOrResult = isOnlyResult || line.includes('"role":"assistant"');
	return !isReplyOrResult || line.includes('}{"parentUuid"');
}

function isRecord(value: JsonObject): boolean {
	return typeof value.type === 'string' && ['sessionId', 'parentUuid', 'leafUuid', 'uuid'].some(key => key in value);
}

export function readRecord(record: JsonObject): TranscriptRecord {
	if (messageTypes.has(record.type)) {
		return readMessage(record);
	}

	const facts = factReaders.get(record.type)?.(record);
	if (facts) {
		return {type: 'facts', facts};
	}

	switch (record.type) {
		case 'summary': {
			return {type: 'summary', text: asText(record.summary) ?? '', leaf: asText(record.leafUuid) ?? ''};
		}

		case 'queue-operation': {
			return readQueueOperation(record);
		}

		case 'cost-state': {
			return {type: 'exit', cost: asNumber(record.totalCostUSD), since: asNumber(record.startTime)};
		}

		case 'permission-mode': {
			return {type: 'terminal'};
		}

		default: {
			return {type: bookkeepingTypes.has(record.type) ? 'bookkeeping' : 'unknown'};
		}
	}
}

function readQueueOperation(record: JsonObject): QueueOperation {
	const operation = asText(record.operation) ?? '';
	const items = readUserContent(record.content, {is: 'unmarked'});
	const [prompt] = items.flatMap(item => item.kind === 'prompt' || (item.kind === 'command' && item.isCustom) ? item.text : []);
	return {
		type: 'queue',
		operation,
		timestamp: asTime(record.timestamp),
		hasContent: items.length > 0,
		prompt,
		endedTask: items.find(item => item.kind === 'notice')?.endedTask,
		contents: operation === 'enqueue' && prompt !== undefined ? [{kind: 'queued', text: prompt}] : [],
	};
}

export function toEntries(record: TranscriptRecord, start: number, end: number): Entry[] {
	if (!('contents' in record)) {
		return [];
	}

	const isSidechain = record.type === 'message' && record.isSidechain;
	return record.contents.map(content => ({
		...content, start, end, timestamp: record.timestamp, isSidechain,
	}));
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
