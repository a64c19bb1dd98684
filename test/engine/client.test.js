// The built engine, in a process of its own.
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test, vi} from 'vitest';
import {Workers} from '../../source/engine/client.js';
import {createHome, root} from '../helpers/home.js';

vi.mock('../../source/basics/programs.js', () => ({programPath: name => `${root}/dist/${name}.js`}));

async function start() {
	const workers = new Workers({profiles: [await createHome().profile()], shouldRefresh: false}, () => undefined);
	onTestFinished(() => {
		vi.useRealTimers();
		vi.unstubAllEnvs();
		return workers.stop();
	});
	return workers;
}

test('a call that gets no answer in a minute fails, and the next starts a new engine', async () => {
	const workers = await start();
	await workers.ask('warmUp');
	const {stdout: pid} = await execa('pgrep', ['-P', String(process.pid), '-f', 'dist/engine']);
	process.kill(Number(pid), 'SIGSTOP');
	vi.useFakeTimers({toFake: ['setInterval', 'clearInterval']});
	const stuck = workers.ask('session', 'absent');
	// The doctor's engine is another, and still answers.
	expect(await workers.ask('counts')).toMatchObject({agents: 0});
	vi.advanceTimersByTime(60_000);
	await expect(stuck).rejects.toThrow('no answer');
	expect(await workers.ask('complete', 'is', 'pin')).toEqual(['pinned']);
});

test('an error keeps the stack that it had in the engine, in source lines', async () => {
	vi.stubEnv('CCMUSTER_DEBUG', '1');
	const workers = await start();
	await expect(workers.ask('detail', {kind: 'agent', key: 'absent'})).rejects.toHaveProperty('stack', expect.stringMatching(/source\/engine\/[\w-]+\.ts:\d+/));
});
