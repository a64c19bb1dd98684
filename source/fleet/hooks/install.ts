// Putting our hooks into the user's settings.json, and taking them out.
import {attempt} from '../../basics/errors.js';
import {isObject} from '../../basics/json.js';
import {refuseWindowsClaudeDir} from '../../claude/windows-directory.js';
import type {Profile} from '../../config/profile.js';
import {hookEventNames} from '../../claude/launch/hook-input.js';
import {canTakeHooks, hookGroup} from '../../claude/launch/hook-settings.js';
import {editUserSettings} from '../../claude/state/edit-settings.js';
import {appendAt, insideOfEmpty, removeAt} from '../../claude/state/json-edit.js';
import {parseSettings} from '../../claude/state/settings.js';
import {RecordStore} from '../record-store.js';
import {formatHook, hookCommand, ourHooks} from './command.js';

const recordKey = 'settings';

/** Remembers which objects and lists, such as `"hooks": {}`, were already there and empty, so that removing our hooks leaves them. */
export function emptyContainerStore({dataDir}: Profile): RecordStore<{empty: Record<string, string>}> {
	const isBlank = (inside: unknown) => typeof inside === 'string' && /^[\t\n\r ]*$/.test(inside);
	return new RecordStore(dataDir, 'hooks', ({empty}) => isObject(empty) && Object.values(empty).every(inside => isBlank(inside)));
}

/** Gives whether the file changed. */
export function installHooks(profile: Profile): boolean {
	refuseWindowsClaudeDir(profile.claudeDir, 'Windows could not run the hooks’ Linux paths');
	const command = hookCommand(profile);
	return editUserSettings(profile.claudeDir, text => {
		const settings = parseSettings(text);
		if (!canTakeHooks(settings)) {
			throw new Error('its “hooks” is not an object of lists');
		}

		const present = ourHooks(settings);
		const isInstalled = (event: string, index: number) => present[index]?.event === event && formatHook(present[index]) === formatHook(command);
		if (present.length === hookEventNames.length && hookEventNames.every((event, index) => isInstalled(event, index))) {
			return text;
		}

		let edited = text.trim() === '' ? '{}\n' : withoutOurHooks(profile, text);
		const empty = emptyContainersIn(edited);
		for (const event of hookEventNames) {
			edited = appendAt(edited, ['hooks', event], hookGroup(event, command));
		}

		// With a key written twice, the editor and the parser would each take a different one.
		if (ourHooks(parseSettings(edited)).length !== hookEventNames.length) {
			throw new Error('it has “hooks” or an event twice');
		}

		attempt(() => emptyContainerStore(profile).write(recordKey, {empty}));
		return edited;
	});
}

export function removeHooks(profile: Profile): boolean {
	const isChanged = editUserSettings(profile.claudeDir, text => withoutOurHooks(profile, text));
	attempt(() => emptyContainerStore(profile).remove(recordKey));
	return isChanged;
}

function withoutOurHooks(profile: Profile, text: string): string {
	const [hook] = ourHooks(parseSettings(text));
	return hook ? withoutOurHooks(profile, removeAt(text, hook.path, emptyContainerStore(profile).read(recordKey)?.empty ?? {})) : text;
}

function emptyContainersIn(text: string): Record<string, string> {
	return Object.fromEntries([[], ['hooks'], ...hookEventNames.map(event => ['hooks', event])].flatMap(keys => {
		const inside = insideOfEmpty(text, keys);
		return inside === undefined ? [] : [[keys.join('.'), inside]];
	}));
}
