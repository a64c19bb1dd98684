// Every terminal is a stand-in here, which notes its arguments and runs the command in a private tmux server.
import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test, vi} from 'vitest';
import {readSession} from '../../../source/catalog/load-session.js';
import {describeSessions} from '../../../source/fleet/status/fleet.js';
import {openBeside} from '../../../source/fleet/terminals/open-beside.js';
import {findProgram} from '../../../source/platform/shell.js';
import {
	bootedAt, configure, endSession, fakeClaude, homeTmux, offered,
} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';
import {pretendMac} from '../../helpers/mac.js';
import {openTerminal} from '../../helpers/terminal.js';
import {runUnit} from '../../helpers/units.js';

const awkward = String.raw`it's "a" $(touch ran) b; \ 数`;
const realTmux = findProgram('tmux');
const runTab = `${realTmux} new-session -d /bin/sh "$(cat "$HOME/asked" "$HOME"/.run/*/*.kdl 2>/dev/null | grep -o '/[^ "]*/tab.sh' | tail -n 1)"`;

function setUp({names = [awkward], claude = 'exec cat'} = {}) {
	const home = createHome();
	const sessions = names.map((name, index) => endSession(home, name, {at: bootedAt - 60_000 - index, cwd: home.at('work', name), isKilled: true}));
	endSession(home, 'left', {typed: '/exit'});
	return {home, sessions, runs: fakeClaude(home, claude), ...homeTmux(home)};
}

/** Gives a function that lists its calls, with the launch folder as DIR. */
function fakeTerminal(home, program, then = runTab) {
	home.write('asked', '');
	home.write(`bin/${program}`, `#!/bin/sh\necho "$*" >> "$HOME/asked"\n${then}\n`, {mode: 0o755});
	return () => fs.readFileSync(home.at('asked'), 'utf8').replaceAll(/\S*\/ccmuster-\w+/g, 'DIR').split('\n').filter(Boolean);
}

const tab = '/bin/sh DIR/tab.sh';

test.each([
	['terminal-app', {TERM_PROGRAM: 'Apple_Terminal'}, 'osascript', /tell application "Terminal" -e do script commandLine .* end run exec \/bin\/sh DIR\/tab.sh$/],
	['iterm2', {TERM_PROGRAM: 'iTerm.app'}, 'osascript', /"iTerm".*create tab with default profile command commandLine .* end run \/bin\/sh DIR\/tab.sh$/],
	['ghostty on a Mac', {TERM_PROGRAM: 'ghostty'}, 'osascript', /"Ghostty".*new tab in front window with configuration .* end run \/bin\/sh DIR\/tab.sh$/],
	['ghostty', {TERM_PROGRAM: 'ghostty'}, 'ghostty', `+new-tab -e ${tab}`],
	['kitty', {KITTY_WINDOW_ID: '1'}, 'kitty', `--single-instance ${tab}`],
	['kitty with a socket', {KITTY_WINDOW_ID: '1', KITTY_LISTEN_ON: 'unix:kitty'}, 'kitty', `@ launch --type=tab ${tab}`],
	['wezterm', {WEZTERM_PANE: '0'}, 'wezterm', `cli spawn -- ${tab}`],
	['zellij inside kitty', {ZELLIJ_PANE_ID: '0', KITTY_WINDOW_ID: '1'}, 'zellij', /^action new-tab --name=it's "a" \$\(touch ran\) b.* --layout DIR\/layout.kdl$/],
	['gnome-terminal', {GNOME_TERMINAL_SCREEN: '/screen/1'}, 'gnome-terminal', `--tab -- ${tab}`],
	['konsole', {KONSOLE_VERSION: '221203'}, 'konsole', `--new-tab -e ${tab}`],
	['windows-terminal', {WT_SESSION: '1', WSL_DISTRO_NAME: 'Debian'}, 'cmd.exe', `/c wt.exe -w 0 new-tab wsl.exe -d Debian -e ${tab}`],
])('%s is recognised, and opens a session with the caller’s variables in a directory with quotes', async (name, variables, program, expected) => {
	const {home, sessions: [{id, cwd}], runs} = setUp({claude: ''});
	const calls = fakeTerminal(home, program);
	if (name.endsWith('Mac')) {
		pretendMac(home);
	}

	const env = {...variables, TOKEN: 'a secret\'s $(id)'};
	expect(await home.json(['restore', '--yes', '--in', 'terminal'], {env})).toMatchObject([{id, outcome: 'opened'}]);
	expect(calls()).toEqual([expect.stringMatching(typeof expected === 'string' ? new RegExp(`^${expected.replaceAll('+', String.raw`\+`)}$`) : expected)]);
	expect(runs()).toMatchObject([{cwd, args: ['--resume', id], env: {TOKEN: env.TOKEN}}]);
	expect(fs.readdirSync(home.at('.run')).filter(file => file.startsWith('ccmuster'))).toEqual([]);
	expect(fs.readdirSync(cwd)).toEqual([]);
	expect(await offered(home)).toEqual({});
});

test('without tmux, it opens them in the terminal that it is run in, and prints commands into a pipe', async () => {
	const {home, runs} = setUp({names: ['api', 'web']});
	fakeTerminal(home, 'konsole');
	for (const program of ['cat', 'grep', 'tail', 'rm']) {
		fs.symlinkSync(findProgram(program), home.at('bin', program));
	}

	const env = {PATH: home.at('bin'), KONSOLE_VERSION: '1'};
	expect(await home.run(['restore', '--yes'], {env})).toMatchObject({stdout: expect.stringMatching(/^cd .*\ncd /)});
	const terminal = await openTerminal(home);
	await terminal.run('TMUX= PATH=~/bin KONSOLE_VERSION=1 ccmuster restore');
	await terminal.waitFor(/Reopen these sessions in Konsole.*api/s);
	await terminal.press('Enter');
	await terminal.waitFor(/opened api.*opened web/s);
	expect(runs()).toHaveLength(2);
});

test('--in beats restoreIn, which beats tmux, and --no-tmux still prints', async () => {
	const {home} = setUp({claude: ''});
	const calls = fakeTerminal(home, 'konsole');
	configure(home, {restoreIn: 'konsole'});
	expect(await home.json(['restore', '--yes', '--in', 'print'])).toMatchObject([{outcome: 'printed'}]);
	expect(await home.json(['restore', '--yes', '--no-tmux'])).toMatchObject([{outcome: 'printed'}]);
	expect(await home.run(['restore', '--yes', '--in', 'terminal'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('not running in a terminal that ccmuster knows')});
	expect(await home.run(['restore', '--yes', '--in', 'tmux'], {env: {PATH: home.at('bin')}})).toMatchObject({exitCode: 2, stderr: expect.stringContaining('no tmux on PATH')});
	expect(await home.json(['restore', '--yes'])).toMatchObject([{outcome: 'opened', pane: null}]);
	expect(calls()).toHaveLength(1);
});

test('a terminal that refuses is asked once, the message says what to allow, and the sessions stay on offer', async () => {
	const {home} = setUp({names: ['api', 'web']});
	const calls = fakeTerminal(home, 'osascript', 'echo "execution error: Not authorized to send Apple events to Terminal. (-1743)" >&2; exit 1');
	const {exitCode, stdout} = await home.run(['restore', '--yes', '--in', 'terminal-app']);
	expect({exitCode, stdout: stdout.replaceAll(/\s+/g, ' ')}).toEqual({exitCode: 2, stdout: expect.stringMatching(/failed api.*failed web.*Not authorized.*Privacy & Security, Automation/)});
	expect(calls()).toHaveLength(1);
	expect(await offered(home)).toEqual({api: 'killed', web: 'killed'});
});

test('an older release gets the next command', async () => {
	const {home} = setUp({claude: ''});
	const calls = fakeTerminal(home, 'ghostty', `[ "$1" = +new-tab ] && exit 1\n${runTab}`);
	expect(await home.json(['restore', '--yes', '--in', 'ghostty'])).toMatchObject([{outcome: 'opened'}]);
	expect(calls()).toEqual([`+new-tab -e ${tab}`, `-e ${tab}`]);
});

test('a terminal that is opened from a pane is not told of that pane', async () => {
	const {home} = setUp({claude: ''});
	fakeTerminal(home, 'konsole', `env > "$HOME/variables"\n${runTab}`);
	const env = {TMUX: home.at('no-server,1,0'), TMUX_PANE: '%3', ZELLIJ_PANE_ID: '0', DISPLAY: ':9'};
	expect(await home.json(['restore', '--yes', '--in', 'konsole'], {env})).toMatchObject([{outcome: 'opened'}]);
	expect(fs.readFileSync(home.at('variables'), 'utf8').match(/^\w+/gm).filter(name => name in env)).toEqual(['DISPLAY']);
});

test('a tab says so if the launch flags are unknown', async () => {
	const {home, tmux} = setUp();
	fakeTerminal(home, 'konsole');
	await home.run(['restore', '--yes', '--in', 'konsole']);
	expect(await tmux('capture-pane', '-p', '-J')).toContain('resuming without any restrictions');
});

test('a session that fails in its tab keeps its error there, and stays on offer', async () => {
	const {home, tmux} = setUp({names: ['api']});
	home.write('bin/claude', '#!/bin/sh\necho "No conversation found"; exit 1\n');
	fakeTerminal(home, 'konsole');
	expect(await home.run(['restore', '--yes', '--in', 'konsole'])).toMatchObject({exitCode: 2, stdout: expect.stringContaining('ended at once')});
	expect(await tmux('capture-pane', '-p')).toContain('No conversation found');
	expect(await offered(home)).toEqual({api: 'killed'});
});

test.for(['sh', 'bash', 'zsh', 'fish'])('in %s a tab has the profile’s variables, names lost flags, survives ctrl+z, and leaves a shell', async (name, {skip}) => {
	skip(!findProgram(name), `${name} is not installed.`);
	const {home, sessions: [{id, cwd}], runs, tmux} = setUp({names: ['api'], claude: 'echo ready; read -r typed; echo "read $typed"'});
	const {dataDir} = await home.profile();
	home.write(`${dataDir}/journal/flags/${id}.json`, JSON.stringify({version: 1, kept: [], withheld: ['--settings']}));
	for (const profile of ['.profile', '.zshrc', '.config/fish/config.fish']) {
		home.write(profile, 'export FROM_PROFILE=yes\n');
	}

	fakeTerminal(home, 'konsole');
	await home.run(['restore', '--yes', '--in', 'konsole'], {env: {SHELL: findProgram(name)}});
	const screen = () => tmux('capture-pane', '-p', '-J');
	await expect.poll(screen).toMatch(/resuming without --settings.*ready/s);
	expect(runs()).toMatchObject([{env: {FROM_PROFILE: 'yes'}}]);
	await tmux('send-keys', 'C-z', 'abc', 'C-j');
	await expect.poll(screen).toContain('read abc');
	await tmux('send-keys', 'echo "in $PWD"', 'Enter');
	await expect.poll(screen).toContain(`in ${cwd}`);
});

test('the login unit remembers the terminal, and waits for the desktop', async () => {
	const {home, runs} = setUp({claude: ''});
	home.write('bin/systemctl', '#!/bin/sh\n', {mode: 0o755});
	fakeTerminal(home, 'konsole');
	const install = ['service', 'install', '--platform', 'systemd', '--in', 'terminal'];
	const [{files: [unit]}] = await home.json(install, {env: {KONSOLE_VERSION: '1'}});
	expect(fs.readFileSync(unit, 'utf8')).toMatch(/After=graphical-session.target.*--in konsole\n.*WantedBy=graphical-session.target/s);
	expect(await runUnit(home, unit)).toMatchObject({exitCode: 0});
	expect(runs()).toHaveLength(1);
	expect(await home.run(install, {env: {ZELLIJ_PANE_ID: '0'}})).toMatchObject({exitCode: 2, stderr: expect.stringContaining('Zellij cannot be opened by a service')});
});

test('beside a picker in tmux, a session opens in a selected window of the same tmux session', async () => {
	const {home, sessions: [{id}], runs, tmux} = setUp({names: ['api']});
	await tmux('new-session', '-d', '-s', 'mine', '-n', 'picker', 'cat');
	await tmux('new-session', '-d', '-s', 'other', '-n', 'later', 'cat');
	const profile = await home.profile();
	onTestFinished(() => vi.unstubAllEnvs());
	for (const [name, value] of Object.entries({...home.env, TMUX: await tmux('display-message', '-p', '#{socket_path},0,0'), TMUX_PANE: '%0'})) {
		vi.stubEnv(name, value);
	}

	const [session] = describeSessions([profile], [readSession([profile], id)]);
	expect(await openBeside(profile, {session, passedOn: ['--verbose']})).toEqual({where: 'a new tmux window'});
	expect(await tmux('list-windows', '-t', 'mine', '-F', '#W #{window_active}')).toBe('picker 0\napi 1');
	await expect.poll(runs).toMatchObject([{args: ['--resume', id, '--verbose']}]);
});

test('a restore that is interrupted leaves no copy of the environment on disk', async () => {
	const {home} = setUp();
	const calls = fakeTerminal(home, 'konsole', '');
	const restore = execa(process.execPath, [home.at('bin/ccmuster'), 'restore', '--yes', '--in', 'konsole'], {env: home.env, extendEnv: false, reject: false});
	await expect.poll(calls).toHaveLength(1);
	restore.kill('SIGINT');
	await restore;
	expect(fs.readdirSync(home.at('.run'))).toEqual([]);
});
