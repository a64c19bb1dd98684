// Which sessions a restore offers, and which it takes unasked.
import type {Profile} from '../../config/profile.js';
import {findResumeObstacle, planReplay} from '../launch/launch.js';
import {findProfile} from '../status/fleet.js';
import type {FleetSession} from '../types.js';
import {openJournal, markDismissed} from './journal.js';

type RestoreReason = {reason: 'killed' | 'shutdown' | 'pinned'; isCertain: boolean};

/** How many sessions are reopened without asking. Each idle Claude Code takes about 155 MB. */
const defaultRestoreLimit = 12;

/** The sessions that were interrupted or are pinned with `--restore`, each with its `resumePlan`. Certain ones come first, then the latest to end. */
export function restoreCandidates(sessions: FleetSession[], passedOn: string[] = []): FleetSession[] {
	const endedAt = (session: FleetSession) => session.interruption?.endedAt ?? 0;
	return sessions
		.filter(session => session.state === 'interrupted' || (session.state === 'closed' && session.isAlwaysRestored))
		.filter(session => whyNeverRestored(session) === undefined)
		.sort((a, b) => Number(restoreReason(b).isCertain) - Number(restoreReason(a).isCertain) || endedAt(b) - endedAt(a))
		.map(session => withResumePlan(session, passedOn));
}

/** Why a restore never offers this session, in words that fit after “it”. */
export function whyNeverRestored({isHidden, isSupervised, team}: FleetSession): string | undefined {
	if (team?.member !== undefined) {
		return 'is a teammate, and cannot rejoin its team';
	}

	return isSupervised ? 'is run by a service' : (isHidden ? 'is hidden' : undefined);
}

/** Adds to a session what resuming it would do. */
export function withResumePlan(session: FleetSession, passedOn: string[] = []): FleetSession {
	const request = {session, passedOn};
	const isDirectoryGone = session.state !== 'running' && findResumeObstacle(request)?.kind === 'directory-gone';
	return {...session, resumePlan: {...planReplay(request), isDirectoryGone}};
}

export function restoreReason({interruption, isAlwaysRestored}: FleetSession): RestoreReason {
	return interruption && (interruption.isCertain || !isAlwaysRestored) ? interruption : {reason: 'pinned', isCertain: true};
}

/** The candidates that `--yes` takes, and that a checklist ticks. */
export function certainCandidates(candidates: FleetSession[], limit = defaultRestoreLimit): FleetSession[] {
	return candidates.filter(session => restoreReason(session).isCertain && !session.resumePlan?.isDirectoryGone).slice(0, limit);
}

/** Stops offering a session, until it is interrupted again. */
export function dismiss(profiles: Profile[], session: FleetSession): void {
	markDismissed(openJournal(findProfile(profiles, session).dataDir), session);
}
