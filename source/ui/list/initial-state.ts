import process from 'node:process';
import type {Profile} from '../../basics/profile.js';
import {readNewest} from '../../catalog/read/newest-sessions.js';
import {projectOf} from '../../claude/paths.js';
import {openingListing} from '../../engine/initial-listing.js';
import {peekAtFleet} from '../../fleet/status/fleet.js';
import {fieldOf} from '../field.js';
import type {Size} from '../terminal/terminal.js';
import {questionOf, withListing, type ListState} from './state.js';

export type Opening = {profiles: Profile[]; query: string; isExact: boolean};

/** From a small file that the last refresh left, so that no database is opened before the first frame. */
export function openingState({profiles, query, isExact}: Opening, size: Size): ListState {
	const state: ListState = {
		tab: 'sessions',
		field: fieldOf(query),
		otherField: fieldOf(''),
		results: {},
		isFinal: false,
		isExact,
		project: projectOf(process.cwd()),
		isProjectOnly: false,
		openFolds: [],
		marked: [],
		shownRef: {},
	};
	const {sessions, total} = readNewest(profiles);
	if (sessions.length === 0) {
		return state;
	}

	const listing = openingListing(peekAtFleet(profiles, sessions), questionOf(state), size.height);
	return {...state, ...query === '' && withListing(state, listing, false), fleet: {...listing.fleet, sessions: total}};
}
