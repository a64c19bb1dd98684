// What the summariser keeps of a call or a result until its other half comes. Both are saved with the index, so they are short.
import type {Effects} from '../claude/records/effects.js';
import type {ToolCall, ToolResult} from '../claude/records/entry.js';
import type {Message} from '../claude/records/message.js';
import {getBackgroundWork, getCommand, getNoteRead, subjectText} from '../claude/records/tools.js';
import {announcedCommits, loggedCommits, type NamedCommit} from './git-output.js';
import type {PendingCall} from './summary.js';

/** A call that changed a file, or read a Markdown file, and did not fail. */
export type FileEdit = {
	path: string;
	callId: string;
	/** The offset of the call's record. */
	start: number;
	timestamp?: number;
	/** The session that made the call. In a fork it may be the parent. */
	origin?: string;
};

type CallSource = {
	start: number;
	/** False for a call by a subagent, in an old transcript that holds its runs too. */
	isOwn: boolean;
	/** A fork copied the call from its parent. */
	isInherited: boolean;
};

export type TrackedCall = PendingCall & CallSource & {
	callId: string;
	/** The conversation went on without its result, so it is no longer pending. */
	isAbandoned?: true;
	edit?: FileEdit;
	noteRead?: FileEdit;
	/** What a background shell or a schedule is for. */
	label: string;
	cron?: string;
	/** The id of the shell, task or schedule that it acts on. */
	target?: string;
	runsGit: boolean;
	/** A command that commits and then prints the log. A row of the log is its own if it holds the row's subject. */
	commitCommand?: string;
	opensPullRequest: boolean;
};

export type TrackedResult = {
	callId: string;
	isOwn: boolean;
	isError: boolean;
	isDenied: boolean;
	/** Its text is the status of a background task that has ended. */
	reportsEnd: boolean;
	effects: Effects;
	announcedCommits: string[];
	loggedCommits: NamedCommit[];
	pullRequests: string[];
};

const lineLength = 200;
const commandLength = 16_000;
const logRowsKept = 20;

const pullRequestLink = /https?:\/\/[\w.:-]+\/[\w./-]{1,200}?\/(?:pull|merge_requests|pull-requests)\/\d+/g;
// Older releases mark a denial only by its wording.
const olderDenial = /^(?:Claude requested permissions to|Permission to use .* (?:has been|was) (?:auto-)?denied)/;

export function toTrackedCall(call: ToolCall, {timestamp, origin, sessionId}: Message, source: CallSource): TrackedCall {
	const {callId, tool, edit} = call;
	const command = getCommand(call) ?? '';
	const note = getNoteRead(call);
	const {label = '', cron, target} = getBackgroundWork(call);
	const use = (path: string): FileEdit => ({path, callId, start: source.start, timestamp, origin: origin ?? sessionId});
	return {
		callId,
		tool,
		// On Node 20, a literal that begins with a spread is ten times slower.
		...source,
		text: oneLine(subjectText(call)),
		edit: edit && use(edit.path),
		noteRead: note === undefined ? undefined : use(note),
		label: oneLine(label),
		cron: cron && oneLine(cron),
		target: target?.slice(0, lineLength),
		runsGit: /\bgit\b/.test(command),
		commitCommand: command.includes(' commit ') && command.includes('git log') ? command.slice(0, commandLength) : undefined,
		opensPullRequest: /\b[pm]r create\b/.test(command),
	};
}

/** Most output is never searched for commits and links, since its `call` shows that there are none. */
export function toTrackedResult(result: ToolResult, {effects = {}}: Message, isOwn: boolean, call: TrackedCall | undefined): TrackedResult {
	const {callId, text, isError, isDeclined} = result;
	const {runsGit = true, opensPullRequest = true} = call ?? {};
	return {
		callId,
		isOwn,
		isError,
		isDenied: isError && (effects.isDenied === true || isDeclined === true || olderDenial.test(text.slice(0, 1000))),
		reportsEnd: /^(?:completed|failed|killed|stopped)\b/.test(text),
		effects,
		announcedCommits: runsGit ? announcedCommits(text).map(({sha}) => sha) : [],
		loggedCommits: runsGit ? loggedCommits(text).slice(0, logRowsKept) : [],
		pullRequests: opensPullRequest ? findPullRequests(text) : [],
	};
}

export function findPullRequests(text: string): string[] {
	return text.includes('://') ? text.match(pullRequestLink) ?? [] : [];
}

export function oneLine(text: string): string {
	// Every tool call passes through here, and it is much quicker to leave single spaces alone.
	const line = text.slice(0, lineLength * 2).replaceAll(/\s{2,}|[^\S ]/g, ' ').trim();
	return (line.length > lineLength ? `${line.slice(0, lineLength - 1)}…` : line).toWellFormed();
}
