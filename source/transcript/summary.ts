import type {SessionKind, Tokens} from '../claude/records/message.js';
import {encodesTo} from '../claude/paths.js';
import type {SessionFacts} from '../claude/records/record.js';
import {asTitle, headline} from '../claude/records/user-text.js';
import type {Entry, FailureKind} from '../claude/records/entry.js';
import type {Todo} from '../claude/records/tools.js';
import type {ByteRange} from '../jsonl/salvage.js';

export type Ending = 'answered' | 'cut-off' | 'failed';

/** A call with no result yet. It looks the same whether it is running or waits for permission. */
export type PendingCall = {
	tool: string;
	/** The command, the file or the question, in one line. */
	text: string;
};

/** `expiresAt` is when Claude Code drops it, or when a schedule that fires once was to fire. */
export type Schedule = {cron: string; prompt: string; id?: string; expiresAt?: number};

/**
Older releases title a conversation with a `summary` record, which names the conversation's last message: its leaf.
That message may be in another file. `leaf` is the hash of its id.
*/
export type ForeignTitle = {leaf: number; text: string};

/** All that is known of a transcript without showing it. Times are milliseconds since the epoch. */
export type Summary = SessionFacts & {
	/** The text of a `summary` record whose leaf is in this file. */
	leafSummary?: string;
	/** The `summary` records whose leaf is in another file, to which the text belongs: see `claimTitle`. */
	foreignTitles?: ForeignTitle[];
	/** The first prompt. For a teammate, it is the task that the lead sent. */
	firstPrompt?: string;
	/** What the session is about, where the first prompt is only a greeting, a command or a link. */
	topic?: string;
	/** The first command, for a session in which no prompt was typed. */
	firstCommand?: string;
	/** How it was first launched. Absent while the file holds only bookkeeping. */
	kind?: SessionKind;
	isLastLaunchHeadless: boolean;
	/** It was started or last continued in the desktop app, which has its own period of clean-up. */
	isDesktop?: true;
	/** Whether its last writer left in an orderly way: no message follows the last `cost-state`. */
	exitedCleanly: boolean;
	/** The Claude Code release that wrote the last message. */
	version?: string;
	/** Each directory in the order first seen. */
	cwds: string[];
	/** The git branch at the last message. */
	branch?: string;
	/** The model that wrote the last response. */
	model?: string;
	startedAt?: number;
	lastActiveAt?: number;
	prompts: number;
	entries: number;
	filesEdited: number;
	/** The names of the last few files to be edited, newest first. */
	editedNames?: string[];
	tokens: Tokens;
	/** How many responses have no true count of their output. With any, `tokens.output` is too low to show. */
	uncountedResponses?: number;
	/** In US dollars, as Claude Code recorded it. */
	cost?: number;
	/** When `cost` began to be counted, and its last few values, each with the time of the message before it. */
	costSince?: number;
	costs?: Array<[at: number, total: number]>;
	forkOf?: string;
	/** The time of a fork's first response of its own. */
	forkedAt?: number;
	isAfterClear: boolean;
	/** The session that the records name: for a subagent run, its parent. */
	recordedId?: string;
	ending?: Ending;
	/** Why the last turn failed. It is present exactly when `ending` is `failed`. */
	failure?: FailureKind;
	/** The end of what Claude last said in the last turn, as plain text of at most 300 characters. */
	lastReply?: string;
	/** The sentence in which a finished turn's last paragraph asks something, if it does. */
	lastQuestion?: string;
	/** When the last turn was answered or failed. It is absent while a turn is open, and after one that was cut off. */
	turnEndedAt?: number;
	/** The error with which the API rejected the last few turns as invalid, and how many in a row. */
	rejection?: {error: string; turns: number};
	/** The offset of a record whose parent is missing. A resume gives Claude nothing from before it. */
	brokenLinkAt?: number;
	pending?: PendingCall;
	/** The offset of the pending call's record. */
	pendingSince?: number;
	/** How many calls were refused, by a person or by a permission rule. */
	denied?: number;
	/** Claude Code's last account of where the work stands, unless a prompt has followed it. */
	recap?: string;
	/** The size of the context that a resume reloads. */
	contextTokens?: number;
	/** The part of a fork's `cost` that its parent spent. It needs both summaries: see `getInheritedCost`. */
	inheritedCost?: number;
	/** The last list written with TodoWrite. The newer task tools keep theirs in `tasks/`. */
	todos?: Todo[];
	/** The schedules that were not deleted. `firingSchedules` leaves out those that have expired since. */
	schedules?: Schedule[];
	/** The descriptions of the background shells that were not seen to end. */
	backgroundShells?: string[];
	/** The team that it belongs to, or in which it has started a teammate. */
	teamName?: string;
	/** Its name in that team. The lead has none. */
	teamMember?: string;
	/** The commits that it made, by the short hashes that git printed. */
	commits?: string[];
	/** The URLs of pull requests that the conversation links to. */
	linkedPullRequests?: string[];
	/** Where the last compaction is. What lies before it is not in the context. */
	compactedAt?: number;
	/** Turns that a later prompt branched off before. */
	rewound: ByteRange[];
	/** The offsets of turns that were sent without sight of those before them, as two programs had the session open. */
	parallelTurns?: number[];
	/** Records that are in the file a second time. */
	repeats: ByteRange[];
	/** Where queued prompts start that no later record repeats. */
	undelivered: number[];
	/** Counts of the lines and records that were skipped. */
	faults: {damaged: number; oversized: number; unknown: number};
};

export function emptySummary(): Summary {
	return {
		isLastLaunchHeadless: false,
		exitedCleanly: false,
		cwds: [],
		prompts: 0,
		entries: 0,
		filesEdited: 0,
		tokens: {
			input: 0, output: 0, cacheRead: 0, cacheWrite: 0,
		},
		isAfterClear: false,
		rewound: [],
		repeats: [],
		undelivered: [],
		faults: {damaged: 0, oversized: 0, unknown: 0},
	};
}

export function getTitle({name, aiTitle, leafSummary, topic, firstPrompt, firstCommand}: Summary): string {
	const typed = firstPrompt === undefined ? firstCommand : headline(firstPrompt);
	return asTitle(name ?? aiTitle ?? leafSummary ?? topic ?? typed ?? 'Untitled session');
}

/** The schedules that start firing again if the session is resumed now. */
export function firingSchedules({schedules = []}: Pick<Summary, 'schedules'>, now: number): Schedule[] {
	return schedules.filter(({expiresAt}) => expiresAt === undefined || expiresAt > now).map(({cron, prompt}) => ({cron, prompt}));
}

/** The directory to resume in. A record's `cwd` follows every Bash `cd`, so the last one says little. */
export function getDirectory({relocatedCwd, cwds}: Summary, folder: string): string | undefined {
	return relocatedCwd ?? (cwds.length > 1 ? cwds.find(cwd => encodesTo(cwd, folder)) : undefined) ?? cwds[0];
}

export function isRewound(summary: Summary, offset: number): boolean {
	return isInRanges(summary.rewound, offset);
}

/** False for an entry that repeats another: a copied record, or a queued prompt that was later sent. */
export function isShown(summary: Summary, entry: Entry): boolean {
	return entry.kind === 'queued' ? summary.undelivered.includes(entry.start) : !isInRanges(summary.repeats, entry.start);
}

function isInRanges(ranges: ByteRange[], offset: number): boolean {
	return ranges.some(([start, end]) => offset >= start && offset < end);
}
