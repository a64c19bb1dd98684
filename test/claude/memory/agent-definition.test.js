import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {effectiveTools, parseDefinition} from '../../../source/claude/memory/agent-definition.js';
import {readMarkdown} from '../../../source/claude/memory/markdown.js';
import {memoryFolderName} from '../../../source/claude/memory/memory-folders.js';
import {fixtures} from '../../helpers/home.js';

const folder = path.join(fixtures, 'agent-definition-cases');
const cases = Object.entries(JSON.parse(fs.readFileSync(path.join(folder, 'expected.json'), 'utf8')));
const read = name => parseDefinition({...readMarkdown(path.join(folder, name)), source: 'project'});
const parse = (...keys) => parseDefinition({path: '/agents/a.md', source: 'user', text: ['---', 'name: a', ...keys, '---', ''].join('\n')});

test.each(cases)('%s is judged as Claude Code judged it', async (file, expected) => {
	const {skipped, name, scope} = await read(file);
	const memoryScope = scope ?? null;
	expect(skipped ? {loaded: false, name: null, memoryScope} : {loaded: true, name, memoryScope, memoryFolder: scope ? memoryFolderName(name) : null}).toEqual(expected);
});

test.each([
	['leading-blank-line.md', 'something comes before the opening `---`'],
	['unclosed.md', 'its front matter is never closed'],
	['no-frontmatter.md', 'it has no front matter'],
	['missing-name.md', 'it has no `name`'],
	['description-number.md', 'its `description` is not text'],
	['description-inner-quotes.md', /^its front matter is not valid YAML \(.+, near line 3\)$/],
])('%s says why it is skipped, and still has a name', async (file, reason) => {
	const {skipped, name} = await read(file);
	expect(skipped.reason).toMatch(reason);
	expect(name).toBe(path.basename(file, '.md'));
});

test.each([
	['memory-capitalised.md', '`memory: Project` is not exactly user, project or local'],
	['memory-key-capitalised.md', 'the key is `Memory`, not `memory`'],
	['memory-list.md', '`memory: ["project"]` is not exactly user, project or local'],
	['dashes-in-description.md', 'a `---` inside a value ends the front matter before `memory:`'],
])('%s says why it has no memory', async (file, reason) => {
	const {ignoredMemory} = await read(file);
	expect(ignoredMemory.reason).toBe(reason);
});

test.each([
	['tools-comma.md', {listed: ['Read', 'Grep', 'Glob'], added: ['Write', 'Edit'], denied: []}],
	['tools-tab-list.md', {listed: ['Read', 'Grep'], added: ['Write', 'Edit'], denied: []}],
	['invalid-unclosed-bracket.md', {listed: ['Read', 'Grep'], added: ['Write', 'Edit'], denied: []}],
	['tools-no-memory.md', {listed: ['Read', 'Grep', 'Glob'], added: [], denied: []}],
	['tools-disallowed.md', {listed: ['Read', 'Grep', 'Glob'], added: [], denied: ['Write', 'Edit']}],
	['disallowed-only.md', {listed: undefined, added: [], denied: ['Write', 'Edit']}],
])('%s has these tools', async (file, tools) => {
	expect(effectiveTools(await read(file))).toEqual(tools);
});

test.each([
	[['description: Use when: x', 'tools: [Grep, Glob]', 'memory: project  '], {scope: 'project', tools: ['Grep', 'Glob']}],
	[['description: Use when: x', 'memory: local # private'], {scope: undefined, skipped: undefined}],
	[['description: d', 'tools:'], {tools: []}],
	[['description: "Fast" reviewer'], {skipped: expect.anything()}],
	[['description: |', '  text', 'note: a: b'], {skipped: expect.anything()}],
])('%j gives what it does in Claude Code', async (keys, expected) => {
	expect(await parse(...keys)).toMatchObject(expected);
});

test('a rule with a space in it is one tool', async () => {
	const {tools} = await parse('description: d', 'tools: Bash(git log:*) Read');
	expect(tools).toEqual(['Bash(git log:*)', 'Read']);
});

test('tags are not evaluated, and aliases do not multiply', async () => {
	const tagged = await parse('description: !!js/function "() => { globalThis.wasEvaluated = true; }"');
	expect(tagged.description).toContain('wasEvaluated');
	expect(globalThis.wasEvaluated).toBeUndefined();

	const levels = Array.from({length: 20}, (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]`);
	expect(await parse('description: d', 'l0: &l0 x', ...levels)).toMatchObject({name: 'a'});
});
