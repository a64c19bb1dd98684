// One tmux window for each reopened session. It holds the user's shell, in which Claude Code is an ordinary job.
import process from 'node:process';
import {printable} from '../../basics/escapes.js';
import {second} from '../../basics/time.js';
import type {Session} from '../../catalog/session.js';
import type {Launch} from '../launch/launch.js';
import {isAlive} from '../../platform/processes.js';
import {findProgram, quoted, shellWord, shellWords} from '../../platform/shell.js';
import {listPanes, loadBuffer, tmux} from '../tmux.js';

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

export const defaultTmuxSession = 'ccmuster';

const pidOption = '@ccmuster-pid';
const failedOption = '@ccmuster-ended';
const nameLength = 30;
const promptTime = 2 * second;

// Only this is typed into the shell, so none of the user's text is. The space keeps it out of most histories.
const typedCommand = ' /bin/sh -c "$CCMUSTER_RESUME" || /bin/sh -c "$CCMUSTER_FAILED"';
const compatibleShells = 'bash|zsh|fish|dash|ksh|mksh|ash';

// These describe the caller's terminal or shell, and the window has its own.
const terminalVariable = /^(?:TMUX|TMUX_PANE|TERM|TERM_PROGRAM\w*|STY|WINDOW|\w+_TTY|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/;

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

/** Opens a window for the session, making the tmux session if need be, and gives its pane. */
export function openWindow(session: Session, launch: Launch, tmuxSession: string): string {
	const existing = listPanes('#{session_id} #{session_name}').find(row => row.slice(row.indexOf(' ') + 1) === tmuxSession);
	const place = existing === undefined
		? ['new-session', '-s', tmuxName(tmuxSession)]
		: ['new-window', '-t', `${existing.split(' ')[0]}:`];
	const name = tmuxName(session.title, nameLength) || session.id.slice(0, 8);
	// Given as several arguments, the command passes through no shell of the user's.
	const pane = tmux(...place, '-d', '-P', '-F', '#{pane_id}', '-n', name, '/bin/sh', '-c', shellScript(launch.cwd), 'ccmuster', session.id);
	loadBuffer(bufferName(pane), jobScript(launch, pane));
	tmux('send-keys', '-t', pane, '-l', `${typedCommand}\r`);
	return pane;
}

/**
Takes back the command that a window's shell has not run, and the caller's variables with it.
False if the shell has just run it: both delete the buffer, and only one can.
*/
export function cancelCommand({pane}: TmuxWindow): boolean {
	try {
		tmux('delete-buffer', '-b', bufferName(pane));
	} catch {
		return false;
	}

	// With no time of failure the window never counts as abandoned, since its shell may be in use.
	tmux('set-option', '-w', '-t', pane, failedOption, '0');
	return true;
}

export function closeWindow({pane}: TmuxWindow): void {
	tmux('kill-pane', '-t', pane);
}

function bufferName(pane: string): string {
	return `ccmuster-${pane}`;
}

/** Tmux 3.7 refuses a dot or a colon in a name. Every release expands formats in it, and `#(…)` would run a command. */
function tmuxName(text: string, length?: number): string {
	return [...printable(text).replaceAll(/\s/g, ' ').replaceAll(/[.:]/g, '_').trim()].slice(0, length).join('').replaceAll('#', '##');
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
		`export CCMUSTER_FAILED=${quoted(`${client} set-option -w -t "$TMUX_PANE" ${failedOption} "$(date +%s)"`)}`,
		`case \${SHELL##*/} in ${compatibleShells}) exec "$SHELL" -l;; esac`,
		'exec /bin/sh -l',
	].join('; ');
}

/** The script that starts Claude Code. A window inherits the server's environment, so ours is passed in this script, which `ps` cannot show. */
function jobScript({program, before, args, cwd, environment}: Launch, pane: string): string {
	const client = clientCommand();
	const variables = Object.entries<string | undefined>({CLAUDE_CONFIG_DIR: undefined, ...process.env, ...environment})
		.filter(([name]) => /^[a-z_]\w*$/i.test(name) && !terminalVariable.test(name));
	return [
		`${client} delete-buffer -b ${bufferName(pane)} || exit`,
		`${client} set-option -w -t ${pane} ${pidOption} $$`,
		// Without `command`, a variable that the shell holds read-only would end the script.
		...variables.map(([name, value]) => value === undefined ? `unset ${name}` : `command export ${name}=${quoted(value)} 2>/dev/null`),
		'unset CCMUSTER_TMUX CCMUSTER_RESUME CCMUSTER_FAILED',
		[`cd ${quoted(cwd)}`, ...before ? [shellWords([program, ...before])] : [], `exec ${shellWords([program, ...args])}`].join(' && '),
	].join('\n');
}
