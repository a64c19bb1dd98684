import {once} from 'node:events';
import fs from 'node:fs';
import process from 'node:process';
import {expect, onTestFinished, test} from 'vitest';
import {endSession, offered, writePidFile} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';
import {fakeProgram, startProcessNamed, windowsIdentity} from '../helpers/windows.js';
import {definition} from '../memory/setting.js';

const awkward = 'work/It’s Ana\'s & co; 100%';

function saveSession(home, options) {
	const session = new Transcript(home, options).prompt('Tune the pelican').reply('Tuned.').name('pelican').save();
	fs.mkdirSync(session.cwd, {recursive: true});
	return session;
}

test('resume runs claude.cmd in the session’s directory, and ends with its exit code', async () => {
	const home = createHome();
	const session = saveSession(home, {cwd: home.at(awkward)});
	const runs = fakeProgram(home, 'claude', 'process.exit(7)');
	expect(await home.run(['resume', 'pelican', '--', '--model', 'a b'])).toMatchObject({exitCode: 7});
	expect(runs()).toMatchObject([{cwd: session.cwd, args: ['--resume', session.id, '--model', 'a b']}]);
});

test('a printed command is PowerShell', async () => {
	const home = createHome();
	const session = saveSession(home, {cwd: home.at(awkward)});
	const {stdout} = await home.run(['resume', session.id, '--print']);
	expect(stdout).toBe(String.raw`Set-Location -LiteralPath '${home.path}\work\It’’s Ana''s & co; 100%'; if ($?) { & claude --resume ${session.id} }`);
});

test('a running session is told from one whose pid was reused, and from another computer’s', async () => {
	const home = createHome();
	const [open, reused, remote] = ['open', 'reused', 'remote'].map((name, index) => endSession(home, name, {isKilled: true, at: Date.now() - (60_000 * (index + 1))}));
	writePidFile(open, windowsIdentity(startProcessNamed(home, 'claude.exe')));
	writePidFile(reused, windowsIdentity(startProcessNamed(home, 'notes.exe')));
	writePidFile(remote, windowsIdentity(startProcessNamed(home, 'claude-2.exe'), 'another-pc'));
	const rows = await home.json(['list']);
	expect(Object.fromEntries(rows.map(({name, state}) => [name, state]))).toEqual({open: 'running', reused: 'interrupted', remote: 'closed'});
});

test('restore opens a tab of Windows Terminal, and counts it once Claude Code runs there', async () => {
	const home = createHome();
	const session = endSession(home, 'a;b', {isKilled: true, cwd: home.at(awkward)});
	fs.mkdirSync(session.cwd, {recursive: true});
	writePidFile(session, windowsIdentity(999_996));
	const claudeRuns = fakeProgram(home, 'claude');
	// A real tab has the terminal's environment, and not that of the program which asked for it.
	const tabs = fakeProgram(home, 'wt', 'delete process.env.API_KEY; require("node:child_process").spawnSync(args[4], args.slice(5), {cwd: "/"})');
	home.write(`${session.cwd}/wt.cmd`, '@echo The project’s own program must not run.& exit /b 1\r\n');
	const {exitCode, stderr} = await home.run(['restore', '--yes', '--in', 'terminal'], {env: {WT_SESSION: '1', API_KEY: 'ours', CLAUDECODE: '1'}});
	expect(exitCode, stderr).toBe(0);
	expect(tabs()[0].args.slice(0, 5)).toEqual(['-w', '0', 'new-tab', String.raw`--title=a\;b`, process.execPath]);
	expect(claudeRuns()).toMatchObject([{cwd: session.cwd, args: ['--resume', session.id], env: {API_KEY: 'ours'}}]);
	expect(claudeRuns()[0].env).not.toHaveProperty('CLAUDECODE');
	expect(await offered(home)).toEqual({});
});

test('without Windows Terminal, restore says so and keeps the session on offer', async () => {
	const home = createHome();
	const session = endSession(home, 'pelican', {isKilled: true});
	fs.mkdirSync(session.cwd, {recursive: true});
	writePidFile(session, windowsIdentity(999_996));
	fakeProgram(home, 'claude');
	const {exitCode, all} = await home.run(['restore', '--yes', '--in', 'windows-terminal'], {all: true});
	expect({exitCode, all}).toEqual({exitCode: 2, all: expect.stringContaining('Windows Terminal did not open it')});
	expect(await offered(home)).toEqual({pelican: 'killed'});
});

test('hooks need no shell, and are removed without a trace', async () => {
	const home = createHome();
	const settings = home.write('.claude/settings.json', '{\r\n  "model": "opus"\r\n}\r\n');
	expect(await home.json(['hooks', 'install'])).toMatchObject([{changed: true}]);
	expect(await home.json(['hooks', 'install'])).toMatchObject([{changed: false}]);
	const [hook] = JSON.parse(fs.readFileSync(settings, 'utf8')).hooks.SessionEnd[0].hooks;
	expect(hook).toMatchObject({type: 'command', command: process.execPath, args: [expect.stringMatching(/hook\.js$/), expect.stringContaining('AppData'), '--ccmuster']});
	await home.run(['hooks', 'remove']);
	expect(fs.readFileSync(settings, 'utf8')).toBe('{\r\n  "model": "opus"\r\n}\r\n');
});

test.for([['install'], ['add', 'pelican', '--prompt', 'Go on']])('service %s refuses, and says what to do instead', async args => {
	expect(await createHome().run(['service', ...args])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Have Task Scheduler run `ccmuster')});
});

test('a pinned session outlives the clean-up, and is put back for a resume', async () => {
	const home = createHome();
	const session = saveSession(home);
	const text = fs.readFileSync(session.path, 'utf8');
	fakeProgram(home, 'claude');
	expect(await home.run(['pin', session.id])).toMatchObject({exitCode: 0});
	fs.rmSync(session.path);
	expect(await home.json(['list', 'pelican'])).toMatchObject([{id: session.id, pinned: true}]);
	expect(await home.run(['resume', session.id])).toMatchObject({exitCode: 0});
	expect(fs.readFileSync(session.path, 'utf8')).toBe(text);
});

test('the index follows a transcript that grows and goes, and is rebuilt while a server has it open', async () => {
	const home = createHome();
	const session = saveSession(home);
	const server = home.run(['mcp', '--all-projects'], {stdin: 'pipe'});
	onTestFinished(() => server.stdin.end());
	const send = (id, method, parameters) => server.stdin.write(`${JSON.stringify({jsonrpc: '2.0', id, method, params: parameters})}\n`);
	send(1, 'initialize', {protocolVersion: '2025-06-18', capabilities: {}, clientInfo: {name: 'test', version: '1'}});
	await once(server.stdout, 'data');
	send(2, 'tools/call', {name: 'search_sessions', arguments: {query: 'pelican'}});
	expect(String(await once(server.stdout, 'data'))).toContain(session.id);

	expect(await home.json(['index', '--rebuild'])).toMatchObject([{sessions: 1}]);
	session.prompt('Now the walrus').save();
	expect(await home.json(['list', 'walrus'])).toMatchObject([{id: session.id}]);
	fs.rmSync(session.path);
	expect(await home.json(['list', 'walrus'])).toEqual([]);
});

test('the demo runs, and leaves the user’s home alone', async () => {
	const home = createHome();
	const sessions = await home.json(['--demo', 'list']);
	expect(sessions.length).toBeGreaterThan(30);
	expect(await home.json(['--demo', 'who', 'webhook', 'retries'])).not.toEqual([]);
	expect(fs.existsSync(home.at('AppData'))).toBe(false);
});

test('the editor is given a path as it is', async () => {
	const home = createHome();
	const runs = fakeProgram(home, 'vim');
	const {runEditor} = await import('../../source/platform/editor.js');
	process.env.EDITOR = home.at('bin/vim.cmd') + ' --wait';
	await runEditor({path: home.at('a & b %OS%.md')});
	expect(runs()).toMatchObject([{args: ['--wait', home.at('a & b %OS%.md')]}]);
});

test('a subagent’s notes are traced to it through paths with backslashes', async () => {
	const home = createHome();
	const folder = 'work/app/.claude/agent-memory/taster';
	home.write('work/app/.claude/agents/taster.md', definition('taster', 'memory: project'));
	home.write(`${folder}/MEMORY.md`, 'See cider.md for the batches.\n');
	const write = file => ({file_path: home.at(file), content: 'Dry.\n'});
	const session = new Transcript(home).prompt('Delegate').tool('Task', {subagent_type: 'taster', description: 'Taste'}, 'Dry.', {toolUseResult: {agentId: 'a1'}}).save();
	const run = session.run(undefined, {agentId: 'a1'}).prompt('Taste')
		.tool('Write', write(`${folder}/cider.md`), 'File created successfully')
		.tool('Write', write(`${folder}/MEMORY.md`), 'File created successfully')
		.tool('Write', write('work/app/.claude/agent-memory/gone/perry.md'), 'File created successfully')
		.save();
	fs.rmSync(run.path.replace('.jsonl', '.meta.json'));
	home.write(`${folder}/cider.md`, 'Dry.\n');

	const changes = await home.json(['learned', `project:${home.at('work/app')}`]);
	expect(changes).toMatchObject([{agent: 'gone', deleted: true}, {path: home.at(folder, 'MEMORY.md')}, {agent: 'taster', at: expect.stringMatching(/^a1/)}]);
	expect(await home.json(['memory', 'taster', '--project', String.raw`.\work\app`])).toMatchObject([{recentRuns: [{title: 'Taste'}]}]);
	const {stdout} = await home.run(['memory', 'taster']);
	expect(stdout).toMatch(/cider\.md/);
	expect(stdout).not.toContain('not in MEMORY.md');
});

test('a diff names its file with slashes, as git does', async () => {
	const home = createHome();
	const session = new Transcript(home).prompt('Write it').tool('Write', {file_path: home.at('work/app/src/cart.js'), content: 'x\n'}, 'File created successfully').save();
	expect(await home.json(['changes', session.id])).toMatchObject([{diff: expect.stringContaining('+++ b/src/cart.js')}]);
});

test('doctor understands git’s slashes, and does not run a repository’s own git.cmd', async () => {
	const home = createHome();
	saveSession(home);
	const note = '.claude/agent-memory-local/taster/MEMORY.md';
	home.write('work/app/.claude/agents/taster.md', definition('taster', 'memory: local'));
	home.write(`work/app/${note}`, '- Dry\n');
	home.write('work/app/.git/HEAD', 'ref: refs/heads/main\n');
	home.write('work/app/git.cmd', '@exit /b 128\r\n');
	fakeProgram(home, 'git', String.raw`process.stdout.write(args.includes('ls-files') ? '${note}\0' : '')`);
	expect(await home.json(['doctor'])).toContainEqual(expect.objectContaining({check: 'local-memory-tracked'}));
});
