// The actions that lead from a memory to the runs that used it, and back.
import {UserError} from '../../basics/errors.js';
import type {TranscriptLocation} from '../../memory/writers.js';
import type {App, Binding} from '../app.js';

/** A run's transcript. One that was started with `--agent` is that agent's run, unless `isMainThread` says otherwise. */
type RunReference = {path: string; isMainThread?: boolean};

/** `getRun` finds the run that a view's key acts on. */
export function knewKey<State>(getRun: (state: State) => RunReference | undefined): Binding<State> {
	return {
		action: 'knew',
		keys: ['w'],
		description: 'Show the memory and instructions it was given',
		hint: 'what it knew',
		when: ({state}) => getRun(state) !== undefined,
		run: async ({app, state}) => app.open({view: 'page', subject: {kind: 'knew', ...getRun(state)!}}),
	};
}

export async function openTurn(app: App, {sessionId, path, start = 0}: TranscriptLocation): Promise<void> {
	const session = await app.host.ask('session', sessionId);
	if (session?.path === undefined) {
		throw new UserError('That session’s transcript has been deleted.', '');
	}

	await app.open({view: 'reader', session, path, start});
}
