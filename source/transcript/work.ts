// Where a session's work stands: the call that is pending, and the files, commits, shells and schedules that the others left.
import {hashText} from '../basics/hash.js';
import type {CallPair, Unpaired} from '../claude/records/call-tracker.js';
import type {Content} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import {getTodos} from '../claude/records/tools.js';
import {pushBounded} from './bounded-list.js';
import {findPullRequests, oneLine, type TrackedCall, type TrackedResult} from './calls.js';
import type {Summary} from './summary.js';

export type WorkState = {
	summary: Summary;
	unpaired: Unpaired<TrackedCall, TrackedResult>;
	/** The hashes of the paths of edited files. */
	editedPaths: number[];
	shells?: Array<{id: string; description: string}>;
};

const recapLength = 1000;
const fileNameLength = 60;
const remembered = {
	fileNames: 6, shells: 16, schedules: 50, todos: 50, commits: 500, pullRequests: 20,
};

const shellStoppingTools = new Set(['TaskStop', 'KillShell', 'KillBash']);

/** Takes what one entry says by itself. What takes both a call and its result is for `addCompletedCall`. */
export function trackWork(state: WorkState, content: Content, message: Message): void {
	const {summary} = state;
	if (content.kind === 'call') {
		const todos = getTodos(content)?.slice(0, remembered.todos);
		summary.todos = todos?.map(todo => ({...todo, subject: oneLine(todo.subject)})) ?? summary.todos;
	} else if (content.kind === 'notice' && content.isRecap) {
		summary.recap = content.text.slice(0, recapLength).toWellFormed();
	} else if (content.kind === 'notice' && content.endedTask !== undefined) {
		endShell(state, content.endedTask);
	} else if (content.kind !== 'thinking' && content.kind !== 'output' && content.kind !== 'result' && 'text' in content) {
		addPullRequests(summary, findPullRequests(content.text));
	}

	if (abandonsOpenCalls(content, message)) {
		for (const call of state.unpaired.calls) {
			call.isAbandoned = true;
		}
	}
}

export function addCompletedCall(state: WorkState, {call, result}: CallPair<TrackedCall, TrackedResult>): void {
	const {summary} = state;
	if (call.edit && !result.isError) {
		countEditedFile(state, call.edit.path);
	}

	if (!call.isOwn) {
		return;
	}

	if (!result.isError) {
		trackSchedules(summary, call, result);
		trackShells(state, call, result);
	}

	if (!call.isInherited) {
		addResultFacts(summary, result);
		// Older releases record a commit only in what git printed.
		addCommits(summary, call.runsGit ? result.announcedCommits : []);
		const quietCommits = result.loggedCommits.filter(({subject}) => subject !== '' && call.commitCommand?.includes(subject));
		addCommits(summary, quietCommits.map(({sha}) => sha));
		addPullRequests(summary, call.opensPullRequest ? result.pullRequests : []);
	}
}

export function endShell(state: WorkState, id: string | undefined): void {
	state.shells &&= state.shells.filter(shell => shell.id !== id);
}

export function summarizeWork({summary, unpaired, shells = []}: WorkState): Summary {
	const call = unpaired.calls.find(({isOwn, isAbandoned}) => isOwn && !isAbandoned);
	const withWork = {
		...summary,
		pending: call && {tool: call.tool, text: call.text},
		pendingSince: call?.start,
		backgroundShells: unlessEmpty(shells.map(({description}) => description)),
		schedules: unlessEmpty(summary.schedules),
		todos: unlessEmpty(summary.todos),
	};
	// These go into the copy alone, since each is counted for good if its call comes later.
	for (const result of unpaired.results.filter(({isOwn}) => isOwn)) {
		addResultFacts(withWork, result);
	}

	return withWork;
}

function abandonsOpenCalls(content: Content, {response}: Message): boolean {
	return (content.kind === 'prompt' && !content.isMidTurn)
		|| (content.kind === 'command' && content.isCustom)
		|| (content.kind === 'reply' && !response?.callsTools)
		|| (content.kind === 'notice' && content.notice === 'interrupted');
}

function countEditedFile({summary, editedPaths}: WorkState, path: string): void {
	const hash = hashText(path);
	if (!editedPaths.includes(hash)) {
		summary.filesEdited = editedPaths.push(hash);
		const name = path.split(/[\\/]/).at(-1)!.slice(0, fileNameLength).toWellFormed();
		summary.editedNames = [name, ...summary.editedNames ?? []].slice(0, remembered.fileNames);
	}
}

/** What a result says even if its call is missing. */
function addResultFacts(summary: Summary, {isDenied, effects}: TrackedResult): void {
	if (isDenied) {
		summary.denied = (summary.denied ?? 0) + 1;
	}

	summary.teamName = effects.team ?? summary.teamName;
	addCommits(summary, effects.commit === undefined ? [] : [effects.commit]);
}

function trackSchedules(summary: Summary, {tool, cron = '', label, target}: TrackedCall, {effects: {schedule}}: TrackedResult): void {
	if (tool === 'CronCreate' && schedule) {
		summary.schedules ??= [];
		pushBounded(summary.schedules, {cron, prompt: label, ...schedule}, remembered.schedules);
	} else if (tool === 'CronDelete') {
		summary.schedules &&= summary.schedules.filter(({id}) => id !== target);
	}
}

function trackShells(state: WorkState, call: TrackedCall, {effects: {shell}, reportsEnd}: TrackedResult): void {
	const isStatusCheck = call.tool === 'TaskOutput' || call.tool === 'BashOutput';
	if (shell !== undefined && !call.isInherited) {
		state.shells ??= [];
		pushBounded(state.shells, {id: shell, description: call.label || call.text}, remembered.shells);
	} else if (shellStoppingTools.has(call.tool) || (isStatusCheck && reportsEnd)) {
		endShell(state, call.target);
	}
}

function addCommits(summary: Summary, hashes: string[]): void {
	summary.commits = withAll(summary.commits, hashes, remembered.commits);
}

function addPullRequests(summary: Summary, urls: string[]): void {
	summary.linkedPullRequests = withAll(summary.linkedPullRequests, urls, remembered.pullRequests);
}

function withAll(known: string[] | undefined, found: string[], limit: number): string[] | undefined {
	return found.length === 0 ? known : [...new Set([...known ?? [], ...found])].slice(-limit);
}

function unlessEmpty<Item>(list: Item[] | undefined): Item[] | undefined {
	return list?.length ? list : undefined;
}
