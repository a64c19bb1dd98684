// The picker from start to end. It paints a first frame, then starts the workers, and loads Ink last, which is the slowest.
import process from 'node:process';
import {readConfig} from '../config/config.js';
import type {WorkerEvent} from '../engine/protocol.js';
import {paletteFor} from '../render/text/line.js';
import type {App, PickerOutcome} from './app.js';
import {initialState, type PickerOptions} from './list/initial-state.js';
import {earlyFrame} from './terminal/early-frame.js';
import {isTooSmall, terminalSize, withTerminal} from './terminal/terminal.js';

// With --no-refresh there is no indexer to report changes, so a timer keeps the statuses and ages current.
const pollMilliseconds = 30_000;

export async function pick(options: PickerOptions & {isDemo: boolean; shouldRefresh: boolean; passedOn: string[]}): Promise<PickerOutcome> {
	const {profiles, isDemo, shouldRefresh, passedOn} = options;
	const {keys} = readConfig();
	const palette = paletteFor(process.stdout);
	return withTerminal(async terminal => {
		const state = initialState(options, terminalSize());
		if (!isTooSmall(terminalSize())) {
			terminal.paint(earlyFrame(state, terminalSize(), palette));
		}

		let start: (app: App) => void;
		const started = new Promise<App>(resolve => {
			start = resolve;
		});
		const notifyApp = (event: WorkerEvent) => {
			void started.then(async app => app.refresh(event));
		};

		const {Workers} = await import('../engine/client.js');
		const workers = new Workers({profiles, shouldRefresh}, notifyApp);
		const poll = shouldRefresh ? undefined : setInterval(notifyApp, pollMilliseconds, {kind: 'refreshed'});
		const startIndexing = () => shouldRefresh ? workers.startIndexer() : notifyApp({kind: 'refreshed'});
		try {
			// If there are rows on screen already, the indexer starts after Ink, so as not to slow it. If not, the user is waiting for the indexer.
			if (state.fleet) {
				void started.then(() => setImmediate(startIndexing));
			} else {
				startIndexing();
			}

			void workers.ask('warmUp').catch(() => undefined);
			const {mount} = await import('./ink/mount.js');
			return await mount({view: 'list', state}, {terminal, profiles, palette, keys, passedOn, isDemo, ask: workers.ask, onStart: start!});
		} finally {
			clearInterval(poll);
			terminal.release();
			await workers.stop();
		}
	});
}
