// The hook command that we put into settings.json, and how to recognise it there.
import type {JsonObject} from '../../basics/json.js';
import type {Profile} from '../../config/profile.js';
import {sessionHooks, type HookEntry} from '../../claude/launch/hook-settings.js';
import {stableNodePath, stableScriptPath} from '../launch/stable-paths.js';
import {quoted} from '../../platform/shell.js';

// This keeps the hook silent and successful even when its paths have gone, as after an upgrade of Node. The comment marks the hook as ours.
const commandSuffix = ' >/dev/null 2>&1 || true # ccmuster';

export function hookCommand({dataDir}: Profile): string {
	return [stableNodePath(), stableScriptPath('hook'), dataDir].map(word => quoted(word)).join(' ') + commandSuffix;
}

export function ourHooks(settings: JsonObject): HookEntry[] {
	return sessionHooks(settings).filter(({command}) => command.endsWith(commandSuffix));
}

/** The paths of Node and of the script. */
export function programsIn(command: string): string[] {
	return [...command.matchAll(/(?:'[^']*'|\\')+/g)].slice(0, 2).map(([word]) => word.slice(1, -1).replaceAll(String.raw`'\''`, '\''));
}
