// The records that make up the conversation tree.
import {
	asNumber, asObject, asText, asTime, type JsonObject,
} from '../../basics/json.js';
import {isHeadlessEntrypoint} from '../state/pid-files.js';
import {withAnswer} from './answers.js';
import {getAuthor, readUserText, type Author} from './author.js';
import {readEffects, type Effects} from './effects.js';
import type {Content} from './entry.js';
import {readApiError, readSystem, readTurnLimit} from './system.js';
import {toBlocks, readMedia, readToolCall, readToolResult} from './tool-blocks.js';

export type SessionKind = 'interactive' | 'headless' | 'background';

export type Tokens = {input: number; output: number; cacheRead: number; cacheWrite: number};

export type Message = {
	type: 'message';
	uuid?: string;
	/** The uuid of the record before it. After a compaction, that is the last record before the compaction. */
	parent?: string;
	timestamp?: number;
	cwd?: string;
	branch?: string;
	version?: string;
	/** How the process that wrote this record was launched. */
	kind: SessionKind;
	/** The program that wrote it, such as `cli` or `sdk-ts`. */
	entrypoint?: string;
	sessionId?: string;
	/** The session that first wrote it, where a fork says so. */
	origin?: string;
	isSidechain: boolean;
	agent?: string;
	teamName?: string;
	teamMember?: string;
	/** `isPlaceholder` marks a count of output tokens that was written before the response was finished. */
	response?: {id?: string; model?: string; tokens: Tokens; callsTools: boolean; isPlaceholder: boolean};
	effects?: Effects;
	contents: Content[];
};

// No real text has this many characters to a token, so a count that implies more was written before the response was complete.
const maxCharactersPerToken = 16;

// Claude Code writes these itself, under the model `<synthetic>`, where the API needs a reply. Other text from that model is worth reading.
const syntheticFiller = /^(?:No response requested\.|\(no content\)|\[Request interrupted by user[^\]]*])$/;

export function readMessage(record: JsonObject): Message {
	const branch = asText(record.gitBranch);
	const contents = contentReaders.get(record.type)?.(record) ?? [];
	return {
		type: 'message',
		uuid: asText(record.uuid),
		parent: asText(record.parentUuid) ?? asText(record.logicalParentUuid),
		timestamp: asTime(record.timestamp),
		cwd: asText(record.cwd),
		branch: branch === 'HEAD' ? undefined : branch,
		version: asText(record.version),
		kind: getSessionKind(record),
		entrypoint: asText(record.entrypoint),
		sessionId: asText(record.sessionId),
		origin: asText(record.requestSessionId) ?? asText(asObject(record.forkedFrom).sessionId),
		isSidechain: record.isSidechain === true,
		agent: asText(record.attributionAgent),
		teamName: asText(record.teamName),
		teamMember: record.agentName === 'team-lead' ? undefined : asText(record.agentName),
		response: record.type === 'assistant' ? readResponse(asObject(record.message), contents) : undefined,
		effects: readEffects(record),
		contents,
	};
}

const contentReaders = new Map<unknown, (record: JsonObject) => Content[]>([
	['user', record => readUserContent(asObject(record.message).content, getAuthor(record), record.toolUseResult)],
	['assistant', readAssistant],
	['system', readSystem],
	['attachment', readAttachment],
]);

function getSessionKind(record: JsonObject): SessionKind {
	if (record.sessionKind === 'bg') {
		return 'background';
	}

	const entrypoint = asText(record.entrypoint);
	return (entrypoint === undefined ? record.promptSource === 'sdk' : isHeadlessEntrypoint(entrypoint)) ? 'headless' : 'interactive';
}

function readResponse(message: JsonObject, contents: Content[]): Message['response'] {
	const usage = asObject(message.usage);
	const output = asNumber(usage.output_tokens) ?? 0;
	return {
		id: asText(message.id),
		model: message.model === '<synthetic>' ? undefined : asText(message.model),
		callsTools: message.stop_reason === 'tool_use',
		isPlaceholder: message.stop_reason === null && contents.some(content => textLength(content) > output * maxCharactersPerToken),
		tokens: {
			input: asNumber(usage.input_tokens) ?? 0,
			output,
			cacheRead: asNumber(usage.cache_read_input_tokens) ?? 0,
			cacheWrite: asNumber(usage.cache_creation_input_tokens) ?? 0,
		},
	};
}

function textLength(content: Content): number {
	const texts = content.kind === 'call' ? Object.values(content.input) : ['text' in content ? content.text : ''];
	return texts.reduce((sum, text) => sum + text.length, 0);
}

/** One message's text blocks are one prompt, however they were split. `details` is the record's `toolUseResult`. */
export function readUserContent(content: unknown, author: Author, details?: unknown): Content[] {
	const contents: Content[] = [];
	for (const next of toBlocks(content).flatMap(block => readUserBlock(block, author, details))) {
		const prompt = next.kind === 'prompt' && !next.isAnswer ? contents.find(content => content.kind === 'prompt' && !content.isAnswer) : undefined;
		if (prompt?.kind === 'prompt' && next.kind === 'prompt') {
			prompt.text += `\n\n${next.text}`;
		} else {
			contents.push(next);
		}
	}

	return contents;
}

function readUserBlock(block: JsonObject, author: Author, details: unknown): Content[] {
	if (block.type === 'text' || typeof block.text === 'string') {
		return readUserText(asText(block.text) ?? '', author);
	}

	if (author.is === 'context') {
		return [];
	}

	if (block.type === 'tool_result') {
		return withAnswer(readToolResult(block, details), details);
	}

	return block.type === 'image' || block.type === 'document' ? [{kind: 'image', ...readMedia(block)}] : unknownBlock(block);
}

function unknownBlock({type}: JsonObject): Content[] {
	return typeof type === 'string' ? [{kind: 'notice', notice: 'info', text: `A block that cannot be shown: ${type}`}] : [];
}

function readAssistant(record: JsonObject): Content[] {
	const message = asObject(record.message);
	return toBlocks(message.content).flatMap((block): Content[] => {
		const type = asText(block.type) ?? '';
		if (type.endsWith('tool_use')) {
			return [readToolCall(block)];
		}

		// A tool that the API runs itself is answered within the same message.
		if (type.endsWith('_tool_result')) {
			return [readToolResult(block, undefined)];
		}

		if (type === 'thinking' || type === 'redacted_thinking') {
			return toThinking(type === 'thinking' ? asText(block.thinking) ?? '' : '[redacted]');
		}

		return type === 'text' || typeof block.text === 'string' ? readReply(asText(block.text) ?? '', record) : unknownBlock(block);
	});
}

function toThinking(text: string): Content[] {
	return text.trim() === '' ? [] : [{kind: 'thinking', text}];
}

function readReply(text: string, record: JsonObject): Content[] {
	if (text.trim() === '') {
		return [];
	}

	const isSynthetic = asObject(record.message).model === '<synthetic>';
	if (record.isApiErrorMessage === true || (isSynthetic && text.startsWith('API Error'))) {
		return [readApiError(text, record)];
	}

	// With thinking switched off, a model may still think aloud in tags.
	const [thinkingTag = '', thought = ''] = /^\s*<thinking>(.*?)<\/thinking>\s*/s.exec(text) ?? [];
	const reply: Content = {kind: 'reply', text: text.slice(thinkingTag.length), isAborted: record.isAbortedMidStream === true};
	return isSynthetic && syntheticFiller.test(text.trim()) ? [] : [...toThinking(thought.trim()), ...reply.text === '' ? [] : [reply]];
}

// A prompt that was sent in mid-turn may be recorded only as a `queued_command` attachment.
function readAttachment(record: JsonObject): Content[] {
	const attachment = asObject(record.attachment);
	if (attachment.type !== 'queued_command') {
		return attachment.type === 'max_turns_reached' ? [readTurnLimit(attachment)] : [];
	}

	const contents = readUserContent(attachment.prompt, getAuthor(attachment));
	return (attachment.commandMode ?? 'prompt') === 'prompt'
		? contents.map(content => content.kind === 'prompt' ? {...content, isMidTurn: true} : content)
		: contents.filter(({kind}) => kind === 'notice');
}
