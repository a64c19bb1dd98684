import {restoreReason} from '../../fleet/restore/candidates.js';
import type {FleetSession} from '../../fleet/types.js';
import {isoTime} from '../text/format.js';
import {workJson} from './session.js';

/** A session that `restore` offers. Scripts depend on these names. */
export function candidateJson(session: FleetSession) {
	const {id, name, title, cwd, interruption, resumePlan} = session;
	const {reason, isCertain} = restoreReason(session);
	return {
		id,
		name,
		title,
		cwd,
		reason,
		certain: isCertain,
		endedAt: isoTime(interruption?.endedAt),
		...workJson(session),
		directoryGone: resumePlan?.isDirectoryGone,
		launchKnown: resumePlan?.isLaunchKnown,
		replayed: resumePlan?.replayed,
		withheld: resumePlan?.withheld,
	};
}
