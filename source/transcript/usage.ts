import type {Message, Tokens} from '../claude/message.js';
import {remember} from './remember.js';

/** The usage of the latest responses. */
export type Responses = Array<{id: string; tokens: Tokens}>;

const responsesRemembered = 8;

/** Each line of a response repeats its usage, or brings it up to date, so the last one counts. */
export function addUsage(total: Tokens, responses: Responses, {id, tokens}: NonNullable<Message['response']>): void {
	const counted = responses.find(response => response.id === id);
	for (const key of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) {
		total[key] += tokens[key] - (counted?.tokens[key] ?? 0);
	}

	if (counted) {
		counted.tokens = tokens;
	} else if (id !== undefined) {
		remember(responses, {id, tokens}, responsesRemembered);
	}
}
