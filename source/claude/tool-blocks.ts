import {
	asArray, asNumber, asObject, asText, isObject, type JsonObject,
} from '../basics/json.js';
import type {Hunk, ToolCall, ToolResult} from './entry.js';
import {withoutInjectedTags} from './user-text.js';

// Deeper input is left out, since writing it out would overflow the stack.
const inputDepthLimit = 8;

export function readToolCall(block: JsonObject): ToolCall {
	const tool = asText(block.name) ?? 'Tool';
	const raw = asObject(block.input);
	return {
		kind: 'call',
		callId: asText(block.id) ?? '',
		tool,
		input: Object.fromEntries(Object.entries(raw).map(([key, value]) => [key, valueText(value, 0)])),
		edit: readEdit(tool, raw),
	};
}

/** `details` is the record's `toolUseResult`, which may be an object, a string or an array. */
export function readToolResult(block: JsonObject, details: unknown): ToolResult {
	const blocks = blocksOf(block.content);
	const text = withoutInjectedTags(blocks.map(block => asText(block.text) ?? '').filter(Boolean).join('\n'));
	const {structuredPatch, persistedOutputPath, agentId, isAsync, backgroundTaskId} = asObject(details);
	const savedPath = asText(persistedOutputPath) ?? (text.startsWith('<persisted-output>') ? /saved to: (.+)/.exec(text)?.[1] : undefined);
	const patch = asArray(structuredPatch).map(hunk => readHunk(asObject(hunk)));
	return {
		kind: 'result',
		callId: asText(block.tool_use_id) ?? '',
		text: text.startsWith('<') ? text.replaceAll(/<\/?(?:tool_use_error|persisted-output)>\n?/g, '') : text,
		isError: block.is_error === true,
		images: blocks.filter(block => block.type === 'image').map(block => readImage(block)),
		patch: patch.length > 0 ? patch : undefined,
		// Only the name is kept: the folder may have moved, and a recorded path is not to be followed.
		savedAs: savedPath?.trim().split(/[\\/]/).at(-1),
		agentId: asText(agentId),
		isBackground: isAsync === true || asText(backgroundTaskId) !== undefined,
	};
}

/** Message content is a string or a list of blocks. */
export function blocksOf(content: unknown): JsonObject[] {
	return typeof content === 'string' ? [{type: 'text', text: content}] : asArray(content).filter(block => isObject(block));
}

export function readImage(block: JsonObject): {mediaType: string; bytes: number} {
	const source = asObject(block.source);
	return {mediaType: asText(source.media_type) ?? 'image', bytes: Buffer.byteLength(asText(source.data) ?? '', 'base64')};
}

function readEdit(tool: string, input: JsonObject): ToolCall['edit'] {
	const path = asText(input.file_path) ?? asText(input.notebook_path);
	if (path === undefined || !['Write', 'Edit', 'MultiEdit', 'NotebookEdit'].includes(tool)) {
		return undefined;
	}

	const pieces = tool === 'MultiEdit' ? asArray(input.edits).map(edit => asObject(edit)) : [input];
	return {
		path,
		changes: pieces.map(piece => ({
			before: asText(piece.old_string) ?? '',
			after: asText(piece.new_string) ?? asText(piece.content) ?? asText(piece.new_source) ?? '',
		})),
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
