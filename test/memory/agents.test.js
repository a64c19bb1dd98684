import fs from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {
	expect, onTestFinished, test, vi,
} from 'vitest';
import {projectFolderName} from '../../source/claude/paths.js';
import {readMemory} from '../../source/memory/memory.js';
import {foldersToWatch} from '../../source/memory/watch.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {
	definition, diagnose, git, homeWith, link, ranIn, recordedHome, withAgents,
} from './setting.js';

const app = 'work/app/.claude';

async function rowsOf(home, ...args) {
	const rows = await home.json(['agents', ...args]);
	const short = file => file === null ? '-' : path.relative(home.path, file);
	return rows.map(row => `${row.agent} ${row.scope} ${short(row.directory)} ${short(row.definition)}`).sort();
}

test('every recorded agent and memory is listed with its definition', async () => {
	const home = await recordedHome();
	const shop = 'work/shop-api/.claude';
	expect(await rowsOf(home)).toEqual([
		`code-reviewer project ${shop}/agent-memory/code-reviewer ${shop}/agents/code-reviewer.md`,
		`code-reviewer project work/shop-api/packages/billing/.claude/agent-memory/code-reviewer ${shop}/agents/code-reviewer.md`,
		'code-reviewer user .claude/agent-memory/code-reviewer .claude/agents/code-reviewer.md',
		`db-expert project ${shop}/agent-memory/db-expert -`,
		`debugger local ${shop}/agent-memory-local/debugger ${shop}/agents/debugger.md`,
		'docs-writer user .claude/agent-memory/docs-writer .claude/agents/docs-writer.md',
		home.staged('main auto .claude/projects/-home-ana-work-blog/memory -'),
		home.staged('main auto .claude/projects/-home-ana-work-shop-api/memory -'),
		`planner null - ${shop}/agents/planner.md`,
		`security-auditor project ${shop}/agent-memory/security-auditor ${shop}/agents/auditor.md`,
		`test-writer project ${shop}/agent-memory/test-writer ${shop}/agents/qa/tests.md`,
	]);
	expect(await home.json(['agents', 'agent:test-writer'])).toMatchObject([{
		project: home.at('work/shop-api'), lines: 214, lastInjectedLine: 200, truncated: true, runs: 1,
	}]);

	const {stdout} = await home.run(['agents']);
	expect(stdout).toMatch(/^AGENT +PROJECT +SCOPE +NOTES +RUNS +MEMORY\.md +CHANGED$/m);
	expect(stdout).toMatch(/^test-writer +shop-api +project +0 +1 +▰▰▰▰▰ +too long +now\s+(?:└ )?cut off after line 200$/m);
});

test('the nearest definition wins, and its scope applies', async () => {
	const home = homeWith({
		'.claude/agents/a.md': definition('a', 'memory: user'),
		[`${app}/agents/a.md`]: definition('a', 'memory: project'),
		'work/app/web/.claude/agents/a.md': definition('a', 'memory: local'),
		'work/app/web/.claude/agent-memory-local/a/MEMORY.md': 'x',
		'work/.claude/agents/above-the-root.md': definition('above'),
	});
	await git(home, 'work/app', 'init');
	ranIn(home, 'work/app/web');
	expect(await rowsOf(home)).toEqual([
		'a local work/app/web/.claude/agent-memory-local/a work/app/web/.claude/agents/a.md',
		`a project - ${app}/agents/a.md`,
		'a user - .claude/agents/a.md',
	]);
});

test('a folder is matched to the name that it stands for, in search too', async () => {
	const home = homeWith({[`${app}/agents/x/y.md`]: definition('api.v2', 'memory: project'), [`${app}/agent-memory/api-v2/MEMORY.md`]: 'pagination'});
	expect(await rowsOf(home, 'pagination')).toEqual([`api.v2 project ${app}/agent-memory/api-v2 ${app}/agents/x/y.md`]);
});

test('only enabled plugins have agents, named after the plugin and subfolder', async () => {
	const home = homeWith({
		'.claude/settings.json': JSON.stringify({enabledPlugins: {'kit@shop': true, 'old@shop': false}}),
		'cache/kit/agents/qa/lint.md': '---\nmemory: user\n---\nUse your memory.',
		'cache/old/agents/gone.md': definition('gone'),
		'.claude/agent-memory/kit-qa-lint/MEMORY.md': 'x',
	});
	home.write('.claude/plugins/installed_plugins.json', JSON.stringify({plugins: {'kit@shop': [{installPath: home.at('cache/kit')}], 'old@shop': [{installPath: home.at('cache/old')}]}}));
	expect(await rowsOf(home)).toEqual(['kit:qa:lint user .claude/agent-memory/kit-qa-lint cache/kit/agents/qa/lint.md']);
});

test('a session in the home directory does not list user memory twice', async () => {
	const home = homeWith({'.claude/agents/a.md': definition('a', 'memory: user'), '.claude/agent-memory/a/MEMORY.md': 'x'});
	ranIn(home, '.');
	expect(await rowsOf(home)).toEqual(['a user .claude/agent-memory/a .claude/agents/a.md']);
});

test('memory made after a `cd` is found, and a project that no session ran in is not', async () => {
	const home = homeWith({'work/app/api/.claude/agent-memory/a/MEMORY.md': 'x', 'work/other/.claude/agent-memory/b/MEMORY.md': 'x'});
	new Transcript(home).prompt('Go').reply('Moved.', {cwd: home.at('work/app/api')}).save();
	expect(await rowsOf(home)).toEqual(['a project work/app/api/.claude/agent-memory/a -']);
});

test('a folder linked within the repository is one memory', async () => {
	const home = homeWith({[`${app}/agent-memory/a/MEMORY.md`]: 'x'});
	await git(home, 'work/app', 'init');
	link(home, 'work/app/web/.claude/agent-memory', `${app}/agent-memory`);
	ranIn(home, 'work/app/web');
	expect(await rowsOf(home)).toEqual([`a project ${app}/agent-memory/a -`]);
});

test('autoMemoryDirectory moves auto memory, and strands what was there', async () => {
	const home = homeWith({[`${app}/settings.local.json`]: '{"autoMemoryDirectory": "~/brain"}', 'brain/MEMORY.md': 'new'});
	const old = `.claude/projects/${projectFolderName(home.at('work/app'))}/memory`;
	home.write(`${old}/MEMORY.md`, 'old');
	const rows = await home.json(['agents']);
	expect(Object.fromEntries(rows.map(row => [row.directory, [row.project, row.lastInjectedLine, row.runs]])))
		.toEqual({[home.at('brain')]: [home.at('work/app'), 1, 1], [home.at(old)]: [home.at('work/app'), 0, 0]});
	expect(await diagnose(home)).toEqual([`error memory-left-behind ${old}`]);
});

test('files that cannot be read are named, and hide nothing else', async () => {
	const memory = `${app}/agent-memory`;
	const home = homeWith({
		[`${app}/agents/binary.md`]: Buffer.from([0, 1, 2, 255]),
		[`${app}/agents/a.md`]: definition('a', 'memory: project'),
		[`${memory}/a/MEMORY.md`]: `\uFEFF- [Fine](fine.md) \u001B[2J\r\n${'['.repeat(20_000)}`,
		[`${memory}/a/fine.md`]: '---\r\nname: [broken\r\n---\r\nquokka\r\n',
		[`${memory}/a/huge.md`]: 'x'.repeat(5 * 1024 * 1024),
		[`${memory}/b/MEMORY.md`]: Buffer.from('\uFEFFwide', 'utf16le'),
	});
	link(home, `${app}/agents/again`, `${app}/agents`);
	link(home, `${memory}/a/loop.md`, `${memory}/a/loop.md`);
	link(home, `${memory}/loop`, `${memory}/loop`);
	link(home, `${memory}-local`, `${memory}-local`);
	await execa('mkfifo', [home.at(`${memory}/a/pipe.md`)]);

	const findings = await diagnose(home);
	expect(findings.filter(finding => /unreadable|skipped/.test(finding))).toEqual([
		`error definition-skipped ${app}/agents/binary.md`,
		`error memory-unreadable ${memory}-local`,
		`error memory-unreadable ${memory}/b/MEMORY.md`,
		`error memory-unreadable ${memory}/loop`,
		...['huge', 'loop', 'pipe'].map(name => `warning memory-unreadable ${memory}/a/${name}.md`),
	]);
	expect(await home.json(['agents', 'quokka'])).toMatchObject([{agent: 'a', matches: [{line: 4, snippet: 'quokka'}]}]);
	for (const name of ['a', 'b', 'loop', 'binary']) {
		const {stdout, exitCode} = await home.run(['memory', name]);
		expect(exitCode).toBe(0);
		expect(stdout).toMatch(/^✗ (?:cannot|skipped)/m);
		expect(stdout).not.toContain('\u001B');
	}
});

test('a memory whose definition is skipped says so, though another of that name loads', async () => {
	const home = homeWith({
		'.claude/agents/a.md': definition('a'),
		[`${app}/agents/a.md`]: definition('a', 'memory: project').replaceAll('\n', '\r'),
		[`${app}/agent-memory/a/MEMORY.md`]: '- a stray NUL is still text\0\n',
	});
	expect(await home.json(['memory', 'a', '--scope', 'project'])).toMatchObject([{problem: 'skipped: its lines end in a lone CR', lines: 1}]);
	expect(await diagnose(home)).toEqual([`error definition-skipped ${app}/agents/a.md`]);
});

test('an empty home says what an agent is', async () => {
	const {stdout, stderr, exitCode} = await createHome().run(['agents']);
	expect({stdout, exitCode}).toEqual({stdout: '', exitCode: 1});
	expect(stderr).toContain('.claude/agents/');
});

test('the commands leave every file as it was', async () => {
	const home = await recordedHome();
	const snapshot = () => ['.claude', 'work'].flatMap(top => fs.readdirSync(home.at(top), {recursive: true}).sort().map(name => [name, fs.statSync(home.at(top, name)).mtimeMs]));
	const before = snapshot();
	await Promise.all([['agents'], ['memory', 'code-reviewer'], ['doctor']].map(args => home.json(args)));
	expect(snapshot()).toEqual(before);
});

test('the folders to watch cover each note, and where a new memory would appear', async () => {
	const home = homeWith({[`${app}/agents/a.md`]: definition('a', 'memory: project'), [`${app}/agent-memory/a/deep/note.md`]: 'x'});
	const folders = await withAgents(home, ({configReader, agents}) => foldersToWatch(configReader, agents));
	expect(folders).toEqual(['agent-memory/a', 'agent-memory/a/deep', 'agent-memory', '', 'agents'].map(name => home.at(app, name)));
});

test('a folder in skills/ with a manifest is a plugin, on unless it is switched off', async () => {
	const plugin = (folder, manifest) => ({
		[`${folder}/agents/scout.md`]: definition('scout', 'memory: user'),
		...manifest && {[`${folder}/.claude-plugin/plugin.json`]: JSON.stringify(manifest)},
	});
	const home = homeWith({
		...plugin('.claude/skills/kit', {name: 'kit'}),
		...plugin('.claude/skills/plain'),
		...plugin('.claude/skills/folder', {name: 'off'}),
		...plugin('.claude/skills/shy', {name: 'shy', defaultEnabled: false}),
		...plugin(`${app}/skills/own`, {name: 'own'}),
		'.claude/settings.json': '{"enabledPlugins": {"off@skills-dir": false}}',
		'.claude/agent-memory/kit-scout/MEMORY.md': 'x',
	});
	expect(await home.json(['agents'])).toMatchObject([{agent: 'kit:scout', definitionSource: 'plugin', lines: 1}, {agent: 'own:scout'}]);
	expect(await diagnose(home)).toEqual([]);
});

test('an auto memory finds its project whichever way the accents are spelled', async () => {
	const home = homeWith();
	const project = home.at('work/cafe\u0301');
	ranIn(home, project);
	home.write(`.claude/projects/${projectFolderName(project.normalize('NFC'))}/memory/MEMORY.md`, 'x');
	expect(await home.json(['agents'])).toMatchObject([{agent: 'main', project}]);
});

test('`memory.md` is the index where the file system ignores case', async () => {
	const home = homeWith({'.claude/agent-memory/a/memory.md': 'x'});
	const directory = home.at('.claude/agent-memory/a');
	const {statSync} = fs;
	const ignoringCase = vi.spyOn(fs, 'statSync').mockImplementation((file, options) => statSync(file.replace(/MEMORY\.md$/, 'memory.md'), options));
	onTestFinished(() => ignoringCase.mockRestore());
	expect(readMemory({directory, scope: 'user'})).toMatchObject({memoryIndex: {path: `${directory}/memory.md`}, notes: []});
});

test('rows lead with the agent and its project, and an empty memory is folded away unless it has a fault', async () => {
	const home = homeWith({
		[`${app}/agent-memory/full/MEMORY.md`]: 'x',
		[`${app}/agent-memory/blank/MEMORY.md`]: '\n',
		[`${app}/agents/idle.md`]: definition('idle', 'memory: user'),
		[`${app}/agents/mute.md`]: definition('mute', 'memory: user', 'disallowedTools: Write, Bash'),
	});
	const names = stdout => stdout.match(/^\w+(?= +app )/gm).sort();
	const folded = await home.run(['agents']);
	expect(names(folded.stdout)).toEqual(['full', 'mute']);
	expect(folded.stdout).toMatch(/\n2 empty memories: blank \(app\), idle \(app\)$/);

	const all = await home.run(['agents', '--all']);
	expect(names(all.stdout)).toEqual(['blank', 'full', 'idle', 'mute']);
	expect(await home.json(['agents'])).toHaveLength(4);
});
