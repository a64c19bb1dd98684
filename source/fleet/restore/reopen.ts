// Opens sessions in windows, each at most once however many restores are running.
import {describeError, attempt, UserError} from '../../basics/errors.js';
import {minute} from '../../basics/time.js';
import type {Profile} from '../../config/profile.js';
import {claudeProgram, findClaude} from '../launch/claude-program.js';
import {findResumeObstacle, planLaunch, type Launch, type ResumeObstacle} from '../launch/launch.js';
import {takeLock} from '../lock.js';
import {putBack} from '../pins/pins.js';
import {findProfile} from '../status/fleet.js';
import {runOpenCommand} from '../terminals/open-command.js';
import {TerminalRefusal, openTab} from '../terminals/tab.js';
import {terminals} from '../terminals/terminals.js';
import {
	TmuxLayout, compareTargets, defaultTmuxSession, windowTitle, type TmuxTarget,
} from '../terminals/tmux-layout.js';
import {
	closeWindow, cancelCommand, listWindows, openWindow, type TmuxWindow,
} from '../terminals/tmux-windows.js';
import {watchStartUps, type OpenedWindow, type StartUp} from '../terminals/window.js';
import type {FleetSession, LiveProcess} from '../types.js';
import type {RestoreDestination} from './destination.js';
import {liveProcesses, readProcesses} from './evidence.js';
import {isHandled} from './interruption-journal.js';
import {openJournal, markReopened} from './journal.js';

export type Reopening = {
	session: FleetSession;
	outcome: 'opened' | 'already-open' | 'failed';
	pane?: string;
	/** Why it failed, in words that fit after a colon. */
	problem?: string;
};

type Attempt = Reopening & {startUp?: StartUp};

/** Opens windows at one destination. */
type WindowOpener = {
	order: (a: FleetSession, b: FleetSession) => number;
	/** The windows that earlier restores opened. */
	listEarlier: () => TmuxWindow[];
	open: (session: FleetSession, launch: Launch) => OpenedWindow | Promise<OpenedWindow>;
};

export async function reopen(profiles: Profile[], sessions: FleetSession[], passedOn: string[], destination: RestoreDestination): Promise<Reopening[]> {
	const programs = new Map(sessions.map(({claudeDir}) => [claudeDir, findClaude(claudeProgram(claudeDir))]));
	const opener = createOpener(profiles, destination);
	const release = await takeRestoreLock(profiles[0]!);
	try {
		const launchedAt = Date.now();
		const attempts: Attempt[] = [];
		for (const session of sessions.toSorted(opener.order)) {
			attempts.push(await openOne(findProfile(profiles, session), session, {program: programs.get(session.claudeDir)!, passedOn, opener})
				.catch((error: unknown) => ({session, outcome: 'failed', problem: describeError(error)})));
		}

		const listRunning = () => new Set(profiles.flatMap(({claudeDir}) => [...liveProcesses(readProcesses(claudeDir)).keys()]));
		const problems = await watchStartUps(attempts.flatMap(({startUp}) => startUp ?? []), listRunning);
		const reopenings = attempts.map(({startUp, ...reopening}): Reopening =>
			startUp && problems.has(startUp) ? {...reopening, outcome: 'failed', problem: problems.get(startUp)} : reopening);
		for (const {session} of reopenings.filter(({outcome}) => outcome === 'opened')) {
			attempt(() => {
				markReopened(openJournal(findProfile(profiles, session).dataDir), session, launchedAt);
			});
		}

		return reopenings;
	} finally {
		release();
	}
}

function createOpener(profiles: Profile[], destination: RestoreDestination): WindowOpener {
	if ('layout' in destination) {
		const layout = new TmuxLayout();
		const target = (session: FleetSession) => destination.layout === 'original' ? originalTarget(findProfile(profiles, session), session) : {tmuxSession: defaultTmuxSession};
		return {
			order: (a, b) => compareTargets(target(a), target(b)),
			listEarlier: listWindows,
			open: (session, launch) => openWindow(session.id, launch, layout.paneMaker(session, target(session))),
		};
	}

	// A terminal that refused once is not asked again, since each refusal may take half a minute.
	let refusal: TerminalRefusal | undefined;
	return {
		order: () => 0,
		listEarlier: () => [],
		async open(session, launch) {
			if (refusal) {
				throw refusal;
			}

			try {
				return 'terminal' in destination ? await openTab(terminals[destination.terminal], launch, windowTitle(session)) : runOpenCommand(destination.openCommand, launch);
			} catch (error) {
				refusal = error instanceof TerminalRefusal ? error : undefined;
				throw error;
			}
		},
	};
}

function originalTarget({dataDir}: Profile, {id, interruption}: FleetSession): TmuxTarget {
	const record = openJournal(dataDir).flags.read(id);
	const tmuxSession = interruption?.tmuxSession ?? record?.tmuxSession ?? defaultTmuxSession;
	// If the two disagree, the record is of an earlier launch.
	return {tmuxSession, place: record?.tmuxSession === tmuxSession ? record.tmuxPlace : undefined};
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
async function openOne(profile: Profile, known: FleetSession, {program, passedOn, opener}: {program: string; passedOn: string[]; opener: WindowOpener}): Promise<Attempt> {
	const live = liveProcesses(readProcesses(profile.claudeDir));
	// A teammate has no pid file.
	const session = {...known, process: live.get(known.id) ?? (known.team?.member === undefined ? undefined : known.process)};
	const windows = opener.listEarlier().filter(({sessionId}) => sessionId === session.id);
	// A restore that was stopped while it waited may have left a window in which nothing started.
	const unstarted = new Set(windows.filter(window => !window.hasEnded && window.pid === undefined && cancelCommand(window)));
	const open = windows.find(window => !window.hasEnded && !unstarted.has(window) && !holdsAnotherSession(window, live));
	const obstacle = findResumeObstacle({session, passedOn});
	if (obstacle?.kind === 'already-open') {
		return {session, outcome: 'already-open', pane: open?.pane ?? obstacle.pane};
	}

	if (open ?? (session.interruption && isHandled(openJournal(profile.dataDir), session, session.interruption.endedAt))) {
		return {session, outcome: 'already-open', pane: open?.pane};
	}

	if (obstacle) {
		return {session, outcome: 'failed', problem: describeObstacle(session, obstacle)};
	}

	putBack(profile, session);
	const launch = {...planLaunch({session, passedOn, claudeDir: profile.spelling}), program};
	const window = await opener.open(session, launch);
	for (const abandoned of windows.filter(({isAbandoned}) => isAbandoned)) {
		closeWindow(abandoned);
	}

	return {session, outcome: 'opened', pane: window.pane, startUp: {window, launch, sessionId: session.id}};
}

function describeObstacle({id, cwd}: FleetSession, obstacle: ResumeObstacle): string {
	return obstacle.kind === 'expired'
		? 'its transcript has expired'
		: `its directory is ${cwd === undefined ? 'not known' : 'gone'}. Try \`ccmuster move OLD NEW\` or \`ccmuster resume ${id} --cwd DIR\``;
}

/** After `/clear` or `/resume`, a window holds another session than the one it was opened for. */
function holdsAnotherSession({pane, sessionId, pid}: TmuxWindow, live: Map<string, LiveProcess>): boolean {
	return !live.has(sessionId) && [...live.values()].some(other => !other.isHeadless && (other.pid === pid || other.tmux?.endsWith(`.${pane}`)));
}
