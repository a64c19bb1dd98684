// Whether the process that a file names is still running. A pid alone does not tell, since pids are reused and folders are synced between machines.
import process from 'node:process';
import {errorCode} from '../basics/errors.js';
import {bootTime, clockSlack} from './boot.js';
import {system} from './current.js';
import type {ProcessDetails, ProcessIdentity} from './system.js';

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
	return inspect(pid).start;
}

export function isAlive(pid: number): boolean {
	return !inspect(pid).hasEnded;
}

/** Identifies a process's controlling terminal. Undefined once the terminal has been closed. */
export function readTerminal(pid: number): string | undefined {
	return inspect(pid).terminal;
}

/** A process's arguments, without the program. Undefined where the system does not show them. */
export function readArguments(pid: number): string[] | undefined {
	return processes.readArguments(pid);
}

/** The pids of the teammates that run in processes of their own, by `name@team`. */
export function findTeammateProcesses(): Map<string, number> {
	return new Map(processes.listPids().flatMap(pid => {
		const argv = readArguments(pid) ?? [];
		return argv.includes('--agent-id') ? [[argv[argv.indexOf('--agent-id') + 1] ?? '', pid]] : [];
	}));
}

export function identifyProcess(pid: number): ProcessIdentity {
	return {
		pid, pidDomain: pidDomain(), procStart: procStart(pid), startedAt: Date.now(),
	};
}

export function checkLiveness(recorded: ProcessIdentity): Liveness {
	const domain = recorded.pidDomain ?? pidDomain();
	const isFromEarlierBoot = recorded.startedAt < bootTime() - clockSlack;
	if (!processes.isOwnDomain(domain, pidDomain())) {
		// A container on this machine gets a new pid namespace at each start, and no container outlives a reboot.
		return isFromEarlierBoot && machinePart(domain) === machinePart(pidDomain()) ? 'dead' : 'elsewhere';
	}

	const {start, hasEnded} = inspect(recorded.pid);
	if (start === undefined) {
		// A sandbox can keep us from inspecting a process that is running.
		return hasEnded || isFromEarlierBoot ? 'dead' : 'alive';
	}

	return processes.isSameProcess(recorded, start, isFromEarlierBoot) ? 'alive' : 'dead';
}

/** `linux:<machine id>` out of `linux:<machine id>:<pid namespace>`. */
function machinePart(domain: string): string {
	return domain.split(':', 2).join(':');
}

function inspect(pid: number): ProcessDetails {
	return exists(pid) ? processes.inspect(pid) : {hasEnded: true};
}

function exists(pid: number): boolean {
	try {
		return process.kill(pid, 0);
	} catch (error) {
		return errorCode(error) === 'EPERM';
	}
}
