import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test} from 'vitest';
import {homeTmux} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';

const places = sessions => sessions.map(({id, sessionId = id, cwd}) => [sessionId, cwd]).sort();

async function openFleet(claude, count, args = []) {
	const sessions = [];
	for (const cwd of Array.from({length: count}, (_, index) => claude.project(`project ${index}`))) {
		sessions.push(await claude.converse(`Task number ${sessions.length}`, {cwd, args}));
	}

	return sessions;
}

function signal(name, sessions) {
	for (const {pid} of sessions) {
		process.kill(pid, name);
	}
}

async function expectRestored(home, claude, sessions) {
	const {tmux, windows} = homeTmux(home);
	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 0});
	expect(await windows()).toHaveLength(sessions.length);
	await expect.poll(() => places(claude.processes())).toEqual(places(sessions));
	for (const {id, reply} of sessions) {
		const {tmux: pane} = await claude.waitUntilOpen(id);
		await expect.poll(() => tmux('capture-pane', '-p', '-t', pane)).toContain(reply);
	}

	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 1});
}

test('with no hooks: of /exit, three SIGTERMs and a SIGKILL, four come back, and again after a second crash', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const [left, killed, ...terminated] = await openFleet(claude, 5);
	await left.terminal.type('/exit');
	await left.terminal.waitFor('/exit');
	await left.terminal.press('Enter');
	await claude.waitUntilEnded(left.pid);
	signal('SIGKILL', [killed]);
	signal('SIGTERM', terminated);
	await claude.waitUntilEnded(killed.pid, ...terminated.map(({pid}) => pid));

	const rows = await home.json(['restore', '--dry-run']);
	expect(Object.fromEntries(rows.map(({id, reason}) => [id, reason]))).toEqual({[killed.id]: 'killed', ...Object.fromEntries(terminated.map(({id}) => [id, 'shutdown']))});
	await expectRestored(home, claude, [killed, ...terminated]);

	// Resumed and left idle, they show only in their pid files.
	const restored = claude.processes();
	signal('SIGKILL', restored);
	await claude.waitUntilEnded(...restored.map(({pid}) => pid));
	await expectRestored(home, claude, [killed, ...terminated]);
});

test('with hooks: one quit by ctrl+c in the same second stays closed, and flags are replayed', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	await home.run(['hooks', 'install']);
	const shared = claude.project('shared');
	const [quit, ...terminated] = await openFleet(claude, 3, ['--add-dir', '../shared', '--effort', 'low', '--disallowedTools', 'WebFetch']);
	await quit.terminal.press('C-c');
	await quit.terminal.waitFor(/again to exit/);
	await quit.terminal.press('C-c');
	await expect.poll(() => claude.transcript(quit.id), {interval: 1}).toContain('cost-state');
	signal('SIGTERM', terminated);
	await claude.waitUntilEnded(quit.pid, ...terminated.map(({pid}) => pid));
	// However loaded the machine, the three now look as if they ended together.
	const {atime, mtime} = fs.statSync(claude.transcriptPath(quit.id));
	for (const {id} of terminated) {
		fs.utimesSync(claude.transcriptPath(id), atime, mtime);
	}

	expect(await home.json(['restore', '--dry-run'], {env: {XDG_DATA_HOME: home.at('without the journal')}})).toHaveLength(3);
	await expectRestored(home, claude, terminated);
	if (process.platform === 'linux') {
		expect(fs.readFileSync(`/proc/${claude.processes()[0].pid}/cmdline`, 'utf8')).toContain(['--add-dir', shared, '--effort', 'low', '--disallowedTools', 'WebFetch', '--resume'].join('\0'));
	}
});

test('with hooks: a lone signal is certain, and a lone closed terminal is not', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	await home.run(['hooks', 'install']);
	const [closed] = await openFleet(claude, 1);
	await closed.terminal.close();
	await claude.waitUntilEnded(closed.pid);
	const signalled = await claude.converse('Another task', {cwd: closed.cwd});
	signal('SIGTERM', [signalled]);
	await claude.waitUntilEnded(signalled.pid);
	expect(await home.json(['restore', '--dry-run'])).toMatchObject([{id: signalled.id, certain: true}, {id: closed.id, certain: false}]);
});

async function parentOf(pid) {
	const {stdout} = await execa('ps', ['-o', 'ppid=', '-p', String(pid)]);
	return Number(stdout);
}

test('a background session that died with its daemon is revived', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const {tmux} = homeTmux(home);
	onTestFinished(() => claude.run(['daemon', 'stop', '--any'], {reject: false}));
	claude.script({when: 'flaky', replies: ['Three tests share a port.']});
	await claude.run(['--bg', 'Triage the flaky tests'], {cwd: claude.project('web')});
	await expect.poll(() => claude.processes().map(({sessionId}) => claude.transcript(sessionId)).join('')).toContain('share a port');
	const [job] = claude.processes();
	// A power cut takes the daemon too, and the process that holds the session's terminal.
	const host = {pid: await parentOf(job.pid)};
	const daemon = await parentOf(host.pid);
	await claude.run(['daemon', 'stop', '--any', '--keep-workers']);
	await claude.waitUntilEnded(daemon);
	// In this order neither outlives the other awake, to tidy up after it.
	signal('SIGSTOP', [host]);
	signal('SIGKILL', [job, host]);
	await claude.waitUntilEnded(job.pid);

	expect(await home.json(['restore', '--yes'])).toMatchObject([{id: job.sessionId, reason: 'killed', outcome: 'opened'}]);
	expect(await claude.waitUntilOpen(job.sessionId)).toMatchObject({kind: 'bg'});
	await expect.poll(() => tmux('capture-pane', '-p')).toContain('share a port');
});
