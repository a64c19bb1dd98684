// The `openCommand` of the configuration: the user's own way to open a window, for a terminal that is not in our table.
import fs from 'node:fs';
import process from 'node:process';
import {system} from '../../platform/current.js';
import {shellCommand, type Launch} from '../launch/launch.js';
import {makeLaunchFolder, startOpener} from './opener.js';
import type {OpenedWindow} from './window.js';

/** It is given Claude Code's own command line and not our launch script, which a sandboxed terminal could not read. */
export function runOpenCommand(template: string[], launch: Launch): OpenedWindow {
	const folder = makeLaunchFolder();
	const opener = startOpener(template.flatMap(word => expand(word, launch)), launch, folder);
	return {
		readState: () => opener.problem === undefined ? 'unknown' : {problem: `openCommand failed: ${opener.problem}`},
		cancel: () => false,
		release() {
			fs.rmSync(folder, {recursive: true, force: true});
		},
	};
}

/** By itself `{command}` becomes the program and its arguments. Inside a longer word it becomes a quoted command line. */
function expand(word: string, launch: Launch): string[] {
	// A terminal that is already running starts the window, in an environment of its own.
	const environment = {CLAUDE_CONFIG_DIR: process.env.CLAUDE_CONFIG_DIR, ...launch.environment};
	const commandLine = shellCommand({...launch, environment}, true);
	if (word !== '{command}') {
		return [word.replaceAll(/{cwd}|{command}/g, field => field === '{cwd}' ? launch.cwd : commandLine)];
	}

	if (!system.isUnix) {
		// An encoded command passes unchanged through any terminal's own parsing of quotes and semicolons.
		return ['powershell.exe', '-NoExit', '-EncodedCommand', Buffer.from(commandLine, 'utf16le').toString('base64')];
	}

	const assigned = environment.CLAUDE_CONFIG_DIR ? ['env', `CLAUDE_CONFIG_DIR=${environment.CLAUDE_CONFIG_DIR}`] : [];
	return launch.before ? ['/bin/sh', '-c', commandLine] : [...assigned, launch.program, ...launch.args];
}
