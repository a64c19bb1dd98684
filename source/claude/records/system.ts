// What Claude Code itself says in a conversation: `system` records, attachments and the errors of the API.
import {
	asNumber, asObject, asText, parseObject, type JsonObject,
} from '../../basics/json.js';
import {readUserText} from './author.js';
import type {Content, Notice} from './entry.js';

export function readSystem(record: JsonObject): Content[] {
	const text = asText(record.content) ?? '';
	switch (record.subtype) {
		case 'local_command': {
			const contents = readUserText(text, {is: 'unmarked'}).filter(content => content.kind !== 'prompt');
			const isRecap = asObject(record.commandRun).command === 'recap' && text.startsWith('<local-command-stdout>');
			return contents.map(content => isRecap && content.kind === 'output' ? {kind: 'notice', notice: 'info', isRecap, text: content.text} : content);
		}

		case 'compact_boundary': {
			const {trigger, preTokens} = asObject(record.compactMetadata);
			const before = asNumber(preTokens)?.toLocaleString('en');
			const how = `${trigger === 'auto' ? ' automatically' : ''}${before ? `, from ${before} tokens` : ''}`;
			return [{kind: 'notice', notice: 'compacted', text: `Conversation compacted${how}`}];
		}

		case 'api_error': {
			return [readRetry(record)];
		}

		case 'away_summary': {
			return text === '' ? [] : [{kind: 'notice', notice: 'info', isRecap: true, text: text.replace(/ \([^()]*recaps in \/config\)$/, '')}];
		}

		case 'model_fallback':
		case 'informational': {
			return text === '' ? [] : [{kind: 'notice', notice: 'info', text}];
		}

		default: {
			return [];
		}
	}
}

function readRetry(record: JsonObject): Notice {
	const error = asObject(record.error);
	const status = asNumber(error.status);
	const reason = errorMessage(asObject(error.error)) ?? asText(error.message) ?? asText(asObject(error.cause ?? record.cause).code) ?? asText(record.content);
	return {
		kind: 'notice',
		notice: 'error',
		text: ['API Error:', status, reason ?? (status === undefined && 'the request failed')].filter(Boolean).join(' '),
		failure: status === 429 ? 'rate-limit' : 'api-error',
		retries: asNumber(record.retryAttempt) ?? 0,
	};
}

/** The error that ends a turn. Older releases print the whole body of the response. */
export function readApiError(text: string, record: JsonObject): Notice {
	const brace = text.indexOf('{');
	const reason = brace === -1 ? undefined : errorMessage(parseObject(text.slice(brace)) ?? {});
	const isLimit = record.error === 'rate_limit' || /^api error: 429|usage limit reached/i.test(text);
	const isRejection = record.apiErrorStatus === 400 || record.error === 'invalid_request' || /^api error: 400\b/i.test(text);
	return {
		kind: 'notice',
		notice: 'error',
		text: reason === undefined ? text : text.slice(0, brace) + reason,
		failure: isLimit ? 'rate-limit' : 'api-error',
		...isRejection && {isRejection},
	};
}

function errorMessage(body: JsonObject): string | undefined {
	return asText(asObject(body.error).message) ?? asText(body.message);
}

export function readTurnLimit({maxTurns}: JsonObject): Notice {
	const limit = asNumber(maxTurns) === undefined ? '' : ` ${asNumber(maxTurns)}`;
	return {
		kind: 'notice', notice: 'error', text: `Stopped by --max-turns${limit}`, failure: 'max-turns',
	};
}
