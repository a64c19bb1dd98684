import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {windowTitle} from '../../../source/fleet/terminals/tmux-layout.js';
import {findProgram} from '../../../source/platform/shell.js';
import {
	bootedAt, configure, endSession, fakeClaude, homeTmux, offered, writePidFile,
} from '../../helpers/fleet.js';
import {createHome, root} from '../../helpers/home.js';
import {openTerminal} from '../../helpers/terminal.js';

const down = bootedAt - 60_000;

function afterReboot(names, then = 'exec cat') {
	const home = createHome();
	const sessions = names.map((name, index) => endSession(home, name, {at: down - index, cwd: home.at('work', name.replaceAll('/', '-'))}));
	return {
		home, sessions, runs: fakeClaude(home, then), ...homeTmux(home),
	};
}

test('--yes opens the certain ones in their directories, lists the rest, and needs no index', async () => {
	const {home, sessions, runs, windows} = afterReboot(['api', 'web']);
	endSession(home, 'perhaps', {at: down - 9000});
	endSession(home, 'left', {at: down, typed: '/exit'});
	expect(await home.json(['restore', '--dry-run'])).toMatchObject([
		{id: sessions[0].id, name: 'api', cwd: sessions[0].cwd, reason: 'shutdown', certain: true}, {name: 'web'}, {name: 'perhaps', certain: false},
	]);
	expect(await home.run(['restore'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('--yes')});

	const {exitCode, stderr} = await home.run(['restore', '--yes'], {env: {CLAUDECODE: '1'}});
	expect({exitCode, stderr}).toEqual({exitCode: 0, stderr: expect.stringMatching(/perhaps.*tmux attach -t ccmuster/s)});
	expect(await windows()).toEqual(['api', 'web']);
	await expect.poll(() => runs().map(({cwd, args, env}) => [cwd, ...args, env.CLAUDECODE]).sort()).toEqual(sessions.map(({cwd, id}) => [cwd, '--resume', id, undefined]));
	expect(await offered(home)).toEqual({perhaps: 'shutdown?'});
	expect(fs.existsSync(home.at('.cache'))).toBe(false);
});

test('three at once, and another later, open nothing twice', async () => {
	const {home, runs, windows} = afterReboot(['api', 'web']);
	await home.run(['pin', endSession(home, 'always', {typed: '/exit'}).id, '--restore']);
	expect(await offered(home)).toMatchObject({always: 'pinned'});
	await Promise.all([1, 2, 3].map(() => home.run(['restore', '--yes'])));
	await home.run(['restore', '--yes']);
	expect(await windows()).toEqual(['api', 'web', 'always']);
	await expect.poll(runs).toHaveLength(3);
});

test('a lock whose holder was killed holds nobody up', async () => {
	const {home, windows} = afterReboot(['api', 'web']);
	const {dataDir} = await home.profile();
	const {stdout: pid} = await execa('sh', ['-c', 'echo $$']);
	home.write(`${dataDir}/locks/restore.${pid}.json`, JSON.stringify({pid: Number(pid), startedAt: Date.now()}));
	await home.run(['restore', '--yes']);
	expect(await windows()).toHaveLength(2);
	expect(fs.readdirSync(`${dataDir}/locks`)).toEqual([]);
});

test('at most 12 unless told', async () => {
	const {home, windows} = afterReboot([], 'exec cat');
	endSession(home, 'witness', {typed: '/exit'});
	for (let index = 0; index < 15; index++) {
		endSession(home, `agent ${index}`, {at: down - (index * 1000), isKilled: true});
	}

	expect(await home.run(['restore', '--yes'])).toMatchObject({stderr: expect.stringContaining('Leaving 3 sessions')});
	expect(await windows()).toHaveLength(12);
	await home.run(['restore', '--yes', '--limit', '2']);
	expect(await windows()).toHaveLength(14);
});

test('one that fails stops no other, keeps its error on screen, and stays interrupted', async () => {
	const {home, sessions, tmux, windows} = afterReboot(['gone', 'broken', 'fine']);
	home.write('bin/claude', '#!/bin/sh\ncase $PWD in */broken) echo "No conversation found"; exit 1;; esac\nexec cat\n');
	fs.rmdirSync(sessions[0].cwd);
	const {exitCode, stdout, stderr} = await home.run(['restore', '--yes']);
	expect({exitCode, stdout}).toEqual({exitCode: 2, stdout: expect.stringMatching(/failed broken.*opened fine/s)});
	expect(stderr).toMatch(/Leaving 1 session.*Directory is gone.*--cwd/s);
	expect(await windows()).toEqual(['broken', 'fine']);
	expect(await tmux('capture-pane', '-p', '-t', 'ccmuster:broken')).toContain('No conversation found');
	expect(await offered(home)).toEqual({gone: 'shutdown', broken: 'shutdown'});

	fs.mkdirSync(sessions[0].cwd);
	await home.run(['restore', '--yes']);
	expect([...await windows()].sort()).toEqual(['broken', 'fine', 'gone']);
	expect(await offered(home)).toEqual({broken: 'shutdown'});
});

test('names and paths stay text', async () => {
	const names = ['it\'s "quoted"', '$(touch ~/ran) `id`', '#{pid} #(touch ~/ran)', '100% a; b;', '-n 数据'];
	const {home, sessions, runs, windows} = afterReboot(names);
	await home.run(['restore', '--yes', '--', 'ends;']);
	// Some releases of tmux show a dollar with a backslash before it.
	expect([...await windows()].map(name => name.replace(String.raw`\$`, '$'))).toEqual(names);
	await expect.poll(() => runs().map(({cwd, args}) => [cwd, args.at(-1)]).sort()).toEqual(sessions.map(({cwd}) => [cwd, 'ends;']).sort());
	expect(fs.existsSync(home.at('ran'))).toBe(false);
});

test('a window’s name has no escapes, direction marks, dots or colons', async () => {
	const {home, windows} = afterReboot(['fix \u001B[31mred \u202Eevil', 'v1.2: notes']);
	await home.run(['restore', '--yes']);
	expect(await windows()).toEqual(['fix red evil', 'v1_2_ notes']);
});

/** A login profile that takes the typed command for the answer to its question, once. */
function withQuestionAtLogin() {
	const setting = afterReboot([]);
	const {home} = setting;
	endSession(home, 'left', {typed: '/exit'});
	endSession(home, 'api', {isKilled: true});
	home.write('.profile', '[ -e ~/answer ] || { read -r answer; echo "$answer" > ~/answer; }\n');
	home.env.SHELL = '/bin/sh';
	return setting;
}

test('a session whose shell never runs the command fails, leaves no variables behind, and opens the next time', async () => {
	const {home, runs, tmux} = withQuestionAtLogin();
	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 2, stdout: expect.stringContaining('did not run the command')});
	expect(await tmux('list-buffers')).toBe('');
	expect(await offered(home)).toEqual({api: 'killed'});
	expect(await home.json(['restore', '--yes'])).toMatchObject([{outcome: 'opened'}]);
	expect(runs()).toHaveLength(1);
});

test('a window that closes at once leaves no variables behind, and no advice to go and see it', async () => {
	const {home, tmux} = withQuestionAtLogin();
	home.write('.profile', 'read -r _; exit\n');
	await tmux('new-session', '-d', '-s', 'earlier', 'cat');
	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 2, stdout: expect.stringContaining('closed at once'), stderr: ''});
	expect(await tmux('list-buffers')).toBe('');
});

test('a window in which a stopped restore started nothing does not count as open, and is not closed', async () => {
	const {home, runs, tmux, windows} = withQuestionAtLogin();
	const stopped = execa(process.execPath, [`${root}/dist/cli.js`, 'restore', '--yes'], {env: home.env, extendEnv: false, reject: false});
	await expect.poll(() => fs.existsSync(home.at('answer'))).toBe(true);
	stopped.kill('SIGINT');
	await stopped;
	expect(await home.json(['restore', '--yes'])).toMatchObject([{outcome: 'opened'}]);
	expect(runs()).toHaveLength(1);
	expect(await tmux('list-buffers')).toBe('');
	expect(await windows()).toEqual(['api', 'api']);
});

test('pin --restore says so when restore will leave the session closed', async () => {
	const {home, sessions: [{id}]} = afterReboot(['api']);
	expect(await home.run(['pin', id, '--restore'])).toMatchObject({stdout: expect.stringContaining('Every restore reopens it')});
	await home.run(['hide', id]);
	expect(await home.run(['pin', id, '--restore'])).toMatchObject({stdout: expect.stringContaining('leaves it closed, because it is hidden')});
	expect(await offered(home)).toEqual({});
});

test.for(['sh', 'bash', 'zsh', 'fish'])('in %s a session can be suspended, and leaves the shell in its directory', async (name, {skip}) => {
	const shell = findProgram(name);
	skip(!shell, `${name} is not installed.`);
	const {home, runs, tmux} = afterReboot([], 'echo ready; read -r typed; echo "read $typed"');
	const {id, cwd} = endSession(home, 'always', {typed: '/exit'});
	await home.run(['pin', id, '--restore']);
	// Without one, zsh asks a new user to set it up.
	home.write('.zshrc', '');
	await home.run(['restore', '--yes'], {env: {SHELL: shell}});
	const press = async (keys, shown) => {
		await tmux('send-keys', ...keys);
		await expect.poll(() => tmux('capture-pane', '-p', '-J')).toMatch(shown);
	};

	await press([], 'ready');
	await press(['C-z'], /stopped|suspended/i);
	expect(await home.json(['restore', '--yes'])).toMatchObject([{outcome: 'already-open'}]);
	await tmux('send-keys', 'fg', 'Enter');
	await expect.poll(() => execa('ps', ['-o', 'stat=', '-p', String(runs()[0].pid)])).toMatchObject({stdout: expect.stringContaining('+')});
	await press(['abc', 'C-j'], 'read abc');
	await press(['echo "in $PWD"', 'Enter'], `in ${cwd}`);
	expect(runs()).toHaveLength(1);
});

test('the caller’s variables reach a running server’s windows, and are in no command line or buffer', async () => {
	const {home, runs, tmux} = afterReboot(['api', 'web']);
	await tmux('new-session', '-d', '-s', 'earlier', 'cat', ';', 'set-environment', '-g', 'CLAUDE_CONFIG_DIR', '/another/profile');
	const realTmux = findProgram('tmux');
	home.write('bin/tmux', `#!/bin/sh\necho "$@" >> "$HOME/tmux-calls"\nexec ${realTmux} "$@"\n`, {mode: 0o755});
	const TOKEN = 'a secret\'s $(id)\nsecond line\n';
	await home.run(['restore', '--yes'], {env: {TOKEN}});
	await expect.poll(() => runs().map(({env}) => [env.TOKEN, env.CLAUDE_CONFIG_DIR, env.TMUX_PANE]).sort())
		.toEqual([[TOKEN, undefined, '%1'], [TOKEN, undefined, '%2']]);
	expect(fs.readFileSync(home.at('tmux-calls'), 'utf8')).not.toContain('secret');
	expect(await tmux('list-buffers')).toBe('');
});

test('the original layout comes from pid files that were left, or seen earlier', async () => {
	const {home, tmux} = afterReboot(['no place', 'nor this']);
	configure(home, {restoreLayout: 'original'});
	const killed = endSession(home, 'killed', {isKilled: true});
	writePidFile(killed, {pid: 4_194_305, tmux: '#(touch ran) work:@1.%1'});
	const seen = endSession(home, 'seen', {isKilled: true});
	const pidFile = writePidFile(seen, {tmux: 'ops:@2.%2'});
	await home.run(['list']);
	fs.rmSync(pidFile);
	await tmux('new-session', '-d', '-s', 'ops', '-n', 'mine', 'cat');
	expect(await home.run(['restore', '--yes', '--layout', 'sideways'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('sideways')});
	await home.run(['restore', '--yes']);
	expect(await tmux('list-windows', '-a', '-F', '#S/#W'))
		.toBe(['#(touch ran) work/killed', 'ccmuster/no place', 'ccmuster/nor this', 'ops/mine', 'ops/seen'].join('\n'));
});

test('with no tmux, openCommand opens each without a shell, and one that fails stays interrupted', async () => {
	const {home, sessions} = afterReboot(['$(touch ran) {command}', 'broken']);
	const noted = home.at('opened');
	home.write('bin/term', `#!/bin/sh\ncase $1 in *broken) exit 3;; esac\nprintf '%s\\n' "$@" > '${noted}'\n/bin/mv ~/starting ~/.claude/sessions/${process.pid}.json\n`, {mode: 0o755});
	fs.renameSync(writePidFile(sessions[0]), home.at('starting'));
	configure(home, {openCommand: ['term', '--cwd={cwd}', '--', '{command}']});
	expect(await home.json(['restore', '--dry-run'])).toHaveLength(2);
	const {exitCode, stdout} = await home.run(['restore', '--yes'], {env: {PATH: home.at('bin')}});
	expect({exitCode, stdout}).toEqual({exitCode: 2, stdout: expect.stringContaining('term ended with exit code 3')});
	const [{cwd, id}] = sessions;
	expect(fs.readFileSync(noted, 'utf8').split('\n')).toEqual([`--cwd=${cwd}`, '--', home.at('bin/claude'), '--resume', id, '']);
	expect(await offered(home)).toEqual({broken: 'shutdown'});
});

test('a background session comes back through Claude Code’s own commands', async () => {
	const {home, sessions, runs} = afterReboot(['job', 'stopped', 'plain'], '[ $1 != attach ]');
	for (const [index, state] of ['working', 'stopped'].entries()) {
		home.write(`.claude/jobs/${sessions[index].id.slice(0, 8)}/state.json`, JSON.stringify({sessionId: sessions[index].id, state, updatedAt: down}));
	}

	await home.run(['restore', '--yes']);
	await expect.poll(() => runs().map(({args}) => args).sort()).toEqual([['--resume', sessions[2].id], ['attach', sessions[0].id.slice(0, 8)], ['respawn', sessions[0].id.slice(0, 8)]]);
});

test('a background session counts as opened only once it is up', async () => {
	const {home, sessions} = afterReboot(['fails late', 'comes up']);
	for (const {id} of sessions) {
		home.write(`.claude/jobs/${id.slice(0, 8)}/state.json`, JSON.stringify({sessionId: id, state: 'working', updatedAt: down}));
	}

	const pidFile = writePidFile(sessions[1], {kind: 'bg'});
	fs.renameSync(pidFile, home.at('starting'));
	// Longer than an ordinary session is watched for.
	home.write('bin/claude', `#!/bin/sh\n[ $1 = attach ] && exec cat\nsleep 4\ncase $PWD in *late) exit 1;; esac\nmv ~/starting ${pidFile}\n`);
	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 2, stdout: expect.stringMatching(/failed fails late.*opened comes up/s)});
	expect(await offered(home)).toEqual({'fails late': 'shutdown'});
});

test('run from inside Claude Code, it leaves that session’s variables out of tmux and of the windows', async () => {
	const {home, runs, tmux} = afterReboot(['api', 'web']);
	const inherited = {
		CLAUDECODE: '1', CLAUDE_CODE_MESSAGING_TOKEN: 'made-up', CLAUDE_CODE_EXECPATH: '/x', CLAUDE_EFFORT: 'high', AI_AGENT: 'claude-code_2', GIT_EDITOR: 'true',
	};
	await home.run(['restore', '--yes'], {env: {...inherited, EDITOR: 'vi'}});
	await expect.poll(runs).toHaveLength(2);
	expect(Object.keys(runs()[0].env).filter(name => name in inherited || name === 'EDITOR')).toEqual(['EDITOR']);
	expect(await tmux('show-environment', '-g')).not.toMatch(/^(?:CLAUDE|AI_AGENT|GIT_EDITOR)/m);
});

test('the original layout brings back the user’s window names, their order and their splits', async () => {
	const {home, tmux} = afterReboot([]);
	endSession(home, 'left', {typed: '/exit'});
	const pane = async (...args) => tmux(...args, '-d', '-P', '-F', '#S:#{window_id}.#{pane_id}', 'cat');
	const places = {
		first: await pane('new-session', '-s', 'work', '-n', 'my api', '-x', '80', '-y', '24'),
		beside: await pane('split-window', '-h', '-l', '30', '-t', 'work:0'),
		automatic: await pane('new-window', '-t', 'work:2'),
		last: await pane('new-window', '-t', 'work:7', '-n', 'old name'),
	};
	for (const [name, place] of Object.entries(places)) {
		const pid = Number(await tmux('display-message', '-t', place, '-p', '#{pane_pid}'));
		writePidFile(endSession(home, name, {isKilled: true}), {pid, tmux: place});
	}

	await home.run(['list']);
	await tmux('rename-window', '-t', 'work:7', '#renamed');
	// Tmux 3.7 refuses this name.
	await tmux('rename-window', '-t', 'work:0', 'api v1.2');
	const name = await tmux('display-message', '-t', 'work:0', '-p', '#W');
	await home.run(['list']);
	await tmux('kill-server');
	await expect.poll(async () => Object.keys(await offered(home))).toHaveLength(4);
	expect(await home.run(['restore', '--yes', '--layout', 'original'])).toMatchObject({exitCode: 0});
	expect(await tmux('list-panes', '-a', '-F', '#S:#I #W #{pane_width}')).toBe(`work:0 ${name} 49\nwork:0 ${name} 30\nwork:2 automatic 80\nwork:7 #renamed 80`);
});

test('windows keep their order in a tmux session that has gaps between its own', async () => {
	const {home, tmux, windows} = afterReboot(['api', 'web']);
	await tmux('new-session', '-d', '-s', 'ccmuster', '-n', 'first', 'cat');
	await tmux('new-window', '-d', '-t', 'ccmuster:2', '-n', 'third', 'cat');
	await home.run(['restore', '--yes']);
	expect(await windows()).toEqual(['first', 'third', 'api', 'web']);
});

test('a window is named after the first words of a long title', () => {
	expect(windowTitle({id: '1', title: 'Migrate the orders table to the new schema'})).toBe('Migrate the');
});

test('with no tmux it prints the commands, and they stay interrupted', async () => {
	const {home, sessions} = afterReboot(['api', 'web']);
	const {stdout, stderr} = await home.run(['restore', '--yes'], {env: {PATH: home.at('bin')}});
	expect(stdout.split('\n')).toEqual(sessions.map(({cwd, id}) => `cd ${cwd} && claude --resume ${id}`));
	expect(stderr).toContain('no tmux');
	expect(await offered(home)).toEqual({api: 'shutdown', web: 'shutdown'});
});

test('with no tmux it names the flags that it leaves out, and a session that it has no command for', async () => {
	const {home, sessions: [api, gone]} = afterReboot(['api', 'gone']);
	const {dataDir} = await home.profile();
	home.write(`${dataDir}/journal/flags/${api.id}.json`, JSON.stringify({version: 1, kept: [], withheld: ['--settings']}));
	fs.rmdirSync(gone.cwd);
	const {stdout, stderr} = await home.run(['restore', '--yes'], {env: {PATH: home.at('bin')}});
	expect(stdout).toBe(`cd ${api.cwd} && claude --resume ${api.id}`);
	expect(stderr).toMatch(/Directory is gone.*Not replayed: --settings/s);
});

test('--dismiss takes one or all, until it is interrupted again', async () => {
	const {home, sessions} = afterReboot(['api', 'web', 'docs']);
	endSession(home, 'older', {at: down - 600_000});
	expect(await home.run(['restore', '--dismiss', 'nobody'])).toMatchObject({exitCode: 1, stderr: expect.stringContaining('No interrupted session')});
	await home.run(['restore', '--dismiss', 'api']);
	expect(await offered(home)).toEqual({web: 'shutdown', docs: 'shutdown'});
	await home.run(['restore', '--dismiss']);
	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 1, stderr: expect.stringContaining('Nothing to restore')});
	// With a message an hour old, a file this new would pass for a copy.
	sessions[0].time = Date.now() - 1000;
	sessions[0].prompt('More').save();
	expect(await offered(home)).toEqual({api: 'killed'});
});

test('at a terminal it shows a checklist, opens what is ticked, and switches there', async () => {
	const {home, runs, sessions} = afterReboot(['api', 'web']);
	endSession(home, 'unsure', {at: down - 9000});
	const terminal = await openTerminal(home);
	await terminal.run('TMUX= ccmuster restore');
	await terminal.waitFor(/api.*web.*unsure.*perhaps shut down/s);
	await terminal.press('Enter');
	await terminal.waitFor(/\[ccmuster].*0:api\*/);
	await expect.poll(() => runs().map(({cwd}) => cwd).sort()).toEqual(sessions.map(({cwd}) => cwd));
});

test('in a tmux session that nobody is attached to, it succeeds with no client to switch', async () => {
	const {tmux, windows} = afterReboot(['api', 'web']);
	await tmux('new-session', '-d', '-s', 'script', 'sh', '-c', '"$@"; echo "ended with $?"; exec cat', 'sh', process.execPath, `${root}/dist/cli.js`, 'restore', '--yes');
	await expect.poll(() => tmux('capture-pane', '-p', '-t', 'script:')).toContain('ended with 0');
	expect(await windows()).toContain('api');
});

test('a window whose session was signalled does not count as open', async () => {
	const {home, runs, tmux, windows} = afterReboot([]);
	await home.run(['pin', endSession(home, 'always', {typed: '/exit'}).id, '--restore']);
	await home.run(['restore', '--yes']);
	await expect.poll(runs).toHaveLength(1);
	process.kill(runs()[0].pid, 'SIGTERM');
	await expect.poll(() => tmux('show-options', '-p', '-t', 'ccmuster:always')).toContain('ended');
	await home.run(['restore', '--yes']);
	await expect.poll(runs).toHaveLength(2);
	expect(await windows()).toEqual(['always']);
});

test('list agrees with it, on the recordings too', async () => {
	const {home} = afterReboot(['api', 'web']);
	home.stage('recorded-sessions');
	const ids = rows => rows.map(({id}) => id).sort();
	const restorable = await home.json(['restore', '--dry-run'], {env: {XDG_DATA_HOME: home.at('another journal')}});
	expect(ids(restorable)).toContain('48611c7f-6598-494b-bbf1-74a2f2ba71ab');
	expect(ids(await home.json(['list', 'is:interrupted']))).toEqual(ids(restorable));
});
