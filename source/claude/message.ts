// The records that make up the conversation tree.
import {
	asNumber, asObject, asText, asTime, type JsonObject,
} from '../basics/json.js';
import type {Content} from './entry.js';
import {
	blocksOf, readImage, readToolCall, readToolResult,
} from './tool-blocks.js';
import {readUserText} from './user-text.js';

export type SessionKind = 'interactive' | 'headless' | 'background';

export type Tokens = {input: number; output: number; cacheRead: number; cacheWrite: number};

export type Message = {
	type: 'message';
	uuid?: string;
	/** Leads through a compaction. */
	parent?: string;
	timestamp?: number;
	cwd?: string;
	branch?: string;
	version?: string;
	/** How the process that wrote this record was launched. */
	kind: SessionKind;
	sessionId?: string;
	/** The session that first wrote it, where a fork says so. */
	origin?: string;
	isSidechain: boolean;
	agent?: string;
	response?: {id?: string; model?: string; tokens: Tokens; callsTools: boolean};
	contents: Content[];
};

export function readMessage(record: JsonObject): Message {
	const branch = asText(record.gitBranch);
	return {
		type: 'message',
		uuid: asText(record.uuid),
		parent: asText(record.parentUuid) ?? asText(record.logicalParentUuid),
		timestamp: asTime(record.timestamp),
		cwd: asText(record.cwd),
		branch: branch === 'HEAD' ? undefined : branch,
		version: asText(record.version),
		kind: kindOf(record),
		sessionId: asText(record.sessionId),
		origin: asText(record.requestSessionId) ?? asText(asObject(record.forkedFrom).sessionId),
		isSidechain: record.isSidechain === true,
		agent: asText(record.attributionAgent),
		response: record.type === 'assistant' ? readResponse(asObject(record.message)) : undefined,
		contents: contentReaders.get(record.type)?.(record) ?? [],
	};
}

const contentReaders = new Map<unknown, (record: JsonObject) => Content[]>([
	['user', readUser],
	['assistant', readAssistant],
	['system', readSystem],
	['attachment', readAttachment],
]);

function kindOf(record: JsonObject): SessionKind {
	if (record.sessionKind === 'bg') {
		return 'background';
	}

	const entrypoint = asText(record.entrypoint);
	return (entrypoint === undefined ? record.promptSource === 'sdk' : entrypoint.startsWith('sdk')) ? 'headless' : 'interactive';
}

function readResponse(message: JsonObject): Message['response'] {
	const usage = asObject(message.usage);
	return {
		id: asText(message.id),
		model: message.model === '<synthetic>' ? undefined : asText(message.model),
		callsTools: message.stop_reason === 'tool_use',
		tokens: {
			input: asNumber(usage.input_tokens) ?? 0,
			output: asNumber(usage.output_tokens) ?? 0,
			cacheRead: asNumber(usage.cache_read_input_tokens) ?? 0,
			cacheWrite: asNumber(usage.cache_creation_input_tokens) ?? 0,
		},
	};
}

function readUser(record: JsonObject): Content[] {
	if (record.isMeta === true) {
		return [];
	}

	const origin = asText(asObject(record.origin).kind);
	const isTyped = (origin ?? 'human') === 'human' && record.promptSource !== 'system';
	return readUserContent(asObject(record.message).content, record.toolUseResult).map(content => {
		if (content.kind === 'prompt' && record.isCompactSummary === true) {
			return {kind: 'notice', notice: 'summary', text: content.text};
		}

		if (content.kind === 'prompt' && !isTyped) {
			return {kind: 'notice', notice: 'task', text: content.text};
		}

		return content.kind === 'command' && origin === 'human' ? {...content, isCustom: true} : content;
	});
}

/** One message's text blocks are one prompt, however they were split. */
export function readUserContent(content: unknown, details?: unknown): Content[] {
	const contents: Content[] = [];
	for (const block of blocksOf(content)) {
		const next = readUserBlock(block, details);
		const prompt = contents.find(content => content.kind === 'prompt');
		if (prompt && next?.kind === 'prompt') {
			prompt.text += `\n\n${next.text}`;
		} else if (next) {
			contents.push(next);
		}
	}

	return contents;
}

function readUserBlock(block: JsonObject, details: unknown): Content | undefined {
	if (block.type === 'tool_result') {
		return readToolResult(block, details);
	}

	return block.type === 'image' ? {kind: 'image', ...readImage(block)} : readUserText(asText(block.text) ?? '');
}

function readAssistant(record: JsonObject): Content[] {
	const message = asObject(record.message);
	return blocksOf(message.content).flatMap((block): Content[] => {
		if (block.type === 'tool_use' || block.type === 'server_tool_use') {
			return [readToolCall(block)];
		}

		// A tool that the API runs itself is answered within the same message.
		if (asText(block.type)?.endsWith('_tool_result')) {
			return [readToolResult(block, undefined)];
		}

		const text = asText(block.type === 'thinking' ? block.thinking : block.text) ?? '';
		if (text.trim() === '') {
			return [];
		}

		if (block.type === 'thinking') {
			return [{kind: 'thinking', text}];
		}

		const isSynthetic = message.model === '<synthetic>';
		if (record.isApiErrorMessage === true || (isSynthetic && text.startsWith('API Error'))) {
			return [{kind: 'notice', notice: 'error', text}];
		}

		return isSynthetic ? [] : [{kind: 'reply', text, isAborted: record.isAbortedMidStream === true}];
	});
}

function readSystem(record: JsonObject): Content[] {
	const text = asText(record.content) ?? '';
	switch (record.subtype) {
		case 'local_command': {
			return readUserContent(text).filter(content => content.kind !== 'prompt');
		}

		case 'compact_boundary': {
			const {trigger, preTokens} = asObject(record.compactMetadata);
			const before = asNumber(preTokens)?.toLocaleString('en');
			return [{kind: 'notice', notice: 'compacted', text: `Conversation compacted${trigger === 'auto' ? ' automatically' : ''}${before ? `, from ${before} tokens` : ''}`}];
		}

		case 'api_error': {
			const error = asObject(record.error);
			const body = asObject(error.error);
			const reason = asText(asObject(body.error).message) ?? asText(body.message) ?? asText(error.message) ?? text;
			return [{kind: 'notice', notice: 'error', text: ['API Error:', asNumber(error.status), reason].filter(Boolean).join(' ')}];
		}

		case 'model_fallback':
		case 'away_summary':
		case 'informational': {
			return text === '' ? [] : [{kind: 'notice', notice: 'info', text}];
		}

		default: {
			return [];
		}
	}
}

// A prompt sent mid-turn may be in the tree only as an attachment.
function readAttachment(record: JsonObject): Content[] {
	const {type, commandMode, origin, prompt} = asObject(record.attachment);
	if (type !== 'queued_command' || (commandMode ?? 'prompt') !== 'prompt' || (asObject(origin).kind ?? 'human') !== 'human') {
		return [];
	}

	return readUserContent(prompt).map(content => content.kind === 'prompt' ? {...content, isMidTurn: true} : content);
}
