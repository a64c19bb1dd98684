import {withoutEscapes} from '../basics/escapes.js';
import type {Content, Notice, ToolCall} from '../claude/records/entry.js';
import {inputTexts, withoutLineNumbers} from '../claude/records/tools.js';

/** Who wrote a piece of text: the user, Claude, a compaction, or a tool with what it was given. */
export const voices = ['user', 'claude', 'summary', 'tool'] as const;

export type Voice = typeof voices[number];

const spokenTools = new Set(['ExitPlanMode', 'AskUserQuestion']);
const noticeVoices: Partial<Record<Notice['notice'], Voice>> = {summary: 'summary', message: 'claude', error: 'tool'};

/**
The text by which an entry is found. Thinking, most notices and the output of slash commands have none.
Colour codes go, or `\e[31mFAIL` would be the word `31mfail`.
*/
export function searchableText(content: Content): {voice: Voice; text: string} | undefined {
	switch (content.kind) {
		case 'prompt':
		case 'queued':
		case 'shell': {
			return {voice: 'user', text: withoutEscapes(content.text)};
		}

		case 'reply': {
			return {voice: 'claude', text: withoutEscapes(content.text)};
		}

		case 'command': {
			return content.isCustom || content.text.includes(' ') ? {voice: 'user', text: content.text} : undefined;
		}

		case 'call': {
			// A plan or a question is addressed to the user.
			return {voice: spokenTools.has(content.tool) ? 'claude' : 'tool', text: callText(content)};
		}

		case 'result': {
			// The result of starting a background run holds only instructions for the model.
			return content.isBackground && content.agentId !== undefined ? undefined : {voice: 'tool', text: withoutLineNumbers(withoutEscapes(content.text))};
		}

		case 'output': {
			return content.of === 'shell' ? {voice: 'tool', text: withoutEscapes(content.text)} : undefined;
		}

		case 'notice': {
			const voice = content.isRecap ? 'summary' : noticeVoices[content.notice];
			return voice && {voice, text: content.text};
		}

		case 'thinking':
		case 'image': {
			return undefined;
		}
	}
}

// An MCP tool is worth finding by name, while Bash and Read are in every session.
function callText(call: ToolCall): string {
	return [...call.tool.startsWith('mcp__') ? [call.tool] : [], ...inputTexts(call)].join('\n');
}
