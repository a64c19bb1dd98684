import process from 'node:process';
import {expect, test} from 'vitest';
import {homeTmux} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {startClaude} from '../helpers/real-claude.js';

async function rowOf(home, id) {
	const rows = await home.json(['list']);
	return rows.find(row => row.id === id);
}

/** Opens a session in the home's own tmux server, where `restore` looks, and sends it a prompt. */
async function openIn(claude, tmuxSession, prompt, ...args) {
	const {tmux} = homeTmux(claude.home);
	const cwd = claude.home.at('work', tmuxSession);
	await tmux('new-session', '-d', '-s', tmuxSession, '-x', '120', '-c', cwd, claude.home.at('bin/claude'), prompt, ...args);
	await expect.poll(() => claude.processes().map(({cwd}) => cwd)).toContain(cwd);
	const {sessionId: id, pid} = claude.processes().find(file => file.cwd === cwd);
	return {id, pid, screen: () => tmux('capture-pane', '-p', '-t', `${tmuxSession}:`)};
}

const askToRun = {when: 'migration', replies: [{tool: 'Bash', input: {command: 'touch migrated'}}, 'It is applied.']};

test('a permission prompt makes a session waiting, until it is answered', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	claude.project('ledger');
	claude.script(askToRun);
	const {id, screen} = await openIn(claude, 'ledger', 'Apply the migration', '--permission-mode', 'manual');
	await expect.poll(screen).toContain('Do you want to proceed?');
	await expect.poll(() => rowOf(home, id)).toMatchObject({status: 'waiting', waitingFor: 'permission', pending: 'Bash: touch migrated'});
	await homeTmux(home).tmux('send-keys', '-t', 'ledger:', 'Enter');
	await expect.poll(screen).toContain('It is applied.');
	await expect.poll(() => rowOf(home, id)).toMatchObject({status: 'idle', waitingFor: null, pending: null});
});

test('sessions killed in two tmux sessions come back into those two, each briefed, restricted and named', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	const {tmux} = homeTmux(home);
	// Both are trusted first, since a running Claude Code writes the same file.
	claude.project('ledger');
	claude.project('imports');
	const schedule = {tool: 'CronCreate', input: {cron: '17 3 29 2 *', prompt: 'Check the import'}};
	claude.script(askToRun, {when: 'nightly', replies: [schedule, 'It is scheduled.']});
	const flags = ['--setting-sources', 'project', '--allowedTools', 'CronCreate', '--disallowedTools', 'Bash'];
	const asking = await openIn(claude, 'ledger', 'Apply the migration', '--permission-mode', 'manual');
	const scheduled = await openIn(claude, 'imports', 'Check it nightly', '--permission-mode', 'manual', ...flags);
	await expect.poll(() => rowOf(home, asking.id)).toMatchObject({status: 'waiting', pending: expect.any(String)});
	await expect.poll(() => rowOf(home, scheduled.id)).toMatchObject({status: 'idle', schedules: [schedule.input]});
	for (const {pid} of [asking, scheduled]) {
		process.kill(pid, 'SIGKILL');
	}

	await claude.waitUntilEnded(asking.pid, scheduled.pid);
	await expect.poll(() => tmux('list-sessions')).toBe('');
	await home.run(['rename', asking.id, 'refund migration']);

	const {exitCode, stdout} = await home.run(['restore', '--yes', '--layout', 'original']);
	expect(exitCode).toBe(0);
	expect(stdout).toContain('Pending   Bash: touch migrated · was waiting for permission');
	expect(stdout).toContain('Schedule  will start firing again · 17 3 29 2 * · Check the import');
	expect(stdout.replaceAll(/\s+/g, ' ')).toContain(process.platform === 'linux' ? `Replaying ${flags.join(' ')}` : 'Launch flags unknown');
	expect(await claude.waitUntilOpen(asking.id)).toMatchObject({tmux: expect.stringMatching(/^ledger:/), name: 'refund migration'});
	expect(await claude.waitUntilOpen(scheduled.id)).toMatchObject({tmux: expect.stringMatching(/^imports:/)});
	await expect.poll(() => claude.transcript(asking.id)).toContain('"customTitle":"refund migration"');

	// In its window it is a job of the shell, like one that the user started.
	await expect.poll(scheduled.screen).toContain('It is scheduled.');
	await tmux('send-keys', '-t', 'imports:', 'C-z');
	await expect.poll(scheduled.screen).toContain('Stopped');
	await tmux('send-keys', '-t', 'imports:', 'fg', 'Enter');
	await expect.poll(() => tmux('display-message', '-p', '-t', 'imports:', '#{pane_current_command}')).not.toBe('sh');
	expect(await home.run(['restore', '--yes'])).toMatchObject({exitCode: 1});
});

test('with hooks, the tmux session is known after an orderly shutdown that nothing else saw', async () => {
	const home = createHome();
	const claude = await startClaude(home);
	await home.run(['hooks', 'install']);
	claude.project('ledger');
	const {id, pid, screen} = await openIn(claude, 'ledger', 'Say hello');
	await expect.poll(screen).toContain('Done.');
	await expect.poll(() => claude.transcript(id)).toContain('turn_duration');
	process.kill(pid, 'SIGTERM');
	await claude.waitUntilEnded(pid);
	await expect.poll(() => homeTmux(home).tmux('list-sessions')).toBe('');
	expect(await home.json(['restore', '--yes', '--layout', 'original'])).toMatchObject([{id, reason: 'shutdown', outcome: 'opened'}]);
	expect(await claude.waitUntilOpen(id)).toMatchObject({tmux: expect.stringMatching(/^ledger:/)});
});
