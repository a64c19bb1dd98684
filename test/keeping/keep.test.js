import fs from 'node:fs';
import {expect, test} from 'vitest';
import {fakeClaude} from '../helpers/fleet.js';
import {createHome} from '../helpers/home.js';
import {openTerminal} from '../helpers/terminal.js';
import {read, writeOldSessions} from './helpers.js';

const settings = '.claude/settings.json';

async function dueFindings(home) {
	const findings = await home.json(['doctor']);
	return findings.filter(({check}) => check === 'sessions-due');
}

test('with no argument it says what is due, leaving out pins and Desktop sessions', async () => {
	const home = createHome();
	const [pinned] = writeOldSessions(home, 3, 40);
	writeOldSessions(home, 1, 40, {entrypoint: 'claude-desktop'});
	writeOldSessions(home, 1, 26);
	await home.run(['pin', pinned.id]);
	expect(await home.json(['keep'])).toEqual([{days: 30, source: null, due: 2}]);
	expect(await home.run(['keep'])).toMatchObject({stdout: expect.stringMatching(/30 days \(the default\).*2 sessions:.*Chapter [12].*within a week: 1 more/s)});
});

test.each([
	[undefined, '{\n  "cleanupPeriodDays": 90\n}\n'],
	['\uFEFF{\r\n\t"model":   "opus"\r\n}', '\uFEFF{\r\n\t"model":   "opus",\r\n\t"cleanupPeriodDays": 90\r\n}'],
	['{"env":{"cleanupPeriodDays":"1"},"cleanupPeriodDays" : 45 ,"a":[ ]}', '{"env":{"cleanupPeriodDays":"1"},"cleanupPeriodDays" : 90 ,"a":[ ]}'],
	['{"cleanupPeriodDays": 0}', '{"cleanupPeriodDays": 90}'],
])('raising it needs no --yes, and leaves every other byte of %j', async (before, after) => {
	const home = createHome();
	if (before !== undefined) {
		home.write(settings, before);
	}

	expect(await home.json(['keep', '90'])).toMatchObject([{days: 90, source: home.at(settings), due: 0}]);
	expect(read(home.at(settings))).toBe(after);
});

test('it writes no value that Claude Code rejects, and leaves a file that it cannot edit safely', async () => {
	const home = createHome();
	for (const value of ['0', '-1', '3650.5', '1e3', 'never', '9007199254740993']) {
		expect(await home.run(['keep', '--yes', '--', value])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('whole number')});
	}

	expect(fs.existsSync(home.at(settings))).toBe(false);
	for (const text of ['{"a": 1,}', '{"cleanupPeriodDays": 5, "cleanupPeriodDays": 6}']) {
		home.write(settings, text);
		expect(await home.run(['keep', 'forever'])).toMatchObject({exitCode: 2, stderr: expect.stringContaining('left as it is')});
		expect(read(home.at(settings))).toBe(text);
	}
});

test('lowering it says what will go, and needs --yes', async () => {
	const home = createHome();
	writeOldSessions(home, 2, 10);
	const listed = expect.stringMatching(/deletes 2 sessions:.*Chapter/s);
	expect(await home.run(['keep', '7'])).toMatchObject({exitCode: 2, stderr: listed});
	expect(await home.run(['keep', '7', '--dry-run', '--yes'])).toMatchObject({exitCode: 0, stdout: listed});
	expect(fs.existsSync(home.at(settings))).toBe(false);
	expect(await home.json(['keep', '7', '--yes'])).toMatchObject([{days: 7, due: 2}]);
});

test('after a month away, doctor and resume warn; the daily trickle is only a note', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const [recent] = writeOldSessions(home, 20, 1);
	writeOldSessions(home, 8, 31);
	expect(await dueFindings(home)).toMatchObject([{severity: 'note'}]);
	expect(await home.run(['resume', recent.id])).toMatchObject({stderr: expect.not.stringContaining('clean-up')});

	writeOldSessions(home, 5, 40);
	expect(await dueFindings(home)).toMatchObject([{severity: 'warning', message: expect.stringContaining('13 sessions')}]);
	const warning = expect.stringMatching(/delete 13 sessions.*ccmuster keep forever/);
	const marker = home.write('.claude/.last-cleanup', '');
	expect(await home.run(['resume', recent.id])).toMatchObject({stderr: expect.not.stringContaining('clean-up')});
	fs.utimesSync(marker, new Date(), new Date(Date.now() + (365 * 86_400_000)));
	expect(await home.run(['resume', recent.id])).toMatchObject({exitCode: 0, stderr: warning});
	expect(runs()).toHaveLength(3);
});

test('doctor warns of a project whose short period endangers the others, and of a value that voids the settings', async () => {
	const home = createHome();
	writeOldSessions(home, 2, 10);
	writeOldSessions(home, 1, 0, {cwd: home.at('work/scratch')});
	const path = home.write('work/scratch/.claude/settings.json', '{"cleanupPeriodDays": 1}');
	expect(await dueFindings(home)).toMatchObject([{severity: 'warning', path, message: expect.stringContaining('2 sessions of other projects')}]);
	fs.rmSync(path);
	home.write(settings, '{"cleanupPeriodDays": 0}');
	expect(await dueFindings(home)).toMatchObject([{severity: 'warning', message: expect.stringContaining('ignores this whole file')}]);
});

test('at a terminal, one key keeps them: by the setting, or by pins where a project overrides that', async () => {
	const home = createHome();
	const runs = fakeClaude(home);
	const [session] = writeOldSessions(home, 6, 40);
	const terminal = await openTerminal(home);
	const answer = async (offer, key, status) => {
		await terminal.run(`clear; ccmuster resume ${session.id}; echo "status $?"`);
		await terminal.waitUntilGone(/status \d/);
		await terminal.waitFor(offer);
		await terminal.press(key);
		await terminal.waitFor(`status ${status}`);
	};

	await answer('[k] Keep sessions', 'Escape', 130);
	await answer('[k] Keep sessions', 'c', 0);
	expect([runs().length, fs.existsSync(home.at(settings))]).toEqual([1, false]);
	await answer('[k] Keep sessions', 'k', 0);
	expect(JSON.parse(read(home.at(settings)))).toEqual({cleanupPeriodDays: 99_999});

	home.write('work/app/.claude/settings.json', '{"cleanupPeriodDays": 7}');
	await answer('[k] Pin them', 'k', 0);
	expect(await home.json(['list', 'is:pinned'])).toHaveLength(5);
});

test('lowering it counts the Desktop sessions that the user’s other setting lets go', async () => {
	const home = createHome();
	home.write(settings, '{"cleanupPeriodDays": 90, "desktopSessionCleanupPeriodDays": 10}');
	writeOldSessions(home, 1, 40, {entrypoint: 'claude-desktop'});
	expect(await home.json(['keep', '20', '--dry-run'])).toMatchObject([{days: 20, due: 1}]);
});
