// The hook command that we put into settings.json, and how to recognise it there.
import type {JsonObject} from '../../basics/json.js';
import type {Profile} from '../../config/profile.js';
import {sessionHooks, type HookCommand, type HookEntry} from '../../claude/launch/hook-settings.js';
import {system} from '../../platform/current.js';
import {quoted} from '../../platform/posix-shell.js';
import {toLocalPath} from '../../platform/wsl.js';
import {stableNodePath, stableScriptPath} from '../launch/stable-paths.js';

// This keeps the hook silent and successful even when its paths have gone, as after an upgrade of Node. The comment marks the hook as ours.
const commandSuffix = ' >/dev/null 2>&1 || true # ccmuster';

// On Windows the shell would be PowerShell or Git Bash, whichever is installed, so the hook uses none. This argument marks it as ours.
const markerArgument = '--ccmuster';

export function hookCommand({dataDir}: Profile): HookCommand {
	const [node, ...args] = [stableNodePath(), stableScriptPath('hook'), dataDir];
	return system.isUnix
		? {command: [node, ...args].map(word => quoted(word)).join(' ') + commandSuffix}
		: {command: node, args: [...args, markerArgument]};
}

export function formatHook({command, args = []}: HookCommand): string {
	return [command, ...args].join(' ');
}

export function ourHooks(settings: JsonObject): HookEntry[] {
	return sessionHooks(settings).filter(({command, args}) => args ? args.at(-1) === markerArgument : command.endsWith(commandSuffix));
}

/** The paths of Node and of the script. */
export function programsIn({command, args}: HookCommand): string[] {
	if (args) {
		return [command, args[0]!].map(file => toLocalPath(file));
	}

	return [...command.matchAll(/(?:'[^']*'|\\')+/g)].slice(0, 2).map(([word]) => word.slice(1, -1).replaceAll(String.raw`'\''`, '\''));
}
