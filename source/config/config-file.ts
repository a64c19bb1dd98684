// Reads the configuration file as JSON with comments, and says on which line a mistake is.
import path from 'node:path';
import {findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError} from 'jsonc-parser';
import {UserError, describeError, isMissing} from '../basics/errors.js';
import {readText} from '../basics/files.js';
import {isObject, type JsonObject} from '../basics/json.js';
import {xdgConfigFolder} from '../basics/paths.js';
import {formatPath} from '../basics/wording.js';

/** A mistake in the configuration file. `problem` is a clause, such as `a comma is missing`. */
export class ConfigError extends UserError {
	constructor(readonly problem: string, hint: string, readonly line?: number) {
		super(`In ${formatPath(configPath())}${line === undefined ? '' : ` on line ${line}`}, ${problem}.`, hint);
	}
}

export type ConfigFile = {
	values: JsonObject;
	/** The line of a setting, or of a value inside one, such as `['keys', 'pin']`. */
	findLine: (location: string[]) => number | undefined;
};

// The parser's other errors are all about a word or a symbol that JSON does not have.
const syntaxProblems: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
	CommaExpected: 'a comma is missing',
	ColonExpected: 'a colon is missing',
	ValueExpected: 'a value is missing',
	PropertyNameExpected: 'a name in double quotes is missing',
	CloseBraceExpected: 'a closing } is missing',
	CloseBracketExpected: 'a closing ] is missing',
	EndOfFileExpected: 'there is more text after the settings',
	UnexpectedEndOfComment: 'a comment is not closed',
	UnexpectedEndOfString: 'a closing quote is missing',
	InvalidEscapeCharacter: String.raw`a backslash in a string must be written as \\`,
	InvalidUnicode: String.raw`a backslash in a string must be written as \\`,
	InvalidCharacter: 'a string holds a tab or another control character',
};

const encodingHint = 'Save the file as UTF-8.';

export function configPath(): string {
	return path.join(xdgConfigFolder(), 'ccmuster', 'config.json');
}

/** A file that is missing, empty or only comments holds no settings. */
export function readConfigFile(): ConfigFile {
	const text = readConfigText();
	const errors: ParseError[] = [];
	const tree = parseTree(text, errors, {allowTrailingComma: true, allowEmptyContent: true});
	if (errors[0]) {
		throw toSyntaxError(text, errors[0]);
	}

	const values: unknown = tree ? getNodeValue(tree) : {};
	const lineOfNode = (node: Node | undefined) => node && lineAt(text, node.offset);
	if (!isObject(values)) {
		throw new ConfigError('the settings are not an object', 'Write them as {"claudeArguments": ["--model", "opus"]}.', lineOfNode(tree));
	}

	// The decoder puts this character in place of each byte that is not UTF-8, such as Latin-1's é.
	const garbled = tree?.children?.find(({offset, length}) => text.slice(offset, offset + length).includes('\uFFFD'));
	if (garbled) {
		throw new ConfigError('a character is not in UTF-8', encodingHint, lineAt(text, text.indexOf('\uFFFD', garbled.offset)));
	}

	return {values, findLine: location => lineOfNode(tree && findNodeAtLocation(tree, location))};
}

function readConfigText(): string {
	try {
		return readText(configPath()).trimEnd();
	} catch (error) {
		if (isMissing(error)) {
			return '';
		}

		throw new ConfigError(`nothing can be read: ${describeError(error)}`, 'Make it a file that you can read, or remove it.');
	}
}

function toSyntaxError(text: string, {error, offset, length}: ParseError): ConfigError {
	if (text.includes('\0')) {
		return new ConfigError('the text holds zero bytes, as UTF-16 does', encodingHint);
	}

	const found = text.slice(offset, offset + Math.min(length, 40));
	const code = printParseErrorCode(error);
	const problem = syntaxProblems[code] ?? `${found} is not valid JSON`;
	const isMissingSign = code.endsWith('Expected') && code !== 'EndOfFileExpected' && found !== '';
	// The parser asks for a comma wherever a list goes on unexpectedly, as in `["a"}`.
	const isWrongBracket = code === 'CommaExpected' && /^[}\]]$/.test(found);
	const wording = isWrongBracket ? `a closing ${found === '}' ? ']' : '}'} is missing` : problem;
	const hint = 'Write it as JSON, with names and strings in straight double quotes. Comments after // and trailing commas are fine.';
	return new ConfigError(isMissingSign ? `${wording} before ${found}` : wording, hint, lineAt(text, offset));
}

function lineAt(text: string, offset: number): number {
	return text.slice(0, offset).split(/\r\n?|\n/).length;
}
