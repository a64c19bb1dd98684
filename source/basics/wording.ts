// Counts and paths, as both the screens and the doctor's messages write them.
import os from 'node:os';
import {isInside} from './paths.js';

export function formatCount(count: number): string {
	return String(Math.round(count)).replaceAll(/\B(?=(?:\d{3})+$)/g, ',');
}

/** `1 note`, `2 notes`. */
export function plural(count: number, one: string, many = `${one}s`): string {
	return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `“Fix the login”` for one session, and `2 sessions` for more. */
export function titleOrCount(sessions: Array<{title: string}>): string {
	return sessions.length === 1 ? `“${sessions[0]!.title}”` : plural(sessions.length, 'session');
}

export function formatPath(file: string): string {
	const home = os.homedir();
	return file === home || isInside(file, home) ? `~${file.slice(home.length)}` : file;
}
