// What Claude Code's next clean-up would delete. It needs no index, because it is asked before every launch.
import path from 'node:path';
import {realPath, statIfExists} from '../basics/files.js';
import {day} from '../basics/time.js';
import {formatPath, plural} from '../basics/wording.js';
import {listSessionTranscripts, projectsFolder} from '../claude/layout.js';
import {readLastRecords} from '../claude/records/last-records.js';
import {readFirstMessage} from '../claude/records/session-marks.js';
import {editUserSettings} from '../claude/state/edit-settings.js';
import {setTopLevel} from '../claude/state/json-edit.js';
import {
	findCleanUpBlocker, getDesktopRetention, getRetention, parseSettings, readSettings, userSettingsPath, type Retention, type SettingsLayer,
} from '../claude/state/settings.js';
import type {Profile} from '../config/profile.js';
import {expiryWarning} from '../fleet/pins/expiry.js';
import {pinStore} from '../fleet/pins/pins.js';
import {removeLeftoversIn} from './files.js';

export type CleanUpForecast = {
	retention: Retention;
	/** A settings file that Claude Code rejects. While there is one, it cleans up nothing. */
	blocker?: {path: string; reason: string};
	/** The ids of the sessions that the next clean-up would delete, the most recently used first. */
	due: string[];
	/** How many more become due within a week. */
	dueSoon: number;
	/** More than the few that come of age each day. */
	isLarge: boolean;
};

/** What `keep forever` writes: 273 years. Claude Code has no value for "never", and rejects the whole settings file for 0 or -1. */
export const foreverDays = 99_999;

// With daily use the clean-up runs daily, so nothing is overdue by more than a long weekend.
const longOverdue = 3 * day;
const manyOverdue = 5;
const fewestToWarnOf = 3;

/** `layers` are the settings of the launch that would clean up. Its period applies to every project. */
export function forecastCleanUp(profile: Profile, layers: SettingsLayer[], spared: string[] = [], now = Date.now()): CleanUpForecast {
	const retention = getRetention(layers);
	const blocker = findCleanUpBlocker(layers);
	const safe = new Set([...pinStore(profile).keys(), ...spared]);
	const transcripts = blocker ? [] : listSessionTranscripts(projectsFolder(profile.claudeDir));
	const overdueBy = new Map<string, number>();
	// Of a session in two folders, the newer copy comes last and decides.
	for (const {path: transcript, sessionId, stats} of transcripts.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)) {
		const age = now - stats.mtimeMs;
		const isAtRisk = !safe.has(sessionId!) && age > (retention.days * day) - expiryWarning;
		overdueBy.set(sessionId!, isAtRisk ? age - (readRetentionDays(transcript, layers) * day) : Number.NEGATIVE_INFINITY);
	}

	const count = (limit: number) => [...overdueBy.values()].filter(time => time > limit).length;
	const due = [...overdueBy].filter(([, time]) => time > 0).map(([id]) => id).reverse();
	const isLarge = count(longOverdue) >= manyOverdue || (due.length >= fewestToWarnOf && due.length * 2 >= overdueBy.size);
	return {retention, blocker, due, dueSoon: count(-expiryWarning) - due.length, isLarge};
}

/** The large clean-up that a launch in one of these directories would set off, if any. `resumed` are the sessions that the launch makes fresh. */
export function findLargeCleanUp(profile: Profile, directories: string[], resumed: string[], now = Date.now()): CleanUpForecast | undefined {
	// Claude Code cleans up at most once a day. A marker from a clock that ran ahead is no promise of that.
	const sinceLast = now - (statIfExists(path.join(profile.claudeDir, '.last-cleanup'))?.mtimeMs ?? 0);
	if (sinceLast >= 0 && sinceLast < day) {
		return undefined;
	}

	const [strictest] = [...new Set(directories)]
		.map(directory => readSettings(profile.claudeDir, directory))
		.filter(layers => !findCleanUpBlocker(layers))
		.sort((a, b) => getRetention(a).days - getRetention(b).days);
	const forecast = strictest && forecastCleanUp(profile, strictest, resumed, now);
	return forecast?.isLarge ? forecast : undefined;
}

/** Sets the period in the user's settings, and leaves every other byte. Returns whether the file changed. */
export function setRetention({claudeDir}: Profile, days: number): boolean {
	const file = realPath(userSettingsPath(claudeDir));
	removeLeftoversIn([path.dirname(file)], `${path.basename(file)}.`);
	return editUserSettings(claudeDir, text => {
		if (parseSettings(text).cleanupPeriodDays === days) {
			return text;
		}

		const edited = setTopLevel(text.trim() === '' ? '{}\n' : text, 'cleanupPeriodDays', days);
		// With a key written twice, the editor changes the first and Claude Code reads the last.
		if (parseSettings(edited).cleanupPeriodDays !== days) {
			throw new Error('it has “cleanupPeriodDays” twice');
		}

		return edited;
	});
}

/** Whether the user's own setting would decide, and not a project's or a managed one. */
export function isUserPeriod({claudeDir}: Profile, {path: source}: Retention): boolean {
	return source === undefined || source === userSettingsPath(claudeDir);
}

/** For example "30 days (the default)". */
export function describeRetention({days, path: source}: Retention): string {
	return `${formatPeriod(days)} (${source === undefined ? 'the default' : `cleanupPeriodDays in ${formatPath(source)}`})`;
}

export function formatPeriod(days: number): string {
	return days >= foreverDays ? 'ever' : plural(days, 'day');
}

/** A file with no message is no loss, and Claude Desktop's sessions have a period of their own. */
function readRetentionDays(transcript: string, layers: SettingsLayer[]): number {
	const first = readFirstMessage(transcript);
	if (!first) {
		return Number.POSITIVE_INFINITY;
	}

	const isDesktop = [first.entrypoint, readLastRecords(transcript)?.entrypoint].some(entrypoint => /^(?:claude-desktop|local-agent$)/.test(entrypoint ?? ''));
	return (isDesktop ? getDesktopRetention : getRetention)(layers).days;
}
