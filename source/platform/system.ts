// Everything that differs between operating systems. linux.ts, macos.ts and windows.ts each fill this in, and current.ts chooses one.
import type {JsonObject} from '../basics/json.js';

/** What a file says about a process, so that it can be told from a later one with the same pid. */
export type ProcessIdentity = {pid: number; pidDomain?: string; procStart?: string; startedAt: number};

/** A process's arguments without the program, or its whole command line where the system joins the words with spaces. */
export type CommandLine = string[] | string;

/** The methods that take several pids answer for all at once, since asking may mean running a program. A pid that cannot be inspected is left out. */
export type ProcessTable = {
	/** Names the set of processes that we can see, as Claude Code writes it into a pid file. */
	readDomain: () => string;
	isOwnDomain: (domain: string, ownDomain: string) => boolean;
	/** Whether a process that still has its pid has ended, and only waits for its parent to notice. */
	isZombie: (pid: number) => boolean;
	/** What tells each process from a later one with its pid. That is when it began, in the notation of a pid file, or on Windows perhaps its program. */
	readStarts: (pids: number[]) => Map<number, string>;
	/** Whether the process that now has the pid, and began at `start`, is the one that was recorded. */
	isSameProcess: (recorded: ProcessIdentity, start: string, isFromEarlierBoot: boolean) => boolean;
	/** Identifies a process's controlling terminal. */
	readTerminal: (pid: number) => string | undefined;
	readCommandLines: (pids: number[]) => Map<number, CommandLine>;
	/** The pids whose arguments can be read cheaply and exactly. */
	listPids: () => number[];
};

/** Claude Code's settings as a device management profile gives them. */
export type PolicyProfile = {path: string; values: JsonObject};

/** Commands to run one after another in a directory, each only if the last succeeded. `undefined` removes a variable. */
export type CommandSteps = {cwd: string; environment: Record<string, string | undefined>; commands: string[][]};

/** How to write a command for the user to paste. */
export type ShellSyntax = {
	/** Quotes text, if need be, so that it is read as one word. */
	word: (text: string) => string;
	commandLine: (steps: CommandSteps) => string;
};

export type System = {
	/** Whether there are /bin/sh, job control and signals, as everywhere but on Windows. */
	isUnix: boolean;
	shell: ShellSyntax;
	/** What may follow a program's name in the name of its file. */
	programExtensions: string[];
	/** The longest argument that a program can be given, with room to spare. */
	argumentLimitBytes: number;
	defaultEditor: string;
	readBootTime: () => number;
	/** Where caches and data go when no XDG variable says, relative to the home directory. */
	cacheFolder: string;
	dataFolder: string;
	/** Where an administrator puts Claude Code's settings, agents and instructions. */
	managedDirectory: string;
	/** The profiles that take the place of the files there, strongest first. */
	readPolicyProfiles: () => PolicyProfile[];
	/** Folders of the home directory that a program started at login may be refused, with what to do about it. */
	privacyProtection?: {folders: string[]; advice: string};
	/** Whether terminals are applications that AppleScript controls, and Terminal.app is always there. */
	hasAppleScript: boolean;
	serviceManager?: 'systemd' | 'launchd';
	/** The system's own commands that copy their input to the clipboard. */
	clipboardCommands: () => string[];
	processes: ProcessTable;
};
