import path from 'node:path';
import {statIfExists} from '../../basics/files.js';
import {day} from '../../basics/time.js';
import type {Session} from '../../catalog/session.js';
import {getDesktopRetention, readSettings, getRetention, type Retention, type SettingsLayer} from '../../claude/state/settings.js';

/** Rows and the doctor speak of expiry from this long before it. */
export const expiryWarning = 7 * day;

// A setting of a billion days is a common way to say never, and is past the last moment that a Date can hold.
export const lastDate = 100_000_000 * day;

/** Gives the moment from which the sweep may delete a transcript. */
export function createExpiryReader(claudeDir: string): (session: Session) => number | undefined {
	const retention = createRetentionReader(claudeDir);
	return session => {
		const expiresAt = session.modifiedAt === undefined ? undefined : session.modifiedAt + (retention(session).days * day);
		return expiresAt === undefined || expiresAt > lastDate ? undefined : expiresAt;
	};
}

/** A launch in any directory sweeps every project, so a project's settings can shorten its sessions' lives but not lengthen them. */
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
