import {stripVTControlCharacters} from 'node:util';
import type {Content} from '../claude/entry.js';

/** What was said ranks above what tools were given or gave back. */
export type TextClass = 'said' | 'tool';

/** The text by which an entry is found. Thinking, notices and the output of slash commands have none. */
export function searchableText(content: Content): {textClass: TextClass; text: string} | undefined {
	switch (content.kind) {
		case 'prompt':
		case 'queued':
		case 'reply':
		case 'shell': {
			return {textClass: 'said', text: withoutColours(content.text)};
		}

		case 'command': {
			return content.isCustom || content.text.includes(' ') ? {textClass: 'said', text: content.text} : undefined;
		}

		case 'call': {
			const values = Object.values(content.input).filter(value => value !== 'false' && value !== 'true');
			// An MCP tool is worth finding by name; Bash and Read are in every session.
			return {textClass: 'tool', text: [...content.tool.startsWith('mcp__') ? [content.tool] : [], ...values].join('\n')};
		}

		case 'result': {
			return {textClass: 'tool', text: withoutColours(content.text)};
		}

		case 'output': {
			return content.of === 'shell' ? {textClass: 'tool', text: withoutColours(content.text)} : undefined;
		}

		case 'notice': {
			return content.notice === 'error' ? {textClass: 'tool', text: content.text} : undefined;
		}

		case 'thinking':
		case 'image': {
			return undefined;
		}
	}
}

/** A colour code would otherwise join the word after it: `\e[31mFAIL` would be `31mfail`. */
export function withoutColours(text: string): string {
	return text.includes('\u001B') ? stripVTControlCharacters(text) : text;
}
