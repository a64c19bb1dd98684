import {UserError} from '../../basics/errors.js';
import type {FleetSession} from '../../fleet/types.js';
import type {Binding} from '../app.js';

/** `keys` is a parameter because the list and the reader have different keys to spare. */
export function changesKey<State>(keys: string[], getSession: (state: State) => FleetSession | undefined): Binding<State> {
	return {
		action: 'changes',
		keys,
		description: 'Show the session’s changed files and commits',
		hint: ({state}) => getSession(state)?.path && 'changes',
		async run({app, state}) {
			const session = getSession(state);
			if (!session) {
				throw new UserError('Select a session first.', '');
			}

			await app.open({view: 'changes', session});
		},
	};
}
