import {UserError, describeError} from '../basics/errors.js';
import type {SerializedError} from './protocol.js';

/** An error as plain data, which can cross from one process to another. */
export function serializeError(error: unknown): SerializedError & {stack?: string} {
	const stack = error instanceof Error ? error.stack : undefined;
	return error instanceof UserError
		? {message: error.message, hint: error.hint, stack}
		: {message: describeError(error), hint: 'If it keeps happening, run with CCMUSTER_DEBUG=1 to see where.', stack};
}
