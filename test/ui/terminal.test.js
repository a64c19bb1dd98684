// The built program in tmux: what only a real terminal shows.
import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {endSession, fakeClaude, homeTmux} from '../helpers/fleet.js';
import {createHome, recordedId} from '../helpers/home.js';
import {selected} from '../helpers/picker.js';
import {openTerminal} from '../helpers/terminal.js';

async function start({command = 'ccmuster', script, recordings = ['recorded-sessions'], ...options} = {}) {
	const home = createHome().stage(...recordings);
	const runs = fakeClaude(home, script);
	const terminal = await openTerminal(home, options);
	await terminal.run(`stty -g >before; seq 100; ${command}; echo "exit $?"; stty -g >after`);
	await terminal.waitFor(/Doctor \d/);
	return {home, runs, terminal};
}

async function childrenOf(pid) {
	const {stdout} = await execa('pgrep', ['-P', String(pid)], {reject: false});
	return stdout.split('\n').filter(Boolean).map(Number);
}

async function pickerPid(terminal) {
	const [pid] = await childrenOf(await terminal.tmux('display', '-p', '#{pane_pid}'));
	return pid;
}

async function expectGone(pids) {
	const states = () => execa('ps', ['-o', 'stat=', '-p', pids.join(',')], {reject: false});
	await expect.poll(() => states().then(({stdout}) => stdout.replaceAll(/Z\S*|\s/g, ''))).toBe('');
}

async function expectRestored({home, terminal}) {
	await expect.poll(() => fs.existsSync(home.at('after')) && fs.readFileSync(home.at('after'), 'utf8')).toBe(fs.readFileSync(home.at('before'), 'utf8'));
	expect(await terminal.tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag} #{mouse_any_flag}')).toBe('0 1 1 0');
	const history = await terminal.screen('-S', '-');
	expect(history).toContain(Array.from({length: 100}, (_, index) => index + 1).join('\n'));
}

test('Enter resumes in the session’s directory with the extra arguments, and the exit code is Claude Code’s', async () => {
	const {home, runs, terminal} = await start({command: 'ccmuster -- --model opus', script: 'exit 7'});
	await terminal.run('storefrnot backend');
	await terminal.waitFor('exit 7');
	expect(runs()).toMatchObject([{cwd: home.at('work/shop-api'), args: ['--resume', recordedId('headless-unnamed'), '--model', 'opus']}]);
	await expectRestored({home, terminal});
});

test('what is typed in the same breath as Enter reaches Claude Code', async () => {
	const {terminal} = await start({script: 'stty raw; got=$(head -c 9); stty sane; echo "got [$got]"'});
	await terminal.type('distroless\rcarry on!');
	await terminal.waitFor('got [carry on!]');
});

test('keys typed before the first frame are not lost', async () => {
	const home = createHome().stage('recorded-sessions');
	const terminal = await openTerminal(home);
	await terminal.type('ccmuster\ridempotency');
	expect(selected(await terminal.waitFor(/❯ idempotency +1 match/))).toContain('Payments: webhook dedupe');
});

test('once Claude Code has the terminal, Ctrl-C is its own and we hold nothing', async () => {
	const {terminal} = await start({script: 'trap "echo caught; exit 5" INT; echo ready; while :; do sleep 0.1; done'});
	const pid = await pickerPid(terminal);
	await terminal.run('distroless');
	await terminal.waitFor('ready');
	expect(await childrenOf(pid)).toHaveLength(1);
	const held = process.platform === 'linux' ? fs.readdirSync(`/proc/${pid}/fd`).map(name => fs.readlinkSync(`/proc/${pid}/fd/${name}`)) : [];
	expect(held.filter(file => /\.db|inotify|\.jsonl/.test(file))).toEqual([]);
	await terminal.press('C-c');
	await terminal.waitFor(/caught\nexit 5/);
});

test.each([['Escape', 130], ['C-c', 130], ['SIGTERM', 143], ['SIGHUP', 129], ['SIGINT', 130]])('%s restores the terminal and leaves no process behind', async (way, exitCode) => {
	const {home, terminal} = await start();
	const pid = await pickerPid(terminal);
	const workers = await childrenOf(pid);
	expect(workers).toHaveLength(3);
	await (way.startsWith('SIG') ? process.kill(pid, way) : terminal.press(way));
	await terminal.waitFor(`exit ${exitCode}`);
	await expectRestored({home, terminal});
	await expectGone(workers);
});

test('Ctrl-Z suspends, and fg brings the screen back', async () => {
	const {terminal} = await start();
	await terminal.press('C-z');
	await terminal.waitFor('Stopped');
	await terminal.run('fg');
	await terminal.waitFor('enter resume');
	await terminal.type('monolith');
	await terminal.waitFor('1 match');
});

test('a picker that is suspended takes the new size when it comes back, and can be killed', async () => {
	const {terminal} = await start();
	const pid = await pickerPid(terminal);
	await terminal.press('C-z');
	await terminal.waitFor('Stopped');
	await terminal.resize(70, 20);
	await terminal.run('fg');
	await terminal.waitFor(/^ ─{68}\n enter resume.*esc quit/m);
	await terminal.press('C-z');
	await terminal.waitUntilGone('enter resume');
	process.kill(pid, 'SIGTERM');
	process.kill(pid, 'SIGCONT');
	await expectGone([pid]);
});

test('Ctrl-C quits while the engine does not answer, and the engine goes too', async () => {
	const {home, terminal} = await start();
	const workers = await childrenOf(await pickerPid(terminal));
	for (const pid of workers) {
		process.kill(pid, 'SIGSTOP');
	}

	await terminal.press('Enter');
	await expect.poll(async () => {
		await terminal.press('C-c');
		return terminal.tmux('display', '-p', '#{alternate_on}');
	}, {interval: 300}).toBe('0');
	await expectGone(workers);
	await terminal.run('stty -g >after');
	await expectRestored({home, terminal});
});

test('Ctrl-C quits after a paste that never ends', async () => {
	const {terminal} = await start();
	await terminal.type('\u001B[200~abc');
	await terminal.press('C-c');
	await terminal.waitFor('exit 130');
});

test('Enter typed before the picker has started resumes, though a later line feed only moves down', async () => {
	const {runs, terminal} = await start();
	const first = selected(await terminal.screen());
	await terminal.press('C-j');
	await expect.poll(async () => selected(await terminal.screen())).not.toBe(first);
	await terminal.press('Escape');
	await terminal.waitFor('exit 130');
	expect(runs()).toEqual([]);
	await terminal.type('ccmuster\rdistroless\r');
	await expect.poll(runs).toMatchObject([{args: ['--resume', recordedId('before-clear')]}]);
});

test('it starts in a directory that has been deleted', async () => {
	const {terminal} = await start({command: 'mkdir gone; cd gone; rmdir ../gone; ccmuster'});
	await terminal.run('distroless');
	await terminal.waitFor('exit 0');
});

test.each([
	[{keys: {pinn: 'ctrl+s'}}, '“keys.pinn” is not an action'],
	[{keys: {pin: 'cmd+s'}}, '“cmd+s”, which is not a key'],
])('a mistake in the keys %j is seen once the screen is restored', async (config, message) => {
	const home = createHome();
	home.write('.config/ccmuster/config.json', JSON.stringify(config));
	const terminal = await openTerminal(home);
	await terminal.run('ccmuster; echo "exit $?"');
	expect(await terminal.waitFor('exit 2')).toContain(message);
});

test('it fits every size across resizes, and draws under CI=true', async () => {
	const {home, terminal} = await start({env: {CI: 'true'}});
	for (const [columns, rows] of [[250, 70], [60, 15], [20, 5], [80, 24]]) {
		await terminal.resize(columns, rows);
		const pattern = columns < 30 ? /^Too small/ : new RegExp(String.raw`^ Sessions(?:.*\n){${rows - 2}} [─┴]{${columns - 2}}\n enter resume.*esc quit$`);
		await expect.poll(() => terminal.screen()).toMatch(pattern);
	}

	await terminal.press('Escape');
	await expectRestored({home, terminal});
});

test('a paste is text, line breaks included, and a huge one is cut short', async () => {
	const {home, runs, terminal} = await start();
	const paste = async text => {
		await terminal.tmux('load-buffer', home.write('pasted', text));
		await terminal.tmux('paste-buffer', '-p');
	};

	await paste('timeout exceeded\nwhen trying\n');
	expect(selected(await terminal.waitFor(/❯ timeout exceeded when trying +1 /))).toContain('Diagnose production crash');
	await paste('many words '.repeat(100_000));
	await terminal.waitFor('Only 500 characters fit');
	expect(runs()).toEqual([]);
});

test('the command is copied in a default tmux, and the message says where to', async () => {
	const {home, terminal} = await start({command: 'ccmuster opaco'});
	await terminal.press('Right', 'y');
	await terminal.waitFor('Copied the command to tmux’s paste buffer');
	expect(await terminal.tmux('show-buffer')).toBe(`cd '${home.at('work/Mi Tienda (añejo)')}' && claude --resume ${recordedId('spanish-spaces-path-killed')}`);
});

test('a new session and a new project show up by themselves, and one key narrows to this project', async () => {
	const {home, terminal} = await start({command: 'cd work/infra; ccmuster; cd'});
	endSession(home, 'just-arrived', {cwd: home.at('work/brand-new'), typed: '/exit'});
	await terminal.waitFor('just-arrived');
	await terminal.press('C-g');
	await terminal.waitUntilGone('just-arrived');
	expect(await terminal.waitFor('infra only')).toContain('tf-state');
});

test('the wheel scrolls the reader', async () => {
	const {terminal} = await start({command: 'ccmuster runbook', rows: 15});
	await terminal.press('C-o');
	await terminal.waitFor('esc back');
	await terminal.type('\u001B[<64;10;5M'.repeat(20));
	await terminal.waitFor(/Terraform state is locked[^]*top/);
});

test('NO_COLOR leaves out every colour', async () => {
	const {terminal} = await start({env: {NO_COLOR: '1'}});
	await terminal.type('checkout');
	await terminal.waitFor('▸');
	expect(await terminal.screen('-e')).not.toMatch(/\[(?:[\d;]*;)?(?:3[0-8]|9[0-7])[;m]/);
});

test('one key opens a note in $EDITOR, whatever its path holds, and the page shows the change', async () => {
	const {home, terminal} = await start({recordings: ['recorded-memory'], env: {EDITOR: 'append -q'}});
	home.write('bin/append', '#!/bin/sh\necho "Added in the editor" >>"$2"\n', {mode: 0o755});
	home.write('.claude/agent-memory/docs-writer/it\'s $(touch owned).md', 'Quokkas are welcome\n');
	await terminal.press('Tab');
	await terminal.type('quokkas');
	await terminal.waitFor('1 match');
	await terminal.press('Enter', 'e');
	await terminal.waitFor(/Added in the editor[^]*esc back/);
	await terminal.press('Escape');
	await terminal.waitFor('❯ quokkas');
	expect(fs.existsSync(home.at('owned'))).toBe(false);
});

test('restore asks with a checklist, and opens what is ticked', async () => {
	const home = createHome();
	fakeClaude(home, 'sleep 600');
	const {windows} = homeTmux(home);
	endSession(home, 'left', {typed: '/exit'});
	endSession(home, 'wanted', {at: Date.now() - 60_000, isKilled: true});
	endSession(home, 'unwanted', {at: Date.now() - 120_000, isKilled: true});
	const terminal = await openTerminal(home);
	await terminal.run('env -u TMUX ccmuster restore');
	await terminal.waitFor('2 of 2 selected');
	await terminal.press('Down', 'Space', 'Enter');
	await expect.poll(windows).toEqual(['wanted']);
});

test('the empty screen leads to the demo, where Enter only prints', async () => {
	const {runs, terminal} = await start({recordings: []});
	await terminal.press('Enter');
	await terminal.waitFor(/Doctor \d[^]*Needs you/);
	await terminal.run('auth-refactor');
	await terminal.waitFor(/claude --resume[^]*exit 0/);
	expect(runs()).toEqual([]);
});

test('without a terminal the picker is the list', async () => {
	const home = createHome().stage('recorded-sessions');
	const [picked, listed] = [await home.run(['docker']), await home.run(['list', 'docker'])];
	expect(picked.stdout).toContain('Shrink Docker image');
	expect(picked.stdout).toBe(listed.stdout);
});
