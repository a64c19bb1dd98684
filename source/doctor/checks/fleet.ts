import {statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import {day} from '../../basics/time.js';
import {findResumeTarget} from '../../catalog/kept.js';
import {hooksDisabledBy, readSettings, userSettingsPath} from '../../claude/state/settings.js';
import {expiryWarning, createRetentionReader} from '../../fleet/pins/expiry.js';
import {ourHooks, programsIn} from '../../fleet/hooks/command.js';
import {pinStore} from '../../fleet/pins/pins.js';
import {findPowerCutLosses} from '../../fleet/restore/power-cut.js';
import {enableLingerCommand, isKilledAtLogout, logoutWarning} from '../../fleet/services/linger.js';
import {storeProblems} from '../../fleet/store-problems.js';
import {restoreKey, serviceStore} from '../../fleet/services/services.js';
import {findProfile} from '../../fleet/status/fleet.js';
import {suggestStoreFix} from '../../fleet/record-store.js';
import type {FleetSession} from '../../fleet/types.js';
import type {Finding} from '../finding.js';
import {checkClock} from './clock.js';

export function checkFleet(profiles: Profile[], sessions: FleetSession[], now = Date.now()): Finding[] {
	return [
		...profiles.flatMap(profile => [...brokenHooks(profile), ...disabledHooks(profile), ...brokenUnits(profile), ...missingLinger(profile), ...unreadableRecords(profile)]),
		...checkClock(profiles, sessions, now),
		...profiles.flatMap(profile => powerCutLosses(profile)),
		...sessions.flatMap(session => session.isPinned ? failingPin(findProfile(profiles, session), session) : atRisk(session, now)),
	];
}

function brokenHooks({claudeDir}: Profile): Finding[] {
	return readSettings(claudeDir).flatMap(({path, values}) => {
		const missing = new Set(ourHooks(values).flatMap(hook => programsIn(hook)).filter(program => !statIfExists(program)));
		return [...missing].map(program => ({
			check: 'hook-path-missing',
			severity: 'warning',
			path,
			message: `The ccmuster hooks run ${program}, which no longer exists, so quits and launch flags are not recorded.`,
			fix: 'Run `ccmuster hooks install` again, or `ccmuster hooks remove`.',
		}));
	});
}

function disabledHooks({claudeDir}: Profile): Finding[] {
	const disabler = hooksDisabledBy(claudeDir);
	return disabler && readSettings(claudeDir).some(({scope, values}) => scope === 'user' && ourHooks(values).length > 0)
		? [{
			check: 'hooks-disabled',
			severity: 'warning',
			path: disabler.path,
			message: `This sets ${disabler.setting}, so the ccmuster hooks do not run, and quits are not recorded.`,
			fix: 'Have that setting removed, or run `ccmuster hooks remove`.',
		}]
		: [];
}

function brokenUnits(profile: Profile): Finding[] {
	const services = serviceStore(profile);
	return services.keys().flatMap(key => {
		const {title, files = [], needs = []} = services.read(key) ?? {};
		return [...files, ...needs].filter(file => !statIfExists(file)).map(file => ({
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

function missingLinger(profile: Profile): Finding[] {
	const service = serviceStore(profile).read(restoreKey);
	return service && isKilledAtLogout(service)
		? [{
			check: 'linger-off',
			severity: 'warning',
			path: service.files[0] ?? serviceStore(profile).pathOf(restoreKey),
			message: logoutWarning,
			fix: `Run \`${enableLingerCommand.join(' ')}\`. Sessions are then restored at boot, and outlive a logout.`,
		}]
		: [];
}

function powerCutLosses(profile: Profile): Finding[] {
	return findPowerCutLosses(profile).map(({path, message}) => ({
		check: 'lost-in-power-cut',
		severity: 'warning',
		path,
		message,
		fix: 'It cannot be recovered. Send the prompt again, after checking what Claude had already changed in the project.',
	}));
}

function unreadableRecords(profile: Profile): Finding[] {
	return storeProblems(profile).map(problem => ({
		check: problem.isNewer ? 'record-newer' : 'record-damaged',
		severity: 'error',
		path: problem.path,
		message: `This file is passed over and left untouched: ${problem.reason}.`,
		fix: suggestStoreFix(problem),
	}));
}

function failingPin(profile: Profile, session: FleetSession): Finding[] {
	const {id, title, path = pinStore(profile).pathOf(id)} = session;
	const trouble = session.pinTrouble;
	if (trouble === 'incomplete') {
		return [{
			check: 'pin-incomplete',
			severity: 'warning',
			path,
			message: `Claude Code’s clean-up took some of “${title}” before its pin could keep it.`,
			fix: session.path === undefined
				? `Bring its transcript back from a backup, or run \`ccmuster unpin ${id}\`.`
				: `If a backup has it, copy that back without overwriting any file. Then \`ccmuster pin ${id}\` ends this warning.`,
		}];
	}

	if (trouble === 'behind') {
		return [{
			check: 'pin-not-kept',
			severity: 'warning',
			path,
			message: `“${title}” is pinned, but not all of it is kept yet.`,
			fix: `Run \`ccmuster pin ${id}\`, which keeps the rest or says why it cannot.`,
		}];
	}

	return findResumeTarget(session) === id
		? []
		: [{
			check: 'pin-diverged',
			severity: 'note',
			path,
			message: `Claude Code’s own transcript of “${title}” lacks some of its turns. This kept one has them all.`,
			fix: `Resume it with \`ccmuster resume ${id}\`: \`claude --resume\` would leave those turns out.`,
		}];
}

function atRisk(session: FleetSession, now: number): Finding[] {
	const {id, name, path, expiresAt, claudeDir} = session;
	if (name === undefined || path === undefined || expiresAt === undefined || expiresAt - now > expiryWarning) {
		return [];
	}

	const retention = createRetentionReader(claudeDir)(session);
	const daysLeft = Math.floor((expiresAt - now) / day);
	return [{
		check: 'session-expiring',
		severity: 'warning',
		path,
		message: `Claude Code may delete the named session “${name}” ${daysLeft < 1 ? 'within a day' : `in ${daysLeft}d`}: it keeps transcripts for ${retention.days} days.`,
		fix: `Run \`ccmuster pin ${id}\`, or raise ${retention.setting} in ${retention.path ?? userSettingsPath(claudeDir)}.`,
	}];
}
