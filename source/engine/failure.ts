import {UserError, reasonFor} from '../basics/errors.js';
import type {Failure} from './protocol.js';

/** An error as plain data, which can cross from one process to another. */
export function failureOf(error: unknown): Failure & {stack?: string} {
	const stack = error instanceof Error ? error.stack : undefined;
	return error instanceof UserError
		? {message: error.message, hint: error.hint, stack}
		: {message: reasonFor(error), hint: 'If it keeps happening, run with CCMUSTER_DEBUG=1 to see where.', stack};
}
