import fs from 'node:fs';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {
	bootedAt, endSession, fakeClaude, offered, writePidFile,
} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';
import {openTerminal} from '../../helpers/terminal.js';
import {Transcript} from '../../helpers/transcript.js';

test('resumes by name in the session’s directory, as no child of Claude Code, with its exit code', async () => {
	const home = createHome();
	const runs = fakeClaude(home, 'exit 7');
	const {id, cwd} = endSession(home, 'ledger');
	const {exitCode} = await home.run(['resume', 'ledger', '--fork', '--name', 'try it', '--', '--model', 'opus'], {env: {CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1'}});
	expect(exitCode).toBe(7);
	expect(runs()).toMatchObject([{cwd, args: ['--resume', id, '--fork-session', '-n', 'try it', '--model', 'opus']}]);
	expect(Object.keys(runs()[0].env).filter(name => name.startsWith('CLAUDE'))).toEqual([]);
});

test('a signal’s exit code is 128 and its number', async () => {
	const home = createHome();
	fakeClaude(home, 'kill -TERM $$');
	expect(await home.run(['resume', endSession(home, 'a').id])).toMatchObject({exitCode: 143});
});

test('CLAUDE_CONFIG_DIR is set only for a session from elsewhere', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const usual = endSession(home, 'usual');
	const other = new Transcript(home, {id: '11111111-1111-4111-8111-111111111111', file: home.at('other/projects/p/11111111-1111-4111-8111-111111111111.jsonl')}).prompt('Hello').save();
	await home.run(['resume', other.id, '--claude-dir', home.at('other')]);
	await home.run(['resume', usual.id, '--claude-dir', home.claudeDir], {env: {CLAUDE_CONFIG_DIR: home.at('other')}});
	expect(runs().map(({env}) => env.CLAUDE_CONFIG_DIR)).toEqual([home.at('other'), undefined]);
});

test('the printed command works in a shell, whatever the directory is called', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const {id, cwd} = endSession(home, 'odd', {cwd: home.at('work', 'it\'s "$(touch x)"; 100% #{a}  数据')});
	const {stdout} = await home.run(['resume', id, '--print', '--name', '$HOME `x`']);
	expect(runs()).toEqual([]);
	await execa('sh', ['-c', stdout], {env: home.env, extendEnv: false});
	expect(runs()).toMatchObject([{cwd, args: ['--resume', id, '-n', '$HOME `x`']}]);
});

test('tabs, newlines and escapes survive in the printed command, which holds none', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const {id, cwd} = endSession(home, 'odd', {cwd: home.at('work', 'a\tb')});
	const prompt = 'it\'s 100%s\n1 \\n \u001B[31m \u009B $(id) é';
	const {stdout} = await home.run(['resume', id, '--print', '--', prompt]);
	expect(stdout).not.toMatch(/\p{Cc}/u);
	await execa('sh', ['-c', stdout], {env: home.env, extendEnv: false});
	expect(runs()).toMatchObject([{cwd, args: ['--resume', id, prompt]}]);
});

test('a missing claude is named, and the session stays interrupted', async () => {
	const home = createHome();
	endSession(home, 'witness', {typed: '/exit'});
	const {id} = endSession(home, 'killed', {isKilled: true});
	expect(await home.run(['resume', id], {env: {PATH: home.at('bin')}})).toMatchObject({exitCode: 2, stderr: expect.stringContaining('CCMUSTER_CLAUDE')});
	expect(await offered(home)).toEqual({killed: 'killed'});
});

test('resuming one of a group settles it, and records the other first', async () => {
	const home = createHome();
	const at = Date.now() - 5000;
	const [first] = ['first', 'second'].map(name => endSession(home, name, {at}));
	fakeClaude(home, `touch '${first.path}'`);
	await home.run(['resume', first.id]);
	expect(await offered(home)).toEqual({second: 'shutdown'});
});

test('resuming the last session of the previous boot makes no certain shutdown of older endings', async () => {
	const home = createHome();
	for (const name of ['older', 'as old']) {
		endSession(home, name, {at: bootedAt - 3_600_000});
	}

	const last = endSession(home, 'last', {at: bootedAt - 60_000, typed: '/exit'});
	fakeClaude(home, `touch '${last.path}'`);
	await home.run(['resume', last.id]);
	expect(await offered(home)).toEqual({older: 'shutdown?', 'as old': 'shutdown?'});
});

test('a dead pid file is recorded before the launch clears it', async () => {
	const home = createHome();
	const {id} = endSession(home, 'other', {at: Date.now() - 9000, typed: '/exit'});
	writePidFile(endSession(home, 'idle'), {procStart: '1', startedAt: Date.now() - 1000, pid: 4_194_305});
	fakeClaude(home, 'rm "$HOME"/.claude/sessions/*');
	await home.run(['resume', id]);
	expect(await offered(home)).toEqual({idle: 'killed'});
});

test('the others are read only if the launch would take the last proof of a kill', async () => {
	const home = createHome();
	const {dataDir} = await home.profile();
	const witnesses = [9000, 7000].map(age => endSession(home, `witness ${age}`, {at: Date.now() - age, typed: '/exit'}));
	endSession(home, 'killed', {isKilled: true});
	fakeClaude(home);
	for (const [index, witness] of witnesses.entries()) {
		await home.run(['resume', witness.id]);
		expect(fs.existsSync(`${dataDir}/journal/interrupted`)).toBe(index === 1);
		fs.rmSync(witness.path);
	}

	expect(await offered(home)).toEqual({killed: 'killed'});
});

test('a launch that fails before it writes leaves the session interrupted', async () => {
	const home = createHome();
	const at = Date.now() - 5000;
	const [first] = ['first', 'second'].map(name => endSession(home, name, {at}));
	fakeClaude(home, 'exit 1');
	expect(await home.run(['resume', first.id, '--', '--mistyped'])).toMatchObject({exitCode: 1});
	expect(await offered(home)).toEqual({first: 'shutdown', second: 'shutdown'});
	fakeClaude(home, `echo '{}' >> '${first.path}'; exit 1`);
	await home.run(['resume', first.id]);
	expect(await offered(home)).toEqual({second: 'shutdown'});
});

test('without a terminal, each mistake is refused with the flag that overrides it', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const session = endSession(home, 'both', {cwd: home.at('work/gone')});
	fs.rmdirSync(session.cwd);
	writePidFile(session);
	expect(await home.run(['resume', session.id])).toMatchObject({exitCode: 2, stderr: expect.stringMatching(/already open.*--fork.*--force/s)});
	expect(await home.run(['resume', session.id, '--fork'])).toMatchObject({exitCode: 2, stderr: expect.stringMatching(/gone.*--cwd/s)});
	expect(await home.run(['resume', session.id, '--cwd', 'nowhere'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('not a directory')});
	expect(runs()).toEqual([]);
	await home.run(['resume', session.id, '--force', '--cwd', 'work']);
	expect(runs()).toMatchObject([{cwd: home.at('work'), args: ['--resume', session.id]}]);
});

test('an expired session is explained', async () => {
	const home = createHome();
	const session = endSession(home, 'swept');
	fs.rmSync(session.path);
	expect(await home.run(['resume', session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('cleanupPeriodDays')});
});

test('a running background session is attached', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const session = endSession(home, 'job');
	writePidFile(session, {kind: 'bg'});
	await home.run(['resume', session.id]);
	expect(runs()).toMatchObject([{args: ['attach', session.id.slice(0, 8)]}]);
});

test('a background session that was killed is started again first', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	endSession(home, 'witness', {typed: '/exit'});
	const {id} = endSession(home, 'job', {isKilled: true});
	home.write(`.claude/jobs/${id.slice(0, 8)}/state.json`, JSON.stringify({sessionId: id, state: 'working'}));
	await home.run(['resume', id]);
	expect(runs().map(({args}) => args)).toEqual([['respawn', id.slice(0, 8)], ['attach', id.slice(0, 8)]]);
});

test('at a terminal it asks about both, then leaves every key and ctrl+c to Claude Code', async () => {
	const home = createHome();
	const runs = fakeClaude(home, 'trap "echo interrupted; exit 9" INT; echo ready; read -r typed; echo "got $typed"; read -r _');
	const session = endSession(home, 'both', {cwd: home.at('work/gone')});
	fs.rmdirSync(session.cwd);
	writePidFile(session);
	const terminal = await openTerminal(home);
	await terminal.run(`ccmuster resume ${session.id}; echo "status $?"`);
	for (const [question, reply] of [['fork it', 'f'], ['A name for the fork', 'copy'], ['Resume it where?', '1'], [/^ready/m, 'abc']]) {
		await terminal.waitFor(question);
		await terminal.run(reply);
	}

	await terminal.waitFor('got abc');
	await terminal.press('C-c');
	await terminal.waitFor(/interrupted\nstatus 9/);
	expect(runs()).toMatchObject([{cwd: home.at('work'), args: ['--resume', session.id, '--fork-session', '-n', 'copy']}]);
});
