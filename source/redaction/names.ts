// Judges how surely a name, such as that of a variable or a field, announces a secret, and which values to mask under it.
import {isPlaceholder, isRandom, mixesLettersAndDigits} from './values.js';

/**
- `password`: a person chose the value, so it can be anything, even words with spaces.
- `secret`: names such as `API_KEY` and `client_secret`. Any value without spaces counts.
- `ambiguous`: a bare `token` may be a parser's, and `credentials` an option of fetch(). Plain words do not count.
- `weak`: most things called a key are harmless. Only a long random value counts.
*/
export type NameKind = 'password' | 'secret' | 'ambiguous' | 'weak';

/** Every name that `classifyName` knows holds one of these. */
export const nameKeywords = 'pass|pw|secret|token|credential|key|auth|sig|psk';

// The patterns below are matched against the name in lower case, with its words joined by underscores.
const variantSuffix = /(?:_(?:prod|production|dev|staging|test|live|local|old|new|value|data|base|base64|b64|hex|v?\d+)|\d+)+$/;

const kinds: Array<[NameKind | undefined, RegExp]> = [
	[undefined, /_(?:ids?|name|file|path|dir|url|uri|arn|type|hash|sha|digest|fingerprint)$|(?:public|pub|cache|idempotency|sort|primary)_?key$|^(?:is|has)_/],
	['password', /pass(?:word|wd|phrase)$|(?:_|require)(?:pass|pwd?)$|(?:^|_)psk$/],
	['secret', /secret$|(?:api|access|private|secret|auth|account|signing|encryption|master|client)_?key$|(?:api|access|auth|refresh|bearer)_?token$/],
	['ambiguous', /token$|credentials?$/],
	['weak', /(?:key|auth|sig|signature)$|(?:^|_)(?:password|secret|token|(?:api|access|private)_?key)_/],
];

const version = /^[~^<>=v ]*\d+(?:\.[\dx*]+){1,2}(?:-[a-z]+[.\d]*)?(?: |$)|^(?:latest|(?:workspace|npm|catalog):.*)$/;
const pathOrUrl = /^(?:(?:\.{0,2}|~|\$\w+)\/[\w./-]+|https?:\/\/.*)$/;
const constantName = /^(?=.*(?:PASS|SECRET|TOKEN|KEY|CREDENTIAL))[A-Z]+(?:_[A-Z]+)+$/;
// Such as the design token `colors.primary.500`.
const dottedName = /^[a-z-]+(?:\.(?:[a-z-]+|\d+))+$/;
const shortestPhrase = 16;

export function classifyName(name: string): NameKind | undefined {
	const words = toSnakeCase(name).replace(variantSuffix, '');
	// “Two-pass: …” and “first_pass” are no passwords. A bare `pass` or `pwd` is one in a mail or database configuration, and else a test's result.
	if (/^(?:pass|pwd?)$|(?:one|two|first|second|single|multi|render|tests?)_pass$/.test(words)) {
		return 'ambiguous';
	}

	const [kind] = kinds.find(([, pattern]) => pattern.test(words)) ?? [];
	// A variable such as GITHUB_TOKEN, or a flag such as --token, is no parser's token.
	return kind === 'ambiguous' && /^(?:[A-Z\d_]+_TOKEN|--)/.test(name) ? 'secret' : kind;
}

/** Whether to mask a value that is known to be literal text, not code. */
export function isSecretValue(kind: NameKind, name: string, value: string): boolean {
	if (value.length < 4 || isPlaceholder(value)) {
		return false;
	}

	if (kind === 'password') {
		return !isNameAgain(name, value) && !isLocation(value) && !isLabel(value);
	}

	if (/\s/.test(value) || /^\d{1,9}$/.test(value) || version.test(value) || isLocation(value) || isNameAgain(name, value)) {
		return false;
	}

	if (kind === 'weak') {
		// Several words before the random part make a cache key, such as `node-modules-linux-x64-9f3c…`.
		return isRandom(value) && /^(?:base64:)?[\w+/%=.-]+$/.test(value) && !/^(?:[a-z][a-z\d]{1,11}[-/]){3}/i.test(value);
	}

	// `correct-horse-battery` may be a token, while `pagination_token` only names one.
	const isLongPhrase = value.length >= shortestPhrase && !/token|credential/i.test(value);
	const isLikeToken = isLongPhrase || (value.length >= 6 && mixesLettersAndDigits(value));
	return kind === 'secret' || (isLikeToken && !dottedName.test(value));
}

function toSnakeCase(name: string): string {
	return name.replaceAll(/(?<=[a-z\d])(?=[A-Z])|[_-]+/g, '_').replace(/^_/, '').toLowerCase();
}

// As in `PASSWORD_FIELD = 'passwordField'` and `secretKey: 'AWS_SECRET_ACCESS_KEY'`, where the value names a secret and is none.
function isNameAgain(name: string, value: string): boolean {
	return constantName.test(value) || (toSnakeCase(name) === toSnakeCase(value) && name !== value);
}

// A key in base64 may begin with a slash too.
function isLocation(value: string): boolean {
	return pathOrUrl.test(value) && !isRandom(value);
}

// As in `password: 'Enter your password'`.
function isLabel(value: string): boolean {
	return value.includes(' ') && /\bpass(?:word|phrase)s?\b/i.test(value) && /^[A-Z][a-z]/.test(value);
}
