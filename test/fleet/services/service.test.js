import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from 'vitest';
import {checkFleet} from '../../../source/doctor/checks/fleet.js';
import {openJournal} from '../../../source/fleet/restore/journal.js';
import {findProgram} from '../../../source/platform/shell.js';
import {
	configure, describeHome, endSession, fakeClaude, homeTmux, offered, writePidFile,
} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';
import {openTerminal} from '../../helpers/terminal.js';
import {runUnit, verifyUnits} from '../../helpers/units.js';

const read = file => fs.readFileSync(file, 'utf8');
const awkward = 'Say "hi" & <go>; it\'s 100% %h $HOME ${HOME} $(id) \\n\nsecond line\\'; // eslint-disable-line no-template-curly-in-string

/** The home's service managers only note what they are asked, so this machine's are never reached. */
function setUp(then, manager = '') {
	const home = createHome();
	for (const program of ['systemctl', 'launchctl']) {
		home.write(`bin/${program}`, `#!/bin/sh\necho "$*" >> "$HOME/asked"\n${manager}\n`, {mode: 0o755});
	}

	const session = endSession(home, 'audit 100% "x"\\', {entrypoint: 'sdk-cli', cwd: home.at('work/a "b" 5%')});
	return {
		home, session, runs: fakeClaude(home, then), asked: () => read(home.at('asked')),
	};
}

test.each(['systemd', 'launchd'])('%s: the supervising unit sends the prompt as typed, with credentials read at run time', async platform => {
	const {home, session, runs} = setUp();
	const envFile = home.write('my keys.env', 'ANTHROPIC_API_KEY=old', {mode: 0o600});
	const [{files}] = await home.json(['service', 'add', session.id, '--prompt', awkward, '--env-file', 'my keys.env', '--platform', platform], {env: {ANTHROPIC_API_KEY: 'from-the-shell'}});
	expect(read(files[0])).not.toMatch(/ANTHROPIC|skip-permissions/);
	home.write(envFile, '\uFEFF# keys\r\nANTHROPIC_API_KEY="new"\r\n');
	expect(await runUnit(home, files[0])).toMatchObject({exitCode: 0});
	expect(runs()).toMatchObject([{cwd: session.cwd, args: ['-p', awkward, '--resume', session.id], env: {ANTHROPIC_API_KEY: 'new'}}]);

	fs.rmSync(envFile);
	expect(await runUnit(home, files[0])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('The env file')});
	expect(checkFleet([await home.profile()], [])).toMatchObject([{check: 'unit-path-missing', message: expect.stringContaining(envFile)}]);
});

test.each(['systemd', 'launchd'])('%s: the login unit restores, and lets tmux outlive it', async platform => {
	const {home} = setUp('exec cat');
	const {windows} = homeTmux(home);
	endSession(home, 'killed', {isKilled: true});
	const [{files}] = await home.json(['service', 'install', '--platform', platform]);
	expect(read(files[0])).toMatch(/KillMode=process|<key>AbandonProcessGroup<\/key>\s*<true\/>/);
	expect(await runUnit(home, files[0])).toMatchObject({exitCode: 0});
	expect(await windows()).toEqual(['killed']);
});

test.runIf(findProgram('systemd-analyze'))('systemd accepts every kind of unit', async () => {
	const {home, session} = setUp();
	const rows = [
		...await home.json(['service', 'install']),
		...await home.json(['service', 'add', session.id, '--prompt', awkward, '--every', '1h']),
		...await home.json(['service', 'add', endSession(home, 'once').id, '--prompt', ';']),
	];
	expect(await verifyUnits(home, rows.flatMap(({files}) => files))).toBe('');
	expect(read(rows[1].files[1])).toContain('OnCalendar=*:0/5');
	expect(rows[2].files).toHaveLength(1);
});

test('a unit names a linked Claude directory as it was typed', async () => {
	const {home} = setUp();
	fs.symlinkSync(path.dirname(home.write('other/settings.json', '{}')), home.at('linked'));
	const {stdout} = await home.run(['service', 'install', '--print', '--platform', 'systemd', '--claude-dir', home.at('linked')]);
	expect(stdout).toContain(`--claude-dir ${home.at('linked')}\n`);
});

test('--print writes nothing, and a bypass goes in only when asked for, with a warning', async () => {
	const {home, session} = setUp();
	const before = fs.readdirSync(home.path, {recursive: true});
	const {stdout, stderr} = await home.run(['service', 'add', session.id, '--prompt', 'Go', '--dangerously-skip-permissions', '--print', '--platform', 'systemd']);
	expect(stdout).toContain(`service run ${session.id} --prompt Go --dangerously-skip-permissions`);
	expect(stderr).toMatch(/sent now, then at each login.*credential.*sandbox/s);
	await home.run(['service', 'install', '--print']);
	expect(fs.readdirSync(home.path, {recursive: true})).toEqual(before);
});

test.each([
	[['--dangerously-skip-permissions']], [['--permission-mode', 'bypassPermissions']], [['--permission-mode=bypassPermissions']],
])('%j in claudeArguments reaches a resume, but no service', async bypass => {
	const {home, session, runs} = setUp();
	configure(home, {claudeArguments: [...bypass, '--model', 'opus']});
	await home.run(['service', 'run', session.id, '--prompt', 'Go']);
	await home.run(['resume', session.id]);
	const resume = ['--model', 'opus', '--resume', session.id];
	expect(runs().map(({args}) => args)).toEqual([['-p', 'Go', ...resume], [...bypass, ...resume]]);
});

test('add says beforehand what a run will lack, and what will stop it', async () => {
	const {home, session} = setUp();
	const add = async () => home.run(['service', 'add', session.id, '--prompt', 'Go', '--print']);
	expect(await add()).toMatchObject({stderr: expect.stringMatching(/restrictions are not replayed\s*#/)});
	const {dataDir} = await home.profile();
	openJournal(dataDir).flags.write(session.id, {kept: [['--tools', 'Read']], withheld: ['--settings']});
	expect(await add()).toMatchObject({stderr: expect.stringMatching(/Replaying --tools Read.*Not replayed: --settings/s)});
	fs.rmSync(session.cwd, {recursive: true});
	expect(await add()).toMatchObject({stderr: expect.stringContaining('Its directory is gone')});
	writePidFile(session);
	expect(await add()).toMatchObject({stderr: expect.stringContaining('The session is open')});
});

test('add pins and enables, restore leaves the session alone, and remove undoes it', async () => {
	const {home, asked} = setUp('', 'echo ActiveState=active; echo SubState=waiting');
	const {id} = endSession(home, 'job', {isKilled: true});
	const [{files}] = await home.json(['service', 'add', id, '--prompt', 'Go', '--every', '2h', '--platform', 'systemd']);
	expect(asked()).toContain(`--user enable --now ccmuster-${id}.timer`);
	expect(await describeHome(home)).toMatchObject({job: {isPinned: true, isSupervised: true}});
	expect(await offered(home)).toEqual({});
	expect(await home.json(['service', 'list'])).toMatchObject([{id, state: 'waiting', everySeconds: 7200, log: expect.stringContaining('journalctl')}]);
	expect(await home.run(['unpin', id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('service')});
	expect(await home.run(['service', 'remove', id, '--print'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('does not take --print')});

	await home.run(['service', 'remove', id]);
	expect(asked()).toContain('--user disable --now');
	expect(fs.readdirSync(path.dirname(files[0]))).toEqual([]);
	expect(await describeHome(home)).toMatchObject({job: {isPinned: false, isSupervised: false}});
	expect(await home.run(['service', 'list'])).toMatchObject({exitCode: 1});
});

test('a pin that the user makes meanwhile outlasts the service', async () => {
	const {home, session} = setUp();
	await home.run(['service', 'add', session.id, '--prompt', 'Go']);
	await home.run(['pin', session.id]);
	expect(await home.json(['service', 'remove', session.id])).toMatchObject([{unpinned: false}]);
});

test('a session named “restore” is not taken for the login unit', async () => {
	const {home} = setUp();
	await home.run(['service', 'install']);
	await home.run(['service', 'add', endSession(home, 'restore').id, '--prompt', 'Go']);
	await home.run(['service', 'remove', 'restore']);
	expect(await home.json(['service', 'list'])).toMatchObject([{unit: 'ccmuster-restore'}]);
});

test('a record whose supervision is damaged is reported, and nothing is run from it', async () => {
	const {home, session, runs} = setUp();
	await home.run(['service', 'add', session.id, '--prompt', 'Go']);
	const {dataDir} = await home.profile();
	const file = `${dataDir}/services/${session.id}.json`;
	home.write(file, read(file).replace('"skipsPermissions":false', '"skipsPermissions":"false"'));
	expect(await home.run(['service', 'run', session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('--prompt')});
	expect(await home.run(['service', 'list'])).toMatchObject({stderr: expect.stringContaining(file)});
	expect(runs()).toEqual([]);
});

test('with no service manager reachable, it says what was written and what to run', async () => {
	const {home} = setUp('', 'echo "Failed to connect to bus" >&2; exit 1');
	const {stdout, stderr, exitCode} = await home.run(['service', 'install', '--platform', 'systemd']);
	expect(exitCode).toBe(0);
	expect(stdout).toMatch(/Wrote ~\/.config\/systemd\/user\/ccmuster-restore.service.*Failed to connect.*systemctl --user enable ccmuster-restore.service/s);
	expect(stderr).toContain('ccmuster hooks install');
	expect(await home.json(['service', 'list'])).toMatchObject([{unit: 'ccmuster-restore', state: null}]);
	await home.run(['service', 'install', '--hooks', '--platform', 'systemd']);
	expect(read(home.at('.claude/settings.json'))).toContain('SessionEnd');
	await home.run(['service', 'remove']);
	expect(fs.readdirSync(home.at('.config/systemd/user'))).toEqual([]);
});

test('without linger, install says what a logout does and offers linger, and doctor warns until it is on', async () => {
	const {home} = setUp();
	home.write('bin/loginctl', '#!/bin/sh\n[ "$*" = enable-linger ] && touch ~/lingers\n', {mode: 0o755});
	const preload = home.write('linger.cjs', `const fs = require('node:fs'), {existsSync} = fs;
		fs.existsSync = file => existsSync(String(file).startsWith('/var/lib/systemd/linger/') ? process.env.HOME + '/lingers' : file);`);
	home.env.NODE_OPTIONS += ` --require ${JSON.stringify(preload)}`;
	const install = ['service', 'install', '--hooks', '--platform', 'systemd'];
	const warnings = async () => {
		const findings = await home.json(['doctor']);
		return findings.filter(({check}) => check === 'linger-off');
	};

	expect(await home.run(install)).toMatchObject({stdout: expect.stringMatching(/after you log out.*same tmux server.*loginctl enable-linger/s)});
	expect(await warnings()).toHaveLength(1);
	const terminal = await openTerminal(home);
	await terminal.run(`ccmuster ${install.join(' ')}`);
	await terminal.waitFor('Turn linger on now?');
	await terminal.run('y');
	await terminal.waitFor('Linger is on');
	expect(await warnings()).toEqual([]);
	expect(await home.run(install)).toMatchObject({stdout: expect.not.stringContaining('linger')});
});

test('run retries a failure five times, and then gives its exit code', async () => {
	const {home, session, runs} = setUp('exit 3');
	expect(await home.run(['service', 'run', session.id, '--prompt', '-x', '--retry-delay', '0s'])).toMatchObject({exitCode: 3});
	expect(runs().map(({args}) => args)).toEqual(Array.from({length: 6}, () => ['--resume', session.id, '-p', '--', '-x']));
});

test('the wait doubles, and a second run is refused meanwhile', async () => {
	const {home, session} = setUp('exit 3');
	const first = home.run(['service', 'run', session.id, '--prompt', 'Go', '--retry-delay', '1s']);
	let said = '';
	first.stderr.on('data', text => {
		said += text;
	});
	await expect.poll(() => said).toMatch(/Retry 1 of 5 in 1s.*Retry 2 of 5 in 2s/s);
	expect(await home.run(['service', 'run', session.id, '--prompt', 'Go'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('already being run')});
	first.kill();
	await first;
});

test('run refuses while the session is open, records the others first, and puts a kept transcript back', async () => {
	const {home, session, runs} = setUp('rm "$HOME"/.claude/sessions/*');
	await home.run(['service', 'add', session.id, '--prompt', 'Go']);
	const pidFile = writePidFile(session);
	expect(await home.run(['service', 'run', session.id])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('two writers')});
	expect(runs()).toEqual([]);

	fs.rmSync(pidFile);
	fs.rmSync(session.path);
	writePidFile(endSession(home, 'idle'), {procStart: '1', startedAt: Date.now() - 1000, pid: 4_194_305});
	expect(await home.run(['service', 'run', session.id])).toMatchObject({exitCode: 0});
	expect(fs.existsSync(session.path)).toBe(true);
	expect(await offered(home)).toEqual({idle: 'killed'});
});

test.each([[['add', 'x']], [['add', 'x', '--prompt', 'Go', '--every', '5s']], [['add', 'x', '--prompt', 'Go', '--every', 'often']], [['start']]])('%j is a usage error', async args => {
	expect(await setUp().home.run(['service', ...args])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('service --help')});
});
