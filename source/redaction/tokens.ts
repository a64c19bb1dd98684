// Secrets that are recognised by their own shape, wherever they stand. These add to secretlint's rules, which need a token to be whole.
import {findByPatterns, findMatches, secretPattern, type SecretRange} from './ranges.js';

// A title or a cut-off output may hold only the start of a token, so these do not ask for its full length.
const tokenPrefixes = [
	'sk-(?:ant|proj|svcacct|admin|or)-',
	'[sr]k_(?:live|test)_',
	'whsec_',
	'gh[pousr]_',
	'github_pat_',
	'glpat-',
	'xox[abeoprs]-',
	'AIza',
	'GOCSPX-',
	String.raw`ya29\.`,
	'pypi-AgE',
	'dckr_pat_',
	'sb_secret_',
	'AGE-SECRET-KEY-',
	String.raw`A[KS]IA(?=[A-Z\d]{16}\b)`,
	// These are short enough to begin an ordinary name, so a long unbroken run must follow.
	String.raw`(?:sk-|xai-|pplx-|hvs\.|(?:hf|npm|gsk|ntn|sbp|glsa|dop_v1)_)(?=[a-zA-Z\d]{30})`,
];

// A token starts a word, or follows an escape such as the `\n` in JSON text. Checking that after the prefix has matched is much quicker than before.
const prefix = `(?:${tokenPrefixes.join('|')})`;
const startsWord = String.raw`(?<!(?<!\\)[A-Za-z]${prefix})`;

// A diff or a partial read can show the middle of a key without its header. PEM wraps at 64 characters, and OpenSSH at 70.
const keyLine = String.raw`^(?:[ +-]?| {0,8}\d{1,8}[\t→])(?<secret>[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?)\r?$`;
const publicBlock = '-{5}BEGIN [A-Z ]{0,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)(?:(?!-{5}[BE])[^]){0,16000}';

const patterns = [
	secretPattern(new RegExp(String.raw`(?<secret>${prefix}${startsWord}[\w-]{12,500})`)),
	// A JSON web token.
	secretPattern(/(?<secret>eyJ(?<![\w-]{4})[\w-]{10,2000}\.eyJ[\w-]{10,16000}(?:\.[\w-]*)?)/),
	// A private key that was encoded as base64 once more, as in Kubernetes' files.
	secretPattern(/(?<secret>LS0tLS1CRUdJTi[A-Za-z\d+/=]{10,500})/, encoded => Buffer.from(encoded, 'base64').includes('PRIVATE')),
	// The lines of a certificate look like those of a key, so the first alternative skips over them.
	secretPattern(new RegExp(`${publicBlock}|${keyLine}`, 'm'), line => [/[a-z]/, /[A-Z]/, /\d/].every(kind => kind.test(line))),
];

const privateKey = /(?<header>-{5}BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-{5})(?<body>(?:(?!-{5})[^]){0,16000})(?<footer>-{5,6}END)?/g;
const base64Run = /(?<!\\)[A-Za-z\d/][A-Za-z\d+/=]*/g;
const shortestKeyLine = 24;

export function findTokens(text: string): SecretRange[] {
	return [...findByPatterns(text, patterns), ...findMatches(text, privateKey).flatMap(match => findKeyLines(match))];
}

/** Each line gets a mask of its own, which leaves line numbers and a diff's signs in place. */
function findKeyLines({index, groups}: RegExpExecArray): SecretRange[] {
	const {header, body, footer} = groups as {header: string; body: string; footer?: string};
	const runs = findMatches(body, base64Run).filter(([run]) => !/^\d+$/.test(run));
	const longRuns = runs.filter(([run]) => run.length >= shortestKeyLine);
	// Code that only mentions the header has no long run after it. Without a footer, short runs may be the text that follows a cut-off key.
	const lines = longRuns.length > 0 && footer !== undefined ? runs : longRuns;
	const bodyStart = index + header.length;
	return lines.map(run => [bodyStart + run.index, bodyStart + run.index + run[0].length]);
}
