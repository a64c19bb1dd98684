import process from 'node:process';
import type {Profile} from '../../config/profile.js';
import {readNewest} from '../../catalog/read/newest-sessions.js';
import {findProjectRoot} from '../../claude/paths.js';
import {initialListing} from '../../engine/initial-listing.js';
import {describeSessions} from '../../fleet/status/fleet.js';
import {createField} from '../field.js';
import type {Size} from '../terminal/terminal.js';
import {getListRequest, withListing, type ListState} from './state.js';

export type PickerOptions = {profiles: Profile[]; query: string; isExact: boolean};

/** The list's first state. Its rows come from a small file that the last refresh wrote, so that no database is opened before the first frame. */
export function initialState({profiles, query, isExact}: PickerOptions, size: Size): ListState {
	const state: ListState = {
		tab: 'sessions',
		field: createField(query),
		otherField: createField(''),
		results: {},
		isFinal: false,
		isExact,
		project: findProjectRoot(process.cwd()),
		isProjectOnly: false,
		openFolds: [],
		marked: [],
		shownRef: {},
	};
	const {sessions, total} = readNewest(profiles);
	if (sessions.length === 0) {
		return state;
	}

	const listing = initialListing(describeSessions(profiles, sessions), getListRequest(state), size.height);
	return {...state, ...query === '' && withListing(state, listing, false), fleet: {...listing.fleet, sessions: total}};
}
