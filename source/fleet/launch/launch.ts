// From a session to the command that resumes it. Shared by the picker, `resume`, `restore` and services.
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {isDeepStrictEqual} from 'node:util';
import {refuseWindowsClaudeDir} from '../../claude/windows-directory.js';
import {readConfig} from '../../config/config.js';
import {isDirectory, realPath, statIfExists} from '../../basics/files.js';
import {hashText} from '../../basics/hash.js';
import {resolveProfile} from '../../config/profile.js';
import {findResumeTarget} from '../../catalog/kept.js';
import {readJob} from '../../claude/state/jobs.js';
import {attachArguments, readLaunchFlags, resumeArguments, respawnArguments, withoutBypass} from '../../claude/launch/flags.js';
import {bypassesPermissions} from '../../claude/state/settings.js';
import {system} from '../../platform/current.js';
import {toWindowsPath} from '../../platform/wsl.js';
import {openJournal} from '../restore/journal.js';
import {locatePane} from '../tmux.js';
import type {FleetSession, LiveProcess, Replay} from '../types.js';
import {claudeProgram, environmentFor, type EnvironmentChanges} from './claude-program.js';
import {describeDenial} from './directory.js';
import {isLatestLaunch} from './launch-records.js';

export type ResumeRequest = {
	session: FleetSession;
	fork?: boolean;
	name?: string;
	/** In place of the session's own directory. */
	cwd?: string;
	/** The session's Claude directory as the user spelt it. */
	claudeDir?: string;
	/** Leave out the recorded flags. */
	withoutReplay?: boolean;
	/** A service runs it, with nobody watching. */
	isUnwatched?: boolean;
	passedOn: string[];
};

/** What stands in the way of a resume. Claude Code itself checks for neither a missing directory nor a second process. */
export type ResumeObstacle
	= | {kind: 'expired'}
		| {kind: 'directory-gone'}
		| {kind: 'already-open'; process: LiveProcess; pane?: string};

export type Launch = Replay & {
	program: string;
	args: string[];
	/** The arguments of a run of the same program that must succeed first. */
	before?: string[];
	cwd: string;
	environment: EnvironmentChanges;
};

/** The first obstacle. There may be more than one, so call this again after changing the request. */
export function findResumeObstacle(request: ResumeRequest): ResumeObstacle | undefined {
	const {session, fork, cwd = session.cwd} = request;
	if (session.process && !fork && !isAttach(request)) {
		return {kind: 'already-open', process: session.process, pane: locatePane(session.process)};
	}

	if (session.path === undefined && !isAttach(request)) {
		return {kind: 'expired'};
	}

	// A directory that we are refused is not gone, and the terminal that opens the session may well be allowed in.
	const isDenied = () => cwd !== undefined && describeDenial(cwd) !== undefined;
	if (isDirectory(cwd) || (session.process !== undefined && isAttach(request)) || isDenied()) {
		return undefined;
	}

	return {kind: 'directory-gone'};
}

export function planLaunch(request: ResumeRequest): Launch {
	const {session, passedOn, cwd = session.cwd ?? process.cwd()} = request;
	const base = {program: claudeProgram(session.claudeDir), environment: environmentFor(session.claudeDir, request.claudeDir), ...planReplay(request)};
	if (isAttach(request)) {
		return {
			...base,
			before: session.process ? undefined : respawnArguments(session.id),
			args: attachArguments(session.id),
			cwd: isDirectory(cwd) ? cwd : os.homedir(),
		};
	}

	const name = request.name ?? (session.isRenamed ? session.name : undefined);
	const target = findResumeTarget(session);
	refuseLinuxPaths(session, cwd, target);
	const resume = resumeArguments(target, {fork: request.fork, name});
	// Replayed and configured flags go first: some take any number of values, and would swallow a prompt after them.
	const args = [...base.replayed, ...configuredArguments(request), ...resume, ...passedOn];
	return {...base, args, cwd};
}

export function planReplay(request: ResumeRequest): Replay {
	const {session, passedOn, withoutReplay} = request;
	// Claude Code's daemon keeps a background session's flags.
	if (isAttach(request)) {
		return {replayed: [], withheld: [], isLaunchKnown: true};
	}

	const claudeArguments = configuredArguments(request);
	const record = openJournal(resolveProfile(session.claudeDir).dataDir).flags.read(session.id);
	// What the configuration added to the last launch was recorded with it, and is about to be added again.
	const configured = readLaunchFlags(claudeArguments, request.cwd ?? session.cwd ?? '');
	const kept = record?.kept.filter(flag => !configured.kept.some(other => isDeepStrictEqual(flag, other))) ?? [];
	// Claude Code takes only the last `--settings`. The configuration's, perhaps for a theme, would replace one that denied a tool.
	const replacesSettings = toNames(claudeArguments).includes('--settings');
	const dropped = kept.map(([name]) => name!).filter(name => withoutReplay === true || (name === '--settings' && replacesSettings));
	const {replayed, withheld} = usableFlags(kept.filter(([name]) => !dropped.includes(name!)));
	const hasSameSettings = record?.configuredHash === hashText(claudeArguments.join(' '));
	const givenAgain = new Set([...configured.withheld.filter(name => name !== '--settings' || hasSameSettings), ...toNames(passedOn)]);
	return {
		replayed,
		withheld: [...new Set([...record?.withheld ?? [], ...withheld, ...dropped])].filter(flag => !givenAgain.has(flag)),
		isLaunchKnown: isLatestLaunch(record, session),
	};
}

function toNames(args: string[]): string[] {
	return args.map(argument => argument.split('=')[0]!);
}

/**
The launch as one line for a shell. To keep it short, it unsets only those variables that are set in our own environment.
With `runsElsewhere` it unsets them all, since the environment that it will run in is not known.
*/
export function shellCommand({program, before, args, cwd, environment}: Launch, runsElsewhere = false): string {
	const changes = Object.entries(environment).filter(([name, value]) => value !== undefined || runsElsewhere || name in process.env);
	const commands = (before ? [before, args] : [args]).map(words => [program, ...words]);
	return system.shell.commandLine({cwd, environment: Object.fromEntries(changes), commands});
}

/** A bypass that was configured for use at a terminal must not reach a service, which has its own flag for that. */
function configuredArguments({isUnwatched}: ResumeRequest): string[] {
	const {claudeArguments} = readConfig();
	return isUnwatched ? withoutBypass(claudeArguments) : claudeArguments;
}

/** Whether to use `claude attach` in place of `--resume`. A background session belongs to Claude Code's daemon until it is stopped. */
function isAttach({session, fork, cwd}: ResumeRequest): boolean {
	if (fork ?? false) {
		return false;
	}

	if (session.process) {
		return session.process.isBackground;
	}

	const job = session.interruption && cwd === undefined ? readJob(session.claudeDir, session.id) : undefined;
	// A session whose job had finished was interrupted later, in a terminal.
	return job !== undefined && !job.isStopped && !job.isFinished;
}

/** Windows' claude.exe can use neither a Linux directory nor a transcript that a pin keeps in Linux's file system. */
function refuseLinuxPaths({claudeDir, id}: FleetSession, cwd: string, resumeTarget: string): void {
	if (toWindowsPath(realPath(cwd)) === undefined) {
		refuseWindowsClaudeDir(claudeDir, `claude.exe would have to work in ${cwd}, which is not on a Windows drive`);
	}

	if (resumeTarget !== id) {
		refuseWindowsClaudeDir(claudeDir, 'its whole transcript is only in a pin, where claude.exe cannot reach it');
	}
}

/** Leaves out paths that have gone and settings files that bypass permissions. A flag that loses all its values is left out too. */
function usableFlags(kept: string[][]): Pick<Replay, 'replayed' | 'withheld'> {
	const isRefused = (name: string | undefined, value: string) =>
		path.isAbsolute(value) && (!statIfExists(value) || (name === '--settings' && bypassesPermissions(value)));
	const usable = kept
		.map(flag => flag.filter(value => !isRefused(flag[0], value)))
		.filter((flag, index) => flag.length > 1 || kept[index]!.length === 1);
	const refused = kept.flatMap(([name, ...values]) => values.filter(value => isRefused(name, value)).map(value => `${name} ${value}`));
	return {replayed: usable.flat(), withheld: refused};
}
