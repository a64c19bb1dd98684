// Where the work stands: the calls that are open, and what the others left behind.
import type {Effects} from '../claude/records/effects.js';
import type {Content, ToolCall, ToolResult} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import {subjectText, getTodos} from '../claude/records/tools.js';
import {pushBounded} from './bounded-list.js';
import type {PendingCall, Summary} from './summary.js';

/** `input` holds only what the call's result will need. */
type OpenCall = PendingCall & {
	callId: string;
	isInherited: boolean;
	input: {label: string; cron?: string; target?: string};
	runsGit: boolean;
	opensPullRequest: boolean;
};

export type WorkState = {summary: Summary; openCalls?: OpenCall[]; shells?: Array<{id: string; description: string}>};

const lineLength = 200;
const recapLength = 1000;
const remembered = {
	calls: 32, shells: 16, schedules: 50, todos: 50, commits: 500, pullRequests: 20,
};

const pullRequestLink = /https?:\/\/[\w.:-]+\/[\w./-]{1,200}?\/(?:pull|merge_requests|pull-requests)\/\d+/g;
const commitLine = /^\[[^\]\n]{1,200} ([\da-f]{7,40})] /gm;
const olderDenial = /^(?:Claude requested permissions to|Permission to use .* (?:has been|was) (?:auto-)?denied)/;

/** `isInherited` marks what a fork copied from its parent. */
export function trackWork(state: WorkState, content: Content, message: Message, isInherited: boolean): void {
	const {summary} = state;
	if (content.kind === 'call') {
		state.openCalls ??= [];
		pushBounded(state.openCalls, openCall(content, isInherited), remembered.calls);
		summary.todos = getTodos(content)?.slice(0, remembered.todos).map(todo => ({...todo, subject: oneLine(todo.subject)})) ?? summary.todos;
	} else if (content.kind === 'result') {
		addResult(state, content, message);
	} else if (content.kind === 'notice' && content.isRecap) {
		summary.recap = content.text.slice(0, recapLength).toWellFormed();
	} else if (content.kind === 'notice' && content.endedTask !== undefined) {
		endShell(state, content.endedTask);
	} else if (content.kind !== 'thinking' && content.kind !== 'output' && 'text' in content) {
		addLinks(summary, content.text);
	}

	if (leavesCallsBehind(content, message)) {
		state.openCalls = undefined;
	}
}

export function endShell(state: WorkState, id: string | undefined): void {
	state.shells &&= state.shells.filter(shell => shell.id !== id);
}

export function summarizeWork({summary, openCalls = [], shells = []}: WorkState): Partial<Summary> {
	const [call] = openCalls;
	return {
		pending: call && {tool: call.tool, text: call.text},
		backgroundShells: unlessEmpty(shells.map(({description}) => description)),
		schedules: unlessEmpty(summary.schedules),
		todos: unlessEmpty(summary.todos),
	};
}

function leavesCallsBehind(content: Content, {response}: Message): boolean {
	return (content.kind === 'prompt' && !content.isMidTurn)
		|| (content.kind === 'command' && content.isCustom)
		|| (content.kind === 'reply' && !response?.callsTools)
		|| (content.kind === 'notice' && content.notice === 'interrupted');
}

function openCall(call: ToolCall, isInherited: boolean): OpenCall {
	const {callId, tool, input} = call;
	const command = input.command ?? '';
	return {
		callId,
		tool,
		text: oneLine(subjectText(call)),
		isInherited,
		input: {
			label: oneLine(input.description ?? input.prompt ?? ''),
			cron: input.cron && oneLine(input.cron),
			target: (input.task_id ?? input.shell_id ?? input.bash_id ?? input.id)?.slice(0, lineLength),
		},
		runsGit: /\bgit\b/.test(command),
		opensPullRequest: /\b[pm]r create\b/.test(command),
	};
}

function addResult(state: WorkState, result: ToolResult, {effects = {}}: Message): void {
	const {summary, openCalls = []} = state;
	const index = openCalls.findIndex(({callId}) => callId === result.callId);
	const [call] = index === -1 ? [] : openCalls.splice(index, 1);
	if (call && !result.isError) {
		trackSchedules(summary, call, effects);
		trackShells(state, call, result, effects);
	}

	if (call?.isInherited) {
		return;
	}

	if (result.isError && (effects.isDenied === true || result.isDeclined === true || olderDenial.test(result.text.slice(0, 1000)))) {
		summary.denied = (summary.denied ?? 0) + 1;
	}

	summary.teamName = effects.team ?? summary.teamName;
	addHistory(summary, call, result, effects);
}

function addHistory(summary: Summary, call: OpenCall | undefined, result: ToolResult, effects: Effects): void {
	// Older releases record a commit only in what git printed.
	const printed = call?.runsGit ? [...result.text.matchAll(commitLine)].map(match => match[1]!) : [];
	summary.commits = withAll(summary.commits, effects.commit === undefined ? printed : [...printed, effects.commit], remembered.commits);
	if (call?.opensPullRequest) {
		addLinks(summary, result.text);
	}
}

function trackSchedules(summary: Summary, {tool, input}: OpenCall, {schedule}: Effects): void {
	if (tool === 'CronCreate' && schedule) {
		summary.schedules ??= [];
		pushBounded(summary.schedules, {cron: input.cron ?? '', prompt: input.label, ...schedule}, remembered.schedules);
	} else if (tool === 'CronDelete') {
		summary.schedules &&= summary.schedules.filter(({id}) => id !== input.target);
	}
}

function trackShells(state: WorkState, call: OpenCall, {text}: ToolResult, {shell}: Effects): void {
	const {tool, input} = call;
	const isReport = tool === 'TaskOutput' || tool === 'BashOutput';
	if (shell !== undefined && !call.isInherited) {
		state.shells ??= [];
		pushBounded(state.shells, {id: shell, description: input.label || call.text}, remembered.shells);
	} else if (['TaskStop', 'KillShell', 'KillBash'].includes(tool) || (isReport && /^(?:completed|failed|killed|stopped)\b/.test(text))) {
		endShell(state, input.target);
	}
}

function addLinks(summary: Summary, text: string): void {
	if (text.includes('://')) {
		summary.linkedPullRequests = withAll(summary.linkedPullRequests, text.match(pullRequestLink) ?? [], remembered.pullRequests);
	}
}

function withAll(known: string[] | undefined, found: string[], limit: number): string[] | undefined {
	return found.length === 0 ? known : [...new Set([...known ?? [], ...found])].slice(-limit);
}

function unlessEmpty<Item>(list: Item[] | undefined): Item[] | undefined {
	return list?.length ? list : undefined;
}

function oneLine(text: string): string {
	const line = text.slice(0, lineLength * 2).replaceAll(/\s+/g, ' ').trim();
	return (line.length > lineLength ? `${line.slice(0, lineLength - 1)}…` : line).toWellFormed();
}
