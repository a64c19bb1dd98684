import type {SessionActivity, Session} from '../catalog/session.js';
import type {PidFile, WaitingFor} from '../claude/state/pid-files.js';
import type {Task} from '../claude/state/tasks.js';
import type {TeamMessage} from '../claude/state/teams.js';

export type SessionState = 'running' | 'interrupted' | 'closed' | 'expired';

/** The live Claude Code process that has a session open. */
export type LiveProcess = Pick<PidFile, 'pid' | 'status' | 'waitingFor' | 'statusSince' | 'isBackground' | 'isHeadless' | 'tmux'>;

/** A prompt, question or dialog that blocks a session. */
export type Wait = {for: WaitingFor; since?: number};

/** Why a session needs the user. docs/status.md has the rules. */
export type Need = {
	kind: 'permission' | 'answer' | 'failed' | 'unfinished' | 'unseen';
	/** When it began. With the session's id, this tells it from the session's earlier and later needs. */
	since?: number;
	/** An open prompt or dialog is not: it leaves only when it is answered. */
	isDismissible: boolean;
};

export type Interruption = {
	reason: 'killed' | 'shutdown';
	isCertain: boolean;
	/** A kill leaves no record of its time, so a killed session has its last sign of life here. */
	endedAt: number;
	/** What it was waiting for when it was killed. */
	waitingFor?: WaitingFor;
	/** The tmux session that it was killed in. */
	tmuxSession?: string;
};

export type PinProblem = 'behind' | 'incomplete';

export type Team = {
	name: string;
	/** The lead's session id, unless its transcript is gone. */
	lead?: string;
	/** This session's name in the team. The lead has none. */
	member?: string;
	/** The names of the teammates. */
	members: string[];
	unread: TeamMessage[];
};

/** What a resume does with the flags of the session's last launch. */
export type Replay = {
	replayed: string[];
	/** Flags that it leaves out: a permission bypass, inline JSON, a path that is gone, or one that we do not know. */
	withheld: string[];
	/** When the launch was not seen, the session may have had restrictions that we know nothing of. */
	isLaunchKnown: boolean;
};

/** A session with what is true of it right now. Computed when asked, never indexed. */
export type FleetSession = Session & {
	state: SessionState;
	process?: LiveProcess;
	/** A background job can wait after its process has ended. */
	wait?: Wait;
	need?: Need;
	interruption?: Interruption;
	/** A lead that waits on behalf of a teammate has that teammate's call. */
	pending?: Session['pending'] & {teammate?: string};
	tasks: Task[];
	team?: Team;
	/** `name` and `title` are ours, and the next resume hands the name over to Claude Code. */
	isRenamed: boolean;
	isHidden: boolean;
	/** Archived in Claude Code. The picker treats it as hidden. */
	isArchived: boolean;
	isPinned: boolean;
	pinTrouble?: PinProblem;
	/** Pinned with `--restore`: every restore reopens it. */
	isAlwaysRestored: boolean;
	/** A service runs it, so `restore` leaves it alone. */
	isSupervised: boolean;
	/** What resuming it would do. Only `withResumePlan` and `restoreCandidates` fill it in. */
	resumePlan?: Replay & {isDirectoryGone: boolean};
	/** It was started with `--agent`, and that agent's MEMORY.md has changed since. Only `withStaleMemoryCheck` fills it in. */
	hasStaleMemory?: boolean;
	/** When Claude Code's sweep may delete it. Absent when it is pinned or already gone. */
	expiresAt?: number;
};

/** Where the fleet gets sessions from. It asks for as few as it can. */
export type SessionSource = {
	/** The mtime of every transcript under `projects/`. */
	modifiedTimes(claudeDir: string): number[];
	modifiedSince(claudeDir: string, time: number): SessionActivity[];
	withIds(ids: string[]): Session[];
};
