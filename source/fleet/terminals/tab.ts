// Opens one launch in a tab of a terminal. We hear from the tab through files in a private folder:
//
//   tab.sh    what the terminal runs. It makes `opened`, runs `job.sh` under the user's login shell, and then leaves that shell
//   job.sh    starts Claude Code. The tab deletes it to claim it and we delete it to cancel, so only one of those can happen
//   status    the exit code of `job.sh`
//
// Windows has no such shell. There the tab runs windows-tab.ts, and the job is `job.json`.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setTimeout} from 'node:timers/promises';
import {onExit} from 'signal-exit';
import {attempt} from '../../basics/errors.js';
import {readText} from '../../basics/files.js';
import {programPath} from '../../basics/programs.js';
import {system} from '../../platform/current.js';
import {quoted} from '../../platform/posix-shell.js';
import type {Launch} from '../launch/launch.js';
import {compatibleShells, launchLines, windowVariables} from './launch-script.js';
import {makeLaunchFolder, startOpener} from './opener.js';
import type {TabRequest, TerminalApp} from './terminals.js';
import {
	endedAtOnce, pollInterval, shellTimeout, type OpenedWindow, type WindowState,
} from './window.js';

/** The terminal opened no tab, and would do the same for the next session. The message fits after a colon. */
export class TerminalRefusal extends Error {
	override name = 'TerminalRefusal';
}

/** Resolves once the tab is there, so that several come in the order in which they were asked for. */
export async function openTab(terminal: TerminalApp, launch: Launch, title: string): Promise<OpenedWindow> {
	const folder = makeLaunchFolder();
	const job = path.join(folder, system.isUnix ? 'job.sh' : 'job.json');
	const removeFolder = () => {
		fs.rmSync(folder, {recursive: true, force: true, maxRetries: 3});
	};

	// The script holds our environment, so it must not outlast a ctrl+c either.
	const stopWatching = onExit(removeFolder);
	const release = () => {
		stopWatching();
		removeFolder();
	};

	try {
		const command = system.isUnix ? writeShellJob(job, launch) : writeWindowsJob(job, launch);
		await askForTab(terminal, launch, {command, title, folder});
	} catch (error) {
		release();
		throw error;
	}

	return {
		readState: () => fs.existsSync(job) ? 'waiting' : readEnding(folder) ?? 'started',
		cancel: () => attempt(() => {
			fs.unlinkSync(job);
			return true;
		}) ?? false,
		release,
	};
}

/** Writes the job and what runs it. Gives the command for the terminal. */
function writeShellJob(job: string, launch: Launch): string[] {
	const script = path.join(job, '../tab.sh');
	fs.writeFileSync(job, [`rm ${job} || exit`, ...launchLines(launch)].join('\n'), {mode: 0o600});
	fs.writeFileSync(script, tabScript(path.dirname(job), launch.cwd), {mode: 0o600});
	return ['/bin/sh', script];
}

function writeWindowsJob(job: string, launch: Launch): string[] {
	const environment = Object.fromEntries(windowVariables(launch).map(([name, value]) => [name, value ?? null]));
	fs.writeFileSync(job, JSON.stringify({...launch, environment}));
	return [process.execPath, programPath('windows-tab'), job];
}

async function askForTab({name, commands, advice}: TerminalApp, launch: Launch, request: TabRequest): Promise<void> {
	const isOpen = () => fs.existsSync(path.join(request.folder, 'opened'));
	// A terminal hands its variables to its tabs, where Claude Code would take the pane that we run in for its own.
	const paneVariables = Object.keys(process.env).filter(variable => /^(?:TMUX|TMUX_PANE|STY)$/.test(variable) || (variable.startsWith('ZELLIJ') && name !== 'Zellij'));
	const environment = {...launch.environment, ...Object.fromEntries(paneVariables.map(variable => [variable, undefined]))};
	let problem: string | undefined;
	for (const command of commands(request)) {
		const opener = startOpener(command, {...launch, environment}, request.folder);
		const deadline = performance.now() + shellTimeout;
		while (!isOpen() && opener.problem === undefined && performance.now() < deadline) {
			await setTimeout(pollInterval / 3);
		}

		if (isOpen()) {
			return;
		}

		problem = opener.problem;
		// One that has not failed may be waiting for the user's consent, and another attempt could then open a second tab.
		if (problem === undefined) {
			break;
		}
	}

	throw new TerminalRefusal(`${name} did not open it${problem === undefined ? ' in time' : `: ${problem}`}. ${advice}`);
}

function readEnding(folder: string): WindowState | undefined {
	const status = attempt(() => readText(path.join(folder, 'status')).trim()) ?? '';
	return status === '' ? undefined : (status === '0' ? 'ended' : endedAtOnce);
}

/** It runs twice: first to start the login shell, whose profile may set an API key, and then inside that shell. */
function tabScript(folder: string, cwd: string): string {
	const {SHELL = ''} = process.env;
	const shell = quoted(compatibleShells.includes(path.basename(SHELL)) ? SHELL : '/bin/sh');
	return [
		'if [ $# = 0 ]; then',
		`	true > ${folder}/opened`,
		`	exec ${shell} -i -l -c 'exec /bin/sh ${folder}/tab.sh job'`,
		'fi',
		`cd ${quoted(cwd)} 2>/dev/null`,
		// There is no prompt to type `fg` at, so a job that ctrl+z has stopped is continued at once.
		'set -m',
		'trap : INT',
		`/bin/sh ${folder}/job.sh`,
		'status=$?',
		'while [ $status -gt 128 ] && [ "$(kill -l $status)" = TSTP ]; do fg >/dev/null; status=$?; done',
		`echo $status 2>/dev/null > ${folder}/status`,
		`exec ${quoted(SHELL || '/bin/sh')} -l`,
	].join('\n');
}
