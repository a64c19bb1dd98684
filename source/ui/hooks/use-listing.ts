import type {Screen} from '../app.js';
import {hasCurrentResults, currentListing, getListRequest, selectedIndex, withListing, type ListState} from '../list/state.js';
import {useLoad} from './use-load.js';
import {useStore} from './use-store.js';

// The counts on the tabs take every agent and every check, which on a large fleet is seconds of work. The other tabs do that work anyway.
const countsRestFactor = 500;

/** Loads the rows for the current query, and more of them as needed to reach a screenful past the selection. */
export function useListing(screen: Screen<ListState>, screenful: number): void {
	const {app} = screen;
	const state = useStore(screen);
	const request = getListRequest(state);
	const [selected, fetched] = hasCurrentResults(state) ? [selectedIndex(state), currentListing(state)!.rows.length] : [0, 0];
	let limit = screenful + 2;
	while (limit < Math.max(selected + screenful + 2, fetched)) {
		limit *= 2;
	}

	useLoad(JSON.stringify([request, limit]), async signal => {
		const isFinal = app.state.isIndexed;
		try {
			const listing = await app.host.ask('list', request, limit);
			if (listing && !signal.aborted) {
				screen.set(withListing(screen.state, listing, isFinal));
			}
		} catch (error) {
			screen.set({failure: app.recordFailure(error)});
		}
	});

	// The counts are loaded once the index is complete. A failure is ignored: that tab shows it when it is opened.
	useLoad(state.isFinal && state.tab, async () => {
		if (screen.state.isFinal && !app.state.progress) {
			screen.set({counts: await app.host.ask('counts').catch(() => undefined)});
		}
	}, state.tab === 'sessions' ? countsRestFactor : 0);
}
