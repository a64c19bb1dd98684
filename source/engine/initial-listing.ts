// The list before anything is typed. The first frame makes it from the newest sessions alone, and the engine from all.
import {getOrAdd} from '../basics/maps.js';
import {getSeriesId} from '../catalog/card.js';
import {comparablePath} from '../claude/paths.js';
import {isHousekeeping} from '../claude/records/user-text.js';
import {initialOrder, type SessionGroup} from '../fleet/status/order.js';
import type {FleetSession} from '../fleet/types.js';
import {createDuplicateTitleTest} from '../render/sessions/session-row.js';
import {countFleet} from '../fleet/status/counts.js';
import type {Listing, ListRequest, ListRow} from './protocol.js';

/**
The sessions that need the user come first, then the running, then the earlier. With only earlier ones there are no headings.
Teams and repeated runs fold into one row. Expired sessions and Claude Code's own housekeeping sessions show only in a search.
*/
export function initialListing(fleet: FleetSession[], request: ListRequest, limit: number): Listing {
	const listed = inProject(fleet, request.project).filter(({state, firstPrompt = ''}) => state !== 'expired' && !isHousekeeping(firstPrompt));
	const ordered = initialOrder(listed);
	const groups = new Map<string, SessionGroup[]>();
	for (const group of ordered) {
		getOrAdd(groups, getFoldKey(group) ?? group.session.id, () => []).push(group);
	}

	const sections = [...groups.values()].map(([group]) => group!.section);
	const hasDuplicateTitle = createDuplicateTitleTest([...groups.values()].map(([group]) => group!.session));
	const rows = [...groups].slice(0, limit + 1).flatMap(([key, runs], index): ListRow[] => {
		const {session, teammates} = runs[0]!;
		const heading = sections[0] === 'earlier' || sections[index] === sections[index - 1] ? undefined : sections[index];
		if (runs.length > 1) {
			const isOpen = request.openFolds.includes(key);
			const members = (isOpen ? runs : []).map(run => memberRow(run.session, true));
			return [{type: 'session', key, session, heading, fold: {count: runs.length, isOpen}}, ...members];
		}

		const team = teammates.length > 0 ? {teammates, isOpen: request.openFolds.includes(session.id)} : undefined;
		const members = (team?.isOpen ? teammates : []).map(teammate => memberRow(teammate, false));
		return [{type: 'session', key: session.id, session, heading, team, hasDuplicateTitle: hasDuplicateTitle(session)}, ...members];
	});
	return {
		request,
		rows: rows.slice(0, limit),
		hasMore: rows.length > limit,
		total: ordered.reduce((sum, {teammates}) => sum + 1 + teammates.length, 0),
		isTotalKnown: true,
		terms: [],
		hints: [],
		fleet: fleetCounts(fleet),
	};
}

function memberRow(session: FleetSession, hasDuplicateTitle: boolean): ListRow {
	return {type: 'session', key: session.id, session, hasDuplicateTitle, isInFold: true};
}

/** The runs of one job fold into one row, but for any that is open or pinned, or leads a team. */
function getFoldKey({session, teammates}: SessionGroup): string | undefined {
	return session.state === 'closed' && !session.need && !session.isPinned && teammates.length === 0 ? seriesKey(getSeriesId(session)) : undefined;
}

export function seriesKey(series: number): string | undefined {
	return series === 0 ? undefined : `runs ${series}`;
}

export function inProject<Item extends {project?: string}>(items: Item[], project: string | undefined): Item[] {
	const wanted = project && comparablePath(project);
	return wanted === undefined ? items : items.filter(item => item.project !== undefined && comparablePath(item.project) === wanted);
}

export function fleetCounts(fleet: FleetSession[]): Listing['fleet'] {
	const interrupted = fleet.filter(({state, isHidden}) => state === 'interrupted' && !isHidden);
	const expired = fleet.filter(({state}) => state === 'expired').length;
	const areAllShutDown = interrupted.every(({interruption}) => interruption?.reason === 'shutdown');
	return {sessions: fleet.length - expired, expired, ...countFleet(fleet), areAllShutDown};
}
