import path from 'node:path';
import process from 'node:process';
import {kernelStartTime} from './clock.js';
import {powerShell, powerShellClipboard} from './powershell.js';
import type {System} from './system.js';
import {runWindowsProgram, windowsProcesses} from './windows-processes.js';

export const windows: System = {
	// Neither is in AppData/Roaming, which a company network copies at every login.
	cacheFolder: 'AppData/Local/cache',
	dataFolder: 'AppData/Local',
	managedDirectory: path.join(process.env.ProgramFiles ?? String.raw`C:\Program Files`, 'ClaudeCode'),
	readPolicyProfiles: () => [],
	hasAppleScript: false,
	isUnix: false,
	shell: powerShell,
	programExtensions: (process.env.PATHEXT ?? '.EXE;.CMD').toLowerCase().split(';').filter(ending => /^\.(?:com|exe|bat|cmd)$/.test(ending)),
	// A whole command line may have 32,767 characters.
	argumentLimitBytes: 28_000,
	defaultEditor: 'notepad',
	clipboardCommands: () => [powerShellClipboard],
	readBootTime,
	processes: windowsProcesses,
};

// Boot type 0 is a full start, and 1 a Fast Startup. Type 2, waking from hibernation, ends no program.
const bootEventQuery = `*[System[Provider[@Name='Microsoft-Windows-Kernel-Boot'] and EventID=27]
	and EventData[Data[@Name='BootType']='0' or Data[@Name='BootType']='1']]`.replaceAll(/\s+/g, ' ');

let lastBootEvent: number | undefined;

/** With Fast Startup, which is the default, a shutdown ends every program but the uptime runs on. Only the event log knows of such a boot. */
function readBootTime(): number {
	if (lastBootEvent === undefined) {
		const xml = runWindowsProgram('wevtutil.exe', ['qe', 'System', `/q:${bootEventQuery}`, '/rd:true', '/c:1', '/f:xml']);
		lastBootEvent = Date.parse(/SystemTime=['"]([^'"]+)/.exec(xml)?.[1] ?? '');
	}

	const kernelStart = kernelStartTime();
	return lastBootEvent > kernelStart && lastBootEvent <= Date.now() ? lastBootEvent : kernelStart;
}
