// The picker from start to end. It paints a first frame, then starts the workers, and loads Ink last, which is the slowest.
import process from 'node:process';
import {attempt} from '../basics/errors.js';
import {readConfig} from '../config/config.js';
import type {WorkerEvent} from '../engine/protocol.js';
import {paletteFor} from '../render/text/line.js';
import {tmux} from '../fleet/tmux.js';
import type {App, PickerOutcome} from './app.js';
import {initialState, type PickerOptions} from './list/initial-state.js';
import type {ListState} from './list/state.js';
import {NeedsWatcher} from './needs-watcher.js';
import {earlyFrame} from './terminal/early-frame.js';
import {isTooSmall, terminalSize, withTerminal} from './terminal/terminal.js';

// With --no-refresh there is no indexer to report changes, so a timer keeps the statuses and ages current.
const pollMilliseconds = 30_000;

export type PickerSettings = PickerOptions & {
	isDemo: boolean;
	shouldRefresh: boolean;
	passedOn: string[];
	/** With this, the picker stays open, and ends only when the user quits. */
	actWhileOpen?: (outcome: PickerOutcome, app: App) => Promise<void>;
};

export async function pick(options: PickerSettings): Promise<PickerOutcome> {
	const {profiles, isDemo, shouldRefresh, passedOn, actWhileOpen} = options;
	const {keys, notify} = readConfig();
	const palette = paletteFor(process.stdout);
	return withTerminal(async terminal => {
		const state = initialState(options, terminalSize());
		const paintEarly = (shown: ListState) => {
			if (!isTooSmall(terminalSize())) {
				terminal.paint(earlyFrame(shown, terminalSize(), palette));
			}
		};

		paintEarly(state);

		let start: (app: App) => void;
		const started = new Promise<App>(resolve => {
			start = resolve;
		});
		let needs: NeedsWatcher | undefined;
		const notifyApp = (event: WorkerEvent) => {
			void started.then(async app => {
				needs ??= new NeedsWatcher(app, notify && actWhileOpen !== undefined);
				await app.refresh(event);
				await (event.kind === 'refreshed' && needs.check());
			});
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
			if (actWhileOpen && process.env.TMUX_PANE) {
				announcePane(process.env.TMUX_PANE);
			}

			const {mount} = await import('./ink/mount.js');
			const host = {terminal, profiles, palette, keys, passedOn, isDemo, actWhileOpen, ask: workers.ask};
			return await mount({view: 'list', state}, {...host, onStart: start!, onTypedAhead: app => paintEarly(app.state.screens[0]!.state as ListState)});
		} finally {
			clearInterval(poll);
			needs?.stop();
			terminal.release();
			await workers.stop();
		}
	});
}

/** Keeps our pane's id in the tmux option `@ccmuster` while we run, so that a key in tmux.conf can come back to it. */
function announcePane(pane: string): void {
	attempt(() => tmux('set-option', '-g', '@ccmuster', pane));
	process.once('exit', () => {
		// A picker that was started later may have taken the option over.
		attempt(() => tmux('if-shell', '-F', `#{==:#{@ccmuster},${pane}}`, 'set-option -gu @ccmuster'));
	});
}
