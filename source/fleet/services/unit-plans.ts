// What each of our units runs, and with what environment.
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {realPath} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import {parseDuration} from '../../basics/time.js';
import type {Session} from '../../catalog/session.js';
import {bypassFlag} from '../../claude/launch/flags.js';
import {claudeProgram} from '../launch/claude-program.js';
import {stableNodePath, stableScriptPath} from '../launch/stable-paths.js';
import {findProgram, searchPath} from '../../platform/shell.js';
import {minutesBetweenChecks} from './schedule.js';
import {restoreKey, type Supervision} from './services.js';
import type {Unit} from './unit.js';

// The variables that are copied into a unit. They hold only paths: credentials come from an env file, which is read at run time.
const carriedPaths = ['CLAUDE_CONFIG_DIR', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_CACHE_HOME', 'TMUX_TMPDIR', 'SHELL'];

/** `flags` tell `restore` where to open the sessions. */
export function restoreUnit(profiles: Profile[], flags: string[], needsDesktop: boolean): Unit {
	return {
		name: unitName(profiles[0]!, restoreKey),
		description: 'ccmuster: reopen interrupted Claude Code sessions',
		command: ourCommand(profiles, 'restore', '--yes', ...flags),
		environment: unitEnvironment(),
		role: 'restore',
		needsDesktop,
	};
}

/** `every` is a duration as it was typed. */
export function sessionUnit(profile: Profile, session: Session, {prompt, envFile, skipsPermissions, passedOn}: Supervision, every?: string): Unit {
	const flags = [
		'--prompt',
		prompt,
		...every === undefined ? [] : ['--every', every],
		...envFile === undefined ? [] : ['--env-file', envFile],
		...skipsPermissions ? [bypassFlag] : [],
	];
	return {
		name: unitName(profile, session.id),
		description: `ccmuster: ${session.title}`,
		command: [...ourCommand([profile], 'service', 'run', session.id, ...flags), ...passedOn.length > 0 ? ['--', ...passedOn] : []],
		environment: unitEnvironment(),
		role: 'session',
		// At login, the sessions that the user is waiting for get the machine first.
		after: unitName(profile, restoreKey),
		checkMinutes: every === undefined ? undefined : minutesBetweenChecks(parseDuration(every)!),
	};
}

/** Each Claude directory may have its own restore unit. */
export function unitName(profile: Profile, key: string): string {
	return key === restoreKey && !isDefaultProfile(profile) ? `ccmuster-${key}-${path.basename(profile.dataDir)}` : `ccmuster-${key}`;
}

/** The programs that a unit cannot work without. */
export function programsNeeded({role, needsDesktop}: Unit): string[] {
	const tmux = role === 'restore' && !needsDesktop ? findProgram('tmux') : undefined;
	return [stableNodePath(), stableScriptPath('cli'), findProgram(claudeProgram()), tmux].filter(file => file !== undefined);
}

function ourCommand(profiles: Profile[], ...args: string[]): string[] {
	const isImplied = profiles.length === 1 && isDefaultProfile(profiles[0]!) && !process.env.CLAUDE_CONFIG_DIR;
	// Without the `--`, Node would take `--env-file` for its own flag, even after the script.
	return [stableNodePath(), '--', stableScriptPath('cli'), ...args, ...isImplied ? [] : profiles.flatMap(({spelling}) => ['--claude-dir', spelling])];
}

function unitEnvironment(): Record<string, string> {
	const {env} = process;
	return {
		PATH: [...new Set([...searchPath(), path.dirname(stableNodePath()), '/usr/bin', '/bin'])].join(path.delimiter),
		...env.LANG && {LANG: env.LANG},
		...env.CCMUSTER_CLAUDE && {CCMUSTER_CLAUDE: claudeProgram()},
		...Object.fromEntries(carriedPaths.filter(name => path.isAbsolute(env[name] ?? '')).map(name => [name, env[name]!])),
	};
}

function isDefaultProfile({claudeDir}: Profile): boolean {
	return claudeDir === realPath(path.join(os.homedir(), '.claude'));
}
