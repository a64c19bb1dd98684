// Secrets that are recognised by their place in a URL, an HTTP header, a command or a file of logins.
import {findByPatterns, findMatches, secretPattern, type SecretRange} from './ranges.js';
import {isPlaceholder, isRandom} from './values.js';

// The arguments between a program and one of its flags. They may go on over lines that end in a backslash.
const otherArguments = String.raw`(?:[^\n|;&]|(?<=\\\r?)\n){0,400}?`;
const shellWord = String.raw`(?:\\?["'])?(?<secret>(?<=")[^"\\\n]{1,200}(?=\\?")|(?<=')[^'\n]{1,200}(?=')|[^\s"'\x60\\]{1,200})`;
const headerSign = String.raw`(?:\\?["']?\]? ?[:=]|["'],) ?\\?["'\x60]?`;

const passwordAfter = (before: string, flags = '') => secretPattern(new RegExp(before + shellWord, flags));

const patterns = [
	// A URL such as scheme://user:password@host. Digits and a slash after the colon are a port, as in http://localhost:3000/@scope/name.
	secretPattern(/:\/\/[^\s:/"'<>[]{0,200}:(?!\d{1,5}[/?#,])(?<secret>[^\s/"<>`]{1,200}|[^\s"'<>`@]{1,200})@[\w[]/),
	// A URL such as https://token@host.
	secretPattern(/:\/\/(?<secret>[\w-]{32,200})@\w/),
	// The addresses of a Discord webhook and a Telegram bot.
	secretPattern(/\/(?:api\/webhooks\/\d{5,20}\/|bot\d{5,20}:)(?<secret>[\w-]{30,200})/),
	// After a well-known scheme, anything but a plain word is a credential. “Use a Bearer authentication header” is prose.
	secretPattern(
		new RegExp(String.raw`\b(?:Bearer|[Aa]uthorization${headerSign}(?:[Bb]asic|[Tt]oken|bearer)) (?<secret>[\w.~+/-]{8,500}={0,2})`),
		value => /[\d=]|[a-z][A-Z].*[A-Z]/.test(value) && !isPlaceholder(value),
	),
	// With another scheme or none, the value may well be a variable.
	secretPattern(new RegExp(String.raw`authorization${headerSign}(?:[a-z-]{2,20} )?(?<secret>[\w.~+/:-]{16,500}={0,2})`, 'i'), isRandom),
	passwordAfter(String.raw`\bcurl\b${otherArguments}\s(?:-u|--(?:proxy-)?user)[ =]?["']?[^\s:"']{0,100}:`),
	// Some services take a key as the user name, with no password.
	secretPattern(new RegExp(String.raw`\bcurl\b${otherArguments}\s-u ["']?(?<secret>[\w-]{16,200}):`), isRandom),
	// A login in Python, as in auth=('ana', '…').
	passwordAfter(String.raw`(?:\bauth ?= ?|BasicAuth)\(["'][^"'\n]{1,100}["'], ?(?=["'])`),
	secretPattern(new RegExp(String.raw`\becho (?:-n )?${shellWord}["']? ?\|${otherArguments}--(?:password-stdin|with-token)`)),
	// Not the port of `docker run --name mysql -p3306:3306`, nor the `-print` of `find /var/lib/mysql -print`.
	passwordAfter(String.raw`\b(?:mysql|mariadb)[\w-]{0,10}(?=\s)${otherArguments}\s-p(?![\d.]{2,15}:\d|(?:rint0?|ath|erm|rune)\b)`),
	passwordAfter(String.raw`\b(?:sshpass|(?:docker|podman|az) login\b${otherArguments}|mongosh\b${otherArguments})\s-p ?`),
	passwordAfter(String.raw`\bredis-cli\b${otherArguments}\s-a `),
	passwordAfter(String.raw`\bsqlcmd\b${otherArguments}\s-P ?`),
	passwordAfter(String.raw`\bgh secret set\b${otherArguments}\s(?:-b|--body)[ =]`),
	passwordAfter(String.raw`\bldap(?:search|add|modify|delete|passwd|whoami)\b${otherArguments}\s-w ?`),
	// With -b, the password is the last argument of htpasswd.
	secretPattern(new RegExp(String.raw`\bhtpasswd(?: -\w{1,8}(?: \d{1,2})?){0,3}? -\w{0,4}b\w{0,4}(?: [^\s|;&>]{1,200}){1,6}? ${shellWord}["']?(?= ?(?:$|[|;&>)\x60]))`, 'm')),
	secretPattern(new RegExp(String.raw`\becho ["']?[\w.-]{1,64}:${shellWord}["']? ?\|(?: ?sudo)? ?chpasswd`)),
	secretPattern(/\bvault (?:login|operator unseal) (?<secret>[\w.+/][\w.+/-]{15,200}={0,2})/),
	// OpenSSL and keytool.
	passwordAfter(String.raw`\bopenssl\b${otherArguments}\s-k `),
	passwordAfter(String.raw`\s-(?:pass(?:in|out)? pass:|(?:store|key)pass )`),
	// SQL: CREATE USER app WITH PASSWORD '…', or IDENTIFIED BY '…'.
	passwordAfter(String.raw`\b(?:(?:create|alter) (?:user|role) [^\n;]{1,200}? password|identified (?:with \w{1,40} )?by) (?=')`, 'i'),
	// .netrc, on one line or several, perhaps with line numbers.
	passwordAfter(String.raw`\b(?:machine \S{1,200}|default)[\s\d→+]{1,20}login \S{1,200}[\s\d→+]{1,20}password `),
	// .pgpass: host:port:database:user:password.
	secretPattern(/:(?:5432|\*):(?:[\w-]{1,64}|\*):[\w.-]{1,64}:(?<secret>\S{1,200})$/m),
	// A line of the cookie file that curl and wget write.
	secretPattern(/\t(?:TRUE|FALSE)\t\d{1,12}\t\S{1,200}\t(?<secret>\S{8,500})/),
];

const cookieList = new RegExp(String.raw`(?:cookie${headerSign}|(?:--cookie|\s-b) \$?["']?)(?<list>[\w.-]{1,100}=[^\n'\x60\\]{1,8000})`, 'dgi');

// Values shorter than eight characters are preferences, such as `theme=dark`. The names that are left out are attributes of Set-Cookie.
const cookieValue = secretPattern(/(?:^|; ?)(?!(?:path|domain|expires|max-age|samesite)=)[\w.-]+="?(?<secret>[^\s;",]{8,})/i);

export function findCredentials(text: string): SecretRange[] {
	return [...findByPatterns(text, patterns), ...findMatches(text, cookieList).flatMap(match => findCookieValues(match))];
}

function findCookieValues({groups, indices}: RegExpExecArray): SecretRange[] {
	const [listStart] = indices!.groups!.list!;
	return findByPatterns(groups!.list!, [cookieValue]).map(([start, end]) => [listStart + start, listStart + end]);
}
