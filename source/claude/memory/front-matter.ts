// The block between `---` lines at the top of an agent, a rule or a note. It is data: no tag is ever evaluated.
import {describeError} from '../../basics/errors.js';
import {asObject, type JsonObject} from '../../basics/json.js';

type SplitDocument = {
	/** The text between the `---` lines, with LF endings. Absent when the file has none. */
	frontMatter?: string;
	body: string;
	/** The line of the file on which the body starts. */
	bodyLine: number;
};

type ParsedYaml = {fields: JsonObject; error?: string};

/** As in Claude Code, the first `---` ends the front matter, even in the middle of a value. */
export function splitFrontMatter(text: string): SplitDocument {
	const [whole = '', frontMatter] = /^---[^\S\n]*\n(.*?)---(?:\s*\n)?/s.exec(text) ?? [];
	return {frontMatter: frontMatter?.replaceAll('\r\n', '\n'), body: text.slice(whole.length), bodyLine: whole.split('\n').length};
}

/** Claude Code gives invalid YAML one more try, with tabs expanded and values such as `Use when: asked` put in quotes. */
export async function parseFrontMatter(frontMatter: string): Promise<ParsedYaml> {
	const asWritten = await parseYaml(frontMatter);
	return asWritten.error === undefined ? asWritten : parseYaml(repairYaml(frontMatter));
}

/** One key's text at any depth, found with a pattern instead of a YAML parser. It is for labels, which must show even when the YAML is invalid. */
export function looseField(frontMatter: string | undefined, key: string): string | undefined {
	const value = new RegExp(String.raw`^( *)${key}:(.*(?:\n\1[ \t].*)*)`, 'm').exec(frontMatter ?? '')?.[2] ?? '';
	const text = value.replace(/^ *[>|][+-]?(?=\n)/, '').replaceAll(/\s+/g, ' ').trim();
	const unquoted = /^(["'])(.*)\1(?: #.*)?$/.exec(text)?.[2] ?? text.replace(/ #.*/, '');
	return unquoted === '' ? undefined : unquoted;
}

async function parseYaml(source: string): Promise<ParsedYaml> {
	const {default: yaml} = await import('yaml');
	try {
		return {fields: asObject(yaml.parse(source, {uniqueKeys: false, logLevel: 'error'}))};
	} catch (error) {
		// The opening `---` is line 1 of the file.
		const line = error instanceof yaml.YAMLError ? error.linePos?.[0].line : undefined;
		const reason = describeError(error).replace(/ at line \d+, column \d+.*|\n.*/s, '');
		return {fields: {}, error: line === undefined ? reason : `${reason}, near line ${line + 1}`};
	}
}

function repairYaml(source: string): string {
	const quoteValue = (row: string, key: string, value: string) => needsQuotes(value.trimEnd()) ? `${key}: ${JSON.stringify(value.trimEnd())}` : row;
	return source
		.replaceAll(/^\t+/gm, tabs => '  '.repeat(tabs.length))
		.replaceAll(/^([\w-]+): +([^\s"'].*)$/gm, (row, key: string, value: string) => quoteValue(row, key, value));
}

function needsQuotes(value: string): boolean {
	return /: |[{}[\]*&#!|>%@`]/.test(value);
}
