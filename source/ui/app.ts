// The picker is a stack of screens. Each is an open view with a state of its own, and the top one gets the keys.
import type {ComponentType} from 'react';
import type {Profile} from '../config/profile.js';
import type {Progress} from '../catalog/catalog.js';
import type {Ask} from '../engine/client.js';
import {serializeError} from '../engine/failure.js';
import type {SerializedError, WorkerEvent} from '../engine/protocol.js';
import type {ResumeRequest} from '../fleet/launch/launch.js';
import type {Draft} from '../fleet/launch/new-session.js';
import type {FleetSession} from '../fleet/types.js';
import type {Palette} from '../render/text/line.js';
import {Store} from './store.js';
import type {Key} from './terminal/decoder.js';
import type {Size, Terminal} from './terminal/terminal.js';

/** What each view is opened with, by its name. A view's own file adds its entry. */
export interface Requests {}

export type ViewRequest = {[Name in keyof Requests]: {view: Name} & Requests[Name]}[keyof Requests];

export type View<Request, State> = {
	/** The view's name in the help and in docs/keys.md. */
	title: string;
	/** Where the view is drawn. By default it covers the screen below it. */
	placement?: 'dialog' | 'footer';
	/** Whether typing goes to the `field` of its state. Letters are then not keys. */
	takesText?: boolean;
	/** The bindings, under their headings in the help. The first binding that applies gets the key. */
	keys: Record<string, Array<Binding<State>>>;
	/** In a view that takes no text, gets the characters that are not keys of a binding. */
	onText?: (screen: Screen<State>, text: string) => Promise<void>;
	/** Loads the view's first state. `size` is a close guess at the room that it will get. */
	open: (request: Request, setting: {app: App; size: Size; isPreview: boolean}) => State | Promise<State>;
	/** Runs when something has changed on disk. */
	refresh?: (screen: Screen<State>) => Promise<void>;
	Component: ComponentType<ScreenProps<State>>;
	/** Draws the view as a preview beside the list. */
	Preview?: ComponentType<ScreenProps<State>>;
};

export type ScreenProps<State> = {readonly screen: Screen<State>};

export type Binding<State> = {
	/** The binding's name in the `keys` setting. */
	action: string;
	keys: string[];
	description: string;
	/** The word for it in the footer. Without one, it is listed only in the help. */
	hint?: string | ((screen: Screen<State>) => string | false | undefined);
	/** Lists it in the row's menu, where `letter` runs it. It is left out while its label is false. */
	menu?: {letter: string; label: string | ((screen: Screen<State>) => string | false | undefined)};
	/** While this is false, the key goes to the next binding. */
	when?: (screen: Screen<State>) => boolean;
	/** No further key is read while its promise is pending. What it throws is shown in the footer. */
	run: (screen: Screen<State>, key: Key) => void | Promise<void>;
};

/** Resuming is a value that the picker returns. The caller acts on it once the terminal is restored. */
export type PickerOutcome
	= | {kind: 'quit' | 'demo'}
		| {kind: 'resume'; request: ResumeRequest}
		| {kind: 'start'; draft: Draft}
		| {kind: 'open'; sessions: FleetSession[]; layout?: string}
		| {kind: 'jump'; pane: string};

/** What the picker needs from outside. Tests supply their own. */
export type Host = {
	views: Record<keyof Requests, View<any, any>>;
	profiles: Profile[];
	ask: Ask;
	terminal: Pick<Terminal, 'copy' | 'lend' | 'suspend' | 'repaint' | 'placeCursor' | 'setTitle' | 'notify'>;
	palette: Palette;
	/** The keys of the actions that the user has rebound. */
	keys: Map<string, string[]>;
	/** Extra arguments for Claude Code. */
	passedOn: string[];
	isDemo: boolean;
	/** Ends the picker. With --stay, what is to be opened is opened at once, and the picker goes on. */
	finish: (outcome: PickerOutcome) => void;
};

type AppState = {
	size: Size;
	screens: Screen[];
	/** Goes up whenever something may have changed on disk. */
	revision: number;
	/** The same, but not for the indexer's routine looks at the disk, which follow every turn of every session. */
	majorRevision: number;
	/** The time that ages are counted from. */
	now: number;
	/** Whether the index has caught up with the disk since we started. */
	isIndexed: boolean;
	progress?: Progress;
	failure?: SerializedError;
	/** Functions that each undo one change and return a message that says so. The latest is last. */
	undoSteps: Array<() => Promise<string>>;
	/** Shown in the footer in place of the key hints, until the next key. */
	message?: {text: string; isError: boolean};
};

export class App extends Store<AppState> {
	/** The stack traces of the errors that were shown. CCMUSTER_DEBUG prints them at exit. */
	readonly stacks = new Set<string>();
	/** The action that the last key ran. Typing clears it. */
	lastAction: string | undefined;
	/** With --stay, a session that is being opened. No key is read until it is, so that a second Enter cannot open it twice. */
	launching: Promise<void> | undefined;

	constructor(readonly host: Host, size: Size) {
		super({size, screens: [], revision: 0, majorRevision: 0, now: Date.now(), isIndexed: false, undoSteps: []});
	}

	async open(request: ViewRequest): Promise<void> {
		const screen = await this.load(request);
		this.set({screens: [...this.state.screens, screen]});
	}

	/** Makes a screen without showing it. With a size, it is a preview of that size. */
	async load(request: ViewRequest, previewSize?: Size): Promise<Screen> {
		const view = this.host.views[request.view];
		const size = previewSize ?? {width: this.state.size.width - 2, height: this.state.size.height - 5};
		const {revision} = this.state;
		return new Screen(this, view, await view.open(request, {app: this, size, isPreview: previewSize !== undefined}), revision);
	}

	back(): void {
		if (this.state.screens.length > 1) {
			this.set({screens: this.state.screens.slice(0, -1)});
		} else {
			this.host.finish({kind: 'quit'});
		}
	}

	say(text: string, isError = false): void {
		this.set({message: {text, isError}});
	}

	readonly report = (error: unknown): void => {
		const {message, hint} = this.recordFailure(error);
		this.say(`${message} ${hint}`.trim(), true);
	};

	recordFailure(error: unknown): SerializedError {
		const failure = serializeError(error);
		this.stacks.add(failure.stack ?? failure.message);
		return failure;
	}

	/** Makes the engine drop its caches, so that its next answer comes from the disk. */
	async invalidateEngine(): Promise<void> {
		await this.host.ask('noticeChange', this.state.isIndexed && !this.state.progress);
	}

	/** Handles an event from a worker, and makes every screen reload. Call it with no event after changing something on disk. */
	async refresh(event?: WorkerEvent): Promise<void> {
		if (event?.kind === 'failed') {
			this.set({failure: event.failure, progress: undefined});
			return;
		}

		if (event?.kind === 'exporting') {
			this.say(`Exporting… ${Math.floor(event.share * 100)}%`);
			return;
		}

		const isRoutine = event?.kind === 'status' || (event?.kind === 'refreshed' && this.state.isIndexed && !this.state.progress);
		if (event?.kind === 'progress') {
			this.set({progress: event.progress});
		} else if (event?.kind === 'refreshed') {
			this.set({isIndexed: true, progress: undefined, failure: undefined});
		}

		// A failure is ignored here, because the list's own request will fail too and show it.
		await this.invalidateEngine().catch(() => undefined);
		this.set({revision: this.state.revision + 1, majorRevision: this.state.majorRevision + Number(!isRoutine), now: Date.now()});
	}
}

export class Screen<State = any> extends Store<State> {
	/** `revision` is the app's when the state was last loaded. */
	constructor(readonly app: App, readonly view: View<any, State>, state: State, public revision: number) {
		super(state);
	}
}
