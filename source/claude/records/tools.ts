// What the inputs and results of Claude Code's own tools mean.
import {asArray, asObject, asText} from '../../basics/json.js';
import type {Content, ToolCall} from './entry.js';

export type Todo = {subject: string; status: 'pending' | 'in_progress' | 'completed'};

// A call's subject is the first of these inputs that it has.
const subjectKeys = ['command', 'pattern', 'file_path', 'notebook_path', 'url', 'query', 'skill', 'subject', 'description', 'path', 'prompt'];

// The subjects of the tools for which no single input says what the call is about.
const subjects = new Map<string, (call: ToolCall) => string | undefined>([
	['AskUserQuestion', ({input}) => input.questions?.split('\n').filter(row => !row.startsWith('- ')).join(' ')],
	['ExitPlanMode', ({input}) => /^[#\s]*(.*)/.exec(input.plan ?? '')?.[1]],
	['SendMessage', ({input}) => `to ${input.to ?? input.recipient ?? 'the team'}: ${input.message ?? input.content ?? ''}`],
	['TaskUpdate', taskUpdateText],
	['CronCreate', ({input}) => `${input.cron ?? ''}: ${input.prompt ?? ''}`],
	['Workflow', ({input}) => input.name ?? workflowName(input.script ?? '') ?? input.description ?? input.scriptPath ?? 'a script'],
	['TodoWrite', call => describeProgress(getTodos(call) ?? [])],
]);

const checkboxes = {pending: '[ ]', in_progress: '[~]', completed: '[x]'};
const statuses = ['in_progress', 'completed'] as const;

const numberingSampleLength = 4096;

export function startsRun({tool}: ToolCall): boolean {
	return tool === 'Agent' || tool === 'Task';
}

/** On Windows, Claude Code runs commands with a PowerShell tool, which takes the same input as Bash. */
export function runsShell({tool}: ToolCall): boolean {
	return tool === 'Bash' || tool === 'PowerShell';
}

/** The command line, for a call that runs one. */
export function getCommand({input}: ToolCall): string | undefined {
	return input.command;
}

/** The file that a Read call reads, if it is Markdown. Any such file may be a note, as memory can be kept in any folder. */
export function getNoteRead({tool, input: {file_path: file}}: ToolCall): string | undefined {
	return tool === 'Read' && file?.endsWith('.md') ? file : undefined;
}

/** The agent that a call asks for and the title that it gives the run. */
export function getRunRequest({input}: ToolCall): {agent?: string; description?: string} {
	return {agent: input.subagent_type, description: input.description};
}

/**
What a call says of the background shell or the schedule that it starts, checks or stops.
`label` is what that is for, and `target` is the id of an existing one.
*/
export function getBackgroundWork({input}: ToolCall): {label?: string; cron?: string; target?: string} {
	return {label: input.description ?? input.prompt, cron: input.cron, target: input.task_id ?? input.shell_id ?? input.bash_id ?? input.id};
}

/** The id of the task that a TaskUpdate changes. */
export function getUpdatedTask({tool, input}: ToolCall): string | undefined {
	return tool === 'TaskUpdate' ? input.taskId : undefined;
}

/** The list that a TodoWrite writes, as Markdown. */
export function getChecklist({tool, input}: ToolCall): string | undefined {
	return tool === 'TodoWrite' ? input.todos : undefined;
}

/** A TodoWrite with only the rows that are not in an earlier list. */
export function withoutChecklistRows<Call extends ToolCall>(call: Call, earlier: string): Call {
	const earlierRows = new Set(earlier.split('\n'));
	const rows = getChecklist(call)?.split('\n').filter(row => !earlierRows.has(row)) ?? [];
	return {...call, input: {todos: rows.join('\n')}};
}

/** A subagent goes by its type, and `mcp__github__get_issue` by `github:get_issue`. */
export function toolName(call: ToolCall): string {
	return startsRun(call) ? `Agent ${call.input.subagent_type ?? 'general-purpose'}` : call.tool.replace(/^mcp__(.+?)__/, '$1:');
}

/** The name of the input that says what the call is about. */
export function subjectKey({input}: ToolCall): string | undefined {
	return subjectKeys.find(key => input[key]) ?? Object.keys(input)[0];
}

/** The values of a call's input, less `true` and `false`, which nobody searches for. */
export function inputTexts({input}: ToolCall): string[] {
	return Object.values(input).filter(value => value !== 'true' && value !== 'false');
}

export function subjectText(call: ToolCall): string {
	return subjects.get(call.tool)?.(call) ?? call.input[subjectKey(call) ?? ''] ?? '';
}

// A workflow's script begins `export const meta = {name: 'review-pr', …}`.
function workflowName(script: string): string | undefined {
	return /\bmeta\s*=\s*{.*?\bname["']?:\s*["'`]([^"'`\n]+)/s.exec(script.slice(0, 2000))?.[1];
}

// The task's subject comes last, as the end is what a narrow screen cuts off.
function taskUpdateText({input: {taskId = '?', status, owner, addBlockedBy, subject}, task}: ToolCall): string {
	const blockers = addBlockedBy && `waits for #${addBlockedBy.replaceAll('\n', ', #')}`;
	const change = [`#${taskId}`, status?.replace('_', ' '), blockers, owner && `(${owner})`].filter(Boolean).join(' ');
	return [change, subject ?? task].filter(Boolean).join(': ');
}

/** The subject of the task with this id, if this is where it was created or renamed. */
export function taskSubjectIn(content: Content, id: string): string | undefined {
	if (content.kind === 'call') {
		return getUpdatedTask(content) === id ? content.input.subject : undefined;
	}

	const opening = `Task #${id} created successfully: `;
	return content.kind === 'result' && content.text.startsWith(opening) ? content.text.slice(opening.length) : undefined;
}

/** What a call puts before the user, as Markdown: a plan, questions or a checklist. */
export function presentedText({tool, input}: ToolCall): string | undefined {
	if (tool === 'TodoWrite' || tool === 'AskUserQuestion') {
		return asText(input.todos ?? input.questions);
	}

	return tool === 'ExitPlanMode' ? asText(input.plan) : undefined;
}

export function checklistText(todos: unknown[]): string {
	return todos.map(todo => asObject(todo))
		.map(({content, status}) => `- ${checkboxes[statuses.find(known => known === status) ?? 'pending']} ${onOneLine(content)}`)
		.join('\n');
}

export function getTodos(call: ToolCall): Todo[] | undefined {
	const rows = getChecklist(call)?.split('\n').filter(row => row.startsWith('- ['));
	return rows?.map(row => ({subject: row.slice(6), status: statuses.find(status => row.startsWith(checkboxes[status], 2)) ?? 'pending'}));
}

function describeProgress(todos: Todo[]): string {
	return `${todos.filter(({status}) => status === 'completed').length} of ${todos.length} done`;
}

/** Each question, with its options in a list under it. */
export function questionsText(questions: unknown[]): string {
	const optionText = ({label, description}: Record<string, unknown>) => `- ${[onOneLine(label), onOneLine(description)].filter(Boolean).join(': ')}`;
	return questions.map(question => asObject(question))
		.map(({question, options}) => [onOneLine(question), ...asArray(options).map(option => optionText(asObject(option)))].join('\n'))
		.join('\n\n');
}

function onOneLine(value: unknown): string {
	return asText(value)?.replaceAll(/\s+/g, ' ').trim() ?? '';
}

/**
Output without the numbers that Read and `cat -n` put before each line.
A result does not name its tool, so they are told from a column of figures by counting up in ones.
*/
export function withoutLineNumbers(text: string): string {
	const [, first, second] = /^ *(\d+)[\t→].*(?:\r?\n *(\d+)[\t→])?/m.exec(text.slice(0, numberingSampleLength)) ?? [];
	const isNumbered = second === undefined ? first === '1' : Number(second) === Number(first) + 1;
	return isNumbered ? text.replaceAll(/^ *\d+(?:[\t→]|$)/gm, '') : text;
}
