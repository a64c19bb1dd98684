// What release 0.2.0 stored and installed must go on working. The fixture's README says what was done to each session.
import fs from 'node:fs';
import process from 'node:process';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {storeProblems} from '../../source/fleet/store-problems.js';
import {reboundKeys} from '../../source/ui/keys.js';
import {views} from '../../source/ui/views/index.js';
import {fakeClaude, homeTmux} from '../helpers/fleet.js';
import {releasedIds as ids, upgradedHome} from '../helpers/release.js';
import {runUnit} from '../helpers/units.js';

const actions = `
	accept back briefing changes copyCommand copyMessage copyWhole cursorEnd cursorLeft cursorRight cursorStart deleteLeft
	deleteRight deleteToEnd deleteToStart deleteWord dismiss down edit expand export fold fork halfDown halfUp help hide knew mark
	markAll nextMatch nextPrompt nextView outline pageDown pageUp parent pin previousMatch previousPrompt previousView quit read
	redraw rename restore scrollDown scrollUp search select suspend toEnd toStart toggleCompact toggleLayout togglePreview
	toggleProject toggleThinking toggleTools undo up wordLeft wordRight
`.trim().split(/\s+/);

const read = file => fs.readFileSync(file, 'utf8');
const titles = rows => rows.map(({title}) => title).sort();

test('every record opens, and all that its pins kept is found and read', async () => {
	const home = await upgradedHome('0.2.0');
	expect(storeProblems(await home.profile())).toEqual([]);
	const pinned = await home.json(['list', 'is:pinned']);
	expect(pinned.map(({name, pinTrouble}) => pinTrouble ?? name).sort()).toEqual(['daily', 'halves', 'swept', 'weekly']);
	for (const [word, name] of [['ledger', 'swept'], ['migration', 'halves'], ['rollback', 'halves']]) {
		expect(await home.json(['search', word]), word).toMatchObject([{id: ids[name]}]);
	}

	expect(await home.run(['show', 'halves'])).toMatchObject({stdout: expect.stringMatching(/Plan the migration.*Write the rollback/s)});
	const services = await home.json(['service', 'list']);
	expect(services.map(({title, everySeconds}) => [title, everySeconds ?? 0])).toEqual([['weekly', 604_800], ['daily', 86_400], ['Restore at login', 0]]);
});

test('its names, hidden sessions, launch flags and configuration still apply', async () => {
	const home = await upgradedHome('0.2.0');
	expect(titles(await home.json(['list']))).toEqual(['daily', 'halves', 'import clean-up', 'killed', 'swept', 'weekly']);
	expect(titles(await home.json(['list', 'is:hidden']))).toEqual(['hidden', 'scratch']);
	expect(await home.run(['resume', 'killed', '--print'])).toMatchObject({stdout: expect.stringContaining('--allowedTools Read --effort low')});
});

test('the keys setting takes every action that it had', () => {
	expect([...reboundKeys(Object.fromEntries(actions.map(action => [action, []])), views).keys()]).toEqual(actions);
});

test('its hook still records, and can be removed', async () => {
	const home = await upgradedHome('0.2.0');
	const {dataDir} = await home.profile();
	const settings = home.at('.claude/settings.json');
	await execa('sh', ['-c', JSON.parse(read(settings)).hooks.SessionStart[0].hooks[0].command], {
		env: {...home.env, CLAUDE_PID: String(process.pid), CLAUDE_CODE_ENTRYPOINT: 'cli'},
		extendEnv: false,
		input: JSON.stringify({session_id: ids.halves, cwd: home.at('work/app'), hook_event_name: 'SessionStart', source: 'resume'}),
	});
	expect(fs.readdirSync(`${dataDir}/journal/runs`)).toContain(`${ids.halves}.${process.pid}.json`);
	await home.run(['hooks', 'remove']);
	expect(read(settings)).toBe('{\n  "model": "opus"\n}\n');
});

test('its login unit still restores in tmux, and puts a swept session back', async () => {
	const home = await upgradedHome('0.2.0');
	fakeClaude(home, 'exec cat');
	const {windows} = homeTmux(home);
	expect(await runUnit(home, home.at('.config/systemd/user/ccmuster-restore.service'))).toMatchObject({exitCode: 0});
	expect(await windows()).toContain('swept');
	expect(read(home.at('.claude/projects', home.staged('-home-dev-work-app'), ids.swept, 'tool-results/b1.txt'))).toBe('reconciliation passed\n');
});

test('its launchd job runs when it is due, and not again', async () => {
	const home = await upgradedHome('0.2.0');
	const runs = fakeClaude(home);
	const label = `ccmuster-${ids.daily}`;
	for (let starts = 0; starts < 2; starts++) {
		expect(await runUnit(home, home.at(`Library/LaunchAgents/${label}.plist`), {XPC_SERVICE_NAME: label})).toMatchObject({exitCode: 0});
	}

	expect(runs()).toMatchObject([{args: expect.arrayContaining(['Audit again', ids.daily, '--allowedTools', 'Read'])}]);
});

test('its systemd job is sent again once a week has passed since the run that it recorded', async () => {
	const home = await upgradedHome('0.2.0');
	const runs = fakeClaude(home);
	const {dataDir} = await home.profile();
	const {startedAt} = JSON.parse(read(`${dataDir}/last-runs/${ids.weekly}.json`));
	const runAfter = async days => {
		const clock = home.write('clock.cjs', `const {now} = Date, ahead = ${startedAt + (days * 86_400_000)} - now(); Date.now = () => now() + ahead;`);
		await runUnit(home, home.at(`.config/systemd/user/ccmuster-${ids.weekly}.service`), {INVOCATION_ID: 'a1', NODE_OPTIONS: `--require ${clock}`});
		return runs().length;
	};

	expect([await runAfter(6), await runAfter(8)]).toEqual([0, 1]);
});
