// The macOS branches, against stand-ins for Apple's programs.
import fs from 'node:fs';
import {execa} from 'execa';
import {expect, onTestFinished, test} from 'vitest';
import {day} from '../../source/basics/time.js';
import {readJoinedLaunchFlags} from '../../source/claude/launch/flags.js';
import {macos} from '../../source/platform/macos.js';
import {endSession, fakeClaude, writePidFile} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {macIdentity, pretendMac} from '../helpers/mac.js';

function startProcess(home, ...args) {
	const child = execa(home.write('idle', '#!/bin/sh\nread -r line\n', {mode: 0o755}), args, {reject: false});
	onTestFinished(() => child.kill());
	return child;
}

test.each([
	['claude --restricted --disallowedTools Bash(git push:*) Edit', [['--restricted'], ['--disallowedTools', 'Bash(git push:*)', 'Edit']], []],
	['claude --model opus --effort=low --resume 1234 --add-dir /tmp', [['--effort', 'low'], ['--add-dir', '/tmp']], []],
	['/usr/bin/node /bin/sh --safe-mode', [['--safe-mode']], []],
	['claude --restricted --tools Read explain what --add-dir / does', [['--restricted']], ['--tools', '--add-dir']],
	['claude fix it --restricted', [], ['--restricted']],
	['claude -c explain --allowedTools Bash', [], ['--allowedTools']],
	['claude -n my name --allowedTools Bash', [], ['--allowedTools']],
	['claude --add-dir /tmp dir/with spaces', [], ['--add-dir']],
	['claude --tools  --dangerously-skip-permissions', [], ['--tools', '--dangerously-skip-permissions']],
])('of `%s`, only what cannot be a prompt is replayed, and the rest is named', (commandLine, kept, withheld) => {
	const flags = readJoinedLaunchFlags(commandLine, '/');
	expect({kept: flags.kept, withheld: flags.withheld.sort()}).toEqual({kept, withheld: withheld.sort()});
});

test('a session that was seen running is resumed with its restrictions', async () => {
	const home = createHome();
	const session = endSession(home, 'audit');
	pretendMac(home);
	const claude = startProcess(home, '--restricted', '--disallowedTools', 'Bash', '--append-system-prompt', 'Stay out of --tools');
	const pidFile = writePidFile(session, macIdentity(claude.pid));
	await home.run(['list']);
	fs.rmSync(pidFile);
	expect(await home.run(['resume', session.id, '--print'])).toMatchObject({
		stdout: expect.stringContaining('claude --restricted --disallowedTools Bash --resume'),
		stderr: expect.stringContaining('Not replayed: --append-system-prompt'),
	});
});

test('ps is asked about all sessions at once, and another Mac’s pid file is not taken for ours', async () => {
	const home = createHome();
	const sessions = ['a', 'b', 'c', 'd', 'e', 'elsewhere'].map(name => endSession(home, name));
	const {psRuns} = pretendMac(home);
	for (const session of sessions) {
		const identity = macIdentity(startProcess(home).pid);
		writePidFile(session, session === sessions.at(-1) ? {...identity, procStart: 'Sun Sep  6 08:51:47 2020'} : identity);
	}

	const running = await home.json(['list', 'is:running']);
	expect(running.map(({name}) => name).sort()).toEqual(['a', 'b', 'c', 'd', 'e']);
	expect(psRuns().length).toBeLessThanOrEqual(3);
	expect(psRuns().filter(flags => !/^-x.* -p \d+(?:,\d+){4,}$/.test(flags))).toEqual([]);
});

test('a device profile outranks the managed files', async () => {
	const home = createHome();
	const at = Date.now() - day;
	endSession(home, 'old', {at});
	pretendMac(home);
	const daysKept = async () => {
		const [{expiresAt}] = await home.json(['list']);
		return Math.round((Date.parse(expiresAt) - at) / day);
	};

	home.write('mac/Library/Application Support/ClaudeCode/managed-settings.json', '{"cleanupPeriodDays": 60}');
	expect(await daysKept()).toBe(60);
	home.write('mac/Library/Managed Preferences/com.anthropic.claudecode.plist', '{"cleanupPeriodDays": 7, "allowManagedHooksOnly": true}');
	expect(await daysKept()).toBe(7);
	expect(await home.run(['hooks', 'install'])).toMatchObject({stderr: expect.stringMatching(/claudecode.plist sets allowManagedHooksOnly/)});
});

test('adding a job again waits until launchd has unloaded the one that is running', async () => {
	const home = createHome();
	const {id} = endSession(home, 'report');
	pretendMac(home);
	await home.json(['service', 'add', id, '--prompt', 'Frist']);
	expect(await home.json(['service', 'add', id, '--prompt', 'First'])).toMatchObject([{enabled: true}]);
	expect(fs.readFileSync(home.at('mac/job'), 'utf8')).toBe('loaded\n');
});

test('the states of a launch agent read as systemd’s do', async () => {
	const home = createHome();
	pretendMac(home);
	await home.run(['service', 'install', '--in', 'terminal-app']);
	expect(await home.json(['service', 'list'])).toMatchObject([{state: 'enabled'}]);
	home.write('mac/job', 'loaded');
	for (const [lines, state] of [
		['state = running', 'running'],
		['state = not running\n\tlast exit code = 1', 'enabled'],
		['state = not running\n\tlast exit code = 78: EX_CONFIG', 'failed'],
		['state = not running\n\tlast exit code = (never exited)\n\tlast terminating signal = Killed: 9', 'failed'],
		['events = {\n\t\tstate = running\n\t}\n\tstate = not running\n\tlast exit code = 0', 'enabled'],
	]) {
		home.write('mac/print', `gui/501/ccmuster-restore = {\n\t${lines}\n}\n`);
		expect(await home.json(['service', 'list'])).toMatchObject([{state}]);
	}
});

test('a folder under privacy protection is named at install, and is not called gone', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const {id} = endSession(home, 'report', {cwd: home.at('Documents/shop'), isKilled: true});
	pretendMac(home);
	expect(await home.run(['service', 'add', id, '--prompt', 'Go'])).toMatchObject({stderr: expect.stringMatching(/out of ~\/Documents\/shop.*Privacy & Security/)});
	expect(await home.run(['service', 'install', '--in', 'tmux'])).toMatchObject({stderr: expect.stringContaining('Documents, Desktop, Downloads')});
	const {exitCode, stderr} = await home.run(['service', 'run', id], {env: {MAC_DENIED: home.at('Documents')}});
	expect({exitCode, stderr}).toEqual({exitCode: 2, stderr: expect.stringMatching(/access to ~\/Documents\/shop was denied.*Privacy & Security/s)});
	expect(runs()).toEqual([]);
});

test('with no tmux, the login unit opens Terminal', async () => {
	const home = createHome();
	pretendMac(home);
	const {stdout} = await home.run(['service', 'install', '--print'], {env: {PATH: home.at('bin')}});
	expect(stdout).toMatch(/--in<\/string>\s*<string>terminal-app/);
});

test('a link in another letter case leads to its note', async () => {
	const home = createHome();
	home.write('.claude/agent-memory/reviewer/MEMORY.md', '- [Auth](Auth.md): how to log in\n');
	home.write('.claude/agent-memory/reviewer/auth.md', 'Tokens last an hour.\n');
	const checks = async () => {
		const findings = await home.json(['doctor']);
		return findings.map(({check}) => check);
	};

	expect(await checks()).toContain('note-unlisted');
	pretendMac(home);
	expect(await checks()).not.toContain('note-unlisted');
});

test('pbcopy is given a UTF-8 locale', async () => {
	const home = createHome();
	home.write('bin/pbcopy', '#!/bin/sh\necho "$LC_ALL"\n', {mode: 0o755});
	const [program, ...args] = macos.clipboardCommands()[0].split(' ');
	expect(await execa(program, args, {env: home.env, extendEnv: false})).toMatchObject({stdout: 'en_US.UTF-8'});
});
