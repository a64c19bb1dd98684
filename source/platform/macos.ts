import {execFileSync} from 'node:child_process';
import process from 'node:process';
import {attempt} from '../basics/errors.js';
import {clockSlack} from './boot.js';
import type {ProcessDetails, System} from './system.js';

export const macos: System = {
	cacheFolder: 'Library/Caches',
	dataFolder: 'Library/Application Support',
	managedDirectory: '/Library/Application Support/ClaudeCode',
	serviceManager: 'launchd',
	// Over ssh, pbcopy would fill the clipboard of the remote Mac.
	clipboardCommands: () => process.env.SSH_CONNECTION ? [] : ['pbcopy'],
	processes: {
		readDomain: () => process.platform,
		isOwnDomain: (domain, ownDomain) => domain.startsWith(ownDomain),
		inspect,
		// A later process that was given the same pid would have started after the pid file was written.
		isSameProcess: ({startedAt}, start) => Date.parse(`${start} UTC`) <= startedAt + clockSlack,
		// `ps` joins arguments with spaces, so it cannot tell where one ends.
		readArguments: () => undefined,
		listPids: () => [],
	},
};

/** Asks `ps`. A process's start time is a date in UTC, such as `Sun Sep  6 08:51:47 2026`. */
function inspect(pid: number): ProcessDetails {
	const flags = ['-o', 'tty=', '-o', 'lstart=', '-p', String(pid)];
	const row = attempt(() => execFileSync('/bin/ps', flags, {encoding: 'utf8', env: {LC_ALL: 'C', TZ: 'UTC'}, stdio: 'pipe'}));
	const [, terminal, start] = /^(\S+)\s+(.+)$/.exec(row?.trim() ?? '') ?? [];
	return {hasEnded: false, start, terminal: terminal === '??' ? undefined : terminal};
}
