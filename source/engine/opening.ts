// The list before anything is typed. The first frame makes it from the newest sessions alone, and the engine from all.
import {seriesOf} from '../catalog/card.js';
import {comparablePath} from '../claude/paths.js';
import {isHousekeeping} from '../claude/user-text.js';
import type {FleetSession} from '../fleet/types.js';
import {namesakesAmong} from '../render/session-row.js';
import type {Listing, Question, Row} from './protocol.js';

/** Interrupted sessions come first. Repeated runs fold, and what is expired or machine-made waits for a query. */
export function openingListing(fleet: FleetSession[], question: Question, limit: number): Listing {
	const listed = inProject(fleet, question.project).filter(({state, isHidden, isArchived, firstPrompt = ''}) => state !== 'expired' && !isHidden && !isArchived && !isHousekeeping(firstPrompt));
	const groups = new Map<string, FleetSession[]>();
	for (const session of [...listed.filter(({state}) => state === 'interrupted'), ...listed.filter(({state}) => state !== 'interrupted')]) {
		const key = foldKey(session) ?? session.id;
		groups.set(key, groups.get(key) ?? []);
		groups.get(key)!.push(session);
	}

	const hasNamesake = namesakesAmong([...groups.values()].map(([session]) => session!));
	const rows = [...groups].slice(0, limit + 1).flatMap(([key, [newest, ...older]]): Row[] => {
		const session = newest!;
		if (older.length === 0) {
			return [{type: 'session', key: session.id, session, hasNamesake: hasNamesake(session)}];
		}

		const isOpen = question.openFolds.includes(key);
		const members = (isOpen ? [session, ...older] : []).map((session): Row => ({type: 'session', key: session.id, session, hasNamesake: true, isInFold: true}));
		return [{type: 'session', key, session, fold: {count: older.length + 1, isOpen}}, ...members];
	});
	return {
		question, rows: rows.slice(0, limit), hasMore: rows.length > limit, total: listed.length, isTotalKnown: true, terms: [], hints: [], fleet: fleetCounts(fleet),
	};
}

/** The runs of one job fold into one row, but for any that is open or pinned. */
export function foldKey(session: FleetSession): string | undefined {
	return session.state === 'closed' && !session.isPinned ? seriesKey(seriesOf(session)) : undefined;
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
	return {sessions: fleet.length - expired, expired, interrupted: interrupted.length, areAllShutDown: interrupted.every(({interruption}) => interruption?.reason === 'shutdown')};
}
