// Everything that differs between operating systems. linux.ts and macos.ts each fill this in, and current.ts chooses one.

/** What a file says about a process, so that it can be told from a later one with the same pid. */
export type ProcessIdentity = {pid: number; pidDomain?: string; procStart?: string; startedAt: number};

/** `start` is in the system's own notation, as in a pid file. It and `terminal` are absent if the process cannot be inspected. */
export type ProcessDetails = {hasEnded: boolean; start?: string; terminal?: string};

export type ProcessTable = {
	/** Names the set of processes that we can see, as Claude Code writes it into a pid file. */
	readDomain: () => string;
	isOwnDomain: (domain: string, ownDomain: string) => boolean;
	inspect: (pid: number) => ProcessDetails;
	/** Whether the process that now has the pid, and began at `start`, is the one that was recorded. */
	isSameProcess: (recorded: ProcessIdentity, start: string, isFromEarlierBoot: boolean) => boolean;
	/** A process's arguments, without the program. */
	readArguments: (pid: number) => string[] | undefined;
	listPids: () => number[];
};

export type System = {
	/** Where caches and data go when no XDG variable says, relative to the home directory. */
	cacheFolder: string;
	dataFolder: string;
	/** Where an administrator puts Claude Code's settings, agents and instructions. */
	managedDirectory: string;
	serviceManager: 'systemd' | 'launchd';
	/** The system's own commands that copy their input to the clipboard. */
	clipboardCommands: () => string[];
	processes: ProcessTable;
};
