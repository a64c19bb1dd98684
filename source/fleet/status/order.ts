// The order of the picker's opening list.
import type {FleetSession} from '../types.js';

export type Section = 'waiting' | 'interrupted' | 'rest';

/** A session and, if it leads a team, the teammates that go under it. */
export type SessionGroup = {section: Section; session: FleetSession; teammates: FleetSession[]};

const sections: Section[] = ['waiting', 'interrupted', 'rest'];

/**
Those that have waited longest come first, then the interrupted, then the rest. Otherwise the given order is kept.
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

	const waitingSince = ({section, session}: SessionGroup) => section === 'waiting' ? session.wait?.since ?? 0 : 0;
	return [...groups.values()].sort((a, b) => sections.indexOf(a.section) - sections.indexOf(b.section) || waitingSince(a) - waitingSince(b));
}

function getSection({wait, state}: FleetSession): Section {
	return wait ? 'waiting' : (state === 'interrupted' ? 'interrupted' : 'rest');
}
