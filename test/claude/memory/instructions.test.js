import path from 'node:path';
import process from 'node:process';
import {expect, test} from 'vitest';
import {readInstructionLayers} from '../../../source/claude/memory/instructions.js';
import {readSettings} from '../../../source/claude/state/settings.js';
import {homeWith} from '../../memory/setting.js';

async function layersOf(files, directory = 'work/app') {
	const home = homeWith(files);
	process.env.HOME = home.path;
	const layers = await readInstructionLayers(home.claudeDir, home.at(directory), readSettings(home.claudeDir, home.at(directory)));
	return layers.map(layer => ({...layer, path: path.relative(home.path, layer.path)}));
}

const loaded = layers => layers.filter(layer => !layer.problem && !layer.onlyFor).map(layer => layer.path);

test('layers come in the order of the prompt, each import after its parent', async () => {
	const inProject = ['CLAUDE.md', 'my file.md', '.claude/CLAUDE.md', '.claude/rules/deep/b.md', 'CLAUDE.local.md'].map(name => `work/app/${name}`);
	const expected = ['.claude/CLAUDE.md', 'notes/me.md', '.claude/rules/a.md', 'work/CLAUDE.md', ...inProject];
	const layers = await layersOf({
		...Object.fromEntries([...expected, 'work/app/code.md', 'work/app/AGENTS.md', 'work/app/.claude/CLAUDE.local.md'].map(name => [name, 'text'])),
		'.claude/CLAUDE.md': 'See @~/notes/me.md.',
		'work/app/CLAUDE.md': '@my\\ file.md#top\n`@code.md` a@code.md @missing.md\n```\n@code.md\n```\n<!-- @code.md -->\n',
		'work/app/my file.md': '@CLAUDE.md',
	});
	expect(loaded(layers)).toEqual(expected);
});

test('imports go four hops deep', async () => {
	const chain = Object.fromEntries([1, 2, 3, 4, 5].map(hop => [`work/app/${hop}.md`, `@${hop + 1}.md`]));
	expect(loaded(await layersOf({'work/app/CLAUDE.md': '@1.md', ...chain})).at(-1)).toBe('work/app/4.md');
});

test('sizes leave out front matter and comments', async () => {
	expect(await layersOf({'work/app/CLAUDE.md': '---\na: b\n---\n<!-- hidden -->\n\none\ntwo\n'})).toMatchObject([{lines: 2, characters: 7}]);
});

test('a rule with paths waits, unless they match everything', async () => {
	const layers = await layersOf({'work/app/.claude/rules/all.md': '---\npaths: "**"\n---\nx', 'work/app/.claude/rules/sql.md': '---\npaths:\n  - db/**\n---\nx'});
	expect(layers.map(layer => layer.onlyFor)).toEqual([undefined, ['db/**']]);
});

test('AGENTS.md stands in when a project has no CLAUDE.md', async () => {
	expect(loaded(await layersOf({'.claude/CLAUDE.md': 'x', 'work/app/AGENTS.md': 'x'}))).toEqual(['.claude/CLAUDE.md', 'work/app/AGENTS.md']);
});

test('what is excluded, too large or imported from outside is listed as not loaded', async () => {
	const layers = await layersOf({
		'.claude/settings.json': JSON.stringify({claudeMdExcludes: ['**/rules/old.md']}),
		'work/app/.claude/rules/old.md': 'x',
		'work/app/CLAUDE.md': '@../shared.md',
		'work/shared.md': 'x',
		'work/app/CLAUDE.local.md': 'x'.repeat((4 * 1024 * 1024) + 1),
	});
	expect(layers.map(layer => layer.problem)).toEqual([undefined, 'an import from outside the directory needs approval', 'claudeMdExcludes names it', 'it is larger than 4 MiB']);
});
