// The picker from start to end. The order here is the order of what the user waits for.
import process from 'node:process';
import type {Profile} from '../basics/profile.js';
import {readNewest} from '../catalog/newest.js';
import {projectOf} from '../claude/paths.js';
import {peekAtFleet} from '../fleet/status.js';
import {paletteFor} from '../render/text.js';
import type {Outcome} from './app.js';
import type {Controller} from './controller.js';
import {openingListing} from '../engine/opening.js';
import type {News} from '../engine/protocol.js';
import {geometryOf, isTooSmall} from './frame/geometry.js';
import {queryPart} from './frame/header.js';
import {openingFrame} from './frame/picker.js';
import {initialState, questionOf, withListing, type State} from './state.js';
import {Terminal, terminalSize} from './terminal.js';

export type PickOptions = {profiles: Profile[]; query: string; isExact: boolean; isDemo: boolean; shouldRefresh: boolean; passedOn: string[]};

// Without an indexer nothing says when a process ends or an age turns over.
const unrefreshedPollMilliseconds = 30_000;

export async function pick(options: PickOptions): Promise<Outcome> {
	const {profiles, shouldRefresh, passedOn} = options;
	const palette = paletteFor(process.stdout);
	let controller: Controller | undefined;
	const terminal = new Terminal(() => controller?.app.set({size: terminalSize()}));
	const state = openingState(options);
	if (!isTooSmall(state.size)) {
		terminal.paint(openingFrame(state, palette), {row: 1, column: 1 + queryPart(state).column});
	}

	const missed: News[] = [];
	const tell = (news: News) => {
		if (controller) {
			void controller.notice(news);
		} else {
			missed.push(news);
		}
	};

	const {Workers} = await import('../engine/client.js');
	const workers = new Workers({profiles, shouldRefresh}, tell);
	const poll = shouldRefresh ? undefined : setInterval(tell, unrefreshedPollMilliseconds, {kind: 'refreshed'});
	const startIndexing = () => shouldRefresh ? workers.startIndexer() : tell({kind: 'refreshed'});
	try {
		// With something to show, the cores are first for Ink and the engine. With nothing, the indexer is what is waited for.
		const isEmpty = state.fleet === undefined;
		if (isEmpty) {
			startIndexing();
		}

		void workers.ask('warmUp').catch(() => undefined);
		const {present} = await import('./present.js');
		const shown = await present(state, {terminal, palette, ask: workers.ask, passedOn, hasList: true});
		controller = shown.controller;
		controller.app.set({size: terminalSize()});
		terminal.listen(controller.press);
		for (const news of missed) {
			tell(news);
		}

		if (!isEmpty) {
			setImmediate(startIndexing);
		}

		return await shown.outcome;
	} finally {
		clearInterval(poll);
		terminal.close();
		await workers.stop();
	}
}

/** From a small file that the last refresh left, so that no database is opened before the first frame. */
export function openingState({profiles, query, isExact, isDemo}: Omit<PickOptions, 'shouldRefresh' | 'passedOn'>, size = terminalSize()): State {
	const state = initialState({size, isDemo, isExact, claudeDirs: profiles.map(({claudeDir}) => claudeDir), project: projectOf(process.cwd())}, query);
	const {sessions, total} = readNewest(profiles);
	if (sessions.length === 0) {
		return state;
	}

	const listing = openingListing(peekAtFleet(profiles, sessions), questionOf(state), geometryOf(state).visibleRows + 2);
	const fleet = {...listing.fleet, sessions: total};
	return query === '' ? withListing(state, {...listing, fleet}) : {...state, fleet};
}
