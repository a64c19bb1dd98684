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
	// It does not ask for a regular file, because Windows' execution aliases, such as wt.exe, cannot be examined.
	return candidates.find(file => isExecutable(file) && !statIfExists(file)?.isDirectory());
}

/**
What to call a program when it is started in a project's directory. Windows looks for a bare name there first, and would run a repository's own
`git.cmd`. So it is given a whole path, even for a program that is not installed.
*/
export function installedProgram(name: string): string {
	return system.isUnix ? name : findProgram(name) ?? path.join(process.env.SystemRoot ?? path.sep, 'System32', name);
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
