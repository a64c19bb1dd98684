import {exitCodes} from '../../basics/errors.js';

/** What a service manager is to run, whichever it is. */
export type Unit = {
	/** Letters, digits, `_` and `-` only. */
	name: string;
	description: string;
	command: string[];
	environment: Record<string, string>;
	/** `restore` runs at login and leaves tmux behind. `session` also starts when it is installed. */
	role: 'restore' | 'session';
	/** It opens windows of a terminal, so it must wait for the desktop. */
	needsDesktop?: boolean;
	/** A unit that it lets finish first, if both are started together. Launchd has no such order. */
	after?: string;
	/** For a job that repeats: it is started at each multiple of this on the clock, and leaves if it is not due. */
	checkMinutes?: number;
};

/** Beside zero, the exit code that is no failure: a restore with nothing to do, and a session that was stopped with SIGTERM. */
export const harmlessExitCodes = {restore: exitCodes.nothingFound, session: 143};

type UnitFile = {path: string; text: string};

export type ManagerAnswer = {stdout: string; stderr: string};

export type UnitKind = {role: Unit['role']; repeats: boolean};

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
	parseState: (answer: ManagerAnswer, kind: UnitKind) => string | undefined;
	/** Whether the output of `stateCommand` shows that a unit which was disabled is still on its way out. */
	isUnloading: (answer: ManagerAnswer) => boolean;
	/** A file, or the command that shows the log. */
	logLocation: (name: string) => string;
};
