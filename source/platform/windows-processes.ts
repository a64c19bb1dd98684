// Windows' processes, as seen from Windows itself or from WSL.
import {execFileSync} from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {attempt} from '../basics/errors.js';
import {minute, second} from '../basics/time.js';
import type {ProcessIdentity, ProcessTable} from './system.js';

export const windowsProcesses: ProcessTable = {
	readDomain: () => `win32:${os.hostname()}`,
	isOwnDomain: (domain, ownDomain) => domain.toLowerCase() === ownDomain.toLowerCase(),
	isZombie: () => false,
	readStarts,
	isSameProcess,
	readTerminal: () => undefined,
	readCommandLines,
	listPids: () => [],
};

// Claude Code runs as claude.exe, and so does the desktop app. Older releases, and ccmuster itself, run in node.exe or bun.exe.
const possiblePrograms = /^(?:claude.*|node\.exe|bun\.exe)$/i;

const recentStarts = new Map<number, {start: string; readAt: number}>();

/**
PowerShell is the only way to a start time, and takes about half a second, so its answers are kept for a minute. A process that cannot be
Claude Code, such as notepad.exe, is given by its program's name instead, as is one that PowerShell says nothing of.
*/
function readStarts(pids: number[]): Map<number, string> {
	const names = pids.length === 0 ? [] : [...listProgramNames()].filter(([pid]) => pids.includes(pid));
	const possible = new Set(names.filter(([, name]) => possiblePrograms.test(name)).map(([pid]) => pid));
	const now = performance.now();
	const unknown = [...possible].filter(pid => now - (recentStarts.get(pid)?.readAt ?? Number.NEGATIVE_INFINITY) > minute);
	const answers = askPowerShell(unknown, '$_.CreationDate.ToFileTime()');
	for (const [pid, name] of names.filter(([pid]) => unknown.includes(pid))) {
		recentStarts.set(pid, {start: answers.get(pid) ?? name, readAt: now});
	}

	return new Map(names.map(([pid, name]) => [pid, possible.has(pid) ? recentStarts.get(pid)!.start : name]));
}

function isSameProcess({procStart, startedAt}: ProcessIdentity, start: string, isFromEarlierBoot: boolean): boolean {
	const [recorded, actual] = [parseFileTime(procStart), parseFileTime(start)];
	if (actual === undefined) {
		return !isFromEarlierBoot && possiblePrograms.test(start);
	}

	// Without a recorded start, a later process that was given the same pid would have started after the pid file was written.
	return recorded === undefined ? actual <= startedAt + second : Math.abs(actual - recorded) < second;
}

/** A FILETIME counts 100 nanoseconds from the year 1601. */
function parseFileTime(text = ''): number | undefined {
	return /^\d+$/.test(text) ? (Number(text) / 10_000) - 11_644_473_600_000 : undefined;
}

function readCommandLines(pids: number[]): Map<number, string[]> {
	return new Map([...askPowerShell(pids, '$_.CommandLine')].map(([pid, text]) => [pid, splitCommandLine(text).slice(1)]));
}

/** Windows keeps a command line as one string. Quotes group words, and backslashes are special only before a quote: `\"` is a quote, and `\\"` a backslash. */
function splitCommandLine(text: string): string[] {
	const words = text.match(/(?:\\[\\"]|"(?:\\[\\"]|[^"])*"?|\S)+/g) ?? [];
	const unquote = (_: string, backslashes: string) => '\\'.repeat(backslashes.length >> 1) + (backslashes.length % 2 === 1 ? '"' : '');
	return words.map(word => word.replaceAll(/(\\*)"/g, unquote));
}

/** The program of every process, by pid. Empty if Windows cannot be asked. */
export function listProgramNames(): Map<number, string> {
	// Wine's tasklist writes UTF-16, which is ASCII with zero bytes between.
	const rows = runWindowsProgram('tasklist.exe', ['/FO', 'CSV', '/NH']).replaceAll('\0', '').matchAll(/^"([^"]*)","(\d+)"/gm);
	return new Map([...rows].map(([, name, pid]) => [Number(pid), name!]));
}

/** `expression` reads one property of `$_`, which is a Win32_Process. */
function askPowerShell(pids: number[], expression: string): Map<number, string> {
	const filter = pids.map(pid => `ProcessId=${pid}`).join(' or ');
	const script = [
		'[Console]::OutputEncoding = [Text.Encoding]::UTF8',
		`Get-CimInstance Win32_Process -Filter '${filter}' | ForEach-Object { '{0} {1}' -f $_.ProcessId, ${expression} }`,
	].join('; ');
	const output = pids.length === 0 ? '' : runWindowsProgram('WindowsPowerShell/v1.0/powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script]);
	return new Map([...output.matchAll(/^\uFEFF?(\d+) (.*\S)/gm)].map(([, pid, value]) => [Number(pid), value!]));
}

/**
The output of one of the programs in System32, or nothing if it fails.
Windows looks for a bare name in the working directory first, so the whole path is given. In WSL the program is on PATH.
*/
export function runWindowsProgram(name: string, args: string[]): string {
	const {SystemRoot} = process.env;
	const program = SystemRoot ? path.join(SystemRoot, 'System32', name) : path.basename(name);
	return attempt(() => execFileSync(program, args, {encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true, timeout: 10 * second})) ?? '';
}
