// What Enter, a double click and the reading key do to the selected row.
import {markTurnSeen, resume, resumeHint, withFreshSession} from '../actions/session.js';
import {setFold} from './folds.js';
import {viewRequestFor} from './rows.js';
import {hasNoSessions, selectedRow, type List} from './state.js';

/** What Enter does just now, and what the footer calls that. */
export function getEnterAction(list: List): {hint: string; run: () => void | Promise<void>} | undefined {
	const {app, state} = list;
	const row = selectedRow(state);
	if (state.marked.length > 0) {
		const run = () => {
			list.set({marked: []});
			app.host.finish({kind: 'open', sessions: state.marked});
		};

		return {hint: `open ${state.marked.length} marked`, run};
	}

	if (!row) {
		return hasNoSessions(state) && !app.host.isDemo ? {hint: 'try the demo', run: () => app.host.finish({kind: 'demo'})} : undefined;
	}

	const fold = 'fold' in row ? row.fold : undefined;
	if (fold) {
		return {hint: fold.isOpen ? 'collapse' : 'expand', run: () => setFold(list, !fold.isOpen)};
	}

	if (row.type !== 'session') {
		const hint = row.type === 'agent' ? `open ${row.match ? 'note' : 'agent'}` : `show ${row.type === 'change' ? 'the diff' : 'details'}`;
		return {hint, run: async () => readRow(list)};
	}

	const {session} = row;
	return session.state === 'expired'
		? {hint: 'show prompts', run: async () => readRow(list)}
		: {hint: resumeHint(session), run: async () => withFreshSession(app, session, async session => resume(app, {session}))};
}

export async function readRow({app, state}: List): Promise<void> {
	const row = selectedRow(state);
	await (row && app.open(viewRequestFor(row, state)));
	await (row?.type === 'session' && markTurnSeen(app, row.session));
}
