// Putting our hooks into the user's settings.json, and taking them out.
import fs from 'node:fs';
import path from 'node:path';
import {UserError, isMissing, reasonFor} from '../basics/errors.js';
import {
	readBytes, realPath, statOf, withFile, writeAtomically,
} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import {hookEventNames} from '../claude/hook-input.js';
import {canTakeHooks, hookGroup} from '../claude/hook-settings.js';
import {appendAt, removeAt} from '../claude/json-edit.js';
import {parseSettings, userSettingsPath} from '../claude/settings.js';
import {hookCommand, ourHooks} from './hook-command.js';

/** Gives whether the file changed. */
export function installHooks(profile: Profile): boolean {
	const command = hookCommand(profile);
	return editSettings(profile, text => {
		const settings = parseSettings(text);
		if (!canTakeHooks(settings)) {
			throw new Error('its “hooks” is not an object of lists');
		}

		const present = ourHooks(settings);
		if (present.length === hookEventNames.length && hookEventNames.every((event, index) => present[index]!.event === event && present[index]!.command === command)) {
			return text;
		}

		let edited = text.trim() === '' ? '{}\n' : withoutOurHooks(text);
		for (const event of hookEventNames) {
			edited = appendAt(edited, ['hooks', event], hookGroup(command));
		}

		// With a key written twice, the editor and the parser would each take a different one.
		if (ourHooks(parseSettings(edited)).length !== hookEventNames.length) {
			throw new Error('it has “hooks” or an event twice');
		}

		return edited;
	});
}

export function removeHooks(profile: Profile): boolean {
	return editSettings(profile, withoutOurHooks);
}

function withoutOurHooks(text: string): string {
	const [hook] = ourHooks(parseSettings(text));
	return hook ? withoutOurHooks(removeAt(text, hook.path)) : text;
}

function editSettings({claudeDir}: Profile, edit: (text: string) => string): boolean {
	const named = userSettingsPath(claudeDir);
	try {
		// A rename would replace a symlink, so the file that it leads to is the one to write.
		const file = targetOf(named);
		const [, mark = '', text = ''] = /^(\uFEFF?)(.*)$/s.exec(readExactly(file))!;
		const edited = edit(text);
		if (edited !== text) {
			const mode = (statOf(file)?.mode ?? 0o600) & 0o777;
			writeAtomically(file, mark + edited, mode);
			fs.chmodSync(file, mode);
		}

		return edited !== text;
	} catch (error) {
		throw new UserError(`${named} was left as it is: ${reasonFor(error)}.`, 'Mend the file, then run this again.');
	}
}

function targetOf(file: string): string {
	const isDangling = !statOf(file) && fs.lstatSync(file, {throwIfNoEntry: false})?.isSymbolicLink();
	return isDangling ? path.resolve(path.dirname(file), fs.readlinkSync(file)) : realPath(file);
}

function readExactly(file: string): string {
	try {
		return withFile(file, (descriptor, size) => new TextDecoder('utf-8', {fatal: true, ignoreBOM: true}).decode(readBytes(descriptor, 0, size)));
	} catch (error) {
		if (isMissing(error)) {
			return '';
		}

		throw error;
	}
}
