import type {Session} from '../catalog/session.js';

export type SessionState = 'running' | 'interrupted' | 'closed' | 'expired';

/** The live Claude Code process that has a session open. */
export type LiveProcess = {
	pid: number;
	status: 'busy' | 'idle';
	isBackground: boolean;
	isHeadless: boolean;
	/** Its pane, as `session:@window.%pane`. */
	tmux?: string;
};

export type Interruption = {
	reason: 'killed' | 'shutdown';
	isCertain: boolean;
	endedAt: number;
};

/** A session with what is true of it right now. Computed when asked, never indexed. */
export type FleetSession = Session & {
	state: SessionState;
	process?: LiveProcess;
	interruption?: Interruption;
	isPinned: boolean;
	/** Pinned with `--restore`: every restore reopens it. */
	isAlwaysRestored: boolean;
	/** A service runs it, so `restore` leaves it alone. */
	isSupervised: boolean;
	/** When Claude Code's sweep may delete it. Absent when it is pinned or already gone. */
	expiresAt?: number;
};
