import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {statIfExists} from '../basics/files.js';

/** Quotes text, if need be, so that a POSIX shell reads it as one word. */
export function shellWord(text: string): string {
	// A control character survives neither printing nor pasting, so printf produces it from an escape.
	// That cannot work for a final newline, which `$(…)` drops.
	if (/\p{Cc}/u.test(text) && !text.endsWith('\n')) {
		return `"$(printf %b ${quoted(text.replaceAll(/[\p{Cc}\\]/gu, character => octalBytes(character)))})"`;
	}

	return /^[\w@+:,./-][\w@%+=:,./-]*$/.test(text) && !/^\w+=/.test(text) ? text : quoted(text);
}

export function quoted(text: string): string {
	return `'${text.replaceAll('\'', String.raw`'\''`)}'`;
}

export function shellWords(words: string[]): string {
	return words.map(word => shellWord(word)).join(' ');
}

/** The absolute path of a program. Links are not followed: an update replaces what they point to. */
export function findProgram(name: string): string | undefined {
	const candidates = name.includes('/') ? [path.resolve(name)] : searchPath().map(folder => path.join(folder, name));
	return candidates.find(file => statIfExists(file)?.isFile() && isExecutable(file));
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

function octalBytes(character: string): string {
	return [...Buffer.from(character)].map(byte => String.raw`\0${byte.toString(8).padStart(3, '0')}`).join('');
}
