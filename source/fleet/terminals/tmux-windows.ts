// One tmux window for each reopened session. It holds the user's shell, in which Claude Code is an ordinary job.
import {attempt} from '../../basics/errors.js';
import {second} from '../../basics/time.js';
import {quoted} from '../../platform/posix-shell.js';
import type {Launch} from '../launch/launch.js';
import {isAlive} from '../../platform/processes.js';
import {findProgram, shellWord} from '../../platform/shell.js';
import {listPanes, loadBuffer, tmux} from '../tmux.js';
import {compatibleShells, launchLines} from './launch-script.js';
import {endedAtOnce, type OpenedWindow, type WindowState} from './window.js';

export type TmuxWindow = {
	pane: string;
	sessionId: string;
	/** Claude Code's pid, once the shell has started it. */
	pid?: number;
	hasEnded: boolean;
	/** Claude Code ended with an error, or never started. */
	hasFailed: boolean;
	/** Nothing has happened in it since it failed, so closing it loses only the error. */
	isAbandoned: boolean;
};

const pidOption = '@ccmuster-pid';
const failedOption = '@ccmuster-ended';
const promptTime = 2 * second;

// Only this is typed into the shell, so none of the user's text is. The space keeps it out of most histories.
const typedCommand = ' /bin/sh -c "$CCMUSTER_RESUME" || /bin/sh -c "$CCMUSTER_FAILED"';

/** The windows that we opened and that are still there, known by the end of their command. */
export function listWindows(): TmuxWindow[] {
	return listPanes(`#{pane_id} #{${pidOption}} #{${failedOption}} #{window_activity} #{pane_start_command}`).flatMap(row => {
		const [, pane, pid, failedAt, activeAt, sessionId] = /^(%\d+) (\d*) (\d*) (\d*) .* ccmuster ([\w-]+)$/s.exec(row) ?? [];
		if (sessionId === undefined) {
			return [];
		}

		// After ctrl+z the shell reports a failure too, so what counts is whether the process is alive.
		const hasEnded = pid === '' ? failedAt !== '' : !isAlive(Number(pid));
		const hasFailed = hasEnded && failedAt !== '';
		const isAbandoned = hasFailed && (Number(activeAt) - Number(failedAt)) * second <= promptTime;
		return {pane: pane!, sessionId, pid: pid === '' ? undefined : Number(pid), hasEnded, hasFailed, isAbandoned};
	});
}

/** Makes a pane that runs this command, and gives its id. */
export type PaneMaker = (command: string[]) => string;

export function openWindow(sessionId: string, launch: Launch, makePane: PaneMaker): OpenedWindow {
	// Given as several arguments, the command passes through no shell of the user's.
	const pane = makePane(['/bin/sh', '-c', shellScript(launch.cwd), 'ccmuster', sessionId]);
	loadBuffer(bufferName(pane), jobScript(launch, pane));
	tmux('send-keys', '-t', pane, '-l', `${typedCommand}\r`);
	return {
		pane,
		readState: round => readState(pane, round),
		cancel: () => cancelCommand({pane}),
		// A window that closed at once never took the buffer, which holds our variables.
		release: () => attempt(() => tmux('delete-buffer', '-b', bufferName(pane))),
	};
}

let lastPoll: {round: number; windows: TmuxWindow[]} | undefined;

function readState(pane: string, round: number): WindowState {
	const find = () => lastPoll?.windows.find(window => window.pane === pane);
	if (lastPoll?.round !== round || !find()) {
		lastPoll = {round, windows: listWindows()};
	}

	const window = find();
	if (!window || window.hasFailed) {
		return window ? endedAtOnce : {problem: 'its window closed at once'};
	}

	// A process that has ended is still `started`, since its shell may be about to report a failure.
	return window.pid === undefined ? 'waiting' : 'started';
}

/**
Takes back the command that a window's shell has not run, and the caller's variables with it.
False if the shell has just run it: both delete the buffer, and only one can.
*/
export function cancelCommand({pane}: {pane: string}): boolean {
	try {
		tmux('delete-buffer', '-b', bufferName(pane));
	} catch {
		return false;
	}

	// With no time of failure the window never counts as abandoned, since its shell may be in use.
	tmux('set-option', '-p', '-t', pane, failedOption, '0');
	return true;
}

export function closeWindow({pane}: TmuxWindow): void {
	tmux('kill-pane', '-t', pane);
}

function bufferName(pane: string): string {
	return `ccmuster-${pane}`;
}

/** The shell's profile may change PATH and TMUX, so each call names the program and the server. */
function clientCommand(): string {
	return `${shellWord(findProgram('tmux')!)} -S "$CCMUSTER_TMUX"`;
}

/** What the window runs first: it sets the variables that `typedCommand` uses, and becomes the user's login shell. */
function shellScript(cwd: string): string {
	const client = clientCommand();
	return [
		`cd ${shellWord(cwd)}`,
		'export CCMUSTER_TMUX="${TMUX%,*,*}"', // eslint-disable-line no-template-curly-in-string
		`export CCMUSTER_RESUME=${quoted(`eval "$(${client} show-buffer -b "${bufferName('$TMUX_PANE')}" || echo false)"`)}`,
		`export CCMUSTER_FAILED=${quoted(`${client} set-option -p -t "$TMUX_PANE" ${failedOption} "$(date +%s)"`)}`,
		`case \${SHELL##*/} in ${compatibleShells.join('|')}) exec "$SHELL" -l;; esac`,
		'exec /bin/sh -l',
	].join('; ');
}

/** What `typedCommand` runs, from a tmux buffer. */
function jobScript(launch: Launch, pane: string): string {
	const client = clientCommand();
	return [
		`${client} delete-buffer -b ${bufferName(pane)} || exit`,
		`${client} set-option -p -t ${pane} ${pidOption} $$`,
		...launchLines({...launch, environment: {...launch.environment, CCMUSTER_TMUX: undefined, CCMUSTER_RESUME: undefined, CCMUSTER_FAILED: undefined}}),
	].join('\n');
}
