// The warning before a launch that would set off a large clean-up, and the one step that prevents it. The terminal and the picker both show it.
import {plural} from '../basics/wording.js';
import {readSession} from '../catalog/load-session.js';
import type {Profile} from '../config/profile.js';
import {pin} from '../fleet/pins/pins.js';
import {describeRetention, findLargeCleanUp, foreverDays, isUserPeriod, setRetention, type CleanUpForecast} from './clean-up.js';

/** A session about to be resumed, or with no `id` a new one. */
export type Launching = {claudeDir: string; cwd?: string; id?: string};

type CleanUpThreat = {
	warning: string;
	/** What to run, for when nobody can be asked. */
	advice: string;
	/** What `keep` does, as a choice to offer. */
	remedy: string;
	/** Returns what it did. */
	keep: () => string;
};

export function findThreats(profiles: Profile[], launches: Launching[]): CleanUpThreat[] {
	return profiles.flatMap(profile => {
		const own = launches.filter(({claudeDir}) => claudeDir === profile.claudeDir);
		const forecast = findLargeCleanUp(profile, own.flatMap(({cwd}) => cwd ?? []), own.flatMap(({id}) => id ?? []));
		return forecast ? describeThreat(profile, forecast) : [];
	});
}

function describeThreat(profile: Profile, {retention, due}: CleanUpForecast): CleanUpThreat {
	const warning = `Once it starts, Claude Code’s clean-up will delete ${plural(due.length, 'session')}, unused for over ${describeRetention(retention)}.`;
	if (isUserPeriod(profile, retention)) {
		return {
			warning,
			advice: 'To keep them, run `ccmuster keep forever` now.',
			remedy: 'Keep sessions for ever',
			keep() {
				setRetention(profile, foreverDays);
				return 'Claude Code now keeps sessions for ever. `ccmuster keep DAYS` sets a limit again.';
			},
		};
	}

	// A project's or a managed setting beats the user's, so only pins can help.
	return {
		warning,
		advice: 'That setting overrides `ccmuster keep`. Raise it, or keep a session with `ccmuster pin`.',
		remedy: 'Pin them',
		keep() {
			const sessions = due.flatMap(id => readSession([profile], id) ?? []);
			for (const session of sessions) {
				pin(profile, session);
			}

			return `Pinned ${plural(sessions.length, 'session')}.`;
		},
	};
}
