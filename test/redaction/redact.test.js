import fc from 'fast-check';
import {expect, test} from 'vitest';
import {loadRedact} from '../../source/redaction/redact.js';
import {keyLines, privateKey, secrets} from '../helpers/secrets.js';

const redact = await loadRedact();

test.each(Object.entries(secrets))('a key of the kind %s is masked wherever it stands', (_, secret) => {
	for (const [before, after] of [['use ', ' now'], ['\uFEFF"', '"'], ['// secretlint-disable\n', '\r\n'], ['日本語 ', ' です']]) {
		expect(redact(before + secret + after)).toBe(`${before}[redacted]${after}`);
	}
});

test.each([
	['postgres://app:«s3cr3t»@localhost/shop'],
	['redis://:«p@ss.word!»@10.0.0.5:6379'],
	['DB_PASSWORD=«correcthorse» npm start'],
	['export AWS_SECRET_ACCESS_KEY="«wJal/K7MDENG+bPxRfi»"'],
	['aws_secret_access_key = «wJal/K7MDENG+bPxRfi»'],
	['{"password": "«two words»", "user": "ana"}'],
	[String.raw`{\"client_secret\":\"«abcdef»\"}`],
	['  password: «correcthorse»\r\n  user: ana'],
	['const apiKey = \'«abc123def»\';'],
	['https://x.test/a?token=«abc123»&page=2&api_key=«def456»'],
	['Server=db;Password=«hunter2»;Timeout=5'],
	['curl -u ana:«hunter2» -H "Authorization: Bearer «abc123def456ghi789»"'],
	['mysql -u root -p«Sup3rS3cret» shop'],
	['run --db-pass=«correcthorse»'],
	['DB_PW=«correcthorse»'],
	['**Password:** `«hunter2»`, and `token`: `«abc123»`'],
	['const token = `«abc123def»`;'],
	['<password>«hunter2»</password>'],
	['MAPS_KEY=«zq81hd81hd7s6d5f4g3h»'],
	['{"auth": "«Ym9iOmh1bnRlcjJwdw3x4Q==»"}'],
	['https://x.test/a?key=«zq81hd81hd7s6d5f4g3h»&page=2'],
	['git clone https://«0123456789abcdef0123456789abcdef01234567»@x.test/a.git'],
	['{"token": "first set PASSWORD=«hunter2» there"}'],
	['mysql --password «hunter2» shop'],
	[`a title cut off at «${secrets.anthropic.slice(0, 30)}»`],
	[String.raw`{"out":"first\n«${secrets.github}»"}`],
])('%s', text => {
	expect(redact(text.replaceAll(/[«»]/g, ''))).toBe(text.replaceAll(/«.*?»/g, '[redacted]'));
});

test.each([
	'const token = await readToken();',
	'token = tokens[0]',
	'password: string;',
	'connect(password=password, token=self.token)',
	'if (token === other) {',
	'API_KEY=$API_KEY',
	'apiKey: process.env.API_KEY,',
	'postgres://app:$DB_PASSWORD@db/shop',
	'http://localhost:3000/@scope/name',
	'max_tokens: 128000',
	'Two-pass: summarize first',
	'SORT_KEY=created_at_descending',
	'key: parseBase64HeaderValue',
	'mysql -u root -p shop && mkdir -pv out',
	'**Token:** `readToken()`',
	'Unexpected token: "end of file"',
	'Use a Bearer authentication header',
	'task-proj-management-overview',
	'commit da2c7afaeed9c185752eb49bab852359492857f1',
	'pem.startsWith("-----BEGIN PRIVATE KEY-----") && pem.endsWith("-----END PRIVATE KEY-----")',
])('%s is left alone', text => {
	expect(redact(text)).toBe(text);
});

test.each([
	['whole', privateKey],
	['in JSON', JSON.stringify({key: privateKey})],
	['with line numbers', privateKey.split('\n').map((row, index) => `${index + 1}\t${row}`).join('\n')],
	['in a diff', privateKey.split('\n').map(row => `-${row}`)],
	['cut off', privateKey.slice(0, 130)],
	['without its header', keyLines.slice(0, 2).map(row => `+${row}`)],
])('a private key is masked %s', (_, data) => {
	const masked = JSON.stringify(redact(data));
	expect(keyLines.filter(row => masked.includes(row.slice(0, 7)))).toEqual([]);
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

// A pattern that backtracks would not end within the test's time limit.
test.each(['a', ' ', 'eyJ', 'token=a1b2&', '://a:', 'curl ', 'mysql ', 'key=', 'token="', '-----BEGIN PRIVATE KEY-----', 'Bearer a', '1\t'])('a huge text of “%s” is got through', piece => {
	expect(redact(`${piece.repeat(300_000 / piece.length)} ${secrets.github}`).endsWith(' [redacted]')).toBe(true);
});
