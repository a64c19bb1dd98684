// Paths on this machine. For paths that a transcript recorded, perhaps on another system, see claude/paths.ts.
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';

/** Replaces a leading `~` with the home directory, as a shell would. */
export function expandHome(file: string): string {
	return file === '~' || file.startsWith('~/') || file.startsWith(`~${path.sep}`) ? os.homedir() + file.slice(1) : file;
}

export function resolveTypedPath(typed: string): string {
	return path.resolve(expandHome(typed));
}

/** The folder that an XDG variable names, or else `fallback` under the home directory. The specification says to ignore a relative value. */
export function xdgFolder(variable: `XDG_${string}_HOME`, fallback: string): string {
	const configured = process.env[variable] ?? '';
	return path.isAbsolute(configured) ? configured : path.join(os.homedir(), fallback);
}

export function xdgConfigFolder(): string {
	return xdgFolder('XDG_CONFIG_HOME', '.config');
}

/** Joins a folder and a name from its listing. `path.join` also normalises, which is slow over the thousands of files that a refresh lists. */
export function childPath(folder: string, name: string): string {
	return folder + path.sep + name;
}

/** Whether `file` lies anywhere below `folder`. Both must be normalised, and links are not followed. */
export function isInside(file: string, folder: string): boolean {
	return file.startsWith(folder + path.sep);
}
