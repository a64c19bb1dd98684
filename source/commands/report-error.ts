import process from 'node:process';
import {UserError, exitCodes, describeError} from '../basics/errors.js';
import {line, span, styles} from '../render/text/line.js';
import {note} from './output.js';

/** Prints what failed and what to try, and returns the exit code. */
export function reportError(error: unknown): number {
	const {message, hint, exitCode} = asUserError(error);
	note(line(exitCode === exitCodes.failed && span('Error: ', styles.bad), message), ...hint === '' ? [] : hint.split('\n'));
	if (process.env.CCMUSTER_DEBUG && error instanceof Error) {
		note(...(error.stack ?? '').split('\n'));
	}

	return exitCode;
}

function asUserError(error: unknown): UserError {
	return error instanceof UserError
		? error
		: new UserError(`${describeError(error)}${pathSuffix(error)}`, 'If the cause is not clear, run it again with CCMUSTER_DEBUG=1 to see where it failed.');
}

function pathSuffix(error: unknown): string {
	return error instanceof Error && 'path' in error ? ` (${String(error.path)})` : '';
}
