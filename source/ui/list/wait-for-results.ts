// Holds a key back until the rows for the current query have arrived.
import {UserError} from '../../basics/errors.js';
import type {Binding} from '../app.js';
import type {Key} from '../terminal/decoder.js';
import {computeLayout} from './layout.js';
import {hasCurrentResults, currentListing, selectedIndex, type List, type ListState} from './state.js';

const searchTimeoutMilliseconds = 10_000;

/** Makes bindings wait for the search. Someone who quickly types "webhook" and Enter means the best match for that, not for "web". */
export function afterResults(bindings: Array<Binding<ListState>>): Array<Binding<ListState>> {
	return bindings.map(binding => ({
		...binding,
		// eslint-disable-next-line @typescript-eslint/promise-function-async -- Without a promise the next key need not wait.
		run: (list, key) => isReady(list) ? binding.run(list, key) : waitForResults(list).then(async () => runIfStillApplies(binding, list, key)),
	}));
}

export async function waitForResults(list: List): Promise<void> {
	await list.until(({failure}) => isReady(list) || failure !== undefined, AbortSignal.timeout(searchTimeoutMilliseconds));
	if (!hasCurrentResults(list.state)) {
		throw new UserError('The search has not finished, so that key did nothing.', '');
	}
}

/** Checks `when` again: the binding was chosen for the row that was selected before the new results arrived. */
async function runIfStillApplies(binding: Binding<ListState>, list: List, key: Key): Promise<void> {
	if (binding.when?.(list) === false) {
		throw new UserError('The selection changed, so that key did nothing.', '');
	}

	await binding.run(list, key);
}

/** Whether the rows belong to the query, and are loaded far enough for a page down. */
function isReady(list: List): boolean {
	if (!hasCurrentResults(list.state)) {
		return false;
	}

	const {rows, hasMore} = currentListing(list.state)!;
	const {screenful} = computeLayout(list.state, list.app.state.size);
	return !hasMore || selectedIndex(list.state) + screenful < rows.length;
}
