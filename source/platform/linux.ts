import fs from 'node:fs';
import {attempt} from '../basics/errors.js';
import type {ProcessDetails, System} from './system.js';

export const linux: System = {
	cacheFolder: '.cache',
	dataFolder: '.local/share',
	managedDirectory: '/etc/claude-code',
	serviceManager: 'systemd',
	clipboardCommands: () => [],
	processes: {
		readDomain,
		isOwnDomain: (domain, ownDomain) => domain === ownDomain,
		inspect,
		isSameProcess: ({procStart}, start, isFromEarlierBoot) => procStart === undefined ? !isFromEarlierBoot : procStart === start,
		readArguments: pid => readIfPossible(`/proc/${pid}/cmdline`)?.split('\0').slice(1, -1),
		listPids: () => (attempt(() => fs.readdirSync('/proc')) ?? []).map(Number).filter(pid => pid > 0),
	},
};

function readDomain(): string {
	const machineId = readIfPossible('/etc/machine-id')?.trim() ?? '';
	const pidNamespace = attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? '';
	return `linux:${machineId}:${pidNamespace}`;
}

/** Reads /proc. A process's start time is in clock ticks since boot. */
function inspect(pid: number): ProcessDetails {
	// These are the fields of proc_pid_stat(5) from the third on. The second is the program's name, which may hold spaces and brackets.
	const fields = readIfPossible(`/proc/${pid}/stat`)?.replace(/^.*\) /s, '').split(' ') ?? [];
	const [state, terminal, start] = [fields[0], fields[4], fields[19]];
	return state === 'Z' ? {hasEnded: true} : {hasEnded: false, start, terminal: terminal === '0' ? undefined : terminal};
}

function readIfPossible(file: string): string | undefined {
	return attempt(() => fs.readFileSync(file, 'utf8'));
}
