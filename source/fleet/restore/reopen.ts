// Opens sessions in windows, each at most once however many restores are running.
import {setTimeout} from 'node:timers/promises';
import {UserError, describeError} from '../../basics/errors.js';
import type {Profile} from '../../config/profile.js';
import {minute, second} from '../../basics/time.js';
import {
	findClaude, planLaunch, findResumeObstacle, type ResumeObstacle,
} from '../launch/launch.js';
import {takeLock} from '../lock.js';
import {putBack} from '../pins/pins.js';
import {findProfile} from '../status/fleet.js';
import {ignoreErrors} from '../record-store.js';
import type {FleetSession, LiveProcess} from '../types.js';
import {liveProcesses, readProcesses} from './evidence.js';
import {runOpenCommand, type OpenCommandRun} from './open-command.js';
import {openJournal, markHandled, type Journal} from './journal.js';
import {isHandled} from './interruption-journal.js';
import type {RestoreDestination} from './destination.js';
import {
	closeWindow, defaultTmuxSession, cancelCommand, listWindows, openWindow, type TmuxWindow,
} from './tmux-windows.js';

export type Reopening = {
	session: FleetSession;
	outcome: 'opened' | 'already-open' | 'failed';
	pane?: string;
	/** Why it failed, in words that fit after a colon. */
	problem?: string;
};

type Attempt = Reopening & {opener?: OpenCommandRun; startedAt?: number};

// A session that fails within this long stays interrupted. A slower failure still shows in its window.
const startUpTime = 3 * second;
// How long a window's shell gets to run the command. At login, a dozen shells may be reading their profiles at once.
const shellTimeout = 30 * second;
const pollInterval = 100;

export async function reopen(profiles: Profile[], sessions: FleetSession[], passedOn: string[], destination: RestoreDestination): Promise<Reopening[]> {
	const program = findClaude();
	const release = await takeRestoreLock(profiles[0]!);
	try {
		const launchedAt = Date.now();
		const attempts: Attempt[] = [];
		for (const session of sessions) {
			attempts.push(await openOne(findProfile(profiles, session), session, {program, passedOn, destination})
				.catch((error: unknown) => ({session, outcome: 'failed', problem: describeError(error)})));
		}

		await watchStartUp(attempts);
		for (const {session} of attempts.filter(({outcome}) => outcome === 'opened')) {
			ignoreErrors(() => {
				markHandled(openJournal(findProfile(profiles, session).dataDir), session.id, {at: Math.max(launchedAt, session.interruption?.endedAt ?? 0)});
			});
		}

		return attempts;
	} finally {
		release();
	}
}

async function takeRestoreLock(profile: Profile): Promise<() => void> {
	// With a full or read-only data folder the sessions should still come back, and tmux still knows which are open.
	const release = await takeLock(profile, 'restore', minute).catch(() => () => undefined);
	if (!release) {
		throw new UserError('Another restore has been running for a minute.', 'Wait for it to end, then run this again.');
	}

	return release;
}

// The checklist may have been on screen for minutes, so this checks again, under the lock, whether the session is open.
async function openOne(
	profile: Profile,
	known: FleetSession,
	{program, passedOn, destination}: {program: string; passedOn: string[]; destination: RestoreDestination},
): Promise<Attempt> {
	const journal = openJournal(profile.dataDir);
	const live = liveProcesses(readProcesses(profile.claudeDir));
	// A teammate has no pid file.
	const session = {...known, process: live.get(known.id) ?? (known.team?.member === undefined ? undefined : known.process)};
	const windows = 'layout' in destination ? listWindows().filter(({sessionId}) => sessionId === session.id) : [];
	// A restore that was stopped while it waited may have left a window in which nothing started.
	const unstarted = new Set(windows.filter(window => !window.hasEnded && window.pid === undefined && cancelCommand(window)));
	const open = windows.find(window => !window.hasEnded && !unstarted.has(window) && !holdsAnotherSession(window, live));
	const obstacle = findResumeObstacle({session, passedOn});
	if (obstacle?.kind === 'already-open') {
		return {session, outcome: 'already-open', pane: open?.pane ?? obstacle.pane};
	}

	if (open ?? (session.interruption && isHandled(journal, session.id, session.interruption.endedAt))) {
		return {session, outcome: 'already-open', pane: open?.pane};
	}

	if (obstacle) {
		return {session, outcome: 'failed', problem: describeObstacle(session, obstacle)};
	}

	putBack(profile, session);
	const launch = {...planLaunch({session, passedOn, claudeDir: profile.spelling}), program};
	if ('openCommand' in destination) {
		return {session, outcome: 'opened', opener: await runOpenCommand(destination.openCommand, launch)};
	}

	const pane = openWindow(session, launch, destination.layout === 'original' ? originalTmuxSession(journal, session) : defaultTmuxSession);
	for (const window of windows.filter(({isAbandoned}) => isAbandoned)) {
		closeWindow(window);
	}

	return {session, outcome: 'opened', pane};
}

function originalTmuxSession(journal: Journal, {id, interruption}: FleetSession): string {
	return interruption?.tmuxSession ?? journal.flags.read(id)?.tmuxSession ?? defaultTmuxSession;
}

function describeObstacle({id, cwd}: FleetSession, obstacle: ResumeObstacle): string {
	return obstacle.kind === 'expired'
		? 'its transcript has expired'
		: `its directory is ${cwd === undefined ? 'not known' : 'gone'}. Try \`ccmuster resume ${id} --cwd DIR\``;
}

/** After `/clear` or `/resume`, a window holds another session than the one it was opened for. */
function holdsAnotherSession({pane, sessionId, pid}: TmuxWindow, live: Map<string, LiveProcess>): boolean {
	return !live.has(sessionId) && [...live.values()].some(other => !other.isHeadless && (other.pid === pid || other.tmux?.endsWith(`.${pane}`)));
}

async function watchStartUp(attempts: Attempt[]): Promise<void> {
	const deadline = Date.now() + shellTimeout;
	for (let starting = attempts.filter(({outcome}) => outcome === 'opened'); starting.length > 0;) {
		await setTimeout(pollInterval);
		const windows = starting.some(({pane}) => pane !== undefined) ? listWindows() : [];
		starting = starting.filter(attempt => isStillStarting(attempt, windows.find(({pane}) => pane === attempt.pane), deadline));
	}
}

/** Marks the attempt as failed if it has. */
function isStillStarting(attempt: Attempt, window: TmuxWindow | undefined, deadline: number): boolean {
	const {session, opener} = attempt;
	if (opener ?? window?.pid) {
		attempt.startedAt ??= Date.now();
	}

	if (opener) {
		attempt.problem = opener.problem;
	} else if (window?.hasFailed ?? true) {
		attempt.problem = window ? 'Claude Code ended at once. Its window shows why' : 'its window closed at once';
	} else if (attempt.startedAt === undefined && Date.now() > deadline) {
		cancelCommand(window!);
		attempt.problem = 'the shell in its window did not run the command. See whether it is asking something';
	}

	if (attempt.problem !== undefined) {
		attempt.outcome = 'failed';
		return false;
	}

	const isUp = liveProcesses(readProcesses(session.claudeDir)).has(session.id);
	return !isUp && Date.now() - (attempt.startedAt ?? Date.now()) < startUpTime;
}
