import type {FleetSession} from '../types.js';

/** Each is the number of rows that `list` gives for that filter, so a session that needs the user may also count as running. */
export type FleetCounts = {needsYou: number; running: number; interrupted: number};

/** The states of the sessions that count. */
export const countedStates = ['running', 'waiting', 'interrupted'] as const;

export function countFleet(sessions: FleetSession[]): FleetCounts {
	const shown = sessions.filter(({isHidden, isArchived}) => !isHidden && !isArchived);
	return {
		needsYou: shown.filter(({need}) => need).length,
		running: shown.filter(({state}) => state === 'running').length,
		interrupted: shown.filter(({state}) => state === 'interrupted').length,
	};
}
