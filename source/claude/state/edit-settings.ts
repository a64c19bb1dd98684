// Edits the user's settings.json as text, keeping its byte order mark, its links, its owner and its mode.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {UserError, describeError, isMissing} from '../../basics/errors.js';
import {readBytes, realPath, statIfExists, withFile} from '../../basics/files.js';
import {writeAtomically} from '../../basics/safe-writes.js';
import {userSettingsPath} from './settings.js';

/** `edit` gets an empty text if there is no file, and may throw the reason why it cannot be changed. Returns whether the file changed. */
export function editUserSettings(claudeDir: string, edit: (text: string) => string): boolean {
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
	if (stats && (stats.nlink > 1 || stats.uid !== (process.geteuid?.() ?? stats.uid) || stats.gid !== (process.getegid?.() ?? stats.gid))) {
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
