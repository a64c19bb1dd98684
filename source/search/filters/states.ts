// The values of `is:`. A new one needs a row here and a word in docs/search.md.
import type {IndexedState} from '../../catalog/facets.js';
import type {FleetState} from '../../fleet/status/fleet.js';
import {facetTest, idTest, type CardTest, type FilterSources} from './card-tests.js';

type StateTest = (sources: FilterSources) => CardTest;

export const sessionStates = {
	named: ({fleet}) => ({id, name}) => name !== '' || fleet.names.has(id),
	headless: fromIndex('headless'),
	interactive: fromIndex('interactive'),
	background: fromIndex('background'),
	running: fromFleet('running'),
	'needs-you': fromFleet('needs-you'),
	waiting: fromFleet('waiting'),
	busy: fromFleet('busy'),
	idle: fromFleet('idle'),
	interrupted: fromFleet('interrupted'),
	pinned: fromFleet('pinned'),
	expired: fromIndex('expired'),
	failed: fromIndex('failed'),
	hidden: ({isHidden}) => isHidden,
} satisfies Record<string, StateTest>;

export type StateName = keyof typeof sessionStates;

export const stateNames = Object.keys(sessionStates) as StateName[];

/** For a state that the transcript shows. catalog/facets.ts stores these. */
function fromIndex(state: IndexedState): StateTest {
	return ({catalog}) => facetTest(catalog, 'is', value => value === state);
}

/** For a state that can change while the transcript does not. */
function fromFleet(state: FleetState): StateTest {
	return ({fleet}) => idTest(fleet.idsThatAre(state));
}
