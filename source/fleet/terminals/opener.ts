// Runs a command that opens a window. Some end as soon as it is open, and some only when it closes, so we do not wait for them.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {attempt, describeError} from '../../basics/errors.js';
import {printable} from '../../basics/escapes.js';
import {readText} from '../../basics/files.js';
import {system} from '../../platform/current.js';
import {installedProgram} from '../../platform/shell.js';
import {describeDenial} from '../launch/directory.js';
import type {Launch} from '../launch/launch.js';

/** `problem` is set once the command has failed, in words that fit after a colon. */
type Opener = {problem?: string};

/** A folder that only we can read, with a path that means the same to every shell, AppleScript and cmd.exe without quotes. */
export function makeLaunchFolder(): string {
	const isUsable = (folder = '') => /^\/[\w./+-]*$/.test(folder) && fs.existsSync(folder);
	// The first is held in memory, which suits a script with our environment in it.
	const parent = [process.env.XDG_RUNTIME_DIR, os.tmpdir()].find(folder => isUsable(folder)) ?? (system.isUnix ? '/tmp' : os.tmpdir());
	return fs.mkdtempSync(path.join(parent, 'ccmuster-'));
}

/** Starts the command in the launch's directory. Its errors go to a file in `folder`. */
export function startOpener([program, ...args]: string[], {cwd, environment}: Launch, folder: string): Opener {
	// A terminal may outlive us, and would then get SIGPIPE from a pipe.
	const errorFile = path.join(folder, 'errors');
	const errors = fs.openSync(errorFile, 'w');
	const directory = describeDenial(cwd) === undefined ? cwd : os.homedir();
	// A detached process has no terminal, and `kitty @` talks through ours.
	const detached = args[0] !== '@';
	const child = execa(installedProgram(program!), args, {
		cwd: directory, env: {...environment, PWD: directory}, stdio: ['ignore', 'ignore', errors as 2], detached, windowsHide: false, cleanup: false, reject: false,
	});
	fs.closeSync(errors);
	child.unref();

	const opener: Opener = {};
	child.once('error', error => {
		opener.problem = `${program} could not be started: ${describeError(error)}`;
	});
	child.once('exit', exitCode => {
		const said = printable(attempt(() => readText(errorFile))?.trim().split('\n').at(-1) ?? '').slice(0, 200);
		const ending = exitCode === null ? 'a signal' : `exit code ${exitCode}`;
		opener.problem = exitCode === 0 ? undefined : `${program} ended with ${ending}${said && ` (${said})`}`;
	});
	return opener;
}
