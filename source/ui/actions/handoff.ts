// Starts a new session from where another stands, or from one of its turns.
import {UserError} from '../../basics/errors.js';
import {runId} from '../../claude/layout.js';
import type {FleetSession} from '../../fleet/types.js';
import {formatAddress} from '../../transcript/address.js';
import type {Binding} from '../app.js';
import type {ReaderState} from '../reader/state.js';

export function handoffKey<State>(keys: string[], getSession: (state: State) => FleetSession | undefined): Binding<State> {
	return {
		action: 'handoff',
		keys,
		description: 'Hand off: start a new session from where this one stands',
		when: ({state}) => getSession(state) !== undefined,
		run: async ({app, state}) => app.open({view: 'draft', draft: await app.host.ask('handoffDraft', getSession(state)!)}),
	};
}

export const handoffTurnKey: Binding<ReaderState> = {
	action: 'handoffTurn',
	keys: ['H'],
	description: 'Hand off: start a new session from the selected turn',
	async run({app, state: {pane, session, run}}) {
		const item = pane.selectedItem();
		if (!item) {
			throw new UserError('There is no turn here.', '');
		}

		const at = formatAddress({run: run && runId(run.path), start: item.kind === 'rewound' ? item.range[0] : item.start});
		await app.open({view: 'draft', draft: await app.host.ask('handoffDraft', session, at)});
	},
};
