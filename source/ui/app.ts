// Holds the state, and is what an action is given to act through.
import type {ResumeRequest} from '../fleet/launch.js';
import type {FleetSession} from '../fleet/types.js';
import type {Ask} from '../engine/client.js';
import type {ChecklistItem, Dialog, Screen, State} from './state.js';
import type {Terminal} from './terminal.js';

/** Resuming is a value that the screen returns. The caller acts on it once the terminal is restored. */
export type Outcome
	= | {kind: 'quit' | 'demo'}
		| {kind: 'resume'; request: ResumeRequest}
		| {kind: 'open'; sessions: FleetSession[]}
		| {kind: 'jump'; pane: string};

export type Host = {
	ask: Ask;
	terminal: Pick<Terminal, 'copy' | 'lend' | 'repaint'>;
	/** For Claude Code. */
	passedOn: string[];
	/** Called after every change of state. */
	onChange: () => void;
	/** Called when an action has changed something on disk. */
	onStale: () => Promise<void>;
	finish: (outcome: Outcome) => void;
};

export class App {
	/** Called when an action stops to ask something, since it needs the next key to go on. */
	onQuestion: (() => void) | undefined;

	constructor(public state: State, readonly host: Host) {}

	set(change: Partial<State>): void {
		this.state = {...this.state, ...change};
		this.host.onChange();
	}

	say(text: string, isError = false): void {
		this.set({message: {text, isError}});
	}

	push(screen: Screen): void {
		this.set({screens: [...this.state.screens, screen]});
	}

	pop(): void {
		const screen = this.state.screens.at(-1);
		if (screen?.kind === 'reader') {
			screen.pane.close();
		}

		this.set({screens: this.state.screens.slice(0, -1)});
	}

	/** Nothing, if the user cancels. */
	async choose<Value>(title: string, text: string, options: Array<[label: string, value: Value]>): Promise<Value | undefined> {
		const index = await this.inDialog<number>(answer => ({kind: 'choice', title, text, options: options.map(([label]) => label), index: 0, answer}));
		return options[index ?? -1]?.[1];
	}

	async prompt(title: string, text: string, field: Extract<Dialog, {kind: 'input'}>['field']): Promise<string | undefined> {
		return this.inDialog(answer => ({kind: 'input', title, text, field, answer}));
	}

	async checklist(title: string, items: ChecklistItem[]): Promise<string[] | undefined> {
		const keys = await new Promise<string[] | undefined>(resolve => {
			this.push({kind: 'checklist', title, items, index: 0, answer: resolve});
			this.onQuestion?.();
		});
		this.pop();
		return keys;
	}

	private async inDialog<Answer>(dialogFor: (answer: (answer: Answer | undefined) => void) => Dialog): Promise<Answer | undefined> {
		const answer = await new Promise<Answer | undefined>(resolve => {
			this.set({dialog: dialogFor(resolve)});
			this.onQuestion?.();
		});
		this.set({dialog: undefined});
		return answer;
	}
}
