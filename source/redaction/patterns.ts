// The secrets that secretlint has no rule for. Every mask keeps the line breaks, so a diff stays in step.

export const mask = '[redacted]';

// A title or a cut-off output may hold only the start of a token, so these do not ask for its full length.
const tokenStarts = [
	String.raw`sk-(?:ant|proj|svcacct|admin|or)-`,
	String.raw`sk-(?=[a-zA-Z\d]{32})`,
	'[sr]k_(?:live|test)_',
	'whsec_',
	'gh[pousr]_',
	'github_pat_',
	'glpat-',
	'xox[abeoprs]-',
	'AIza',
	String.raw`A[KS]IA(?=[A-Z\d]{16}\b)`,
	String.raw`(?:hf|npm)_(?=[a-zA-Z\d]{30})`,
	'pypi-AgE',
];
const prefixedToken = new RegExp(String.raw`(?:${tokenStarts.join('|')})[\w-]{12,}`, 'g');
const webToken = /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}(?:\.[\w-]*)?/g;
const authorization = /(\bBearer |\b[Aa]uthorization["']?: ?["']?(?:[Bb]asic|[Tt]oken|bearer) )(?=[\w.~+/-]*[\d=]|(?:[a-z]*[A-Z]){2})[\w.~+/-]{12,}=*/g;
const urlPassword = /(:\/\/[^\s:/"'<>]{0,200}:)([^\s/"<>`]{1,200})(?=@[\w[])/g;
const urlToken = /(:\/\/)([\w-]{32,200})(?=@\w)/g;
const mysqlPassword = /(\b(?:mysql|mariadb)[\w-]{0,10} (?:[^\n|;&]{0,300}? )?-p["']?)([^\s"'`]{1,200})/g;
const elementPassword = /(<(?:password|passphrase|secret|token|api-?key)>)([^\s<]{4,500})(?=<\/)/gi;
const curlPassword = /(\bcurl\b[^\n|]{0,300}? (?:-u|--user)[ =]?["']?[^\s:"']{0,100}:)([^\s"']{1,200})/g;

const keyBlock = /(-{5}BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-{5})((?:(?!-{5})[^]){0,16000})(-{5,6}END)?/g;
// A diff or a partial read can show the middle of a key without its header. PEM wraps at 64 characters, and OpenSSH at 70.
const keyLine = /^([ +-]?| *\d+[\t→])([A-Za-z\d+/]{64}|[A-Za-z\d+/]{70})(?=\r?$)/gm;

const secretName = String.raw`pass(?:word|wd|phrase)|[_.-](?:pass|pwd?)|secret|token|credentials?|(?:api|access|private|secret|auth|account|signing|encryption|master)[_-]?key(?:_base)?`;
const assignedValue = String.raw`\\"[^"\\\n]{1,500}\\"|"(?:[^"\\\n]|\\.){1,500}"|'[^'\n]{1,500}'|[^\s"'\x60\\]{1,2000}`;
// In Markdown the name may be in bold, and the value in backticks.
const assignmentSign = String.raw`(?:\\?["']|\*\*|\x60)?\]?[ \t]{0,20}(?::=|=>|:\*\*(?= )|[:=])[ \t]{0,20}\x60?`;
const assignment = new RegExp(`(${secretName})(${assignmentSign})(${assignedValue})`, 'gi');
// Most things called a key are harmless, so under these names only a long random value counts.
const randomKey = new RegExp(String.raw`((?:key|auth|sig|signature)${assignmentSign}(?:\\?["'])?)([\w+/%-]{16,500}=*)`, 'gi');
const flagValue = new RegExp(String.raw`(\s--[\w-]{0,30}?(?:password|secret|token|api-key) )(${assignedValue})`, 'g');
const endsInSecretName = new RegExp(`(?:${secretName})$`, 'i');

const placeholder = /^(?:\$[{(]|\$[a-z_]\w*$|{{|{\w*}$|<.*>$|%\w$|\[redacted|\*+$|\.{3}|…|x+$|(?:true|false|null|nil|none|undefined)$)/i;
const typeName = /^(?:string|str|text|varchar|number|boolean|bool|any|unknown|required|optional|bytes)$/i;

/** Tokens by their first characters, private keys, and passwords in URLs, headers and assignments. */
export function maskPatterns(text: string): string {
	return text
		.replaceAll(keyBlock, (_, header: string, body: string, footer = '') => `${header}${maskKey(body, footer !== '')}${footer}`)
		.replaceAll(keyLine, (row, margin: string, body: string) => [/[a-z]/, /[A-Z]/, /\d/].every(kind => kind.test(body)) ? margin + mask : row)
		.replaceAll(prefixedToken, maskToken)
		.replaceAll(webToken, mask)
		.replaceAll(authorization, `$1${mask}`)
		.replaceAll(urlPassword, maskPassword)
		.replaceAll(urlToken, maskPassword)
		.replaceAll(mysqlPassword, maskPassword)
		.replaceAll(elementPassword, maskPassword)
		.replaceAll(curlPassword, maskPassword)
		.replaceAll(randomKey, (whole, before: string, value: string) => isRandom(value) ? before + mask : whole)
		.replaceAll(assignment, (_, name: string, sign: string, value: string) => name + sign + maskAssigned(name, sign, value))
		.replaceAll(flagValue, (_, flag: string, value: string) => flag + (value.startsWith('-') ? value : maskAssigned('', ' ', value)));
}

/** For a field of a tool's input, where the name and the value are apart. */
export function isSecretField(name: string, value: string): boolean {
	return endsInSecretName.test(name) && isSecretLiteral(name, value);
}

// Code that only mentions the header has no long run of base64 after it.
function maskKey(body: string, isClosed: boolean): string {
	if (!/[A-Za-z\d+/]{24}/.test(body)) {
		return body;
	}

	return body.replaceAll(/(?<!\\)[A-Za-z\d/][A-Za-z\d+/=]*/g, run => (isClosed || run.length >= 24) && !/^\d+$/.test(run) ? mask : run);
}

// Looking behind in the pattern itself is much slower. In JSON text, a token may follow an escaped line break.
function maskToken(token: string, offset: number, text: string): string {
	return /(?<!\\)[A-Za-z]$/.test(text.slice(Math.max(0, offset - 2), offset)) ? token : mask;
}

function maskPassword(whole: string, before: string, password: string): string {
	return placeholder.test(password) ? whole : before + mask;
}

// A name such as `parseBase64Header` has one run of digits, where a key has several.
function isRandom(value: string): boolean {
	return (value.match(/[a-z\d]{16,}/gi) ?? []).some(run => /\d[a-z]+\d/i.test(run));
}

function maskAssigned(name: string, sign: string, value: string): string {
	const [, quote, literal] = /^(\\?["'])(.*)\1$/.exec(value) ?? [];
	if (literal !== undefined) {
		return `${quote}${isSecretLiteral(name, literal) ? mask : maskPatterns(literal)}${quote}`;
	}

	// What follows the value may be the next parameter of a URL or a connection string, with a secret of its own.
	const end = value.search(/[&;,][\w-]+=|[,;)}]{1,4}$/);
	const [word, rest] = end === -1 ? [value, ''] : [value.slice(0, end), value.slice(end)];
	return (isSecretWord(name, sign, word, rest) ? mask : word) + maskPatterns(rest);
}

// Only a password has spaces in it. After another name they mean a label or a message.
function isSecretLiteral(name: string, literal: string): boolean {
	return literal.length >= 4 && !placeholder.test(literal) && !/^[\s,)]/.test(literal) && (/pass/i.test(name) || !/\s/.test(literal));
}

/** Without quotes, a value is as likely to be code: `token = readToken()`, `password: string`, `key=self.key`. */
function isSecretWord(name: string, sign: string, word: string, rest: string): boolean {
	if (word.length < 4 || placeholder.test(word) || /^[=:]/.test(word)) {
		return false;
	}

	const isVariable = sign === '=' && /^[^a-z]+$/.test(name);
	if (/^[!&*]?[\w.?]*[([<{]|^(?:process\.)?env\./.test(word)) {
		return false;
	}

	if (isVariable || /\d|[^\w.?!*&][^.]/.test(word)) {
		return true;
	}

	// “Two-pass: …” is prose.
	const isPassword = /pass|pw/i.test(name) && (name !== '-pass' || sign === '=');
	return isPassword && /^(?:=|: +)$/.test(sign) && !/^[,)]/.test(rest) && !typeName.test(word) && !/pass(?:word|wd)|\./i.test(word);
}
