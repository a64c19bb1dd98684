// Whether the process that a file names is still that process. Pids are reused, and folders are synced.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import process from 'node:process';
import {errorCode} from '../basics/errors.js';
import {second} from '../basics/time.js';

export type ProcessIdentity = {pid: number; pidDomain?: string; procStart?: string; startedAt: number};

/** `elsewhere` is another machine or container, whose processes cannot be seen from here. */
export type Liveness = 'alive' | 'dead' | 'elsewhere';

const isLinux = process.platform === 'linux';

// `ps` and the uptime count whole seconds, and the clock is often corrected just after boot.
const clockSlack = 5 * second;

let ownDomain: string | undefined;

export function bootTime(): number {
	return Date.now() - (os.uptime() * second);
}

/** As Claude Code writes it into a pid file. */
export function pidDomain(): string {
	ownDomain ??= isLinux
		? `linux:${attempt(() => fs.readFileSync('/etc/machine-id', 'utf8').trim()) ?? ''}:${attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? ''}`
		: process.platform;
	return ownDomain;
}

/** When a process began: in clock ticks since boot on Linux, else as `ps` words it. Nothing if it has ended. */
export function procStart(pid: number): string | undefined {
	return inspect(pid).start;
}

export function isAlive(pid: number): boolean {
	return !inspect(pid).hasEnded;
}

/** Identifies its controlling terminal. Nothing once that has been closed. */
export function readTerminal(pid: number): string | undefined {
	return inspect(pid).terminal;
}

/** Nothing off Linux, where `ps` loses the boundaries between arguments. */
export function readArguments(pid: number): string[] | undefined {
	return attempt(() => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(1, -1));
}

/** The pids of the teammates that run in processes of their own, by `name@team`. Only Linux shows them. */
export function findTeammateProcesses(): Map<string, number> {
	const pids = (attempt(() => fs.readdirSync('/proc')) ?? []).map(Number).filter(pid => pid > 0);
	return new Map(pids.flatMap(pid => {
		const argv = readArguments(pid) ?? [];
		return argv.includes('--agent-id') ? [[argv[argv.indexOf('--agent-id') + 1] ?? '', pid]] : [];
	}));
}

export function identifyProcess(pid: number): ProcessIdentity {
	return {
		pid, pidDomain: pidDomain(), procStart: procStart(pid), startedAt: Date.now(),
	};
}

export function checkLiveness(mark: ProcessIdentity): Liveness {
	const domain = mark.pidDomain ?? pidDomain();
	const isEarlierBoot = mark.startedAt < bootTime() - clockSlack;
	if (isLinux ? domain !== pidDomain() : !domain.startsWith(pidDomain())) {
		// A container on this machine gets a new namespace at each start, and none outlives a reboot.
		return isEarlierBoot && machineOf(domain) === machineOf(pidDomain()) ? 'dead' : 'elsewhere';
	}

	const {start, hasEnded} = inspect(mark.pid);
	if (start === undefined) {
		// A process that cannot be looked at, as from a sandbox, is not dead for that.
		return hasEnded || isEarlierBoot ? 'dead' : 'alive';
	}

	if (isLinux) {
		return (mark.procStart === undefined ? !isEarlierBoot : mark.procStart === start) ? 'alive' : 'dead';
	}

	// Whatever took the pid over began after the file was written.
	return Date.parse(`${start} UTC`) <= mark.startedAt + clockSlack ? 'alive' : 'dead';
}

function machineOf(domain: string): string {
	return domain.split(':', 2).join(':');
}

function inspect(pid: number): {hasEnded: boolean; start?: string; terminal?: string} {
	if (!exists(pid)) {
		return {hasEnded: true};
	}

	if (isLinux) {
		// The fields of proc_pid_stat(5) from the third on. The second is a name, which may hold anything.
		const fields = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))?.replace(/^.*\) /s, '').split(' ') ?? [];
		return fields[0] === 'Z' ? {hasEnded: true} : {hasEnded: false, start: fields[19], terminal: fields[4] === '0' ? undefined : fields[4]};
	}

	const row = attempt(() =>
		execFileSync('/bin/ps', ['-o', 'tty=', '-o', 'lstart=', '-p', String(pid)], {encoding: 'utf8', env: {LC_ALL: 'C', TZ: 'UTC'}, stdio: 'pipe'}));
	const [, terminal, start] = /^(\S+)\s+(.+)$/.exec(row?.trim() ?? '') ?? [];
	return {hasEnded: false, start, terminal: terminal === '??' ? undefined : terminal};
}

function exists(pid: number): boolean {
	try {
		return process.kill(pid, 0);
	} catch (error) {
		return errorCode(error) === 'EPERM';
	}
}

function attempt<Value>(read: () => Value): Value | undefined {
	try {
		return read();
	} catch {
		return undefined;
	}
}
