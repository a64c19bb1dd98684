// Claude Code's files → jsonl → claude → transcript → catalog → memory, fleet → search, doctor → render → stdout or ui
import os from 'node:os';
import process from 'node:process';
import {errorCode, exitCodes} from './basics/errors.js';
import {main} from './commands/main.js';
import {reportError} from './commands/report-error.js';

export async function run(): Promise<void> {
	// A reader such as `head` may close the pipe early, which is no failure.
	process.stdout.on('error', error => {
		process.exit(errorCode(error) === 'EPIPE' ? exitCodes.done : reportError(error));
	});

	// The error is reported at exit, after the picker has left the alternate screen, where the message would be lost.
	process.once('uncaughtException', error => {
		process.once('exit', () => reportError(error));
		process.exit(exitCodes.failed);
	});

	try {
		leaveDeletedDirectory();
		process.exitCode = await main(process.argv.slice(2));
	} catch (error) {
		process.exitCode = reportError(error);
	}
}

// In a worktree that has been removed, neither a path can be resolved nor a program started.
function leaveDeletedDirectory(): void {
	try {
		process.cwd();
	} catch {
		process.chdir(os.homedir());
	}
}
