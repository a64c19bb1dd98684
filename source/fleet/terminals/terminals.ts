// The terminals in which we can open a tab, one row each. Every row runs only our own launch script, whose path is plain ASCII,
// so no directory or argument ever passes through AppleScript or a terminal's own parser.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import type {restoreTargets} from '../../config/config.js';
import {system} from '../../platform/current.js';

export type TerminalId = Exclude<typeof restoreTargets[number], 'tmux' | 'terminal' | 'print'>;

export type TabRequest = {
	/** The program and arguments that the tab is to run. */
	command: string[];
	title: string;
	/** A private folder for any file that the terminal needs. It is removed once the tab has started. */
	folder: string;
};

export type TerminalApp = {
	name: string;
	/** Whether these variables are those of a program that runs in it. */
	isCurrent: (environment: NodeJS.ProcessEnv) => boolean;
	/** The commands that open a tab or window, best first. The next is tried if one fails, as it may in an older release. */
	commands: (request: TabRequest) => string[][];
	/** What to allow or check if they all fail. */
	advice: string;
	/** It cannot be reached from a service that runs at login. */
	needsOpenWindow?: boolean;
};

const automationAdvice = (name: string) => `In System Settings, under Privacy & Security, Automation, allow the program that runs ccmuster to control ${name}`;
const desktopAdvice = (program: string) => `Check that \`${program}\` is on PATH and opens a window from here`;

/** In the order in which they are recognised. Zellij is first, since it runs inside the others. */
export const terminals: Record<TerminalId, TerminalApp> = {
	zellij: {
		name: 'Zellij',
		isCurrent: ({ZELLIJ_PANE_ID}) => ZELLIJ_PANE_ID !== undefined,
		commands: request => [['zellij', 'action', 'new-tab', `--name=${request.title}`, '--layout', writeZellijLayout(request)]],
		advice: 'Run this from inside a Zellij session',
		needsOpenWindow: true,
	},
	'terminal-app': {
		name: 'Terminal',
		isCurrent: ({TERM_PROGRAM}) => TERM_PROGRAM === 'Apple_Terminal',
		// It has no command for a tab. It types the text into a new window's shell, which `exec` replaces.
		commands: ({command}) => [appleScript('Terminal', ['exec', ...command], ['do script commandLine'])],
		advice: automationAdvice('Terminal'),
	},
	iterm2: {
		name: 'iTerm2',
		isCurrent: ({TERM_PROGRAM}) => TERM_PROGRAM === 'iTerm.app',
		commands: ({command}) => [appleScript('iTerm', command, [
			'if (count of windows) is 0 then',
			'create window with default profile command commandLine',
			'else',
			'tell current window to create tab with default profile command commandLine',
			'end if',
		])],
		advice: automationAdvice('iTerm2'),
	},
	ghostty: {
		name: 'Ghostty',
		isCurrent: ({TERM_PROGRAM}) => TERM_PROGRAM === 'ghostty',
		commands: ({command}) => system.hasAppleScript
			? [appleScript('Ghostty', command, [
				'set surface to new surface configuration',
				'set command of surface to commandLine',
				'if (count of windows) is 0 then',
				'new window with configuration surface',
				'else',
				'new tab in front window with configuration surface',
				'end if',
			])]
			// `+new-window` is passed over, since in 1.3.0 it adds an argument of its own to the command.
			: [['ghostty', '+new-tab', '-e', ...command], ['ghostty', '-e', ...command]],
		advice: system.hasAppleScript ? `It takes Ghostty 1.3 or later. ${automationAdvice('Ghostty')}` : desktopAdvice('ghostty'),
	},
	wezterm: {
		name: 'WezTerm',
		isCurrent: ({WEZTERM_PANE}) => WEZTERM_PANE !== undefined,
		commands: ({command}) => [
			...terminals.wezterm.isCurrent(process.env) ? [['wezterm', 'cli', 'spawn', '--', ...command]] : [],
			['wezterm', 'start', '--new-tab', '--', ...command],
		],
		advice: desktopAdvice('wezterm'),
	},
	kitty: {
		name: 'kitty',
		isCurrent: ({KITTY_WINDOW_ID}) => KITTY_WINDOW_ID !== undefined,
		// A tab needs `allow_remote_control` in kitty.conf, which is off by default. A window needs nothing.
		commands: ({command}) => [
			...canControlKitty() ? [['kitty', '@', 'launch', '--type=tab', ...command]] : [],
			['kitty', '--single-instance', ...command],
		],
		advice: desktopAdvice('kitty'),
	},
	konsole: {
		name: 'Konsole',
		isCurrent: ({KONSOLE_VERSION}) => KONSOLE_VERSION !== undefined,
		commands: ({command}) => [['konsole', '--new-tab', '-e', ...command]],
		advice: desktopAdvice('konsole'),
	},
	'gnome-terminal': {
		name: 'GNOME Terminal',
		isCurrent: ({GNOME_TERMINAL_SCREEN}) => GNOME_TERMINAL_SCREEN !== undefined,
		commands: ({command}) => [['gnome-terminal', '--tab', '--', ...command]],
		advice: desktopAdvice('gnome-terminal'),
	},
	'windows-terminal': {
		name: 'Windows Terminal',
		isCurrent: ({WT_SESSION}) => WT_SESSION !== undefined,
		commands({command, title}) {
			if (!system.isUnix) {
				// A semicolon would begin another command of wt's.
				return [['wt', '-w', '0', 'new-tab', `--title=${title.replaceAll('"', '\'')}`, ...command].map(word => word.replaceAll(';', String.raw`\;`))];
			}

			// From WSL, `wt.exe` is an execution alias that only a Windows program can start. The tab then enters our own distribution.
			const distribution = process.env.WSL_DISTRO_NAME ? ['-d', process.env.WSL_DISTRO_NAME] : [];
			return [['cmd.exe', '/c', 'wt.exe', '-w', '0', 'new-tab', 'wsl.exe', ...distribution, '-e', ...command]];
		},
		advice: system.isUnix ? 'Run this in WSL, with Windows programs on PATH (`[interop]` in /etc/wsl.conf)' : desktopAdvice('wt'),
		needsOpenWindow: true,
	},
};

/** The terminal that we are running in, if it is one of the table's. */
export function findCurrentTerminal(): TerminalId | undefined {
	return (Object.keys(terminals) as TerminalId[]).find(id => terminals[id].isCurrent(process.env));
}

/** The script gets the command as an argument, in `commandLine`, so nothing is quoted for AppleScript. */
function appleScript(app: string, command: string[], statements: string[]): string[] {
	const lines = ['on run argv', 'set commandLine to item 1 of argv', `tell application "${app}"`, ...statements, 'activate', 'end tell', 'end run'];
	return ['osascript', ...lines.flatMap(line => ['-e', line]), command.join(' ')];
}

/** Without a socket, kitty answers through the terminal, where an open picker would read the answer as keys. */
function canControlKitty(): boolean {
	const {env, stdin} = process;
	return env.KITTY_LISTEN_ON !== undefined || (terminals.kitty.isCurrent(env) && env.TMUX === undefined && stdin.isTTY && !stdin.isRaw);
}

/** Before Zellij 0.44, only a layout can give a new tab a command. This one is the default layout, with the command in its pane. */
function writeZellijLayout({command: [program, ...args], folder}: TabRequest): string {
	const bar = (name: string) => `pane size=1 borderless=true { plugin location="${name}"; }`;
	const pane = `pane command="${program}" close_on_exit=true { args ${args.map(argument => `"${argument}"`).join(' ')}; }`;
	const file = path.join(folder, 'layout.kdl');
	fs.writeFileSync(file, ['layout {', bar('tab-bar'), pane, bar('status-bar'), '}\n'].join('\n'));
	return file;
}
