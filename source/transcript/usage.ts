import type {Message, Tokens} from '../claude/records/message.js';
import {pushBounded} from './bounded-list.js';
import type {Summary} from './summary.js';

/** The usage of the latest responses. */
export type Responses = Array<{id: string; tokens: Tokens; isPlaceholder?: boolean}>;

const responsesRemembered = 8;

/** Adds a response's tokens. A response is written as several lines that each repeat or update its usage, so only the last one counts. */
export function addUsage(summary: Summary, responses: Responses, response: NonNullable<Message['response']>): void {
	const {id, tokens} = response;
	const counted = responses.find(response => response.id === id);
	for (const key of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) {
		summary.tokens[key] += tokens[key] - (counted?.tokens[key] ?? 0);
	}

	const wasPlaceholder = counted?.isPlaceholder ?? false;
	const isPlaceholder = response.isPlaceholder || (wasPlaceholder && counted?.tokens.output === tokens.output);
	if (isPlaceholder !== wasPlaceholder) {
		summary.uncountedResponses = (summary.uncountedResponses ?? 0) + (isPlaceholder ? 1 : -1);
	}

	if (counted) {
		Object.assign(counted, {tokens, isPlaceholder});
	} else if (id !== undefined) {
		pushBounded(responses, {id, tokens, isPlaceholder}, responsesRemembered);
	}
}
