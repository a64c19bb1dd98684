// Putting our hooks into the user's settings.json, and taking them out.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {UserError, isMissing, describeError} from '../../basics/errors.js';
import {
	readBytes, realPath, statIfExists, withFile, writeAtomically,
} from '../../basics/files.js';
import {isObject} from '../../basics/json.js';
import type {Profile} from '../../config/profile.js';
import {hookEventNames} from '../../claude/launch/hook-input.js';
import {canTakeHooks, hookGroup} from '../../claude/launch/hook-settings.js';
import {appendAt, insideOfEmpty, removeAt} from '../../claude/state/json-edit.js';
import {parseSettings, userSettingsPath} from '../../claude/state/settings.js';
import {RecordStore, ignoreErrors} from '../record-store.js';
import {hookCommand, ourHooks} from './command.js';

const recordKey = 'settings';

/** Remembers which objects and lists, such as `"hooks": {}`, were already there and empty, so that removing our hooks leaves them. */
export function emptyContainerStore({dataDir}: Profile): RecordStore<{empty: Record<string, string>}> {
	const isBlank = (inside: unknown) => typeof inside === 'string' && /^[\t\n\r ]*$/.test(inside);
	return new RecordStore(dataDir, 'hooks', ({empty}) => isObject(empty) && Object.values(empty).every(inside => isBlank(inside)));
}

/** Gives whether the file changed. */
export function installHooks(profile: Profile): boolean {
	const command = hookCommand(profile);
	return editSettings(profile, text => {
		const settings = parseSettings(text);
		if (!canTakeHooks(settings)) {
			throw new Error('its “hooks” is not an object of lists');
		}

		const present = ourHooks(settings);
		const isInstalled = (event: string, index: number) => present[index]?.event === event && present[index].command === command;
		if (present.length === hookEventNames.length && hookEventNames.every((event, index) => isInstalled(event, index))) {
			return text;
		}

		let edited = text.trim() === '' ? '{}\n' : withoutOurHooks(profile, text);
		const empty = emptyContainersIn(edited);
		for (const event of hookEventNames) {
			edited = appendAt(edited, ['hooks', event], hookGroup(command));
		}

		// With a key written twice, the editor and the parser would each take a different one.
		if (ourHooks(parseSettings(edited)).length !== hookEventNames.length) {
			throw new Error('it has “hooks” or an event twice');
		}

		ignoreErrors(() => emptyContainerStore(profile).write(recordKey, {empty}));
		return edited;
	});
}

export function removeHooks(profile: Profile): boolean {
	const isChanged = editSettings(profile, text => withoutOurHooks(profile, text));
	ignoreErrors(() => emptyContainerStore(profile).remove(recordKey));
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

function editSettings({claudeDir}: Profile, edit: (text: string) => string): boolean {
	const settingsPath = userSettingsPath(claudeDir);
	try {
		// A rename would replace a symlink, so the file that it leads to is the one to write.
		const file = resolveLink(settingsPath);
		const [, byteOrderMark = '', text = ''] = /^(\uFEFF?)(.*)$/s.exec(readExactly(file))!;
		const edited = edit(text);
		if (edited !== text) {
			rewrite(file, byteOrderMark + edited);
		}

		return edited !== text;
	} catch (error) {
		throw new UserError(`${settingsPath} was left as it is: ${describeError(error)}.`, 'Mend the file, then run this again.');
	}
}

/** Replaces the file by a rename, which a kill cannot tear. A file with hard links or another owner would lose those, so it is written in place. */
function rewrite(file: string, text: string): void {
	const stats = statIfExists(file);
	if (stats && (stats.nlink > 1 || stats.uid !== process.geteuid!() || stats.gid !== process.getegid!())) {
		const bytes = Buffer.from(text);
		// The file is first grown with spaces, so that a full disk leaves the settings as they were.
		fs.appendFileSync(file, ' '.repeat(Math.max(0, bytes.length - stats.size)));
		fs.writeFileSync(file, Buffer.concat([bytes, Buffer.alloc(Math.max(0, stats.size - bytes.length), ' ')]), {flag: 'r+', flush: true});
		fs.truncateSync(file, bytes.length);
	} else {
		const mode = (stats?.mode ?? 0o600) & 0o777;
		writeAtomically(file, text, mode);
		fs.chmodSync(file, mode);
	}
}

function resolveLink(file: string): string {
	const isDangling = !statIfExists(file) && fs.lstatSync(file, {throwIfNoEntry: false})?.isSymbolicLink();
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
