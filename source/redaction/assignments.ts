// Secrets that are recognised by the name that they are given, in code, configuration files, URLs and commands.
import {classifyName, isSecretValue, nameKeywords, type NameKind} from './names.js';
import {findMatches, type SecretRange} from './ranges.js';
import {isRandom, mixesLettersAndDigits} from './values.js';

// A line break, with the indentation, diff sign or line number that may follow it.
const nextLine = String.raw`\r?\n[\s\d→+-]{0,40}`;

/** The ways to give a name a value. The first that matches decides. */
const separators = {
	// As in `${DB_PASSWORD:-value}`.
	shellDefault: String.raw`:-|:=(?=[^\s}]{1,500}})`,
	// As in Kubernetes' `name: DB_PASSWORD`, followed by `value: …`.
	pair: String.raw`,?(?: |${nextLine})?"?[Vv]alue"?[:=] ?`,
	// As in `apiKey: string = "…"`.
	typed: String.raw`(?:: ?[\w&'.?|<>[\] ]{1,40}?| string) ?= ?(?=[a-z]?\\?["'\x60])`,
	// As in `process.env.JWT_SECRET || '…'`.
	fallback: String.raw`\)? (?:\|\||\?\?|or) (?=\\?["'])`,
	// As in YAML's `password: |`, with the value on the next line.
	block: String.raw`: [|>][+-]?${nextLine}`,
	// As in `<password>…</password>`, and a plist's `<key>ApiKey</key><string>…</string>`.
	element: String.raw`(?:</key>\s{0,20}<string)?>(?=[^\s<]{1,500}</)`,
	// A plain `=` or `:`. In Markdown, the colon may be inside the bold: **Password:** …
	sign: String.raw`[ \t]{0,20}(?::=|=>|:\*\*(?= )|=(?![=~])|:(?!:)|：)(?:[ \t]{0,20}|${nextLine}(?=["'][^"'\n]{1,500}["'](?!:)))`,
	// As in `define('DB_PASSWORD', '…')` and `setPassword('…')`.
	argument: String.raw`(?:(?<=["']), ?|\()(?=\\?["'])`,
	// As in `ENV API_TOKEN …`, `--password …`, “the password is …” and a row of a Markdown table.
	space: String.raw`(?: is:?| \|)? `,
};

type Separator = keyof typeof separators;

const separatorPattern = Object.entries(separators).map(([form, pattern]) => `(?<${form}>${pattern})`).join('|');
const quotedValue = String.raw`[bru@]?(?<quote>"{3}|\\"|["'\x60])(?<quoted>(?:''(?=\w)|(?!\k<quote>)(?:[^\\\n]|\\.)){1,500}(?=\k<quote>)|[\w+/=.-]{16,500})`;
const bareValue = String.raw`(?<bare>[^\s"'\x60\\]{1,500})`;

// The match starts at the keyword, which is quick to find, and looks behind for the start of the name.
// The value is in a lookahead, so that the next match can begin inside it, as in `?token=a&api_key=b`.
const assignment = new RegExp(
	String.raw`(?:${nameKeywords})[\w-]{0,40}(?![\w-])(?<=(?<name>[\w-]{1,80}))`
	+ String.raw`(?=(?:\\?["']|\*\*|\x60)?\]?(?:${separatorPattern})(?:${quotedValue}|${bareValue}))`,
	'dgi',
);

// What ends an unquoted value: the next parameter of a URL or a connection string, or the punctuation around it.
const endOfBareValue = /[&;,][\w-]+=|\)]\(|&&|[,;:)}\]]{1,4}$/;
const call = /^[!&*]?([a-z_$][\w.?:$]*|new \w+)?[([<{](?:.*[)\]>},]|\s*$)/i;
const typeName = /^(?:[Ss]tring!?|str|text|varchar|number|boolean|bool|any|unknown|bytes|(?:[A-Z][a-z]+){2,})$/;
const proseWord = /^(?:this|that|your|when|must|should|required|optional|enter|used?|see|auth|return)$/i;

type Assignment = {
	name: string;
	separator: Separator;
	/** The text of the separator, such as ` = `. */
	sign: string;
	value: string;
	/** The text just before the name. */
	before: string;
	/** The rest of the line, from the value on. */
	line: string;
};

export function findAssignedSecrets(text: string): SecretRange[] {
	return findMatches(text, assignment).flatMap((match): SecretRange[] => {
		const {name = '', quoted, bare = '', ...signs} = match.groups!;
		const kind = classifyName(name);
		if (kind === undefined) {
			return [];
		}

		const places = match.indices!.groups!;
		const [nameStart] = places.name!;
		const [start] = places.quoted ?? places.bare!;
		const separator = (Object.keys(separators) as Separator[]).find(form => signs[form] !== undefined)!;
		const before = text.slice(Math.max(0, nameStart - 16), nameStart);
		const line = text.slice(start, start + 500).split('\n', 1)[0]!;
		const context = {name, separator, sign: signs[separator]!, before, line};
		const value = quoted ?? trimBareValue(bare, context);
		const found = {...context, value};
		const isLiteral = quoted === undefined ? isBareLiteral(kind, found) : !isBetweenStrings(value);
		return isLiteral && isSecretAssignment(kind, found) ? [[start, start + value.length]] : [];
	});
}

/** For a field of a tool's input, where the name and the value are apart. */
export function isSecretField(name: string, value: string): boolean {
	const kind = classifyName(name);
	const isHeader = /^(?:authorization|cookie)$/i.test(name) && isRandom(value);
	return isHeader || (kind !== undefined && kind !== 'weak' && isSecretValue(kind, name, value));
}

function isSecretAssignment(kind: NameKind, found: Assignment): boolean {
	const {name, separator, sign, value, before} = found;
	if (separator === 'space' && !(sign === ' ' && isCommandArgument(name, before, value))) {
		return isSecretInSentence(kind, found);
	}

	return givesNameItsValue(found) && isSecretValue(kind, name, value);
}

// Most words that follow “token” or “password” are just the rest of a sentence, so the value must look the part.
function isSecretInSentence(kind: NameKind, {name, sign, value, before}: Assignment): boolean {
	const isStatedPassword = kind === 'password' && sign.includes('is') && mixesLettersAndDigits(value);
	const isSecretName = kind !== 'weak' || (name === 'key' && /api $/i.test(before));
	return isSecretName && isSecretValue(isStatedPassword ? kind : 'weak', name, value);
}

/** Rules out text that only looks like an assignment. */
function givesNameItsValue({name, separator, sign, value, before}: Assignment): boolean {
	if (separator === 'argument') {
		// In ['password', 'email'] or t('password', 'Password'), the second string is no value of the first.
		const isSetter = sign === '(' ? /^(?:set|with|password$)/i.test(name) : /\w\(\s*\\?["']$/.test(before);
		return isSetter && (name === name.toUpperCase() || mixesLettersAndDigits(value));
	}

	if (separator === 'element') {
		// In `<label for="password">Passwort</label>`, the name is only an attribute.
		return !/["']$/.test(before) || mixesLettersAndDigits(value);
	}

	// None of these colons assigns: “PASS: TestLogin”, “/etc/passwd: invalid”, arn:aws:secretsmanager:…:secret:name, ${TOKEN:?missing}.
	const isLabel = name === 'PASS' || (/(?:\w[:/]|\${)$/.test(before) && !isRandom(value));
	return !(separator === 'sign' && sign.startsWith(':') && isLabel);
}

function trimBareValue(bare: string, context: Omit<Assignment, 'value'>): string {
	if (isEnvFileLine(context)) {
		return context.line.split(/\s/, 1)[0]!;
	}

	const ends: Partial<Record<Separator, string>> = {shellDefault: '}', element: '<'};
	return bare.split(ends[context.separator] ?? endOfBareValue, 1)[0]!;
}

// On a line of its own, the value of `DB_PASSWORD=…` may hold any punctuation. A comma at its end makes it an argument in Python.
function isEnvFileLine({name, sign, before, line}: Omit<Assignment, 'value'>): boolean {
	return sign === '=' && name === name.toUpperCase() && /(?:^|\n)[\s\d→+-]*(?:export )?$/.test(before) && !/^\S*,\s*$/.test(line);
}

// `--password x`, a Dockerfile's `ENV API_TOKEN x`, or `aws configure set aws_secret_access_key x`. Help text such as `--token string` is not.
function isCommandArgument(name: string, before: string, value: string): boolean {
	const isSetting = /\b(?:ENV|setenv|setx|config(?:ure)? set|set -g?x) $/.test(before);
	return (name.startsWith('--') || isSetting) && !/^(?:-|[A-Z_]+$|(?:flag|option|and|for|with|from)s?\b)/.test(value) && !typeName.test(value);
}

// In `'token=' + token + '&page=2'`, the text between the two quotes is code.
function isBetweenStrings(quoted: string): boolean {
	return /^[\s,)]|^[+.].*[+.]$|^\+[a-z]+(?:[A-Z][a-z]+)*$|\${.*}/.test(quoted);
}

/** Without quotes, a value is as likely to be code: `token = readToken()`, `password: string`, `key=self.key`. */
function isBareLiteral(kind: NameKind, found: Assignment): boolean {
	const {name, separator, sign, value, line} = found;
	const [callText, callee] = (separator === 'element' ? undefined : call.exec(line)) ?? [];
	const isCallOrBrackets = callText !== undefined && (callee === undefined ? !isEnvFileLine(found) : !isRandom(callee));
	if (isCallOrBrackets || /^[=:]|^(?:process\.|import\.meta\.)?env\./.test(value)) {
		return false;
	}

	const isVariableOrFlag = sign === '=' && (name === name.toUpperCase() || name.startsWith('-'));
	if (isVariableOrFlag || separator !== 'sign' || isRandom(value)) {
		return true;
	}

	const isReference = /^[!&*]*[a-z_$][\w$]*(?:(?:\??\.|::|->)#?[a-z_$][\w$]*)+!?$/i.test(value);
	if (/\d|[^\w.?!*&][^.]/.test(value) && value.replace(/\d+$/, '') !== name) {
		return !isReference || (kind === 'password' && !/pass/i.test(value) && /\d/.test(value));
	}

	return kind === 'password' && !isReference && isPlainPassword(found);
}

// A plain word is a password in YAML or a connection string, but not in a list of parameters or in its documentation.
function isPlainPassword({sign, value, before, line}: Assignment): boolean {
	const isInCode = /^[,)]/.test(line.slice(value.length)) || before.endsWith('param ') || /pass(?:word|wd)/i.test(value);
	return /^(?:=|:(?:\*\*)? +)$/.test(sign) && !isInCode && !typeName.test(value) && !proseWord.test(value);
}
