// Opens one session beside a picker that stays open: in a window of the same tmux session, or in a tab of the same terminal.
import process from 'node:process';
import {attempt, UserError} from '../../basics/errors.js';
import type {Profile} from '../../config/profile.js';
import {findClaude} from '../launch/claude-program.js';
import {planLaunch, type Launch, type ResumeRequest} from '../launch/launch.js';
import {putBack} from '../pins/pins.js';
import {liveProcesses, readProcesses} from '../restore/evidence.js';
import {markReopened, openJournal} from '../restore/journal.js';
import {TerminalRefusal, openTab} from './tab.js';
import {findCurrentTerminal, terminals} from './terminals.js';
import {paneInCurrentSession, windowTitle, type WindowSubject} from './tmux-layout.js';
import {openWindow} from './tmux-windows.js';
import {watchStartUps} from './window.js';

export function canOpenBeside(): boolean {
	return Boolean(process.env.TMUX) || findCurrentTerminal() !== undefined;
}

/**
Prints nothing, and resolves once the session is running. `where` fits after “in”. The caller has checked `canOpenBeside` and
dealt with `findResumeObstacle`.
*/
export async function openBeside(profile: Profile, request: ResumeRequest): Promise<{where: string}> {
	const {session, fork} = request;
	const launch = withProgramPath(planLaunch({...request, claudeDir: profile.spelling}));
	const launchedAt = Date.now();
	putBack(profile, session);
	// If the session is already running, as for a fork or an attach, its pid file says nothing about this window.
	const listRunning = () => new Set(session.process ? [] : liveProcesses(readProcesses(profile.claudeDir)).keys());
	const opened = await openAndWatch(launch, {...session, id: fork ? 'fork' : session.id}, listRunning);
	if (!fork) {
		attempt(() => {
			markReopened(openJournal(profile.dataDir), session, launchedAt);
		});
	}

	return opened;
}

/** The same for a new session, which has no id yet. */
export async function startBeside(launch: Launch, title: string): Promise<{where: string}> {
	return openAndWatch(withProgramPath(launch), {id: 'new', title}, () => new Set());
}

/** The new window's PATH may not be ours. */
function withProgramPath(launch: Launch): Launch {
	return {...launch, program: findClaude(launch.program)};
}

async function openAndWatch(launch: Launch, session: WindowSubject, listRunning: () => Set<string>): Promise<{where: string}> {
	const terminal = process.env.TMUX ? undefined : terminals[findCurrentTerminal()!];
	const failure = (problem: string) => new UserError(`“${session.title}” was not opened: ${problem}.`, '');
	const window = terminal
		? await openTab(terminal, launch, windowTitle(session)).catch((error: unknown) => {
			throw error instanceof TerminalRefusal ? failure(error.message) : error;
		})
		: openWindow(session.id, launch, paneInCurrentSession(session));
	const problems = await watchStartUps([{window, launch, sessionId: session.id}], listRunning);
	const [problem] = problems.values();
	if (problem !== undefined) {
		throw failure(problem);
	}

	return {where: terminal?.name ?? 'a new tmux window'};
}
