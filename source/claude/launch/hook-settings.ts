// The `hooks` of a settings file: for each event, groups that each hold a list of commands.
import {
	asArray, asObject, asText, isObject, type JsonObject,
} from '../../basics/json.js';
import {hookEventNames} from './hook-input.js';

/** With `args`, Claude Code runs `command` as a program. Without, it gives it to a shell. */
export type HookCommand = {command: string; args?: string[]};

/** `path` leads to what must be deleted to remove the hook: its whole group, if it is alone there. */
export type HookEntry = HookCommand & {event: string; path: Array<string | number>};

/** The commands that run when a session starts or ends. */
export function sessionHooks(settings: JsonObject): HookEntry[] {
	return hookEventNames.flatMap(event => asArray(asObject(settings.hooks)[event]).flatMap((group, groupIndex) => {
		const hooks = asArray(asObject(group).hooks);
		const groupPath = ['hooks', event, groupIndex];
		return hooks.map((hook, index) => ({
			event,
			command: asText(asObject(hook).command) ?? '',
			args: 'args' in asObject(hook) ? asArray(asObject(hook).args).map(String) : undefined,
			path: hooks.length === 1 ? groupPath : [...groupPath, 'hooks', index],
		}));
	}));
}

/** A SessionEnd hook gets 1.5 s unless it asks for more. That is little when a dozen sessions end at once, and each waits for the disk. */
export function hookGroup(event: string, command: HookCommand): JsonObject {
	return {hooks: [{type: 'command', ...command, ...event === 'SessionEnd' && {timeout: 10}}]};
}

export function canTakeHooks({hooks = {}}: JsonObject): boolean {
	return isObject(hooks) && hookEventNames.every(event => hooks[event] === undefined || Array.isArray(hooks[event]));
}
