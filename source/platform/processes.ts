// Whether the process that a file names is still running. A pid alone does not tell, since pids are reused and folders are synced between machines.
import process from 'node:process';
import {errorCode} from '../basics/errors.js';
import {clockSlack} from './clock.js';
import {system} from './current.js';
import type {CommandLine, ProcessIdentity} from './system.js';
import {listProgramNames, windowsProcesses} from './windows-processes.js';

/** `elsewhere` is another machine or container, whose processes cannot be seen from here. */
export type Liveness = 'alive' | 'dead' | 'elsewhere';

const {processes} = system;

let ownDomain: string | undefined;

/** Names the set of processes that we can see, as Claude Code writes it into a pid file. */
export function pidDomain(): string {
	ownDomain ??= processes.readDomain();
	return ownDomain;
}

/** A process's start time, as Claude Code writes it into a pid file. Undefined if the process has ended. */
export function procStart(pid: number): string | undefined {
	return isAlive(pid) ? processes.readStarts([pid]).get(pid) : undefined;
}

export function isAlive(pid: number): boolean {
	return exists(pid) && !processes.isZombie(pid);
}

/** Identifies a process's controlling terminal. Undefined once the terminal has been closed. */
export function readTerminal(pid: number): string | undefined {
	return isAlive(pid) ? processes.readTerminal(pid) : undefined;
}

export function readCommandLines(pids: number[]): Map<number, CommandLine> {
	return processes.readCommandLines(pids);
}

/** The pids of the teammates that run in processes of their own, by `name@team`. */
export function findTeammateProcesses(): Map<string, number> {
	return new Map([...readCommandLines(processes.listPids())].flatMap(([pid, argv]) =>
		Array.isArray(argv) && argv.includes('--agent-id') ? [[argv[argv.indexOf('--agent-id') + 1] ?? '', pid]] : []));
}

export function identifyProcess(pid: number): ProcessIdentity {
	return {
		pid, pidDomain: pidDomain(), procStart: procStart(pid), startedAt: Date.now(),
	};
}

export function checkLiveness(recorded: ProcessIdentity): Liveness {
	return withLiveness([recorded])[0]!.liveness;
}

/** Checks many processes with one question to the system. */
export function withLiveness<Recorded extends ProcessIdentity>(records: Recorded[]): Array<Recorded & {liveness: Liveness}> {
	const existing = new Set(records.map(({pid}) => pid).filter(pid => isAlive(pid)));
	const starts = processes.readStarts([...existing]);
	// From WSL, Windows' own processes can be seen too. Where they cannot, the list is empty.
	const hostPids = records.filter(record => isOnWindowsHost(record)).map(({pid}) => pid);
	const hostStarts = hostPids.length > 0 && listProgramNames().size > 0 ? windowsProcesses.readStarts(hostPids) : undefined;
	const judge = (record: Recorded) => hostStarts && isOnWindowsHost(record)
		? judgeOnWindowsHost(record, hostStarts.get(record.pid))
		: judgeLiveness(record, starts.get(record.pid));
	return records.map(record => ({...record, liveness: judge(record)}));
}

/** Whether a process is of the Windows that this WSL runs on. Its pid means nothing to Linux. */
export function isOnWindowsHost({pidDomain: domain = ''}: Pick<ProcessIdentity, 'pidDomain'>): boolean {
	return system.isUnix && windowsProcesses.isOwnDomain(domain, windowsProcesses.readDomain());
}

function judgeOnWindowsHost(recorded: ProcessIdentity, start: string | undefined): Liveness {
	return start !== undefined && windowsProcesses.isSameProcess(recorded, start, false) ? 'alive' : 'dead';
}

function judgeLiveness(recorded: ProcessIdentity, start: string | undefined): Liveness {
	const domain = recorded.pidDomain ?? pidDomain();
	const isFromEarlierBoot = recorded.startedAt < system.readBootTime() - clockSlack;
	if (!processes.isOwnDomain(domain, pidDomain())) {
		// A container on this machine gets a new pid namespace at each start, and no container outlives a reboot.
		return isFromEarlierBoot && machinePart(domain) === machinePart(pidDomain()) ? 'dead' : 'elsewhere';
	}

	if (start === undefined) {
		// A sandbox can keep us from inspecting a process that is running. One that ended just now has no start time either.
		return !isFromEarlierBoot && isAlive(recorded.pid) ? 'alive' : 'dead';
	}

	return processes.isSameProcess(recorded, start, isFromEarlierBoot) ? 'alive' : 'dead';
}

/** `linux:<machine id>` out of `linux:<machine id>:<pid namespace>`. */
function machinePart(domain: string): string {
	return domain.split(':', 2).join(':');
}

function exists(pid: number): boolean {
	try {
		return process.kill(pid, 0);
	} catch (error) {
		return errorCode(error) === 'EPERM';
	}
}
