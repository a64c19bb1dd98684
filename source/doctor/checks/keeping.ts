// Sessions that Claude Code's clean-up is about to take, and projects that have moved away from their sessions.
import path from 'node:path';
import {isDirectory, statIfExists} from '../../basics/files.js';
import {getOrAdd} from '../../basics/maps.js';
import {formatCount, formatPath, plural} from '../../basics/wording.js';
import {projectsFolder} from '../../claude/layout.js';
import {autoMemoryFolder} from '../../claude/memory/memory-folders.js';
import {getRetention, readSettings, userSettingsPath} from '../../claude/state/settings.js';
import type {Profile} from '../../config/profile.js';
import type {FleetSession} from '../../fleet/types.js';
import {describeRetention, forecastCleanUp, formatPeriod, isUserPeriod} from '../../keeping/clean-up.js';
import {mapFilesUnder} from '../../keeping/files.js';
import {describeEvidence, findNewPlaces} from '../../keeping/new-places.js';
import {moveCommand} from '../../keeping/resume-places.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';

export async function checkKeeping({profiles, sessions}: Pick<CheckContext, 'profiles' | 'sessions'>): Promise<Finding[]> {
	const findings = await Promise.all(profiles.map(async profile => {
		const own = sessions.filter(({claudeDir}) => claudeDir === profile.claudeDir);
		return [...findDueSessions(profile), ...findShortPeriods(profile, own), ...await findMovedProjects(profile, own)];
	}));
	return findings.flat();
}

function findDueSessions(profile: Profile): Finding[] {
	const layers = readSettings(profile.claudeDir);
	const {retention, blocker, due, dueSoon, isLarge} = forecastCleanUp(profile, layers);
	// Another check reports a file that cannot be parsed.
	if (blocker && !layers.some(({problem}) => problem !== undefined)) {
		return [{
			check: 'sessions-due',
			severity: 'warning',
			path: blocker.path,
			message: `Claude Code ignores this whole file, hooks and permissions included: ${blocker.reason}.`,
			fix: blocker.path === userSettingsPath(profile.claudeDir) ? 'Run `ccmuster keep forever`, or `ccmuster keep DAYS`.' : 'Have that value corrected.',
		}];
	}

	if (due.length + dueSoon === 0) {
		return [];
	}

	const later = dueSoon > 0 ? `, and ${formatCount(dueSoon)} more within a week` : '';
	const what = due.length > 0 ? `${plural(due.length, 'session')} at its next clean-up${later}` : `${plural(dueSoon, 'session')} within a week`;
	return [{
		check: 'sessions-due',
		severity: isLarge ? 'warning' : 'note',
		path: retention.path ?? projectsFolder(profile.claudeDir),
		message: `Claude Code will delete ${what}. It keeps an unused session for ${describeRetention(retention)}.`,
		fix: isUserPeriod(profile, retention)
			? 'Run `ccmuster keep forever` to raise cleanupPeriodDays, or `ccmuster pin` those that matter.'
			: 'This setting overrides `ccmuster keep`. Keep those that matter with `ccmuster pin`.',
	}];
}

/** A launch cleans up every project by its own settings, so one project's short period reaches all the others. */
function findShortPeriods(profile: Profile, sessions: FleetSession[]): Finding[] {
	const general = getRetention(readSettings(profile.claudeDir));
	const projectsByDirectory = new Map(sessions.flatMap(({cwd, project}) => [[cwd, project], [project, project]]));
	const findings = new Map<string, Finding>();
	for (const [directory, project] of projectsByDirectory) {
		const layers = isDirectory(directory) && statIfExists(path.join(directory!, '.claude')) ? readSettings(profile.claudeDir, directory) : [];
		const {days, path: source} = getRetention(layers);
		const others = source !== undefined && days < general.days ? sessions.filter(session => session.project !== project && session.path !== undefined && !session.isPinned) : [];
		if (others.length > 0 && !findings.has(source!)) {
			const due = new Set(forecastCleanUp(profile, layers).due);
			const count = others.filter(({id}) => due.has(id)).length;
			findings.set(source!, {
				check: 'sessions-due',
				severity: 'warning',
				path: source!,
				message: `This sets cleanupPeriodDays to ${days}, so Claude Code, when started here, deletes every project’s sessions after ${formatPeriod(days)}.${
					count > 0 ? ` That would now take ${plural(count, 'session')} of other projects.` : ''}`,
				fix: 'Remove the setting from this file. It overrides `ccmuster keep`.',
			});
		}
	}

	return [...findings.values()];
}

async function findMovedProjects({claudeDir}: Profile, sessions: FleetSession[]): Promise<Finding[]> {
	const byProject = new Map<string, FleetSession[]>();
	for (const session of sessions.filter(({project}) => project !== undefined)) {
		getOrAdd(byProject, session.project!, () => []).push(session);
	}

	const gone = [...byProject].filter(([directory]) => !isDirectory(directory)).map(([directory, own]) => ({
		directory,
		sessions: own.filter(session => session.path !== undefined && !isDirectory(session.cwd)),
		hasMemory: mapFilesUnder(autoMemoryFolder(claudeDir, directory, [])).size > 0,
	})).filter(project => project.sessions.length > 0 || project.hasMemory);
	const places = await findNewPlaces(claudeDir, gone);
	return gone.flatMap(({directory, sessions, hasMemory}, index): Finding | never[] => {
		const [best, ...others] = places[index]!;
		if (!best) {
			return [];
		}

		// A deleted second clone has the same repository, and a deleted scratch folder may have the same name. Either alone is only a hint.
		const isCertain = best.evidence.length > 1 || ['recorded-move', 'later-directory'].includes(best.evidence[0]!);
		const left = [...sessions.length > 0 ? [plural(sessions.length, 'session')] : [], ...hasMemory ? ['its auto memory'] : []].join(' and ');
		const alternatives = others.length > 0 ? ` Or it may be ${others.slice(0, 2).map(place => formatPath(place.directory)).join(' or ')}.` : '';
		return {
			check: 'project-moved',
			severity: isCertain || hasMemory ? 'warning' : 'note',
			path: directory,
			message: `This project seems to have moved to ${formatPath(best.directory)} (${describeEvidence(best)}), and left ${left} behind.${alternatives}`,
			fix: `Run \`${moveCommand({from: directory, to: best.directory})}\`.`,
		};
	});
}
