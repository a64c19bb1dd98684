import {
	asArray, asNumber, asObject, asText, isObject, type JsonObject,
} from '../../basics/json.js';
import {readProposedEdit} from './edits.js';
import type {Media, Hunk, ToolCall, ToolResult} from './entry.js';
import {tagText, withoutInjectedTags} from './tags.js';
import {checklistText, questionsText} from './tools.js';

// Deeper input is left out, since writing it out would overflow the stack.
const inputDepthLimit = 8;

const runTrailer = /\n?agentId: ([\w-]+)(?: \([^\n]*\))?(?:\n<usage>[^<]*<\/usage>)?\s*$/;
const trailerLength = 600;

export function readToolCall(block: JsonObject): ToolCall {
	const tool = asText(block.name) ?? 'Tool';
	const raw = asObject(block.input);
	return {
		kind: 'call',
		callId: asText(block.id) ?? '',
		tool,
		input: Object.fromEntries(Object.entries(raw).map(([key, value]) => [key, listText(tool, key, value) ?? valueText(value, 0)])),
		edit: readProposedEdit(tool, raw),
	};
}

function listText(tool: string, key: string, value: unknown): string | undefined {
	if (!Array.isArray(value)) {
		return undefined;
	}

	if (tool === 'TodoWrite' && key === 'todos') {
		return checklistText(value);
	}

	return tool === 'AskUserQuestion' && key === 'questions' ? questionsText(value) : undefined;
}

/**
Reads a result, less the tags and trailers that are meant for the model.
`details` is the record's `toolUseResult`: an object, a string or an array.
*/
export function readToolResult(block: JsonObject, details: unknown): ToolResult {
	const blocks = toBlocks(block.content);
	const whole = withoutInjectedTags(blocks.map(block => blockText(block)).filter(Boolean).join('\n'));
	const trailer = whole.includes('agentId: ', whole.length - trailerLength) ? runTrailer.exec(whole.slice(-trailerLength)) : undefined;
	const text = trailer ? whole.slice(0, -trailer[0].length) : whole;
	const {structuredPatch, persistedOutputPath, agentId, isAsync, backgroundTaskId, status} = asObject(details);
	const savedPath = asText(persistedOutputPath) ?? (text.startsWith('<persisted-output>') ? /saved to: (.+)/.exec(text)?.[1] : undefined);
	const patch = asArray(structuredPatch).map(hunk => readHunk(asObject(hunk)));
	return {
		kind: 'result',
		callId: asText(block.tool_use_id) ?? '',
		text: text.startsWith('<') ? withoutResultTags(text) : text,
		isError: block.is_error === true,
		images: blocks.filter(({type}) => type === 'image' || type === 'document').map(block => readMedia(block)),
		patch: patch.length > 0 ? patch : undefined,
		// Only the file's name is kept: the folder may have moved, and a crafted transcript must not make us read a file elsewhere.
		savedAs: savedPath?.trim().split(/[\\/]/).at(-1),
		agentId: asText(agentId) ?? trailer?.[1],
		isBackground: isAsync === true || asText(backgroundTaskId) !== undefined || status === 'teammate_spawned',
	};
}

/** A block of an unknown kind is shown by its type, so that it does not vanish silently. */
function blockText({type, text, tool_name: tool, title, url}: JsonObject): string {
	if (type === 'text' || type === 'image' || type === 'document') {
		return asText(text) ?? '';
	}

	return asText(text) ?? asText(tool) ?? ([asText(title), asText(url)].filter(Boolean).join(' ') || `[${asText(type) ?? 'unknown block'}]`);
}

/** Removes wrapping tags. The report on a background task becomes its status on one line, and then its output. */
function withoutResultTags(text: string): string {
	if (!/^<(?:retrieval_status>|status>\w+<\/status>\s*<(?:exit_code|stdout|stderr|timestamp)>)/.test(text)) {
		return text.replaceAll(/<\/?(?:tool_use_error|persisted-output)>\n?/g, '');
	}

	const code = tagText(text, 'exit_code');
	const status = (tagText(text, 'status') || tagText(text, 'retrieval_status')) + (code === '' ? '' : `, exit code ${code}`);
	return [status, ...['output', 'stdout', 'stderr', 'error'].map(tag => tagText(text, tag).trim())].filter(Boolean).join('\n');
}

/** Message content is a string or a list of blocks. */
export function toBlocks(content: unknown): JsonObject[] {
	return typeof content === 'string' ? [{type: 'text', text: content}] : asArray(content).filter(block => isObject(block));
}

export function readMedia(block: JsonObject): Media {
	const source = asObject(block.source);
	return {
		mediaType: asText(source.media_type) ?? asText(block.type) ?? 'image',
		bytes: Buffer.byteLength(asText(source.data) ?? '', source.type === 'text' ? 'utf8' : 'base64'),
		name: asText(block.title),
	};
}

function readHunk(hunk: JsonObject): Hunk {
	return {
		oldStart: asNumber(hunk.oldStart) ?? 1,
		newStart: asNumber(hunk.newStart) ?? 1,
		lines: asArray(hunk.lines).filter(line => typeof line === 'string'),
	};
}

function valueText(value: unknown, depth: number): string {
	if (typeof value !== 'object' || value === null) {
		return String(value);
	}

	if (depth >= inputDepthLimit) {
		return '…';
	}

	return Array.isArray(value)
		? value.map(item => valueText(item, depth + 1)).join('\n')
		: Object.entries(value).map(([key, item]) => `${key}: ${valueText(item, depth + 1)}`).join(', ');
}
