import path from 'node:path';
import {statIfExists} from '../../basics/files.js';
import {day} from '../../basics/time.js';
import type {Session} from '../../catalog/session.js';
import {getDesktopRetention, readSettings, getRetention, type Retention, type SettingsLayer} from '../../claude/state/settings.js';

/** How long before a session expires its row and the doctor begin to say so. */
export const expiryWarning = 7 * day;

/** The last time that a Date can hold. People set a billion days to mean "never", and that lies beyond it. */
export const lastDate = 100_000_000 * day;

/** Returns a function that gives the time from which Claude Code's clean-up may delete a session, or nothing if it never will. */
export function createExpiryReader(claudeDir: string): (session: Session) => number | undefined {
	const retention = createRetentionReader(claudeDir);
	return session => {
		const expiresAt = session.modifiedAt === undefined ? undefined : session.modifiedAt + (retention(session).days * day);
		return expiresAt === undefined || expiresAt > lastDate ? undefined : expiresAt;
	};
}

/**
Returns a function that gives the retention period of a session.
Claude Code cleans up every project wherever it is launched, so a project's own setting counts only if it is the shorter one.
*/
export function createRetentionReader(claudeDir: string): (session: Session) => Retention {
	const globalLayers = readSettings(claudeDir);
	const layersByProject = new Map<string | undefined, SettingsLayer[]>();
	return ({project, isDesktop}) => {
		let layers = layersByProject.get(project);
		if (layers === undefined) {
			const hasSettings = project !== undefined && statIfExists(path.join(project, '.claude')) !== undefined;
			layers = hasSettings ? readSettings(claudeDir, project) : globalLayers;
			layersByProject.set(project, layers);
		}

		const read = isDesktop ? getDesktopRetention : getRetention;
		const [globalRetention, projectRetention] = [read(globalLayers), read(layers)];
		return projectRetention.days < globalRetention.days ? projectRetention : globalRetention;
	};
}
