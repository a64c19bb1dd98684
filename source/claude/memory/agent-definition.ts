// Parses one file under `agents/` by Claude Code's rules, and finds the faults for which Claude Code silently skips it or ignores its memory.
import path from 'node:path';
import {asText, type JsonObject} from '../../basics/json.js';
import {looseField, parseFrontMatter, splitFrontMatter} from './front-matter.js';
import {suggestReadFix, type MarkdownFile} from './markdown.js';

export type AgentScope = 'user' | 'project' | 'local';

export type DefinitionFile = MarkdownFile & {
	source: 'managed' | 'project' | 'user' | 'plugin';
	/** What goes before a plugin agent's name, such as `kit:review:`. */
	prefix?: string;
};

/** `isPlainDocument` marks a file that shows no sign of being meant as an agent, such as a guide to the folder. */
type DefinitionFault = {reason: string; fix: string; isPlainDocument?: boolean};

export type AgentDefinition = Pick<DefinitionFile, 'path' | 'source'> & {
	name: string;
	description?: string;
	model?: string;
	/** Absent when the agent inherits every tool. */
	tools?: string[];
	disallowedTools: string[];
	scope?: AgentScope;
	/** With `omitClaudeMd`, the agent gets only the managed instructions. */
	omitsInstructions: boolean;
	/** Whether the agent runs in a temporary worktree. */
	isIsolated: boolean;
	/** Whether the agent's instructions speak of memory, in any of several languages. */
	mentionsMemory: boolean;
	/** Whether they go so far as to tell the agent that it has one. */
	expectsMemory: boolean;
	/** Why Claude Code does not load this definition. */
	skipped?: DefinitionFault;
	/** Why the agent runs without the memory that it asks for. A value such as `memory: false` is deliberate. */
	ignoredMemory?: DefinitionFault & {isDeliberate: boolean};
};

export type AgentTools = {
	/** Absent when the agent has every tool but those denied. */
	listed?: string[];
	/** What `memory:` adds to the list. */
	added: string[];
	denied: string[];
};

const scopes: AgentScope[] = ['user', 'project', 'local'];
const memoryTools = ['Read', 'Write', 'Edit'];

export async function parseDefinition(file: DefinitionFile): Promise<AgentDefinition> {
	const {frontMatter, body} = splitFrontMatter(file.text);
	const {fields, error} = frontMatter === undefined ? {fields: {}} : await parseFrontMatter(frontMatter);
	// A plugin's agent loads even with broken front matter, or with no name or description.
	const contentFault = file.source === 'plugin' ? undefined : findSyntaxFault(file.text, frontMatter, error) ?? findFieldFault(fields);
	const skipped = findReadFault(file) ?? contentFault;
	const scope = skipped ? undefined : scopes.find(name => name === fields.memory);
	return {
		path: file.path,
		source: file.source,
		name: asText(fields.name) === undefined ? apparentName(file) : `${file.prefix ?? ''}${String(fields.name)}`,
		description: (asText(fields.description) ?? looseField(frontMatter, 'description'))?.replaceAll(/\\+n/g, '\n'),
		model: asText(fields.model),
		tools: parseToolList(fields.tools),
		disallowedTools: parseToolList(fields.disallowedTools) ?? [],
		scope,
		omitsInstructions: fields.omitClaudeMd === true,
		isIsolated: fields.isolation === 'worktree',
		mentionsMemory: /memor[iy]|mémoire|gedächtnis|памят|记忆|記憶|メモリ|메모리|기억/i.test(body),
		expectsMemory: /\byour (?:\w+ ){0,2}memory\b/i.test(body),
		skipped,
		ignoredMemory: skipped ?? scope ? undefined : findIgnoredMemory(fields, body, error),
	};
}

/** The agent's name, read without the cost of parsing YAML. */
export function apparentName(file: DefinitionFile): string {
	const {frontMatter} = splitFrontMatter(file.text);
	return `${file.prefix ?? ''}${looseField(frontMatter, 'name') ?? path.basename(file.path, '.md')}`;
}

export function effectiveTools({tools, disallowedTools, scope}: AgentDefinition, isMemoryOn = true): AgentTools {
	const isAllowed = (tool: string) => !disallowedTools.includes(tool);
	return {
		listed: tools?.filter(tool => isAllowed(tool)),
		added: tools && scope && isMemoryOn ? memoryTools.filter(tool => !tools.includes(tool) && isAllowed(tool)) : [],
		denied: disallowedTools,
	};
}

/** Whether the agent may run any command, with which it can write files too. A rule such as `Bash(git log:*)` does not count. */
export function hasShell({tools, disallowedTools}: AgentDefinition): boolean {
	return !disallowedTools.includes('Bash') && (tools?.some(tool => /^Bash(?:\(\*\))?$/.test(tool)) ?? true);
}

/** Whether the agent has a memory, but no tool with which to add a note to it. */
export function isUnableToSave(definition: AgentDefinition): boolean {
	return definition.scope !== undefined && definition.disallowedTools.includes('Write') && !hasShell(definition);
}

function parseToolList(value: unknown): string[] | undefined {
	if (value === undefined) {
		return undefined;
	}

	// A space or comma inside brackets belongs to the rule, as in `Bash(git log:*)`.
	const tools = [value].flat().flatMap(item => asText(item)?.match(/[^\s,()[\]"']+(?:\([^)]*\))?/g) ?? []);
	return tools.includes('*') ? undefined : tools;
}

function findReadFault(file: DefinitionFile): DefinitionFault | undefined {
	return file.problem === undefined ? undefined : {reason: file.problem, fix: suggestReadFix(file.path)};
}

function findSyntaxFault(text: string, frontMatter: string | undefined, error: string | undefined): DefinitionFault | undefined {
	if (frontMatter !== undefined) {
		return error === undefined
			? undefined
			: {reason: `its front matter is not valid YAML (${error})`, fix: 'Mend that line. Write a long description as `description: |` with its lines indented below.'};
	}

	if (/^---\r(?!\n)/.test(text)) {
		return {reason: 'its lines end in a lone CR', fix: 'Save it with LF or CRLF line endings.'};
	}

	if (/^---\s*(?:\n|$)/.test(text)) {
		return {reason: 'its front matter is never closed', fix: 'Add a `---` line after the last key.'};
	}

	if (text.startsWith('---')) {
		return {reason: 'something follows the opening `---` on its line', fix: 'Leave exactly `---` on the first line.'};
	}

	// In a document, `---` is a rule. Front matter has a key below it.
	const start = text.slice(0, 500);
	if (/^\s*---\s*\n[\w-]+:/m.test(start)) {
		return {reason: 'something comes before the opening `---`', fix: 'Make `---` the very first line of the file.'};
	}

	return {
		reason: 'it has no front matter',
		fix: 'To make it an agent, start it with `name:` and `description:` between two `---` lines.',
		isPlainDocument: !/^(?:name|description):|^You are /m.test(start),
	};
}

function findFieldFault(fields: JsonObject): DefinitionFault | undefined {
	const key = ['name', 'description'].find(key => asText(fields[key]) === undefined);
	if (key) {
		return (fields[key] ?? '') === ''
			? {reason: `it has no \`${key}\``, fix: `Add \`${key}:\` to its front matter.`}
			: {reason: `its \`${key}\` is not text`, fix: `Put the ${key} in quotes.`};
	}

	return /^-|:/.test(String(fields.name))
		? {reason: 'its name starts with a hyphen or holds a colon', fix: 'Use letters, digits and inner hyphens in `name:`.'}
		: undefined;
}

function findIgnoredMemory(fields: JsonObject, body: string, error: string | undefined): AgentDefinition['ignoredMemory'] {
	const key = Object.keys(fields).find(key => key.toLowerCase() === 'memory');
	if (key !== undefined) {
		const value = typeof fields[key] === 'string' && /^\S+$/.test(fields[key]) ? fields[key] : JSON.stringify(fields[key]);
		const meant = scopes.find(scope => value.toLowerCase().includes(scope));
		return {
			reason: key === 'memory' ? `\`memory: ${value}\` is not exactly user, project or local` : `the key is \`${key}\`, not \`memory\``,
			fix: meant ? `Write \`memory: ${meant}\`.` : 'Write `memory: user`, `memory: project` or `memory: local`, or remove the line.',
			isDeliberate: /^(?:false|none|no|off)$/i.test(value),
		};
	}

	if (error !== undefined) {
		return {reason: `its front matter is not valid YAML (${error})`, fix: 'Mend that line.', isDeliberate: false};
	}

	// In `description: a --- b`, the dashes end the front matter, so a `memory:` line below lands at the start of the body.
	const [, lost] = /^(.*?)\n---/s.exec(body) ?? [];
	return /^memory: *(?:user|project|local)\b/m.test(lost ?? '')
		? {reason: 'a `---` inside a value ends the front matter before `memory:`', fix: 'Remove the `---` from that value.', isDeliberate: false}
		: undefined;
}
