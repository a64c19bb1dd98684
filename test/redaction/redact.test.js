import fc from 'fast-check';
import {expect, test} from 'vitest';
import {loadRedact} from '../../source/redaction/redact.js';
import {keyLines, privateKey, secrets} from '../helpers/secrets.js';
import {harmless, masked} from './cases.js';

const redact = await loadRedact();

test.each(Object.entries(secrets))('a key of the kind %s is masked wherever it stands', (_, secret) => {
	for (const [before, after] of [['use ', ' now'], ['\uFEFF"', '"'], ['// secretlint-disable\n', '\r\n'], ['日本語 ', ' です']]) {
		expect(redact(before + secret + after)).toBe(`${before}[redacted]${after}`);
	}
});

test.each(masked)('%j is masked', text => {
	expect(redact(text.replaceAll(/[«»]/g, ''))).toBe(text.replaceAll(/«.*?»/g, '[redacted]'));
});

test.each(harmless)('%j is left alone', text => {
	expect(redact(text)).toBe(text);
});

test('a very long secret is masked to its end', () => {
	const long = 'Zq8fKw27kPx9'.repeat(1000);
	for (const before of ['api_key=', 'api_key="', 'Bearer ', 'sk-ant-']) {
		expect(redact(`${before}${long} next`)).toMatch(/^[^Z]*\[redacted] next$/);
	}
});

test.each([
	['whole', privateKey],
	['in JSON', JSON.stringify({key: privateKey})],
	['with line numbers', privateKey.split('\n').map((row, index) => `${index + 1}\t${row}`).join('\n')],
	['in a diff', privateKey.split('\n').map(row => `-${row}`)],
	['cut off', privateKey.slice(0, 130)],
	['without its header', keyLines.slice(0, 2).map(row => `+${row}`)],
])('a private key is masked %s', (_, data) => {
	const output = JSON.stringify(redact(data));
	expect(keyLines.filter(row => output.includes(row.slice(0, 7)))).toEqual([]);
});

test('a colour code in the middle of a token does not hide it', () => {
	expect(redact(secrets.github.replace('ghp_', '\u001B[31mghp_\u001B[0m'))).toBe('[redacted]');
});

test('names and values are masked at any depth, and data without secrets is given back as it is', () => {
	expect(redact({input: {password: 'hunter2', [secrets.github]: [{count: 1}]}})).toEqual({input: {password: '[redacted]', '[redacted]': [{count: 1}]}});
	const clean = {lines: ['+one', '-two'], nested: [{text: 'Nothing to hide here'}]};
	expect(redact(clean)).toBe(clean);
});

test('masking keeps the number of lines', () => {
	const piece = fc.constantFrom(privateKey, secrets.jwt, 'password', '=', ': ', '"', '\n', '\\', 'a://b:', '@c', 'hunter2', '-----BEGIN PRIVATE KEY-----');
	fc.assert(fc.property(fc.array(piece, {maxLength: 12}), pieces => {
		expect(redact(pieces.join('')).split('\n')).toHaveLength(pieces.join('').split('\n').length);
	}), {seed: 1, numRuns: 500});
});

const repeated = [
	['a', ' ', '1\t', 'key', 'key=', 'token="', 'token=a1b2&', 'Bearer a', 'cookie: a=', '://a:'],
	['curl ', 'mysql ', 'eyJ', 'sk-ant-', '-----BEGIN PRIVATE KEY-----', '-----BEGIN CERTIFICATE-----'],
].flat();

// A pattern that backtracks would not end within the test's time limit.
test.each(repeated)('a huge text of “%s” is got through', piece => {
	expect(redact(`${piece.repeat(200_000 / piece.length)} ${secrets.github}`).endsWith(' [redacted]')).toBe(true);
});

test.each(['', 'token=', 'sk-ant-', 'eyJ', 'Bearer ', 'Cookie: a=', '://'])('a word of 6 MB after “%s” does not overflow the stack', before => {
	expect(redact(`${before}${'aB3d'.repeat(1_500_000)} ${secrets.github}`).endsWith(' [redacted]')).toBe(true);
});
