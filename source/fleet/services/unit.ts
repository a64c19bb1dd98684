/** What a service manager is to run, whichever it is. */
export type Unit = {
	/** Letters, digits, `_` and `-` only. */
	name: string;
	description: string;
	command: string[];
	environment: Record<string, string>;
	/** `restore` runs at login and leaves tmux behind. `session` also starts when it is installed. */
	role: 'restore' | 'session';
	/** For a job that repeats: it is started at each multiple of this on the clock, and leaves if it is not due. */
	checkMinutes?: number;
};

export type UnitFile = {path: string; text: string};

/** All that differs between systemd and launchd. Commands are lists of arguments. */
export type ServiceManager = {
	filesFor: (unit: Unit) => UnitFile[];
	/** Folders that must exist before it runs. */
	folders: () => string[];
	enable: (unit: Unit) => string[][];
	/** The commands to run before the unit's files are deleted, and after. */
	disable: (name: string, files: string[]) => {before: string[][]; after: string[][]};
	/** The links that enabling makes. */
	links: (files: string[]) => string[];
	stateCommand: (name: string, files: string[]) => string[];
	/** Reads the output of `stateCommand`. Undefined if the manager was not reached. */
	parseState: (answer: {stdout: string; stderr: string}) => string | undefined;
	/** A file, or the command that shows the log. */
	logLocation: (name: string) => string;
};
