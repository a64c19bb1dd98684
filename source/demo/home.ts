// A temporary home that this process and its children take for the user's.
import {spawn} from 'node:child_process';
import fs from 'node:fs';
import type {Socket} from 'node:net';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {UserError, describeError} from '../basics/errors.js';

// With these gone, everything of Claude Code's, ours, git's and tmux's is looked for under HOME.
const personalVariables = /^(?:CLAUDE|ANTHROPIC_|CCMUSTER_CLAUDE$|XDG_|GIT_|TMUX|DBUS_)/;

export function moveToTemporaryHome(): string {
	const home = makeFolder();
	removeAtEnd(home);
	for (const name of Object.keys(process.env).filter(name => personalVariables.test(name))) {
		Reflect.deleteProperty(process.env, name);
	}

	Object.assign(process.env, {
		HOME: home,
		USERPROFILE: home,
		XDG_CACHE_HOME: path.join(home, '.cache'),
		XDG_CONFIG_HOME: path.join(home, '.config'),
		XDG_DATA_HOME: path.join(home, '.local/share'),
		XDG_RUNTIME_DIR: home,
		TMUX_TMPDIR: home,
	});
	return home;
}

function makeFolder(): string {
	try {
		return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ccmuster-demo-')));
	} catch (error) {
		throw new UserError(`The demo needs a folder in ${os.tmpdir()}: ${describeError(error)}.`, 'Set TMPDIR to a folder that you can write to.');
	}
}

function removeAtEnd(folder: string): void {
	process.once('exit', () => {
		try {
			fs.rmSync(folder, {recursive: true, force: true});
		} catch {
			// An indexer is still writing there, so it is left to the process below.
		}
	});

	// No exit handler runs when a signal kills us, so another process waits for our end of a pipe to close, and then removes the folder.
	// Its pause lets our child processes stop writing first.
	const remove = 'fs.rmSync(process.argv[1], {recursive: true, force: true, maxRetries: 5})';
	const script = `process.stdin.resume().on('close', () => setTimeout(() => ${remove}, 1000))`;
	const remover = spawn(process.execPath, ['-e', script, folder], {cwd: os.tmpdir(), detached: true, stdio: ['pipe', 'ignore', 'ignore']});
	remover.unref();
	(remover.stdin as Socket).unref();
}
