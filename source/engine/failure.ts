import {UserError, reasonFor} from '../basics/errors.js';
import type {Failure} from './protocol.js';

export function failureOf(error: unknown): Failure {
	return error instanceof UserError ? {message: error.message, hint: error.hint} : {message: reasonFor(error), hint: '`ccmuster index --rebuild` may mend it.'};
}
