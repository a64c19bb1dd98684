// What the inputs and results of Claude Code's own tools mean.
import type {ToolCall, ToolResult} from './entry.js';

// The first of these that a call has says the most about it.
const subjectKeys = ['command', 'pattern', 'file_path', 'notebook_path', 'url', 'query', 'skill', 'subject', 'description', 'path', 'prompt'];

const numberedWithin = 4096;

export function startsRun({tool}: ToolCall): boolean {
	return tool === 'Agent' || tool === 'Task';
}

/** A subagent goes by its type, and `mcp__github__get_issue` by `github:get_issue`. */
export function toolName(call: ToolCall): string {
	return startsRun(call) ? `Agent ${call.input.subagent_type ?? 'general-purpose'}` : call.tool.replace(/^mcp__(.+?)__/, '$1:');
}

/** The name of the input that says what the call is about. */
export function subjectKey({input}: ToolCall): string | undefined {
	return subjectKeys.find(key => input[key]) ?? Object.keys(input)[0];
}

/** For a call that the user turned down, what they said instead, which may be nothing. */
export function refusalOf({isError, text}: ToolResult): string | undefined {
	if (!isError || !text.startsWith('The user doesn\'t want to')) {
		return undefined;
	}

	return /the user said:(.*)/s.exec(text)?.[1]!.trim() ?? '';
}

/**
Output without the numbers that Read and `cat -n` put before each line.
A result does not name its tool, so they are told from a column of figures by counting up in ones.
*/
export function withoutLineNumbers(text: string): string {
	const [, first, second] = /^ *(\d+)[\t→].*(?:\r?\n *(\d+)[\t→])?/m.exec(text.slice(0, numberedWithin)) ?? [];
	const isNumbered = second === undefined ? first === '1' : Number(second) === Number(first) + 1;
	return isNumbered ? text.replaceAll(/^ *\d+(?:[\t→]|$)/gm, '') : text;
}
