// Ties the state to its sources: keys, news from the indexer, the clock, and the files being read.
import {setTimeout as sleep} from 'node:timers/promises';
import {Dispatcher} from './actions/dispatch.js';
import {App, type Host} from './app.js';
import {refreshed} from './contents.js';
import {failureOf} from '../engine/failure.js';
import type {News} from '../engine/protocol.js';
import {screenParts} from './frame/screen.js';
import type {Key} from './input.js';
import {Lister} from './lister.js';
import {Previewer} from './previewer.js';
import type {State} from './state.js';

const milliseconds = {
	/** A frame waits this long for its preview, so that the two usually come as one. */
	previewPatience: 12,
	/** How often an open transcript is checked for new lines. */
	tail: 200,
};

export type ControllerHost = Omit<Host, 'onChange' | 'onStale'> & {draw: (state: State) => void; fail: (error: unknown) => void};

export class Controller {
	readonly app: App;
	private readonly lister: Lister;
	private readonly previewer: Previewer;
	private readonly dispatcher: Dispatcher;
	private tail: NodeJS.Timeout | undefined;
	private isDue = false;
	private isStopped = false;

	/** Without `hasList` it asks the engine nothing, and serves a screen that stands alone. */
	constructor(state: State, private readonly host: ControllerHost, private readonly hasList = true) {
		this.app = new App(state, {...host, onChange: this.schedule, onStale: async () => this.notice({kind: 'memory'})});
		this.lister = new Lister(this.app);
		this.previewer = new Previewer(this.app);
		this.dispatcher = new Dispatcher(this.app, this.lister);
	}

	readonly press = (key: Key): Promise<void> | undefined => {
		// Several keys may come between two frames, and a pane moves by what it last laid out.
		const screen = this.app.state.screens.at(-1);
		if (this.isDue && screen && screen.kind !== 'checklist') {
			screenParts(this.app.state, screen);
		}

		return this.dispatcher.press(key);
	};

	async notice(news: News): Promise<void> {
		const {app} = this;
		try {
			await this.lister.notice(news);
			for (const content of [app.state.preview, ...app.state.screens].filter(content => content !== undefined && content.kind !== 'checklist')) {
				const change = await refreshed(app, content);
				const renew = <Held extends State['preview'] | State['screens'][number]>(held: Held) => held && 'pane' in held && held.pane === content.pane ? {...held, ...change} : held;
				app.set({preview: renew(app.state.preview), screens: app.state.screens.map(screen => renew(screen))});
			}
		} catch (error) {
			app.set({failure: failureOf(error)});
		}
	}

	stop(): void {
		this.isStopped = true;
		clearInterval(this.tail);
	}

	/** Any number of changes in one turn of the event loop make one frame. */
	readonly schedule = (): void => {
		if (!this.isDue) {
			this.isDue = true;
			setImmediate(() => {
				this.frame().catch(this.host.fail);
			});
		}
	};

	private async frame(): Promise<void> {
		if (this.hasList && !this.isStopped) {
			this.lister.follow();
			const loading = this.previewer.follow();
			await (loading && Promise.race([loading, sleep(milliseconds.previewPatience)]));
		}

		this.isDue = false;
		if (!this.isStopped && (this.hasList || this.app.state.screens.length > 0)) {
			this.host.draw(this.app.state);
			this.followTail();
		}
	}

	private followTail(): void {
		const reader = () => this.app.state.screens.findLast(screen => screen.kind === 'reader')?.pane;
		if (reader()) {
			this.tail ??= setInterval(() => reader()?.poll() && this.schedule(), milliseconds.tail);
		} else {
			clearInterval(this.tail);
			this.tail = undefined;
		}
	}
}
