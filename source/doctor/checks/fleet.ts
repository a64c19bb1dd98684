import {statOf} from '../../basics/files.js';
import type {Profile} from '../../basics/profile.js';
import {day} from '../../basics/time.js';
import {findTranscripts} from '../../claude/layout.js';
import {readSettings, retentionOf, userSettingsPath} from '../../claude/settings.js';
import {expiryWarning} from '../../fleet/expiry.js';
import {ourHooks, programsIn} from '../../fleet/hook-command.js';
import {holdsOnlyCopy} from '../../fleet/pins.js';
import {storeProblems} from '../../fleet/problems.js';
import {restoreKey, servicesOf} from '../../fleet/services.js';
import {profileOf} from '../../fleet/status.js';
import {fixFor} from '../../fleet/store.js';
import type {FleetSession} from '../../fleet/types.js';
import type {Finding} from '../finding.js';

export function checkFleet(profiles: Profile[], sessions: FleetSession[], now = Date.now()): Finding[] {
	return [
		...profiles.flatMap(profile => [...brokenHooks(profile), ...brokenUnits(profile), ...unreadableRecords(profile)]),
		...sessions.flatMap(session => session.isPinned ? failingPin(profileOf(profiles, session), session) : atRisk(session, now)),
	];
}

function brokenHooks({claudeDir}: Profile): Finding[] {
	return readSettings(claudeDir).flatMap(({path, values}) => {
		const missing = new Set(ourHooks(values).flatMap(({command}) => programsIn(command)).filter(program => !statOf(program)));
		return [...missing].map(program => ({
			check: 'hook-path-missing',
			severity: 'warning',
			path,
			message: `The ccmuster hooks run ${program}, which no longer exists, so quits and launch flags are not recorded.`,
			fix: 'Run `ccmuster hooks install` again, or `ccmuster hooks remove`.',
		}));
	});
}

function brokenUnits(profile: Profile): Finding[] {
	const services = servicesOf(profile);
	return services.keys().flatMap(key => {
		const {title, files = [], needs = []} = services.read(key) ?? {};
		return [...files, ...needs].filter(file => !statOf(file)).map(file => ({
			check: 'unit-path-missing',
			severity: 'error',
			path: files[0] ?? services.pathOf(key),
			message: `The service “${title}” needs ${file}, which no longer exists.`,
			fix: key === restoreKey
				? 'Run `ccmuster service install` again, or `ccmuster service remove`.'
				: `Run \`ccmuster service add ${key}\` again with its flags, or \`ccmuster service remove ${key}\`.`,
		}));
	});
}

function unreadableRecords(profile: Profile): Finding[] {
	return storeProblems(profile).map(problem => ({
		check: problem.isNewer ? 'record-newer' : 'record-damaged',
		severity: 'error',
		path: problem.path,
		message: `This file is passed over and left untouched: ${problem.reason}.`,
		fix: fixFor(problem),
	}));
}

function failingPin(profile: Profile, {id, title, path, isKept}: FleetSession): Finding[] {
	if (path === undefined || isKept) {
		return [];
	}

	const [kept] = findTranscripts(profile.keptDir, id);
	if (kept === undefined) {
		return [{
			check: 'pin-not-kept', severity: 'warning', path, message: `“${title}” is pinned, but nothing could be kept of it.`, fix: `Run \`ccmuster pin ${id}\` to see why.`,
		}];
	}

	return holdsOnlyCopy(profile, id)
		? [{
			check: 'pin-diverged',
			severity: 'warning',
			path: kept,
			message: `The transcript of “${title}” no longer begins as this kept one does, so its newer turns are not kept.`,
			fix: `Copy this file elsewhere if you want it, then run \`ccmuster unpin ${id} --force\` and \`ccmuster pin ${id}\`.`,
		}]
		: [];
}

function atRisk({id, name, path, expiresAt, claudeDir, project}: FleetSession, now: number): Finding[] {
	if (name === undefined || path === undefined || expiresAt === undefined || expiresAt - now > expiryWarning) {
		return [];
	}

	const [shortest] = [retentionOf(readSettings(claudeDir)), retentionOf(readSettings(claudeDir, project))].sort((a, b) => a.days - b.days);
	const daysLeft = Math.floor((expiresAt - now) / day);
	return [{
		check: 'session-expiring',
		severity: 'warning',
		path,
		message: `Claude Code may delete the named session “${name}” ${daysLeft < 1 ? 'within a day' : `in ${daysLeft}d`}: it keeps transcripts for ${shortest!.days} days.`,
		fix: `Run \`ccmuster pin ${id}\`, or raise cleanupPeriodDays in ${shortest!.path ?? userSettingsPath(claudeDir)}.`,
	}];
}
