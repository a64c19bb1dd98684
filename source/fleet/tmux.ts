// Talking to tmux. Its commands return at once, so they run synchronously and spare the picker loading execa.
import {spawnSync} from 'node:child_process';
import process from 'node:process';
import {UserError, describeError} from '../basics/errors.js';
import {second} from '../basics/time.js';
import {childSessionVariables} from '../claude/launch/environment.js';
import {readTerminal} from '../platform/processes.js';
import type {LiveProcess} from './types.js';

/** Where a pane is in its tmux session. */
export type TmuxPlace = {
	windowIndex: number;
	paneIndex: number;
	/** Absent if tmux names the window after the program in it. */
	windowName?: string;
	/** How the window is split, as `select-layout` takes it. Absent if it has one pane. */
	splits?: string;
};

/** `address` is `session:@window.%pane`, as in a pid file. */
export type TmuxPane = {id: string; address: string; session: string; place: TmuxPlace};

const timeout = 15 * second;

/** Runs one tmux command and gives its output. */
export function tmux(...args: string[]): string {
	return run(args);
}

/** Hands text to the server on stdin, so that it is in no process's arguments. */
export function loadBuffer(name: string, text: string): void {
	run(['load-buffer', '-b', name, '-'], text);
}

function run(args: string[], input?: string): string {
	// A server started by this call passes its environment to every window.
	const inherited = childSessionVariables();
	const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.includes(name)));
	// A semicolon at the end of an argument would end the command.
	const escaped = args.map(argument => argument.replace(/;$/, String.raw`\;`));
	const {status, stdout, stderr, error} = spawnSync('tmux', ['-u', ...escaped], {env, input, encoding: 'utf8', timeout});
	if (status !== 0) {
		throw new UserError(`tmux ${args[0]} failed: ${error ? describeError(error) : stderr.trim()}`, 'Check that `tmux new-session` works here.');
	}

	return stdout.trimEnd();
}

/** Expands a tmux format once for every pane. The list is empty when no server is running. */
export function listPanes(format: string): string[] {
	try {
		return tmux('list-panes', '-a', '-F', format).split('\n');
	} catch {
		return [];
	}
}

/** Every pane of the server that `tmux` reaches from here. */
export function describePanes(): TmuxPane[] {
	// A session's name cannot hold a colon, so that ends it.
	const format = '#{pane_id} #{window_id} #{window_index} #{pane_index} #{window_panes} #{window_layout} #{automatic-rename} #{session_name}:#{window_name}';
	return listPanes(format).flatMap(row => {
		const [, id, window, windowIndex, paneIndex, paneCount, layout, isAutomatic, session, name] = /^(%\d+) (@\d+) (\d+) (\d+) (\d+) (\S+) ([01]) ([^:]*):(.*)$/s.exec(row) ?? [];
		const place = {
			windowIndex: Number(windowIndex),
			paneIndex: Number(paneIndex),
			windowName: isAutomatic === '1' ? undefined : name,
			splits: paneCount === '1' ? undefined : layout,
		};
		return id === undefined ? [] : {id, address: `${session}:${window}.${id}`, session: session!, place};
	});
}

/** The names of the tmux sessions that hold these panes. */
export function findTmuxSessions(panes: string[]): string[] {
	return [...new Set(describePanes().filter(({id}) => panes.includes(id)).map(({session}) => session))];
}

/**
The pane of a process, if it is on the server that `tmux` reaches from here.
Every server has a pane `%0`, so the pane must also have the same terminal as the process.
*/
export function locatePane({pid, tmux: place}: LiveProcess): string | undefined {
	const terminal = place === undefined ? undefined : readTerminal(pid);
	const pane = /%\d+$/.exec(place ?? '')?.[0];
	const rows = terminal === undefined ? [] : listPanes('#{pane_id} #{pane_pid}');
	const [, panePid] = rows.map(row => row.split(' ')).find(([id]) => id === pane) ?? [];
	return panePid !== undefined && readTerminal(Number(panePid)) === terminal ? pane : undefined;
}

/** Switches to the pane from inside tmux, and otherwise attaches until the user detaches. Gives the exit code. */
export function jumpToPane(pane: string): number {
	tmux('select-window', '-t', pane);
	tmux('select-pane', '-t', pane);
	if (process.env.TMUX) {
		// A script in a detached session has no client to switch.
		if (tmux('list-clients') !== '') {
			tmux('switch-client', '-t', pane);
		}

		return 0;
	}

	return spawnSync('tmux', ['attach-session', '-t', pane], {stdio: 'inherit'}).status ?? 1;
}
