import {execFileSync} from 'node:child_process';
import os from 'node:os';
import process from 'node:process';
import {attempt} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {parseObject} from '../basics/json.js';
import {clockSlack} from './clock.js';
import type {PolicyProfile, ProcessIdentity, System} from './system.js';
import {unix} from './unix.js';

export const macos: System = {
	...unix,
	cacheFolder: 'Library/Caches',
	dataFolder: 'Library/Application Support',
	managedDirectory: '/Library/Application Support/ClaudeCode',
	readPolicyProfiles,
	privacyProtection: {
		folders: ['Documents', 'Desktop', 'Downloads'],
		advice: 'In System Settings, under Privacy & Security, give Full Disk Access to Node and tmux, or keep the project elsewhere',
	},
	hasAppleScript: true,
	serviceManager: 'launchd',
	// Over ssh, pbcopy would fill the clipboard of the remote Mac. Without a UTF-8 locale it garbles all but ASCII.
	clipboardCommands: () => process.env.SSH_CONNECTION ? [] : ['env LC_ALL=en_US.UTF-8 pbcopy'],
	processes: {
		readDomain: () => process.platform,
		isOwnDomain: (domain, ownDomain) => domain.startsWith(ownDomain),
		isZombie: () => false,
		readStarts: pids => readColumn('lstart', pids),
		isSameProcess,
		// A process with no terminal shows `??`.
		readTerminal: pid => /^[^?-].*/.exec(readColumn('tty', [pid]).get(pid) ?? '')?.[0],
		// `ps` prints only the program's name, in brackets, if it cannot read the arguments.
		readCommandLines: pids => new Map([...readColumn('args', pids)].filter(([, commandLine]) => !/^\(.*\)$/.test(commandLine))),
		listPids: () => [],
	},
};

/** One column of `ps` for each of the processes. */
function readColumn(column: 'lstart' | 'tty' | 'args', pids: number[]): Map<number, string> {
	// Apple's `ps` takes 130 ms over several pids, and 10 ms with -x. Only in the C locale is a date as in a pid file, and only in UTF-8 is a path.
	const flags = ['-xww', '-o', 'pid=', '-o', `${column}=`, '-p', pids.join(',')];
	const env = {LC_ALL: column === 'args' ? 'en_US.UTF-8' : 'C', TZ: 'UTC'};
	const output = pids.length === 0 ? '' : attempt(() => execFileSync('/bin/ps', flags, {encoding: 'utf8', env, stdio: 'pipe'})) ?? '';
	const rows = [...output.matchAll(/^ *(\d+) +(.*\S)/gm)].map(([, pid, value]) => [Number(pid), value!] as const);
	return new Map(rows.filter(([pid]) => pids.includes(pid)));
}

/** A start time is a date in UTC, such as `Sun Sep  6 08:51:47 2026`. Every Mac has the same pid domain, so only this tells another Mac's process from ours. */
function isSameProcess({procStart, startedAt}: ProcessIdentity, start: string): boolean {
	const [recorded, actual] = [Date.parse(`${procStart} UTC`), Date.parse(`${start} UTC`)];
	// Failing that, a later process that was given the same pid would have started after the pid file was written.
	return Number.isNaN(recorded) ? actual <= startedAt + clockSlack : Math.abs(actual - recorded) <= clockSlack;
}

/** Settings are read many times in one command, so `plutil` is run once for each version of a profile. */
const profileCache = new Map<string, PolicyProfile>();

function readPolicyProfiles(): PolicyProfile[] {
	const folders = [`/Library/Managed Preferences/${attempt(() => os.userInfo().username)}`, '/Library/Managed Preferences'];
	return folders.flatMap(folder => {
		const path = `${folder}/com.anthropic.claudecode.plist`;
		const stats = statIfExists(path);
		const key = `${path} ${stats?.mtimeMs}`;
		if (stats && !profileCache.has(key)) {
			const json = attempt(() => execFileSync('/usr/bin/plutil', ['-convert', 'json', '-o', '-', path], {encoding: 'utf8', stdio: 'pipe'}));
			profileCache.set(key, {path, values: parseObject(json ?? '') ?? {}});
		}

		return profileCache.get(key) ?? [];
	});
}
