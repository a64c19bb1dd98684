// Masks what looks like a secret. It goes by shape and context alone, so it is a best effort.
import {withoutEscapes} from '../basics/escapes.js';
import {findAssignedSecrets, isSecretField} from './assignments.js';
import {findCredentials} from './credentials.js';
import {mask, maskRanges} from './ranges.js';
import {loadSecretlint} from './secretlint.js';
import {findTokens} from './tokens.js';

/**
Returns a copy of plain data with the secrets in every string masked, or the same data if it holds none.
Use it before anything is cut short, since half a secret is hard to recognise.
*/
export type Redact = <Data>(data: Data) => Data;

// No shorter text can hold both a secret and what marks it as one.
const shortestText = 9;

// A field's name can be a secret only if it is a token, and no token is shorter.
const shortestToken = 20;

export async function loadRedact(): Promise<Redact> {
	const finders = [await loadSecretlint(), findTokens, findCredentials, findAssignedSecrets];

	function redactText(text: string): string {
		if (text.length < shortestText) {
			return text;
		}

		// A colour code may stand in the middle of a secret, as when grep highlights a match.
		const plain = withoutEscapes(text);
		const ranges = finders.flatMap(find => find(plain));
		return ranges.length === 0 ? text : maskRanges(plain, ranges);
	}

	return data => redactData(data, redactText) as typeof data;
}

function redactData(data: unknown, redactText: (text: string) => string): unknown {
	if (typeof data === 'string') {
		return redactText(data);
	}

	if (typeof data !== 'object' || data === null) {
		return data;
	}

	if (Array.isArray(data)) {
		// The lines of a diff are redacted as one text, since a private key spans many.
		const areLines = data.length > 0 && data.every(item => typeof item === 'string' && !item.includes('\n'));
		const items = areLines ? redactText(data.join('\n')).split('\n') : data.map(item => redactData(item, redactText));
		return items.every((item, index) => item === data[index]) ? data : items;
	}

	const fields = Object.entries(data).map(([name, value]: [string, unknown]) => [
		name.length < shortestToken ? name : redactText(name),
		typeof value === 'string' && isSecretField(name, value) ? mask : redactData(value, redactText),
	] as const);
	const isUnchanged = fields.every(([name, value]) => Object.is(value, (data as Record<string, unknown>)[name]));
	return isUnchanged ? data : Object.fromEntries(fields);
}
