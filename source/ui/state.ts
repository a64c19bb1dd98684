// All that the screen is drawn from, and the pure changes to its list.
import type {Progress} from '../catalog/catalog.js';
import type {FleetSession} from '../fleet/types.js';
import type {Highlighter, Line} from '../render/text.js';
import type {Summary} from '../transcript/summary.js';
import type {Counts, Failure, Listing, Question, Row, View} from '../engine/protocol.js';
import {fieldOf, type Field} from './field.js';
import type {Page} from './page.js';
import type {Reader, Run} from './reader/reader.js';
import type {Size} from './terminal.js';

export type List = {
	field: Field;
	listing?: Listing;
	/** The selection is the first row until there is a key. */
	selectedKey?: string;
	/** The first row on screen. */
	top: number;
};

/** A transcript: a session's own, or one of its runs. */
export type Transcript = {kind: 'reader'; pane: Reader; session: FleetSession; run?: Run & {summary?: Summary}};

export type Content = Transcript | {kind: 'page'; pane: Page};

export type ChecklistItem = {key: string; label: Line; detail: Line; isTicked: boolean};

/** What `n` looks for, and how the status line names it. */
export type Sought = {words: string; highlighter: Highlighter};

/** Something that covers the list. `finding` is the field of `/` while it is being typed. */
export type Screen
	= | (Content & {finding?: Field; sought?: Sought})
		| {kind: 'checklist'; title: string; items: ChecklistItem[]; index: number; answer: (keys: string[] | undefined) => void};

export type Dialog = {title: string; text: string} & (
	| {kind: 'choice'; options: string[]; index: number; answer: (index: number | undefined) => void}
	| {kind: 'input'; field: Field; answer: (text: string | undefined) => void}
);

export type State = {
	size: Size;
	now: number;
	isDemo: boolean;
	isExact: boolean;
	claudeDirs: string[];
	/** The project of the directory that we were started in. */
	project: string;
	isProjectOnly: boolean;
	view: View;
	lists: Record<View, List>;
	openFolds: string[];
	marked: FleetSession[];
	fleet?: Listing['fleet'];
	counts?: Counts;
	/** Whether the index has caught up with the disk since we started. */
	isIndexed: boolean;
	progress?: Progress;
	failure?: Failure;
	/** Stands in for the key hints until the next key. */
	message?: {text: string; isError?: boolean};
	preview?: Content & {key: string};
	screens: Screen[];
	dialog?: Dialog;
};

export function initialState(given: Pick<State, 'size' | 'isDemo' | 'isExact' | 'claudeDirs' | 'project'>, query = ''): State {
	const list = (text: string) => ({field: fieldOf(text), top: 0});
	return {
		...given,
		now: Date.now(),
		isProjectOnly: false,
		view: 'sessions',
		lists: {sessions: list(query), agents: list(''), doctor: list('')},
		openFolds: [],
		marked: [],
		isIndexed: false,
		screens: [],
	};
}

export function currentList({lists, view}: State): List {
	return lists[view];
}

export function questionOf(state: State): Question {
	const {view, isExact, openFolds} = state;
	return {view, text: currentList(state).field.text, isExact, project: state.isProjectOnly ? state.project : undefined, openFolds};
}

/** Whether the rows on screen belong to what is typed. */
export function isAnswered(state: State): boolean {
	return JSON.stringify(currentList(state).listing?.question) === JSON.stringify(questionOf(state));
}

/** Whether the index agrees with the disk, as far as the indexer has said. */
export function isCaughtUp({isIndexed, progress}: State): boolean {
	return isIndexed && !progress;
}

export function selectedIndex({listing, selectedKey}: List): number {
	return Math.max(0, listing?.rows.findIndex(({key}) => key === selectedKey) ?? 0);
}

export function selectedRow(state: State): Row | undefined {
	const list = currentList(state);
	return list.listing?.rows[selectedIndex(list)];
}

/** The session that a key would act on: the one being read, or the selected one. */
export function currentSession(state: State): FleetSession | undefined {
	const subject = state.screens.at(-1) ?? selectedRow(state);
	return subject && 'session' in subject ? subject.session : undefined;
}

export function withList(state: State, change: Partial<List>, view = state.view): State {
	return {...state, lists: {...state.lists, [view]: {...state.lists[view], ...change}}};
}

export function withSelection(state: State, index: number): State {
	const rows = currentList(state).listing?.rows ?? [];
	return withList(state, {selectedKey: rows[Math.min(rows.length - 1, Math.max(0, index))]?.key});
}

/** A new query selects its best row. A change on disk leaves the selection on the same thing, in the same place on screen. */
export function withListing(state: State, listing: Listing): State {
	const {view, text, project} = listing.question;
	const list = state.lists[view];
	const earlier = list.listing?.question;
	const isSameQuery = earlier?.text === text && earlier.project === project;
	const before = selectedIndex(list);
	const found = listing.rows.findIndex(({key}) => key === list.selectedKey);
	const index = isSameQuery ? (found === -1 ? Math.min(before, listing.rows.length - 1) : found) : 0;
	// Until the index has caught up, a selection that nobody has moved stays on the newest.
	const isAnchored = state.isIndexed || (isSameQuery && list.selectedKey !== undefined);
	const top = isSameQuery && list.top > 0 ? Math.max(0, list.top + index - before) : 0;
	return withList({...state, fleet: listing.fleet}, {listing, top, selectedKey: isAnchored ? listing.rows[index]?.key : undefined}, view);
}

/** A query goes along between sessions and agents, since both answer "who knows about that?". */
export function withView(state: State, view: View): State {
	const isShared = view !== 'doctor' && state.view !== 'doctor';
	return withList({...state, view}, isShared ? {field: currentList(state).field} : {});
}

export function withTopScreen(state: State, change: Partial<Screen>): State {
	const screen = {...state.screens.at(-1), ...change};
	return {...state, screens: state.screens.with(-1, screen as Screen)};
}

/** The first of `count` rows to show, moved no more than it takes to show the selected one. */
export function scrolledTo(index: number, top: number, count: number, visible: number): number {
	return Math.max(0, Math.min(Math.max(top, index - visible + 1), index, count - visible));
}
