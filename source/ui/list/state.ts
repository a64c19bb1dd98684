// The state of the list, and the pure changes to it. The early frame uses these too, so nothing here loads React.
import type {TabCounts, SerializedError, Listing, ListRequest, ListRow, Tab} from '../../engine/protocol.js';
import type {FleetSession} from '../../fleet/types.js';
import type {Screen} from '../app.js';
import type {VisibleRows} from '../components/rows.js';
import type {Field} from '../field.js';

export type List = Screen<ListState>;

export type ListState = {
	tab: Tab;
	field: Field;
	/** The doctor's filter while another tab is shown, and their shared query while the doctor is. */
	otherField: Field;
	/** Each tab's latest rows. Without a `selectedKey`, the first row is selected. */
	results: Partial<Record<Tab, {listing: Listing; selectedKey?: string}>>;
	/** Whether the rows were asked for after the index had caught up. */
	isFinal: boolean;
	failure?: SerializedError;
	isExact: boolean;
	/** The project of the directory that we were started in. */
	project: string;
	isProjectOnly: boolean;
	openFolds: string[];
	marked: FleetSession[];
	fleet?: Listing['fleet'];
	counts?: TabCounts;
	/** Completions for the filter that is being typed, and the text that they were found for. */
	completions?: {text: string; words: string[]};
	/** The user's choices for the preview and for one-line rows. While they are undefined, the terminal's size decides. */
	hasPreview?: boolean;
	isCompact?: boolean;
	preview?: {subject: string; rowKey: string; screen?: Screen};
	shownRef: {current?: VisibleRows};
};

export function getListRequest({tab, field, isExact, isProjectOnly, project, openFolds}: ListState): ListRequest {
	return {view: tab, text: field.text, isExact, project: isProjectOnly ? project : undefined, openFolds};
}

export function currentListing({results, tab}: ListState): Listing | undefined {
	return results[tab]?.listing;
}

/** Whether the rows on screen belong to what is typed. */
export function hasCurrentResults(state: ListState): boolean {
	return JSON.stringify(currentListing(state)?.request) === JSON.stringify(getListRequest(state));
}

export function selectedIndex({results, tab}: Pick<ListState, 'results' | 'tab'>): number {
	const result = results[tab];
	return Math.max(0, result?.listing.rows.findIndex(({key}) => key === result.selectedKey) ?? 0);
}

export function selectedRow(state: ListState): ListRow | undefined {
	return currentListing(state)?.rows[selectedIndex(state)];
}

export function selectedSession(state: ListState): FleetSession | undefined {
	const row = selectedRow(state);
	return row?.type === 'session' ? row.session : undefined;
}

export function withSelection({results, tab}: ListState, index: number): Partial<ListState> {
	const listing = results[tab]?.listing;
	const selectedKey = listing?.rows[Math.min(listing.rows.length - 1, Math.max(0, index))]?.key;
	return listing ? {results: {...results, [tab]: {listing, selectedKey}}} : {};
}

/** A new query selects its best row. A change on disk leaves the selection on the same thing. */
export function withListing({results, isFinal: wasFinal}: ListState, listing: Listing, isFinal: boolean): Partial<ListState> {
	const {view: tab, text, project} = listing.request;
	const previous = results[tab];
	const isSameQuery = previous?.listing.request.text === text && previous.listing.request.project === project;
	const found = listing.rows.findIndex(({key}) => key === previous?.selectedKey);
	const kept = found === -1 ? Math.min(selectedIndex({results, tab}), listing.rows.length - 1) : found;
	// Until the index has caught up, a selection that nobody has moved stays on the first row.
	const isAnchored = isFinal || (isSameQuery && previous.selectedKey !== undefined);
	const selectedKey = isAnchored ? listing.rows[isSameQuery ? kept : 0]?.key : undefined;
	return {results: {...results, [tab]: {listing, selectedKey}}, fleet: listing.fleet, failure: undefined, isFinal: wasFinal || isFinal};
}

/** Switches tab. Sessions, Agents and Learned share one query, since all answer "who knows about that?". Doctor has its own. */
export function withTab(state: ListState, tab: Tab): Partial<ListState> {
	const isShared = tab !== 'doctor' && state.tab !== 'doctor';
	return {tab, preview: undefined, ...!isShared && {field: state.otherField, otherField: state.field}};
}

export function hasNoSessions({isFinal, fleet, tab}: ListState): boolean {
	return isFinal && tab === 'sessions' && fleet?.sessions === 0 && fleet.expired === 0;
}
