// Telling a directory that is gone from one that we may not look into.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {UserError, errorCode} from '../../basics/errors.js';
import {formatPath} from '../../basics/wording.js';
import {system} from '../../platform/current.js';

/** If we are refused the directory, says so and what to do, in words that fit after a colon. */
export function describeDenial(directory: string): string | undefined {
	try {
		fs.accessSync(directory, fs.constants.X_OK);
		fs.statSync(directory);
		return undefined;
	} catch (error) {
		const advice = errorCode(error) === 'EPERM' ? system.privacyProtection?.advice : undefined;
		const isDenied = errorCode(error) === 'EPERM' || errorCode(error) === 'EACCES';
		return isDenied ? `access to ${formatPath(directory)} was denied. ${advice ?? 'Check its permissions'}` : undefined;
	}
}

export function refuseDeniedDirectory(directory: string): void {
	const denial = describeDenial(directory);
	if (denial !== undefined) {
		throw new UserError(`Claude Code cannot be started: ${denial}.`, '');
	}
}

/** Whether a program that is started at login may be refused this directory until the user allows it. */
export function isPrivacyProtected(directory: string): boolean {
	const [folder = ''] = path.relative(os.homedir(), directory).split(path.sep);
	return system.privacyProtection?.folders.includes(folder) ?? false;
}
