import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {statIfExists} from '../basics/files.js';
import {system} from './current.js';

/** Quotes text, if need be, so that the user's shell reads it as one word. That is PowerShell on Windows, and a POSIX shell elsewhere. */
export function shellWord(text: string): string {
	return system.shell.word(text);
}

export function shellWords(words: string[]): string {
	return words.map(word => shellWord(word)).join(' ');
}

/** The absolute path of a program. Links are not followed: an update replaces what they point to. */
export function findProgram(name: string): string | undefined {
	const places = isPath(name) ? [path.resolve(name)] : searchPath().map(folder => path.join(folder, name));
	const extensions = system.programExtensions.includes(path.extname(name).toLowerCase()) ? [''] : system.programExtensions;
	const candidates = places.flatMap(place => extensions.map(extension => place + extension));
	return candidates.find(file => statIfExists(file)?.isFile() && isExecutable(file));
}

/** Whether a program is named by a path, and so is not looked for on PATH. */
export function isPath(name: string): boolean {
	return path.basename(name) !== name;
}

/** The absolute folders of PATH. Relative ones would mean something else in a session's directory. */
export function searchPath(): string[] {
	return (process.env.PATH ?? '').split(path.delimiter).filter(folder => path.isAbsolute(folder));
}

function isExecutable(file: string): boolean {
	try {
		fs.accessSync(file, fs.constants.X_OK);
		return true;
	} catch {
		return false;
	}
}
