// The order of the picker's opening list.
import type {FleetSession, Need} from '../types.js';

export type Section = 'needs-you' | 'running' | 'earlier';

/** A session and, if it leads a team, the teammates that go under it. */
export type SessionGroup = {section: Section; session: FleetSession; teammates: FleetSession[]};

const sections: Section[] = ['needs-you', 'running', 'earlier'];
const mostPressingFirst: Array<Need['kind']> = ['permission', 'answer', 'failed', 'unfinished', 'unseen'];

/**
Sorts sessions into their sections. Those that need the user go by kind and then by the longest wait. Running ones go by when they began,
so that they keep their places from turn to turn. The rest keep the given order, after the interrupted.
Hidden and archived sessions are left out. A teammate whose lead is not shown stands by itself.
*/
export function initialOrder(sessions: FleetSession[]): SessionGroup[] {
	const shown = sessions.filter(({isHidden, isArchived}) => !isHidden && !isArchived);
	const leads = new Map(shown.filter(({id, team}) => team?.lead === id).map(session => [session.id, session]));
	const groups = new Map<string, SessionGroup>();
	for (const session of shown) {
		const lead = leads.get(session.team?.lead ?? '') ?? session;
		const group = groups.get(lead.id) ?? {section: getSection(lead), session: lead, teammates: []};
		groups.set(lead.id, group);
		if (session !== lead) {
			group.teammates.push(session);
		}
	}

	return [...groups.values()].sort((a, b) => sections.indexOf(a.section) - sections.indexOf(b.section) || compareInSection(a.session, b.session));
}

function getSection({need, process}: FleetSession): Section {
	return need ? 'needs-you' : (process ? 'running' : 'earlier');
}

function compareInSection(a: FleetSession, b: FleetSession): number {
	if (a.need && b.need) {
		return mostPressingFirst.indexOf(a.need.kind) - mostPressingFirst.indexOf(b.need.kind) || (a.need.since ?? 0) - (b.need.since ?? 0);
	}

	return a.process ? (b.startedAt ?? 0) - (a.startedAt ?? 0) : Number(b.state === 'interrupted') - Number(a.state === 'interrupted');
}
