// What release 0.1.0 stored and installed must go on working.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {resolveProfile} from '../../source/config/profile.js';
import {storeProblems} from '../../source/fleet/store-problems.js';
import {fakeClaude, homeTmux} from '../helpers/fleet.js';
import {fixtures} from '../helpers/home.js';
import {releasedIds as ids, upgradedHome} from '../helpers/release.js';
import {runUnit} from '../helpers/units.js';

const read = file => fs.readFileSync(file, 'utf8');

test('the data folder has the name that it had', () => {
	const recorded = fs.readdirSync(path.join(fixtures, 'release-0.1.0/.local/share/ccmuster'));
	expect([path.basename(resolveProfile('/home/dev/.claude').dataDir)]).toEqual(recorded);
});

test('every record opens, and all that its pins kept is found and read', async () => {
	const home = await upgradedHome();
	expect(storeProblems(await home.profile())).toEqual([]);
	const pinned = await home.json(['list', 'is:pinned']);
	expect(pinned.map(({name, pinTrouble}) => pinTrouble ?? name).sort()).toEqual(['daily', 'halves', 'swept', 'weekly']);
	for (const [word, name] of [['ledger', 'swept'], ['rounding', 'swept'], ['reconciliation', 'swept'], ['migration', 'halves'], ['rollback', 'halves']]) {
		expect(await home.json(['search', word]), word).toMatchObject([{id: ids[name]}]);
	}

	expect(await home.run(['show', 'halves'])).toMatchObject({stdout: expect.stringMatching(/Plan the migration.*Write the rollback/s)});
	expect(await home.run(['resume', 'killed', '--print'])).toMatchObject({stdout: expect.stringMatching(/--allowedTools.Read/)});
	const services = await home.json(['service', 'list']);
	expect(services.map(({title, everySeconds}) => [title, everySeconds ?? 0])).toEqual([['weekly', 604_800], ['daily', 86_400], ['Restore at login', 0]]);
});

test('its hook still records, and can be removed', async () => {
	const home = await upgradedHome();
	const {dataDir} = await home.profile();
	const settings = home.at('.claude/settings.json');
	await execa('sh', ['-c', JSON.parse(read(settings)).hooks.SessionStart[0].hooks[0].command], {
		env: {...home.env, CLAUDE_PID: String(process.pid), CLAUDE_CODE_ENTRYPOINT: 'cli'},
		extendEnv: false,
		input: JSON.stringify({session_id: ids.quit, cwd: home.at('work/app'), hook_event_name: 'SessionStart', source: 'resume'}),
	});
	expect(fs.readdirSync(`${dataDir}/journal/runs`)).toContain(`${ids.quit}.${process.pid}.json`);
	await home.run(['hooks', 'remove']);
	expect(read(settings)).toBe('{\n  "model": "opus"\n}\n');
});

test('its login unit still restores', async () => {
	const home = await upgradedHome();
	fakeClaude(home, 'exec cat');
	const {windows} = homeTmux(home);
	expect(await runUnit(home, home.at('.config/systemd/user/ccmuster-restore.service'))).toMatchObject({exitCode: 0});
	expect(await windows()).toContain('swept');
	expect(read(home.at('.claude/projects', home.staged('-home-dev-work-app'), ids.swept, 'tool-results/b1.txt'))).toBe('reconciliation passed\n');
});

test('its launchd job runs when it is due, and not again', async () => {
	const home = await upgradedHome();
	const runs = fakeClaude(home);
	const label = `ccmuster-${ids.daily}`;
	for (let starts = 0; starts < 2; starts++) {
		expect(await runUnit(home, home.at(`Library/LaunchAgents/${label}.plist`), {XPC_SERVICE_NAME: label})).toMatchObject({exitCode: 0});
	}

	expect(runs()).toMatchObject([{args: expect.arrayContaining(['Audit again', ids.daily, '--allowedTools', 'Read'])}]);
});

test('a job that ran just before the upgrade is not sent again, unless by hand from a desktop’s terminal', async () => {
	const home = await upgradedHome();
	const runs = fakeClaude(home);
	const {dataDir} = await home.profile();
	fs.utimesSync(`${dataDir}/services/${ids.weekly}.json`, 1, 1);
	const unit = home.at(`.config/systemd/user/ccmuster-${ids.weekly}.service`);
	expect(await runUnit(home, unit, {INVOCATION_ID: 'a1'})).toMatchObject({exitCode: 0});
	expect(runs()).toEqual([]);
	await runUnit(home, unit, {INVOCATION_ID: 'a1', SYSTEMD_EXEC_PID: String(process.pid)});
	expect(runs()).toHaveLength(1);
});
