// `--stay` in the built program. One tmux plays the user's terminal, and records what is written to it.
import fs from 'node:fs';
import {expect, test} from 'vitest';
import {day} from '../../source/basics/time.js';
import {findProgram} from '../../source/platform/shell.js';
import {openSession, usedHome} from '../fleet/status/open-session.js';
import {configure, endSession, fakeClaude, homeTmux} from '../helpers/fleet.js';
import {selected} from '../helpers/picker.js';
import {openTerminal} from '../helpers/terminal.js';
import {Transcript} from '../helpers/transcript.js';

const withoutTmux = 'env -u TMUX -u TMUX_PANE';
const permission = () => ({status: 'waiting', waitingFor: 'permission prompt', statusUpdatedAt: Date.now()});
const calling = command => session => session.reply({type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {command}});

async function recordedTerminal(home) {
	const terminal = await openTerminal(home);
	const log = home.write('written', '');
	await terminal.tmux('pipe-pane', `cat >> '${log}'`);
	const written = () => fs.readFileSync(log, 'utf8');
	/* eslint-disable no-control-regex */
	const notifications = () => Array.from(written().matchAll(/\u001B]((?:9|99|777);.*?)\u001B\\/g), match => match[1]);
	const bells = () => written().replaceAll(/\u001B].*?(?:\u0007|\u001B\\)/g, '').split('\u0007').length - 1;
	/* eslint-enable no-control-regex */
	return Object.assign(terminal, {notifications, bells, title: () => terminal.tmux('display', '-p', '#{pane_title}')});
}

/** The user's own tmux session, `work`, attached in the terminal. */
async function inTmux(home) {
	const {tmux} = homeTmux(home);
	const terminal = await recordedTerminal(home);
	await tmux('-f', '/dev/null', 'new-session', '-d', '-s', 'work', 'ccmuster --stay');
	await terminal.run(`${withoutTmux} tmux -u attach`);
	await terminal.waitFor(/Doctor \d/);
	const current = () => tmux('list-clients', '-F', '#{pane_id}');
	const openPane = async (name, end, fields) => {
		const created = await tmux('new-window', '-d', '-P', '-F', '#{pane_pid} #{session_name}:#{window_id}.#{pane_id}', 'sleep 600');
		const [pid, place] = created.split(' ');
		return Object.assign(openSession(home, name, end, {pid: Number(pid), tmux: place, ...fields}), {pane: place.split('.')[1]});
	};

	return {tmux, terminal, current, openPane, pickerPane: await current()};
}

test('without tmux it hands over, and comes back to the same query and row', async () => {
	const home = await usedHome();
	const runs = fakeClaude(home, 'echo "Claude is here"; read -r code; exit "$code"');
	const [, second] = ['spike one', 'spike two'].map((name, index) => endSession(home, name, {at: Date.now() - 60_000 - (index * 3_600_000), typed: '/exit'}));
	configure(home, {stay: true});
	const terminal = await openTerminal(home);
	await terminal.run(`${withoutTmux} ccmuster spike; echo "exit $?"`);
	await terminal.waitFor(/Doctor \d[^]*2 matches/);
	await terminal.press('Down', 'Enter');
	await terminal.waitFor('Claude is here');
	await terminal.run('0');
	expect(selected(await terminal.waitFor(/❯ spike +2 matches/))).toContain('spike two');
	expect(runs()).toMatchObject([{args: ['--resume', second.id]}]);

	// What a failed launch printed stays on screen until it has been read.
	await terminal.press('Enter');
	await terminal.waitFor(/Claude is here[^]*Claude is here/);
	await terminal.run('3');
	await terminal.waitFor('Press Enter to go back');
	await terminal.press('Enter');
	await terminal.waitFor('2 matches');
	await terminal.press('C-c');
	await terminal.waitFor('exit 130');
});

test('a new need rings once, is notified as text, and is counted in the title, which is put back at exit', async () => {
	const home = await usedHome();
	openSession(home, 'was there', session => session.reply('Should I go on?'));
	const session = openSession(home, 'a;\u001B]0;evil\u0007b', calling('echo 1; echo \u009C2'), {status: 'busy'});
	const terminal = await recordedTerminal(home);
	await terminal.tmux('select-pane', '-T', 'mine');
	await terminal.run(`${withoutTmux} ccmuster --stay`);
	await expect.poll(terminal.title).toBe('1 needs you · ccmuster');
	await terminal.waitFor('❯ was there');
	await terminal.press('C-o');
	await terminal.waitFor('esc back');
	session.setStatus(permission());
	await expect.poll(terminal.title).toBe('2 need you · ccmuster');
	await expect.poll(terminal.notifications).toEqual(['777;notify;ccmuster;a,b: Bash: echo 1, echo 2']);

	await terminal.press('q');
	endSession(home, 'another change', {typed: '/exit'});
	await terminal.waitFor('another change');
	await terminal.press('C-c');
	await expect.poll(terminal.title).toBe('mine');
	expect([terminal.bells(), terminal.notifications().length]).toEqual([1, 1]);
});

test.each([['--stay', {notify: false}], ['--no-stay', {stay: true}]])('with %s and %j it is silent', async (flag, settings) => {
	const home = await usedHome();
	configure(home, settings);
	const session = openSession(home, 'build', calling('make'), {status: 'busy'});
	const terminal = await recordedTerminal(home);
	const title = await terminal.title();
	await terminal.run(`${withoutTmux} ccmuster ${flag}`);
	await terminal.waitFor(/Doctor \d/);
	session.setStatus(permission());
	await terminal.waitFor('1 needs you');
	endSession(home, 'another change', {typed: '/exit'});
	await terminal.waitFor('another change');
	expect([terminal.bells(), terminal.notifications(), await terminal.title()]).toEqual([0, [], title]);
});

test('in tmux, enter goes to a pane, a notification gets out of a hidden window, and the recipe’s key comes back', async () => {
	const home = await usedHome();
	const {tmux, terminal, current, openPane, pickerPane} = await inTmux(home);
	const recipe = /^bind-key -n .*@ccmuster.*$/m.exec(fs.readFileSync(new URL('../../docs/recipes.md', import.meta.url), 'utf8'))[0];
	await tmux('source-file', home.write('recipe.conf', recipe));
	const asks = await openPane('asks', session => session.reply('Should I go on?'));
	await expect.poll(terminal.notifications).toEqual(['777;notify;ccmuster;asks: Should I go on?']);
	await terminal.waitFor('enter go to its pane');
	await terminal.press('Enter');
	await expect.poll(current).toBe(asks.pane);

	const builds = await openPane('builds', calling('make'), permission());
	await expect.poll(() => terminal.notifications().at(-1)).toBe('777;notify;ccmuster;builds: Bash: make');
	await expect.poll(terminal.bells).toBe(2);
	await terminal.press('C-\\');
	await expect.poll(current).toBe(pickerPane);
	await terminal.waitFor(/builds +▲ waiting/);
	await terminal.press('C-y', 'Enter');
	await expect.poll(current).toBe(builds.pane);
});

test('in tmux, a finished turn is seen if its pane is in view, or comes into view', async () => {
	const home = await usedHome();
	const {tmux, terminal, openPane, pickerPane} = await inTmux(home);
	const pickerScreen = () => tmux('capture-pane', '-p', '-t', pickerPane);
	const session = await openPane('work', session => session.reply('The first part is done.'));
	await terminal.waitFor('▲ finished');
	await tmux('select-window', '-t', session.pane);
	await expect.poll(pickerScreen).toContain('○ idle');

	session.prompt('More').reply('The second part is done.').save();
	await expect.poll(pickerScreen).toMatch(/○ idle.*\n.*The second part/);
	await tmux('select-window', '-t', pickerPane);
	expect(await home.json(['list'])).toMatchObject([{needs: null}]);
	expect(terminal.notifications()).toHaveLength(1);
});

test('in tmux, a closed session opens in a window of the user’s own tmux session', async () => {
	const home = await usedHome();
	const runs = fakeClaude(home, 'echo "Claude is here"; sleep 600');
	const session = endSession(home, 'closed', {typed: '/exit'});
	const {tmux, terminal, pickerPane} = await inTmux(home);
	await terminal.press('Enter');
	await terminal.waitFor('Claude is here');
	await expect.poll(() => tmux('capture-pane', '-p', '-t', pickerPane)).toContain('Opened “closed” in a new tmux window');
	expect(await tmux('list-windows', '-a', '-F', '#{session_name}')).toBe('work\nwork');
	expect(runs()).toMatchObject([{args: ['--resume', session.id], cwd: session.cwd}]);
});

test('in a known terminal, a closed session opens in a tab', async () => {
	const home = await usedHome();
	const runs = fakeClaude(home, 'sleep 600');
	const session = endSession(home, 'closed', {typed: '/exit'});
	homeTmux(home);
	home.write('bin/konsole', `#!/bin/sh\nshift 2\nexec ${findProgram('tmux')} new-session -d "$@"\n`, {mode: 0o755});
	const terminal = await openTerminal(home);
	await terminal.run(`${withoutTmux} KONSOLE_VERSION=221203 ccmuster --stay`);
	await terminal.waitFor(/Doctor \d/);
	await terminal.press('Enter');
	await terminal.waitFor(/Doctor \d[^]*Opened “closed” in Konsole/);
	expect(runs()).toMatchObject([{args: ['--resume', session.id], cwd: session.cwd}]);
});

test('a schedule and a clean-up that a launch would set off are asked about before the window opens', async () => {
	const home = await usedHome();
	const runs = fakeClaude(home, 'echo "Claude is here"; sleep 600');
	for (let number = 0; number < 12; number++) {
		endSession(home, `old ${number}`, {typed: '/exit', at: Date.now() - ((50 + number) * day)});
	}

	const schedule = {cron: '0 9 * * *', prompt: 'Deploy', recurring: true};
	new Transcript(home).prompt('Deploy daily').tool('CronCreate', schedule, 'Scheduled', {toolUseResult: {id: 'a1', recurring: true}}).reply('Done.').typed('/exit').leave().save();
	const {terminal} = await inTmux(home);
	await terminal.press('Enter');
	await terminal.waitFor('Open “Deploy daily”?');
	await terminal.waitFor(/will start firing again[^]*❯ Open it/);
	await terminal.press('Enter');
	await terminal.waitFor(/will delete 12 sessions[^]*❯ Cancel/);
	expect(runs()).toEqual([]);
	// At the plain prompt `k` keeps them, so here it must not select the answer that lets them go.
	await terminal.press('k', 'Down', 'Enter');
	await terminal.waitFor('Claude is here');
	expect(await home.json(['keep'])).toMatchObject([{due: 0}]);
});

test('in tmux, a handoff opens a window too, and its prompt leaves the screen', async () => {
	const home = await usedHome();
	const runs = fakeClaude(home, 'echo "Claude is here"; sleep 600');
	endSession(home, 'closed', {typed: '/exit'});
	const {tmux, terminal, pickerPane} = await inTmux(home);
	await terminal.press('Right', 'n');
	await terminal.waitFor('y send it');
	await terminal.press('y');
	await terminal.waitFor('Claude is here');
	await expect.poll(() => tmux('capture-pane', '-p', '-t', pickerPane)).toMatch(/Doctor \d[^]*in a new tmux window/);
	expect(runs()).toMatchObject([{args: ['--', expect.stringContaining('Work on closed')]}]);
});

test('a notification waits for a command that is written after the prompt opened, and a killed session stops waiting', async () => {
	const home = await usedHome();
	const {tmux, terminal, openPane} = await inTmux(home);
	const session = await openPane('late', session => session, {status: 'busy'});
	await terminal.waitFor('● busy');
	// Dated ahead, so that a slow machine still has time for the next line.
	session.setStatus({...permission(), statusUpdatedAt: Date.now() + 1500});
	await terminal.waitFor('▲ waiting');
	calling('make')(session).save();
	await expect.poll(terminal.notifications).toEqual(['777;notify;ccmuster;late: Bash: make']);
	await tmux('kill-pane', '-t', session.pane);
	await terminal.waitFor('◆ interrupted');
});
