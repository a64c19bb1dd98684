import {withoutEscapes} from '../basics/escapes.js';
import type {Content} from '../claude/entry.js';

/** What was said ranks above what tools were given or gave back. */
export type TextClass = 'said' | 'tool';

/**
The text by which an entry is found. Thinking, notices and the output of slash commands have none.
Colour codes go, or `\e[31mFAIL` would be the word `31mfail`.
*/
export function searchableText(content: Content): {textClass: TextClass; text: string} | undefined {
	switch (content.kind) {
		case 'prompt':
		case 'queued':
		case 'reply':
		case 'shell': {
			return {textClass: 'said', text: withoutEscapes(content.text)};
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
			// What starts a background run is answered only with instructions for the model.
			return content.isBackground && content.agentId !== undefined ? undefined : {textClass: 'tool', text: withoutEscapes(content.text)};
		}

		case 'output': {
			return content.of === 'shell' ? {textClass: 'tool', text: withoutEscapes(content.text)} : undefined;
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
