// Opens sessions in tmux, each at most once however many restores are running.
import {setTimeout} from 'node:timers/promises';
import {UserError, reasonFor} from '../basics/errors.js';
import type {Profile} from '../basics/profile.js';
import {minute, second} from '../basics/time.js';
import {isSettled} from './interrupted.js';
import {journalOf, settle} from './journal.js';
import {
	findClaude, launchFor, obstacleTo, type Launch,
} from './launch.js';
import {takeLock} from './lock.js';
import {putBack} from './pins.js';
import {profileOf} from './status.js';
import {ifPossible} from './store.js';
import {liveProcesses, readProcesses} from './traces.js';
import type {FleetSession, LiveProcess} from './types.js';
import {
	closeWindow, listWindows, openWindow, tmuxSession, type Window,
} from './windows.js';

export type Reopening = {
	session: FleetSession;
	outcome: 'opened' | 'already-open' | 'failed';
	pane?: string;
	launch?: Launch;
	/** Why it failed, in words that fit after a colon. */
	problem?: string;
};

// One that fails within this long stays interrupted. A slower failure still shows in its window.
const startUpTime = 3 * second;
const startUpPoll = 100;

export async function reopen(profiles: Profile[], sessions: FleetSession[], passedOn: string[]): Promise<Reopening[]> {
	const program = findClaude();
	const release = await lockOutOthers(profiles[0]!);
	try {
		const launchedAt = Date.now();
		const reopenings = sessions.map(session => {
			try {
				return openOne(profileOf(profiles, session), session, program, passedOn);
			} catch (error) {
				return {session, outcome: 'failed', problem: reasonFor(error)} satisfies Reopening;
			}
		});
		await watchStartUp(reopenings);
		for (const {session} of reopenings.filter(({outcome}) => outcome === 'opened')) {
			ifPossible(() => {
				settle(journalOf(profileOf(profiles, session).dataDir), session.id, {at: Math.max(launchedAt, session.interruption?.endedAt ?? 0)});
			});
		}

		return reopenings;
	} finally {
		release?.();
	}
}

async function lockOutOthers(profile: Profile): Promise<(() => void) | undefined> {
	// With a full or read-only data folder the sessions should still come back, and tmux still knows which are open.
	const release = await takeLock(profile, 'restore', minute).catch(() => () => undefined);
	if (!release) {
		throw new UserError('Another restore has been running for a minute.', 'Wait for it to end, then run this again.');
	}

	return release;
}

// What the caller knew may be minutes old, so whether it is open is asked again under the lock.
function openOne(profile: Profile, known: FleetSession, program: string, passedOn: string[]): Reopening {
	const live = liveProcesses(readProcesses(profile.claudeDir));
	const session = {...known, process: live.get(known.id)};
	const windows = listWindows().filter(({sessionId}) => sessionId === session.id);
	const open = windows.find(window => !window.hasEnded && !hasMovedOn(window, live));
	const obstacle = obstacleTo({session, passedOn});
	if (open ?? obstacle?.kind === 'already-open') {
		return {session, outcome: 'already-open', pane: open?.pane ?? (obstacle?.kind === 'already-open' ? obstacle.pane : undefined)};
	}

	if (session.interruption && isSettled(journalOf(profile.dataDir), session.id, session.interruption.endedAt)) {
		return {session, outcome: 'already-open'};
	}

	if (obstacle?.kind === 'expired' || (obstacle && session.cwd === undefined)) {
		return {session, outcome: 'failed', problem: obstacle.kind === 'expired' ? 'its transcript has expired' : 'its directory is not known'};
	}

	putBack(profile, session);
	const launch = {...launchFor({session, passedOn}), program};
	const pane = openWindow(session, launch);
	for (const window of windows.filter(({hasEnded}) => hasEnded)) {
		closeWindow(window);
	}

	const problem = obstacle && `its directory is gone. Try \`ccmuster resume ${session.id} --cwd DIR\``;
	return {
		session, outcome: obstacle ? 'failed' : 'opened', pane, launch, problem,
	};
}

/** After `/clear` or `/resume`, a window holds another session than the one it was opened for. */
function hasMovedOn({pane, sessionId}: Window, live: Map<string, LiveProcess>): boolean {
	return !live.has(sessionId) && [...live.values()].some(({tmux, isHeadless}) => !isHeadless && tmux?.startsWith(`${tmuxSession}:`) && tmux.endsWith(`.${pane}`));
}

async function watchStartUp(reopenings: Reopening[]): Promise<void> {
	let starting = reopenings.filter(({outcome}) => outcome === 'opened');
	for (const deadline = Date.now() + startUpTime; starting.length > 0 && Date.now() < deadline;) {
		await setTimeout(startUpPoll);
		const windows = new Map(listWindows().map(window => [window.pane, window]));
		for (const reopening of starting.filter(({pane}) => windows.get(pane!)?.hasEnded)) {
			reopening.outcome = 'failed';
			reopening.problem = 'Claude Code ended at once. Its window shows why';
		}

		starting = starting.filter(({session, outcome, pane}) => outcome === 'opened' && windows.has(pane!) && !liveProcesses(readProcesses(session.claudeDir)).has(session.id));
	}
}
