import {expect, test} from 'vitest';
import {day} from '../../../source/basics/time.js';
import {describeHome, endSession} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';

const [user, project, remote] = ['.claude/settings.json', 'work/app/.claude/settings.json', '.claude/remote-settings.json'];

test.each([
	['no settings', {}, 30, undefined],
	['a limit for Desktop', {[user]: {desktopSessionCleanupPeriodDays: 90}}, 30, 90],
	['one below the usual limit', {[user]: {desktopSessionCleanupPeriodDays: 7}}, 30, 30],
	['one of zero', {[user]: {desktopSessionCleanupPeriodDays: 0, cleanupPeriodDays: 5}}, 5, undefined],
	['one in a project, where it has no effect', {[project]: {desktopSessionCleanupPeriodDays: 90}}, 30, undefined],
	['an organisation’s limit', {[remote]: {cleanupPeriodDays: 10}, [user]: {cleanupPeriodDays: 99, desktopSessionCleanupPeriodDays: 90}}, 10, 10],
	['an organisation that sets nothing', {[remote]: {}, [user]: {cleanupPeriodDays: 99}}, 99, undefined],
])('the days that a terminal’s and a Desktop session are kept, with %s', async (_case, files, ...days) => {
	const home = createHome();
	for (const [file, values] of Object.entries(files)) {
		home.write(file, JSON.stringify(values));
	}

	endSession(home, 'terminal');
	endSession(home, 'desktop', {entrypoint: 'claude-desktop'});
	const {terminal, desktop} = await describeHome(home);
	expect([terminal, desktop].map(({expiresAt, modifiedAt}) => expiresAt && (expiresAt - modifiedAt) / day)).toEqual(days);
});
