// What tmux, the terminals and `openCommand` have in common: a window that we follow until Claude Code runs in it.
import {setTimeout} from 'node:timers/promises';
import {second} from '../../basics/time.js';
import {describeDenial} from '../launch/directory.js';
import type {Launch} from '../launch/launch.js';

/**
`waiting`: the window's shell has not run the command yet. `started`: it has, and the command has not failed.
`unknown`: we cannot see into the window. `problem` fits after a colon.
*/
export type WindowState = 'waiting' | 'started' | 'ended' | 'unknown' | {problem: string};

type StartUpState = WindowState | 'has-pid-file';

export type OpenedWindow = {
	/** Its pane, if it is in tmux. */
	pane?: string;
	/** `round` counts the polls, so that windows can share one question to tmux. */
	readState: (round: number) => WindowState;
	/** Takes back the command, unless the shell has just run it. Gives whether it did. */
	cancel: () => boolean;
	/** Removes what was needed only to follow it. */
	release?: () => void;
};

export type StartUp = {window: OpenedWindow; launch: Launch; sessionId: string};

export const endedAtOnce = {problem: 'Claude Code ended at once. Its window shows why'};

/** Claude Code may stop at a dialog before it writes its pid file, so one that has not failed after this long is running. */
const startUpTime = 3 * second;
/** Claude Code writes its pid file before it reads the transcript, and so before it can fail with “No conversation found”. */
const settlingTime = second;
/** How long a window's shell gets to run the command. At login, a dozen shells may be reading their profiles at once. */
export const shellTimeout = 30 * second;
/** A background session is up only once Claude Code's daemon has started, and has started it. */
const daemonTimeout = 90 * second;
export const pollInterval = 150;

/** Waits until each session is running or has failed. Gives the problems of those that failed. */
export async function watchStartUps<Item extends StartUp>(startUps: Item[], listRunning: () => Set<string>): Promise<Map<Item, string>> {
	const problems = new Map<Item, string>();
	const begunAt = performance.now();
	const changes = new Map<Item, {state: StartUpState; after: number}>();
	for (let round = 0, pending = startUps; pending.length > 0; round++) {
		await setTimeout(pollInterval);
		const running = listRunning();
		const waited = performance.now() - begunAt;
		pending = pending.filter(item => {
			const state = running.has(item.sessionId) ? 'has-pid-file' : item.window.readState(round);
			if (changes.get(item)?.state !== state) {
				changes.set(item, {state, after: waited});
			}

			const verdict = judge(item, state, waited, waited - changes.get(item)!.after);
			if (typeof verdict === 'object') {
				problems.set(item, describeDenial(item.launch.cwd) ?? verdict.problem);
			}

			return verdict === 'pending';
		});
	}

	for (const {window} of startUps) {
		window.release?.();
	}

	return problems;
}

/** `lastedFor` is how long the session has been in this state. */
function judge({window, launch}: StartUp, state: StartUpState, waited: number, lastedFor: number): 'running' | 'pending' | {problem: string} {
	if (typeof state === 'object') {
		return state;
	}

	if (state === 'has-pid-file') {
		return lastedFor >= settlingTime ? 'running' : 'pending';
	}

	if (state === 'waiting' && waited > shellTimeout && window.cancel()) {
		return {problem: 'the shell in its window did not run the command. See whether it is asking something'};
	}

	const isBackground = launch.before !== undefined;
	if (isBackground || state === 'unknown') {
		const isOverdue = state === 'ended' || waited > (isBackground ? daemonTimeout : shellTimeout);
		return isOverdue ? {problem: 'its session did not start running. See what its window shows'} : 'pending';
	}

	return state === 'ended' || (state === 'started' && lastedFor >= startUpTime) || waited > daemonTimeout ? 'running' : 'pending';
}
