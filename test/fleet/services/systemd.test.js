import {expect, test} from 'vitest';
import {day} from '../../../source/basics/time.js';
import {lastRunStore} from '../../../source/fleet/services/schedule.js';
import {endSession, fakeClaude, homeTmux} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';
import {releasedIds, upgradedHome} from '../../helpers/release.js';
import {startSystemd} from '../../helpers/systemd.js';

/** Version 252 starts the service again after each reload. A release that does not is made to. */
async function reloadThrice(systemd, service, after) {
	const version = await systemd.systemctl('--version');
	for (let reloads = 0; reloads < 3; reloads++) {
		await systemd.systemctl('daemon-reload');
		if (!version.startsWith('systemd 252')) {
			await systemd.systemctl('start', service);
		}

		after = await systemd.waitForRun(service, after);
		expect(await systemd.property(service, 'ExecMainStatus')).toBe('0');
	}
}

test('a weekly job runs once across three reloads and a login, and again when its week is up', async context => {
	const home = createHome();
	const runs = fakeClaude(home);
	const session = endSession(home, 'weekly');
	const service = `ccmuster-${session.id}.service`;
	const prompt = 'Say "hi"; it\'s 100% %h $HOME\nsecond line\\';
	let systemd = await startSystemd(home, context, [service]);
	expect(await home.json(['service', 'add', session.id, '--prompt', prompt, '--every', '7d'])).toMatchObject([{enabled: true}]);
	await reloadThrice(systemd, service, await systemd.waitForRun(service));
	expect(runs()).toMatchObject([{cwd: session.cwd, args: ['-p', prompt, '--resume', session.id]}]);
	expect(await systemd.property(`ccmuster-${session.id}.timer`, 'TimersCalendar')).toContain('*-*-* *:00:00');
	expect(await systemd.property(service, 'After')).toContain('ccmuster-restore.service');

	await systemd.stop();
	systemd = await startSystemd(home, context, [service]);
	const endedAt = await systemd.waitForRun(service);
	expect(runs()).toHaveLength(1);
	expect(await home.json(['service', 'list'])).toMatchObject([{state: 'waiting', lastExitCode: 0}]);

	const aWeekAgo = Date.now() - (7 * day);
	lastRunStore(await home.profile()).write(session.id, {startedAt: aWeekAgo, countsFrom: aWeekAgo});
	await systemd.systemctl('start', service);
	await systemd.waitForRun(service, endedAt);
	expect(runs()).toHaveLength(2);

	await home.run(['service', 'remove', session.id]);
	expect(await systemd.systemctl('list-units', '--all', '--no-legend', 'ccmuster-*')).toBe('');
});

test('so does one that release 0.1.0 installed, and a run by hand still runs', async context => {
	const home = await upgradedHome();
	const runs = fakeClaude(home);
	const name = `ccmuster-${releasedIds.weekly}`;
	const systemd = await startSystemd(home, context, [`${name}.service`]);
	await systemd.systemctl('enable', '--now', `${name}.timer`);
	await reloadThrice(systemd, `${name}.service`, await systemd.waitForRun(`${name}.service`));
	expect(runs()).toMatchObject([{args: ['-p', 'Report again', '--resume', releasedIds.weekly]}]);
	await home.run(['service', 'run', 'weekly']);
	expect(runs()).toHaveLength(2);
});

test('the login unit opens nothing when it is installed, and restores at the next login', async context => {
	const home = createHome();
	fakeClaude(home, 'exec cat');
	const {windows} = homeTmux(home);
	endSession(home, 'quit', {typed: '/exit'});
	endSession(home, 'killed', {isKilled: true});
	const first = await startSystemd(home, context, ['ccmuster-restore.service']);
	expect(await home.json(['service', 'install'])).toMatchObject([{enabled: true}]);
	expect(await first.property('ccmuster-restore.service', 'ActiveState')).toBe('inactive');
	await first.stop();

	const second = await startSystemd(home, context, ['ccmuster-restore.service']);
	await second.waitForRun('ccmuster-restore.service');
	expect(await second.property('ccmuster-restore.service', 'Result')).toBe('success');
	expect(await windows()).toEqual(['killed']);
});
