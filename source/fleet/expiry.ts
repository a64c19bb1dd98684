import path from 'node:path';
import {statOf} from '../basics/files.js';
import {day} from '../basics/time.js';
import type {Session} from '../catalog/session.js';
import {readSettings, retentionOf} from '../claude/settings.js';

/** Rows and the doctor speak of expiry from this long before it. */
export const expiryWarning = 7 * day;

// A setting of a billion days is a common way to say never, and is past the last moment that a Date can hold.
const lastDate = 100_000_000 * day;

/**
Gives the moment from which the sweep may delete a transcript.
A launch in any directory sweeps every project, so a project's settings can shorten its sessions' lives but not lengthen them.
*/
export function expiryIn(claudeDir: string): (session: Session) => number | undefined {
	const everywhere = retentionOf(readSettings(claudeDir)).days;
	const daysByProject = new Map<string | undefined, number>();
	return ({modifiedAt, project}) => {
		let days = daysByProject.get(project);
		if (days === undefined) {
			const hasSettings = project !== undefined && statOf(path.join(project, '.claude')) !== undefined;
			days = hasSettings ? Math.min(everywhere, retentionOf(readSettings(claudeDir, project)).days) : everywhere;
			daysByProject.set(project, days);
		}

		const expiresAt = modifiedAt === undefined ? undefined : modifiedAt + (days * day);
		return expiresAt === undefined || expiresAt > lastDate ? undefined : expiresAt;
	};
}
