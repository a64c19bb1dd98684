import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {projectFolderName} from '../../source/claude/paths.js';
import {createHome, fixtures} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';
import {definition} from '../memory/setting.js';

const cutOffCase = name => fs.readFileSync(path.join(fixtures, 'memory-cutoff-cases', `${name}.md`), 'utf8');

/** Each line of a case starts with its number. The warning that follows a cut quotes the first line lost, but not at a line's start. */
function lastLineSent(request, mark) {
	const text = JSON.stringify([request.system, request.messages]);
	return Number([...text.matchAll(new RegExp(String.raw`\\n(?:> )?${mark}(\d{4})`, 'g'))].at(-1)[1]);
}

async function lastLineShown(home, agent) {
	const {stdout} = await home.run(['memory', agent]);
	const [above] = stdout.split('the agent stops reading here');
	return Number([...above.matchAll(/^ *(\d+) {2}[A-Z]\d{4}/gm)].at(-1)[1]);
}

test.each(['lines-201', 'crlf-chars-25000', 'emoji-over', 'comment-middle', 'frontmatter-4-then-200'])('the line drawn for %s follows the last line sent to the API', async name => {
	const home = createHome();
	const claude = await startClaude(home);
	const cwd = claude.project('app');
	home.write('work/app/.claude/agents/keeper.md', definition('keeper', 'memory: project'));
	home.write('work/app/.claude/agent-memory/keeper/MEMORY.md', cutOffCase(name));
	home.write(`.claude/projects/${projectFolderName(cwd)}/memory/MEMORY.md`, cutOffCase(name).replaceAll(/^L(?=\d{4})/gm, 'A'));
	await claude.print('Hello', {cwd, args: ['--agent', 'keeper']});

	const [request] = claude.requests();
	expect(await lastLineShown(home, 'keeper')).toBe(lastLineSent(request, 'L'));
	expect(await lastLineShown(home, 'main')).toBe(lastLineSent(request, 'A'));
});

test('a note that a subagent saves is credited to its session and not to a fork, and its tools and layers are those sent', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const cwd = claude.project('app');
	const note = path.join(cwd, '.claude/agent-memory/api-v2/retries.md');
	home.write('work/app/.claude/agents/api.md', definition('api.v2', 'tools: Grep', 'memory: project'));
	for (const name of ['.claude/CLAUDE.md', 'work/app/style.md', 'work/app/.claude/rules/all.md', 'work/app/CLAUDE.local.md', 'work/app/AGENTS.md']) {
		home.write(name, `Layer ${name};`);
	}

	home.write('work/app/CLAUDE.md', 'Layer work/app/CLAUDE.md;\n@style.md');
	claude.script(
		{when: 'Delegate it', replies: [{tool: 'Agent', input: {subagent_type: 'api.v2', description: 'Learn retries', prompt: 'Save the note', run_in_background: false}}, 'Delegated.']},
		{when: 'Save the note', replies: [{tool: 'Write', input: {file_path: note, content: 'Retry twice.'}}, 'Saved.']},
	);
	const id = await claude.print('Delegate it', {cwd});
	await claude.print('Carry on', {cwd, args: ['--resume', id, '--fork-session']});

	const [{notes, recentRuns, tools, layers}] = await home.json(['memory', 'api.v2']);
	expect(notes).toMatchObject([{path: note, writtenBy: [id]}]);
	expect(recentRuns).toMatchObject([{sessionId: id, title: 'Learn retries', saved: 1}]);

	const request = claude.requests().find(({system}) => JSON.stringify(system).includes('Consult your memory'));
	expect([...tools.listed, ...tools.addedByMemory].sort()).toEqual(request.tools.sort());
	expect(layers.map(layer => path.relative(home.path, layer.path))).toEqual(JSON.stringify(request.messages).match(/(?<=Layer )[^;]+(?=;)/g));
});

test('the agents that we call loaded are those that Claude Code loads, a plugin’s included', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const cwd = claude.project('app');
	fs.cpSync(path.join(fixtures, 'agent-definition-cases'), path.join(cwd, '.claude/agents'), {recursive: true});
	home.write('market/.claude-plugin/marketplace.json', JSON.stringify({name: 'shop', owner: {name: 'Shop'}, plugins: [{name: 'kit', source: './kit'}, {name: 'picky', source: './picky'}]}));
	home.write('market/kit/.claude-plugin/plugin.json', '{"name": "kit"}');
	home.write('market/kit/agents/qa/lint.md', 'No front matter.');
	home.write('market/picky/.claude-plugin/plugin.json', '{"name": "picky", "agents": ["./extra/one.md"]}');
	home.write('market/picky/extra/one.md', definition('named'));
	home.write('market/picky/agents/two.md', definition('default'));
	for (const args of [['marketplace', 'add', home.at('market')], ['install', 'kit@shop'], ['install', 'picky@shop']]) {
		await claude.run(['plugin', ...args]);
	}

	for (const [folder, manifest] of [['.claude/skills/a', {name: 'mine'}], ['.claude/skills/b', {name: 'shy', defaultEnabled: false}], ['work/app/.claude/skills/c', {name: 'ours'}]]) {
		home.write(`${folder}/.claude-plugin/plugin.json`, JSON.stringify(manifest));
		home.write(`${folder}/agents/scout.md`, definition('scout'));
	}

	home.write('market/kit/agents/added-later.md', definition('later'));
	const {stdout} = await claude.run(['-p', 'Hello', '--output-format', 'stream-json', '--verbose'], {cwd});
	const {agents} = stdout.split('\n').map(line => JSON.parse(line)).find(event => event.subtype === 'init');
	const builtIn = new Set(['claude', 'general-purpose', 'statusline-setup', 'Explore', 'Plan', 'claude-code-guide']);
	const rows = await home.json(['agents']);
	expect(rows.filter(row => row.definitionLoaded).map(row => row.agent).sort()).toEqual(agents.filter(name => !builtIn.has(name)).sort());
});

test('a resumed --agent session is shown with the index that it is really sent, until it is compacted', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const cwd = claude.project('app');
	home.write('.claude/agents/keeper.md', definition('keeper', 'memory: user'));
	home.write('.claude/agent-memory/keeper/MEMORY.md', '- old lesson\n');
	const id = await claude.print('Hello', {cwd, args: ['--agent', 'keeper']});
	home.write('.claude/agent-memory/keeper/MEMORY.md', '- new lesson\n');
	const afterResume = async () => {
		await claude.run(['-p', 'Carry on', '--resume', id], {cwd});
		const [{given, staleIndex}] = await home.json(['memory', 'keeper', '--at', id]);
		return {sent: /- \w+ lesson/.exec(JSON.stringify(claude.requests().at(-1).system))[0], shown: given.index, staleIndex};
	};

	expect(await afterResume()).toEqual({sent: '- old lesson', shown: '- old lesson', staleIndex: true});

	await claude.run(['-p', '/compact', '--resume', id], {cwd});
	expect(await afterResume()).toEqual({sent: '- new lesson', shown: '- new lesson', staleIndex: false});
});
