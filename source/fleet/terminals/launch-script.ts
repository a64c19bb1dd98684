// The shell script that starts Claude Code in a new window.
import process from 'node:process';
import {printable} from '../../basics/escapes.js';
import {quoted} from '../../platform/posix-shell.js';
import {shellWords} from '../../platform/shell.js';
import type {Launch} from '../launch/launch.js';

/** The shells that understand the short command which we have a window's shell run. Any other is replaced by `/bin/sh`. */
export const compatibleShells = ['bash', 'zsh', 'fish', 'dash', 'ksh', 'mksh', 'ash'];

// These describe the caller's terminal, shell or service, and the window has its own.
const callerVariables = [
	/^(?:TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|\w+_TTY|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/,
	/^(?:TERM|TERMINFO|TERM_PROGRAM\w*|TERM_SESSION_ID|LC_TERMINAL\w*|VTE_VERSION)$/,
	/^(?:ZELLIJ|ITERM|GHOSTTY|WEZTERM|KITTY|KONSOLE|GNOME_TERMINAL|WT)(?:_|$)/,
	/^(?:INVOCATION_ID|SYSTEMD_EXEC_PID|JOURNAL_STREAM|XPC_SERVICE_NAME)$/,
];

/**
The lines that take on our environment and become Claude Code. A window inherits the variables of tmux's server or of the terminal,
so ours are passed here, where `ps` cannot show them.
*/
export function launchLines(launch: Launch): string[] {
	const {program, before, args, cwd} = launch;
	const losses = describeLosses(launch);
	const steps = [`cd ${quoted(cwd)}`, ...before ? [shellWords([program, ...before])] : [], `exec ${shellWords([program, ...args])}`];
	return [
		// Without `command`, a variable that the shell holds read-only would end the script.
		...windowVariables(launch).map(([name, value]) => value === undefined ? `unset ${name}` : `command export ${name}=${quoted(value)} 2>/dev/null`),
		...losses === undefined ? [] : [String.raw`printf '%s\n' ${quoted(losses)}`],
		steps.join(' && '),
	];
}

/** What a window says before Claude Code starts. After a restore at login, that is the only place where the user will see it. */
export function describeLosses({withheld, isLaunchKnown}: Launch): string | undefined {
	const losses = [...withheld, ...isLaunchKnown ? [] : ['any restrictions, as its launch flags are unknown']];
	return losses.length > 0 ? printable(`ccmuster: resuming without ${losses.join(', ')}`) : undefined;
}

/** Our variables with the launch's changes. An undefined value removes one. */
export function windowVariables({environment}: Launch): Array<[name: string, value: string | undefined]> {
	return Object.entries<string | undefined>({CLAUDE_CONFIG_DIR: undefined, ...process.env, ...environment})
		.filter(([name]) => /^[a-z_]\w*$/i.test(name) && !callerVariables.some(pattern => pattern.test(name)));
}
