// Holds a key back until the rows answer what was typed.
import {UserError} from '../../basics/errors.js';
import type {Binding, Screen} from '../app.js';
import type {Key} from '../terminal/decoder.js';
import {computeLayout} from './layout.js';
import {hasCurrentResults, currentListing, selectedIndex, type ListState} from './state.js';

type List = Screen<ListState>;

const searchTimeoutMilliseconds = 10_000;

/** Someone who types a query and Enter without looking means the best match for it, not for what was on screen. */
export function afterResults(bindings: Array<Binding<ListState>>): Array<Binding<ListState>> {
	const wait = async (list: List) => {
		await list.until(({failure}) => isReady(list) || failure !== undefined, AbortSignal.timeout(searchTimeoutMilliseconds));
		if (!hasCurrentResults(list.state)) {
			throw new UserError('The search has not finished, so that key did nothing.', '');
		}
	};

	return bindings.map(binding => ({
		...binding,
		// eslint-disable-next-line @typescript-eslint/promise-function-async -- Without a promise the next key need not wait.
		run: (list, key) => isReady(list) ? binding.run(list, key) : wait(list).then(async () => runIfStillApplies(binding, list, key)),
	}));
}

/** The key was given to this binding for a row that the answer may have replaced. */
async function runIfStillApplies(binding: Binding<ListState>, list: List, key: Key): Promise<void> {
	if (binding.when?.(list) === false) {
		throw new UserError('The selection changed, so that key did nothing.', '');
	}

	await binding.run(list, key);
}

function isReady(list: List): boolean {
	const listing = currentListing(list.state);
	return hasCurrentResults(list.state) && (!listing!.hasMore || selectedIndex(list.state) + computeLayout(list.state, list.app.state.size).screenful < listing!.rows.length);
}
