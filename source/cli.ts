// Claude Code's files → jsonl → claude → transcript → catalog → memory, fleet → search, doctor → render → stdout or ui
import process from 'node:process';
import {errorCode, exitCodes} from './basics/errors.js';
import {main} from './commands/main.js';
import {report} from './commands/report.js';

export async function run(): Promise<void> {
	// A reader such as `head` may close the pipe early, which is no failure.
	process.stdout.on('error', error => {
		process.exit(errorCode(error) === 'EPIPE' ? exitCodes.done : report(error));
	});

	try {
		process.exitCode = await main(process.argv.slice(2));
	} catch (error) {
		process.exitCode = report(error);
	}
}
