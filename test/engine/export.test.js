// Long exports, in the built engine's own process.
import fs from 'node:fs';
import {expect, onTestFinished, test, vi} from 'vitest';
import {Workers} from '../../source/engine/client.js';
import {createHome, root} from '../helpers/home.js';
import {Transcript} from '../helpers/transcript.js';

vi.mock('../../source/basics/programs.js', () => ({programPath: name => `${root}/dist/${name}.js`}));

/** The engine's clock runs fast, so that it reports progress after every message. */
async function startExport(onProgress) {
	const home = createHome();
	const transcript = new Transcript(home).name('long');
	for (let turn = 1; turn <= 200; turn++) {
		transcript.prompt(`Question ${turn}`).reply(`Answer ${turn}`);
	}

	transcript.save();
	await home.run(['index']);
	fs.mkdirSync(home.at('out'));
	// It also waits two milliseconds, so that the test can act in the middle.
	const clock = 'let now = 0; performance.now = () => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2); return now += 1000; };';
	vi.stubEnv('NODE_OPTIONS', `--require ${home.write('clock.cjs', clock)}`);
	const workers = new Workers({profiles: [await home.profile()], shouldRefresh: false}, event => event.kind === 'exporting' && onProgress(event.share));
	onTestFinished(() => {
		vi.useRealTimers();
		vi.unstubAllEnvs();
		return workers.stop();
	});
	const session = await workers.ask('session', transcript.id);
	vi.useFakeTimers({toFake: ['setInterval', 'clearInterval']});
	return {home, workers, exported: workers.ask('exportSession', session, {destination: home.at('out')})};
}

test('an export that reports progress outlasts the minute after which an engine is restarted', async () => {
	const shares = [];
	const {exported} = await startExport(share => {
		shares.push(share);
		vi.advanceTimersByTime(10_000);
	});
	const {path} = await exported;
	expect(fs.readFileSync(path, 'utf8')).toContain('Answer 200');
	expect(shares.length).toBeGreaterThan(6);
	expect(shares).toEqual(shares.toSorted((a, b) => a - b));
	expect(shares.at(-1)).toBeCloseTo(1, 1);
});

test('quitting in the middle of an export leaves nothing in the folder', async () => {
	let reportProgress;
	const isUnderWay = new Promise(resolve => {
		reportProgress = resolve;
	});
	const {home, workers} = await startExport(share => share > 0.05 && reportProgress());
	await isUnderWay;
	await workers.stop();
	expect(fs.readdirSync(home.at('out'))).toEqual([]);
});
