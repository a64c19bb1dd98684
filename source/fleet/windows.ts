// One tmux window for each reopened session.
import process from 'node:process';
import type {Session} from '../catalog/session.js';
import {shellCommand, type Launch} from './launch.js';
import {findProgram, shellWord} from './shell.js';
import {listPanes, tmux} from './tmux.js';

export type Window = {
	pane: string;
	sessionId: string;
	/** Claude Code failed or was signalled, and the window is only showing what it said. */
	hasEnded: boolean;
};

export const tmuxSession = 'ccmuster';

const endedOption = '@ccmuster-ended';
const nameLength = 30;

/** The windows that we opened and that are still there, known by the end of their command. */
export function listWindows(): Window[] {
	return listPanes(`#{pane_id} #{?${endedOption},1,#{pane_dead}} #{pane_start_command}`).flatMap(row => {
		const [, pane, ended, sessionId] = /^(%\d+) (\d) .* ccmuster ([\w-]+)$/s.exec(row) ?? [];
		return sessionId === undefined ? [] : {pane: pane!, sessionId, hasEnded: ended === '1'};
	});
}

/** Gives its pane. */
export function openWindow(session: Session, launch: Launch): string {
	const place = listPanes('#{session_name}').includes(tmuxSession) ? ['new-window', '-t', `=${tmuxSession}:`] : ['new-session', '-s', tmuxSession];
	// Given as several arguments, the command passes through no shell of the user's.
	return tmux(...place, '-d', '-P', '-F', '#{pane_id}', '-n', windowName(session), '/bin/sh', '-c', windowScript(launch), 'ccmuster', session.id);
}

export function closeWindow({pane}: Window): void {
	tmux('kill-pane', '-t', pane);
}

function windowName({title}: Session): string {
	// Tmux expands formats in a name, and `#(…)` would run a command. It leaves `##[` doubled, to be drawn as `#[`.
	return [...title.replaceAll(/\p{Cc}/gu, '')].slice(0, nameLength).join('').replaceAll('#', '##');
}

function windowScript(launch: Launch): string {
	// A window gets the server's environment, which may be that of another profile.
	const environment = {CLAUDE_CONFIG_DIR: process.env.CLAUDE_CONFIG_DIR, ...launch.environment};
	return [
		'trap : INT',
		`${shellCommand({...launch, environment}, true)} && exit`,
		String.raw`printf '\nThis session ended with exit code %s. Press enter to close the window.' "$?"`,
		`${shellWord(findProgram('tmux')!)} set-option -w -t "$TMUX_PANE" ${endedOption} 1`,
		'read -r _',
	].join('; ');
}
