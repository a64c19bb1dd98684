import fs from 'node:fs';
import process from 'node:process';
import {stripVTControlCharacters} from 'node:util';
import stringWidth from 'string-width';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {earlyFrame} from '../../source/ui/terminal/early-frame.js';
import {endSession, fakeClaude, writePidFile} from '../helpers/fleet.js';
import {createHome, recorded, recordedId} from '../helpers/home.js';
import {openPicker, selected} from '../helpers/picker.js';
import {Transcript} from '../helpers/transcript.js';

const minutesAgo = minutes => Date.now() - (minutes * 60_000);
const named = (home, name, minutes, options) => endSession(home, name, {at: minutesAgo(minutes), typed: '/exit', ...options});

function withClaude(home) {
	fakeClaude(home);
	process.env.CCMUSTER_CLAUDE = home.at('bin/claude');
	return home;
}

describe('layout', () => {
	test.each([[60, 15], [80, 24], [100, 30], [99, 70]])('the frame printed before Ink loads is the start of Ink’s first, at %ix%i', async (columns, rows) => {
		const home = createHome().stage('recorded-sessions');
		await home.run(['index']);
		// An age must not turn over between the two frames.
		const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now());
		onTestFinished(() => clock.mockRestore());
		const {firstState, firstFrame} = await openPicker(home, {columns, rows});
		expect(firstFrame).toContain('flaky-triage');
		const early = stripVTControlCharacters(earlyFrame(firstState, {width: columns, height: rows}, 'colour')).split('\n');
		const starts = stripVTControlCharacters(firstFrame).split('\n').map((line, row) => line.slice(0, early[row]?.length));
		expect(early.join('\n')).toContain('flaky-triage');
		expect(starts.slice(0, early.length)).toEqual(early);
	});

	test.each([[60, 15], [80, 24], [100, 30]])('every view fills %ix%i and leaves the last column free', async (columns, rows) => {
		const picker = await openPicker(createHome().stage('recorded-sessions', 'recorded-memory'), {columns, rows});
		const steps = [
			[[], 'enter resume'],
			[['ctrl+o'], 'esc back'],
			[['esc', 'ctrl+space'], 'What it was for'],
			[['esc', 'ctrl+t'], 'Fork “'],
			[['esc', 'ctrl+r'], 'selected'],
			[['esc', 'tab'], 'tab learned'],
			[['enter'], 'Definition'],
			[['esc', 'tab'], 'show the diff'],
			[['enter'], 'enter open'],
			[['esc', 'tab'], 'show details'],
			[['?'], 'Keys'],
		];
		for (const [keys, text] of steps) {
			await picker.press(...keys);
			const screen = await picker.waitFor(text);
			expect(screen.split('\n')).toHaveLength(rows);
			expect(Math.max(...screen.split('\n').map(line => stringWidth(line)))).toBeLessThan(columns);
		}
	});

	test.each([[100, 80], [80, 100]])('a resize from %i columns to %i moves the preview and leaves no trace', async (before, after) => {
		const home = createHome();
		named(home, 'only', 90);
		const fresh = await openPicker(home, {columns: after, rows: 32});
		const resized = await openPicker(home, {columns: before, rows: 32});
		await resized.waitFor(/Doctor \d[^]*Done\./);
		resized.resize(after, 32);
		const expected = await fresh.waitFor(/Doctor \d[^]*Done\./);
		await expect.poll(resized.screen).toBe(expected);
	});

	test('wide characters leave the divider straight', async () => {
		const home = createHome();
		new Transcript(home).prompt('数据清洗脚本的内存占用太高了'.repeat(5)).reply('👩‍👩‍👧 é 🚀 한글 '.repeat(20)).leave().save();
		const picker = await openPicker(home);
		const screen = await picker.waitFor('한글');
		const places = screen.split('\n').filter(line => line.includes('│')).map(line => stringWidth(line.split('│')[0]));
		expect(new Set(places).size).toBe(1);
	});

	test('escape sequences in names, paths and replies stay out of the frame', async () => {
		const home = createHome();
		const evil = 'a\u001B]0;owned\u0007b\u001B[2Jc\u009B2Jd\u202Ee\rf';
		new Transcript(home, {cwd: `/work/${evil}`, gitBranch: evil}).prompt(`needle ${evil}`).tool('Bash', {command: evil}, evil).reply(`finished ${evil}`).name(evil).leave().save();
		const picker = await openPicker(home, {query: 'needle'});
		for (const keys of [[], ['ctrl+o', 't'], ['ctrl+t']]) {
			await picker.press(...keys);
			await picker.waitFor(keys.includes('ctrl+t') ? 'Fork' : (keys.length > 0 ? 'esc back' : 'finished'));
			// eslint-disable-next-line no-control-regex
			expect(picker.rawScreen().replaceAll(/\u001B\[[\d;]+m/g, '')).not.toMatch(/[\0-\u0009\u000B-\u001F\u007F-\u009F\u202E]/);
		}
	});
});

describe('screens without rows', () => {
	test('loading shows progress', async () => {
		const picker = await openPicker(createHome(), {isIndexed: false});
		await picker.notice({kind: 'progress', progress: {kind: 'reading', done: 62, total: 100}});
		expect(await picker.waitFor('indexing 62%')).toContain('Reading your sessions…');
	});

	test('an empty home offers the demo', async () => {
		const picker = await openPicker(createHome());
		expect(await picker.waitFor('No sessions yet')).toContain('~/.claude');
		await picker.press('enter');
		expect(picker.outcome).toEqual({kind: 'demo'});
	});

	test('no match says what to try, and Esc clears before it quits', async () => {
		const picker = await openPicker(createHome().stage('recorded-sessions'), {query: 'zzzqqq'});
		await picker.waitFor('Nothing matches “zzzqqq”');
		await picker.press('esc');
		await picker.waitFor('flaky-triage');
		expect(picker.outcome).toBeUndefined();
		await picker.press('esc');
		expect(picker.outcome).toEqual({kind: 'quit'});
	});

	test('an index that cannot be written is named, with the way out', async () => {
		const home = createHome().stage('recorded-sessions');
		home.write('.cache', 'a file where the folder should be');
		const picker = await openPicker(home, {isIndexed: false});
		expect(await picker.waitFor('Cannot write the index')).toContain('XDG_CACHE_HOME');
	});
});

describe('the list', () => {
	test('a typo finds the session, says so, and the preview opens at the match', async () => {
		const picker = await openPicker(createHome().stage('recorded-sessions'));
		await picker.type('idempotancy');
		const screen = await picker.waitFor(/│ Store each event id in an idempotency/);
		expect(screen).toContain('1 near match for “idempotency”');
		expect(selected(screen)).toContain('Payments: webhook dedupe');
	});

	test('the note about near matches gives way to the query', async () => {
		const home = createHome();
		new Transcript(home).prompt('Check the idempotency of the reconciliation worker').reply('Done.').leave().save();
		const picker = await openPicker(home, {columns: 100});
		await picker.type('idempotancy reconcilation worker');
		await picker.waitFor(/❯ idempotancy reconcilation worker +1 near match for “\w+”, “\w+”\n/);
		picker.resize(80, 24);
		await picker.waitFor(/❯ idempotancy reconcilation worker +1 near match for “\w+”\n/);
		picker.resize(60, 24);
		await picker.waitFor(/❯ idempotancy reconcilation worker +1 near match\n/);
	});

	test('a change on disk leaves the selection where it is', async () => {
		const home = createHome();
		named(home, 'older', 20);
		named(home, 'newer', 10);
		const picker = await openPicker(home);
		named(home, 'newest', 1);
		await picker.refresh();
		expect(selected(await picker.waitFor('newest'))).toContain('newer');
	});

	test('moving goes on past the rows that were first fetched', async () => {
		const home = createHome();
		for (let number = 1; number <= 60; number++) {
			named(home, `number-${number}`, number);
		}

		const picker = await openPicker(home, {rows: 15});
		await picker.press(...Array.from({length: 56}, () => 'down'));
		await expect.poll(() => selected(picker.screen())).toContain('number-57');
	});

	test('repeated runs fold until they are expanded, in a search too, and expired sessions wait for a query', async () => {
		const home = createHome();
		for (const minutes of [1, 2, 3]) {
			new Transcript(home, {entrypoint: 'sdk-cli', time: minutesAgo(minutes)}).prompt('Audit the lockfile').reply('Fine.').leave().save();
		}

		new Transcript(home).typed('Audit the long-gone logs');
		const picker = await openPicker(home, {columns: 60, rows: 19});
		const titles = () => picker.screen().match(/Audit the lo\S+/g)?.length;
		await picker.waitFor('▸ 3 runs');
		expect(titles()).toBe(1);
		await picker.press('enter');
		await expect.poll(titles).toBe(4);
		await picker.press('down', 'left');
		await expect.poll(titles).toBe(1);
		await picker.type('audit');
		await picker.waitFor(/long-gone logs +expired[^]*▸ 3 runs/);
		await picker.press('down', 'right');
		await expect.poll(titles).toBe(5);
	});

	test('Enter on an expired session explains, and shows its prompts', async () => {
		const home = createHome();
		new Transcript(home).typed('Rotate the keys').typed('And the certificates');
		const picker = await openPicker(home, {query: 'rotate'});
		await picker.press('enter');
		expect(await picker.waitFor('esc back')).toMatch(/cleanupPeriodDays[^]*And the certificates/);
		expect(picker.outcome).toBeUndefined();
	});

	test('rows that share a name say how they differ', async () => {
		const picker = await openPicker(createHome().stage('recorded-sessions'), {query: 'auth-refactor'});
		await picker.waitFor(`fork of ${recordedId('named-at-launch').slice(0, 8)}`);
	});

	test('a running session says busy, and an interrupted one has a banner until it is dismissed', async () => {
		const home = createHome();
		writePidFile(named(home, 'at-work', 1), {status: 'busy'});
		endSession(home, 'cut-down', {at: minutesAgo(30), isKilled: true});
		const picker = await openPicker(home);
		const screen = await picker.waitFor('1 session was interrupted · ctrl+r restores it');
		expect(screen).toMatch(/at-work +● busy/);
		expect(screen).toMatch(/Earlier.*\n +cut-down +◆ interrupted/);
		await picker.press('down', 'right', 'd');
		await expect.poll(picker.screen).not.toContain('◆');
		expect(await home.json(['list', 'is:interrupted'])).toEqual([]);
	});

	test('a key pins and unpins, and asks before dropping the only copy', async () => {
		const home = createHome();
		const session = named(home, 'precious', 5);
		const picker = await openPicker(home);
		await picker.press('f3');
		await picker.waitFor(/precious +pinned/);
		fs.rmSync(session.path);
		await picker.refresh();
		await picker.press('f3');
		await picker.waitFor('the only copy');
		await picker.press('enter');
		expect(await home.json(['list'])).toMatchObject([{state: 'closed', pinned: true}]);
		await picker.press('f3', 'down', 'enter');
		expect(await home.json(['list'])).toEqual([]);
	});
});

describe('keys', () => {
	const three = () => {
		const home = withClaude(createHome());
		for (const [index, name] of ['alpha', 'beta', 'gamma'].entries()) {
			named(home, name, index + 1);
		}

		return home;
	};

	test('ctrl+j moves down, and ctrl+k up where there is nothing to delete', async () => {
		const picker = await openPicker(three());
		await picker.press('ctrl+j', 'ctrl+j', 'ctrl+k');
		await expect.poll(() => selected(picker.screen())).toContain('beta');
		await picker.type('gamma rays');
		await picker.press('alt+left', 'ctrl+k');
		await picker.waitFor(/❯ gamma +1 match/);
		expect(picker.outcome).toBeUndefined();
	});

	test('? opens the help of the view on an empty query, and is text otherwise', async () => {
		const picker = await openPicker(three(), {rows: 70});
		await picker.press('?');
		expect(await picker.waitFor('Restore the interrupted')).not.toContain('next prompt');
		await picker.press('?', 'ctrl+o', '?');
		expect(await picker.waitFor('Go to the next prompt')).not.toContain('Restore the interrupted');
		await picker.press('esc', 'esc', 'a', '?');
		await picker.waitFor(/❯ a\?[^]*ctrl\+_ help/);
	});

	test('Enter in the help runs the selected action', async () => {
		const picker = await openPicker(three());
		await picker.press('?', '/', ...'never expires', 'enter', 'enter');
		await picker.waitFor(/alpha +pinned/);
	});

	test('pin and rename need neither a function key nor Alt', async () => {
		const picker = await openPicker(three());
		await picker.press('right', 'p');
		await picker.waitFor(/alpha +pinned/);
		await picker.press('right', 'r');
		await picker.waitFor('enter rename');
	});

	test('80x24 has a line a session, and keys show the preview and bring the second line back', async () => {
		const home = createHome();
		for (let number = 1; number <= 25; number++) {
			named(home, `number-${number}`, number);
		}

		const picker = await openPicker(home, {columns: 80, rows: 24});
		const count = () => picker.screen().match(/^ [❯ ] number-/gm)?.length;
		await expect.poll(count).toBe(19);
		await picker.press('ctrl+v');
		await picker.waitFor('Done.');
		expect(count()).toBe(11);
		await picker.press('ctrl+v', 'ctrl+]');
		await expect.poll(count).toBe(10);
	});

	test('a session on one line shows its project, and in a search its match', async () => {
		const home = createHome();
		new Transcript(home).prompt('Press the apples before the frost comes, and bottle them').reply('Done.').name('cider').leave().save();
		const picker = await openPicker(home, {columns: 80, rows: 24});
		expect(selected(picker.screen())).toMatch(/cider +app +\w+$/);
		await picker.type('frost');
		await expect.poll(() => selected(picker.screen())).toMatch(/cider .* ….*frost comes/);
	});

	test('the help has one entry for renaming', async () => {
		const picker = await openPicker(three(), {rows: 70});
		await picker.press('?');
		const screen = await picker.waitFor('Restore the interrupted');
		expect(screen.match(/Rename/g)).toHaveLength(1);
	});

	test('tab or right completes a filter and its values, and otherwise tab changes the view', async () => {
		const picker = await openPicker(three());
		await picker.type('-is');
		await picker.waitFor('tab complete');
		await picker.press('tab', 'h', 'e', 'right');
		await picker.waitFor(/❯ -is:headless +3 matches/);
		await picker.type('proj\t\t');
		await picker.waitFor(/❯ -is:headless project:app +3 matches/);
		await picker.press('tab');
		await picker.waitFor('tab learned');
	});

	test('the wheel and a click act on the row that they are over', async () => {
		const picker = await openPicker(three());
		await picker.waitFor('Done.');
		await picker.send('\u001B[<0;5;8M');
		await expect.poll(() => selected(picker.screen())).toContain('gamma');
		await picker.send('\u001B[M`%%');
		await expect.poll(() => selected(picker.screen())).toContain('beta');
		expect(picker.outcome).toBeUndefined();
	});

	test('a rebound key works, shows in the footer, and is taken from the action that had it', async () => {
		const picker = await openPicker(three(), {keys: {read: 'ctrl+t', quit: []}});
		expect(await picker.waitFor('ctrl+t read')).not.toContain('fork');
		await picker.press('ctrl+t');
		await picker.waitFor('esc back');
		await picker.press('ctrl+c');
		expect(picker.outcome).toEqual({kind: 'quit'});
	});

	test('Esc from a note that a query found returns to the query', async () => {
		const picker = await openPicker(createHome().stage('recorded-memory'), {query: 'british'});
		await picker.press('tab', 'enter');
		await picker.waitFor('- its agent');
		await picker.press('esc', 'e');
		await picker.waitFor('❯ britishe');
	});
});

describe('choosing', () => {
	test('Enter typed ahead of the results takes the best match for the query', async () => {
		const picker = await openPicker(withClaude(createHome().stage('recorded-sessions')));
		await picker.type('distroless');
		await picker.press('enter');
		expect(picker.outcome.request.session.id).toBe(recordedId('before-clear'));
	});

	test('a fork asks for a name', async () => {
		const home = withClaude(createHome());
		named(home, 'first', 5);
		const picker = await openPicker(home);
		await picker.press('ctrl+t');
		await picker.type('second try');
		await picker.press('enter');
		expect(picker.outcome).toMatchObject({kind: 'resume', request: {fork: true, name: 'second try'}});
	});

	test('a session that is open offers a fork first', async () => {
		const home = withClaude(createHome());
		writePidFile(named(home, 'in-use', 5));
		const picker = await openPicker(home);
		await picker.waitFor('enter fork or resume…');
		await picker.press('enter');
		await picker.waitFor('“in-use” is already open');
		await picker.press('enter', 'enter');
		expect(picker.outcome.request).toMatchObject({fork: true, name: 'in-use (fork)'});
	});

	test('for a directory that is gone, no unlikely place is the default, a typo keeps its text, and tab completes', async () => {
		const home = withClaude(createHome());
		fs.rmdirSync(named(home, 'homeless', 5).cwd);
		const picker = await openPicker(home);
		await picker.press('enter');
		await picker.waitFor('~/work/app does not exist');
		await picker.press('enter');
		await picker.waitFor('Choose a place, or type a path.');
		await picker.type('~/wox');
		await picker.press('enter');
		await picker.waitFor('~/wox is not a directory');
		await picker.press('enter', 'backspace', 'tab');
		await picker.waitFor('Path: ~/work/');
		expect(picker.outcome).toBeUndefined();
		await picker.press('enter');
		await expect.poll(() => picker.outcome?.request.cwd).toBe(home.at('work'));
	});

	test('a missing claude is reported without leaving the picker', async () => {
		const home = createHome();
		process.env.CCMUSTER_CLAUDE = home.at('bin/absent');
		named(home, 'stuck', 5);
		const picker = await openPicker(home);
		await picker.press('enter');
		await picker.waitFor('✗ CCMUSTER_CLAUDE names');
		expect(picker.outcome).toBeUndefined();
	});

	test('marked sessions open together, across queries', async () => {
		const home = createHome();
		const sessions = [named(home, 'alpha', 5), named(home, 'beta', 6), named(home, 'gamma', 7)];
		const picker = await openPicker(home);
		await picker.press('ctrl+x');
		await picker.type('gamma');
		await picker.press('ctrl+x');
		await picker.waitFor('enter open 2 marked');
		await picker.press('enter');
		expect(picker.outcome.sessions.map(({id}) => id)).toEqual([sessions[0].id, sessions[2].id]);
	});

	test('the restore checklist opens what is ticked', async () => {
		const home = createHome();
		named(home, 'left', 1);
		endSession(home, 'first', {at: minutesAgo(10), isKilled: true});
		endSession(home, 'second', {at: minutesAgo(20), isKilled: true});
		const picker = await openPicker(home);
		await picker.press('ctrl+r', 'space');
		await picker.waitFor(/\[ ] first[^]*\[✓] second/);
		await picker.press('enter');
		expect(picker.outcome.sessions.map(({name}) => name)).toEqual(['second']);
	});
});

describe('the reader', () => {
	test('every recorded session opens at the reply that was searched for', async () => {
		const picker = await openPicker(createHome().stage('recorded-sessions'));
		for (const {id, assistantPhrase} of recorded.filter(session => session.assistantPhrase)) {
			await picker.type(`${id} "${assistantPhrase}"`);
			await picker.press('ctrl+o');
			const screen = await picker.waitFor('esc back');
			expect(screen.replaceAll(/[\s▌❯]+/g, ' ')).toContain(assistantPhrase);
			await picker.press('esc', 'esc');
			await picker.waitFor('esc quit');
		}
	});

	test('a match in a run opens the run, Esc returns to the list, and - leads to its session', async () => {
		const picker = await openPicker(withClaude(createHome().stage('recorded-sessions')), {query: 'dotenv'});
		await picker.press('ctrl+o');
		await picker.waitFor(/› general-purpose[^]*no dotenv loader[^]*esc back/);
		await picker.press('esc');
		await picker.waitFor('❯ dotenv');
		await picker.press('ctrl+o', '-');
		await picker.waitFor(/The scan is finished[^]*esc back/);
		await picker.press('g', 'j', 'right');
		await picker.waitFor('› general-purpose');
		await picker.press('enter');
		expect(picker.outcome.request.session.id).toBe(recordedId('subagent'));
	});

	test('/ finds text inside saved output, says when there is none, and y copies', async () => {
		const picker = await openPicker(createHome().stage('recorded-sessions'), {query: 'monolith'});
		await picker.press('ctrl+o', 'y');
		expect(picker.copied).toEqual(['It is a small Express monolith with one cart module.']);
		await picker.press('/', ...'ture-019999', 'enter');
		await picker.waitFor('fixture-019999 ok');
		await picker.press('/', ...'zzzqqq', 'enter');
		await picker.waitFor('No match for “zzzqqq”');
	});

	test('new turns appear as they are written', async () => {
		const home = createHome();
		const session = new Transcript(home).prompt('Start').reply('Started.').save();
		const picker = await openPicker(home);
		await picker.press('ctrl+o');
		await picker.waitFor(/Started[^]*esc back/);
		session.prompt('Go on').reply('Going on.').save();
		await picker.waitFor('Going on.');
	});
});

describe('agents', () => {
	test('a memory hit in the main search opens the note at the match, and one key opens the write', async () => {
		const picker = await openPicker(createHome().stage('recorded-memory'), {query: 'agent:code-reviewer "finance reconciles"'});
		expect(selected(await picker.waitFor('2 matches'))).toMatch(/code-reviewer.*memory/);
		await picker.press('enter');
		await picker.waitFor(/❯.*finance reconciles[^]*ctrl\+o read the turn/);
		await picker.press('ctrl+o');
		await picker.waitFor(/› code-reviewer[^]*Write .*project_rounding/);
	});

	test('the detail draws the cut-off, and links lead to notes and back', async () => {
		const picker = await openPicker(createHome().stage('recorded-memory'), {rows: 50});
		await picker.press('tab');
		await picker.type('agent:test-writer');
		await picker.press('enter');
		await picker.waitFor(/ 200 .*\n.*stops.*\n +201[^]*esc back/);
		await picker.press('esc', 'esc');
		await picker.type('agent:debugger');
		await picker.press('enter', 'j', 'j', 'enter');
		await picker.waitFor('another project holds 5432');
		await picker.press('left');
		await picker.waitFor('Recent runs');
	});

	test('an open page follows what an agent writes', async () => {
		const home = createHome().stage('recorded-memory');
		const picker = await openPicker(home, {rows: 50});
		await picker.press('tab');
		await picker.type('agent:debugger');
		await picker.press('enter');
		await picker.waitFor('esc back');
		fs.appendFileSync(home.at('work/shop-api/.claude/agent-memory-local/debugger/MEMORY.md'), '- Redis is on 6380\n');
		await picker.waitFor('Redis is on 6380');
	});

	test('a query goes along from sessions to agents', async () => {
		const picker = await openPicker(createHome().stage('recorded-memory'), {query: 'british'});
		await picker.press('tab');
		await expect.poll(() => selected(picker.screen())).toMatch('docs-writer');
	});
});

test('a row’s second line is never wasted: it has the last words, or the match without an unmatched branch', async () => {
	const home = createHome();
	new Transcript(home, {gitBranch: 'someone/a-long-branch-name'}).prompt('Press the apples').reply('The cider is bottled before the frost.').leave().save();
	const picker = await openPicker(home, {columns: 140, rows: 40});
	await picker.waitFor(/^ {3}someone\/a-long-branch-name · The cider is bottled/m);
	await picker.type('frost');
	await picker.waitFor(/^ {3}The cider is bottled before the frost/m);
});
