// Masks what looks like a secret. It goes by shape alone, so it is a best effort.
import {withoutEscapes} from '../basics/escapes.js';
import {isSecretField, mask, maskPatterns} from './patterns.js';
import {loadTokenFinder, type TokenFinder} from './secretlint.js';

/**
Gives a copy of plain data with the secrets in every string masked, or the same data if it holds none.
Use it before anything is cut short, since half a secret is hard to recognise.
*/
export type Redact = <Data>(data: Data) => Data;

// Nothing shorter can hold a secret and what marks it as one.
const shortestText = 9;

// Every token is one long word, and secretlint is many times quicker when shown only those.
const shortestToken = 20;
const longWord = /(?<![\w+/=.:-])[\w+/=.:-]{20,}/g;
const looksRandom = /\d[A-Za-z]|[A-Z][A-Z\d]|[a-zA-Z\d]{24}/;

export async function loadRedact(): Promise<Redact> {
	const findTokens = await loadTokenFinder();
	return data => mapStrings(data, text => redactText(text, findTokens)) as typeof data;
}

function redactText(text: string, findTokens: TokenFinder): string {
	if (text.length < shortestText) {
		return text;
	}

	// A colour code may stand in the middle of a secret, as grep's does.
	const plain = withoutEscapes(text);
	const words = plain.match(longWord)?.filter(word => looksRandom.test(word)) ?? [];
	const hasTokens = words.length > 0 && findTokens(words.join('\n')).length > 0;
	const masked = maskPatterns(hasTokens ? plain.replaceAll(longWord, word => maskEach(word, findTokens(word))) : plain);
	return masked === plain ? text : masked;
}

function maskEach(word: string, tokens: string[]): string {
	let masked = word;
	for (const token of tokens) {
		masked = masked.replace(token, mask);
	}

	return masked;
}

function mapStrings(data: unknown, change: (text: string) => string): unknown {
	if (typeof data === 'string') {
		return change(data);
	}

	if (typeof data !== 'object' || data === null) {
		return data;
	}

	if (Array.isArray(data)) {
		// The lines of a diff are one text, since a private key spans many.
		const areLines = data.length > 0 && data.every(item => typeof item === 'string' && !item.includes('\n'));
		const items = areLines ? change(data.join('\n')).split('\n') : data.map(item => mapStrings(item, change));
		return items.every((item, index) => item === data[index]) ? data : items;
	}

	const fields = Object.entries(data).map(([name, value]: [string, unknown]) => [
		name.length < shortestToken ? name : change(name),
		typeof value === 'string' && isSecretField(name, value) ? mask : mapStrings(value, change),
	] as const);
	return fields.every(([name, value]) => Object.is(value, (data as Record<string, unknown>)[name])) ? data : Object.fromEntries(fields);
}
