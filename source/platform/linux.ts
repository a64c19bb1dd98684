import fs from 'node:fs';
import {attempt} from '../basics/errors.js';
import type {System} from './system.js';
import {unix} from './unix.js';

export const linux: System = {
	...unix,
	cacheFolder: '.cache',
	dataFolder: '.local/share',
	managedDirectory: '/etc/claude-code',
	readPolicyProfiles: () => [],
	hasAppleScript: false,
	serviceManager: 'systemd',
	clipboardCommands: () => [],
	processes: {
		readDomain,
		isOwnDomain: (domain, ownDomain) => domain === ownDomain,
		isZombie: pid => readStat(pid).state === 'Z',
		readStarts: pids => readEach(pids, pid => readStat(pid).start),
		isSameProcess: ({procStart}, start, isFromEarlierBoot) => procStart === undefined ? !isFromEarlierBoot : procStart === start,
		readTerminal: pid => readStat(pid).terminal,
		readCommandLines: pids => readEach(pids, pid => readIfPossible(`/proc/${pid}/cmdline`)?.split('\0').slice(1, -1)),
		listPids: () => (attempt(() => fs.readdirSync('/proc')) ?? []).map(Number).filter(pid => pid > 0),
	},
};

function readDomain(): string {
	const machineId = readIfPossible('/etc/machine-id')?.trim() ?? '';
	const pidNamespace = attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? '';
	return `linux:${machineId}:${pidNamespace}`;
}

/** A process's start time is in clock ticks since boot. */
function readStat(pid: number): {state?: string; terminal?: string; start?: string} {
	// These are the fields of proc_pid_stat(5) from the third on. The second is the program's name, which may hold spaces and brackets.
	const fields = readIfPossible(`/proc/${pid}/stat`)?.replace(/^.*\) /s, '').split(' ') ?? [];
	return {state: fields[0], terminal: fields[4] === '0' ? undefined : fields[4], start: fields[19]};
}

function readEach<Value>(pids: number[], read: (pid: number) => Value | undefined): Map<number, Value> {
	const entries = pids.map(pid => [pid, read(pid)] as const);
	return new Map(entries.filter((entry): entry is [number, Value] => entry[1] !== undefined));
}

function readIfPossible(file: string): string | undefined {
	return attempt(() => fs.readFileSync(file, 'utf8'));
}
