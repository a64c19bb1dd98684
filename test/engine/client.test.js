// The built engine, in a process of its own.
import process from 'node:process';
import {execa} from 'execa';
import {expect, onTestFinished, test, vi} from 'vitest';
import {Workers} from '../../source/engine/client.js';
import {createHome, root} from '../helpers/home.js';

vi.mock('../../source/basics/programs.js', () => ({programPath: name => `${root}/dist/${name}.js`}));

async function start(onEvent = () => undefined) {
	const workers = new Workers({profiles: [await createHome().profile()], shouldRefresh: false}, onEvent);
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

test('an indexer that is killed is started again, however often', async () => {
	const events = [];
	const workers = await start(({kind}) => events.push(kind));
	workers.startIndexer();
	const killed = [];
	while (killed.length < 4) {
		await expect.poll(() => events).toContain('refreshed');
		// A killed indexer's last event may arrive before the next indexer has started.
		const pid = await vi.waitFor(async () => {
			const {stdout} = await execa('pgrep', ['-P', String(process.pid), '-f', 'dist/indexer']);
			expect(killed).not.toContain(stdout);
			return stdout;
		}, {timeout: 30_000});
		expect(events.splice(0)).not.toContain('failed');
		process.kill(Number(pid), 'SIGKILL');
		killed.push(pid);
	}

	await expect.poll(() => events).toContain('refreshed');
});

test('an indexer that cannot start is given up, with a message', async () => {
	const events = [];
	const workers = await start(event => events.push(event));
	vi.stubEnv('NODE_OPTIONS', '--require=/absent.js');
	workers.startIndexer();
	await expect.poll(() => events).toMatchObject([{kind: 'failed', failure: {message: 'Indexing stopped unexpectedly.'}}]);
});
