// Claude Code may fail after it seemed to have started.
import {expect, test} from 'vitest';
import {minute} from '../../../source/basics/time.js';
import {openJournal} from '../../../source/fleet/restore/journal.js';
import {watchStartUps} from '../../../source/fleet/terminals/window.js';
import {
	bootedAt, endSession, fakeClaude, homeTmux, offered, touch,
} from '../../helpers/fleet.js';
import {createHome} from '../../helpers/home.js';

test('a pid file that comes just before a failure does not count as running', async () => {
	let looks = 0;
	const listRunning = () => new Set(++looks === 1 ? ['id'] : []);
	const window = {readState: () => ({problem: 'it ended'})};
	const problems = await watchStartUps([{window, launch: {cwd: '/'}, sessionId: 'id'}], listRunning);
	expect([...problems.values()]).toEqual(['it ended']);
});

test('a session whose launch never touched its transcript is offered again, as certain as it was', async () => {
	const home = createHome();
	const [resumed, failed] = ['resumed', 'failed'].map(name => endSession(home, name, {at: bootedAt - minute}));
	fakeClaude(home);
	homeTmux(home);
	expect(await home.json(['restore', '--yes'])).toMatchObject([{outcome: 'opened'}, {outcome: 'opened'}]);
	touch(resumed.leave().save(), Date.now());
	expect(await offered(home)).toEqual({});

	const {dataDir} = await home.profile();
	const {handled, interrupted} = openJournal(dataDir);
	for (const {id} of [resumed, failed]) {
		handled.write(id, {...handled.read(id), at: Date.now() - (3 * minute)});
	}

	expect(await offered(home)).toEqual({failed: 'shutdown'});
	expect(interrupted.keys()).toEqual([failed.id]);
	await home.run(['restore', '--dismiss']);
	expect(await offered(home)).toEqual({});
});
