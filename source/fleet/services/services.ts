// The record of each unit that we installed: what it runs, and what must exist for it to work.
import {asObject} from '../../basics/json.js';
import type {Profile} from '../../config/profile.js';
import {isTextList} from '../restore/journal.js';
import {RecordStore} from '../record-store.js';

export type ServiceManagerName = 'systemd' | 'launchd';

/** How a supervised session is run. */
export type Supervision = {
	prompt: string;
	envFile?: string;
	skipsPermissions: boolean;
	passedOn: string[];
};

export type Service = {
	platform: ServiceManagerName;
	title: string;
	/** The unit files that were written. */
	files: string[];
	/** The programs, folders and files that they name. */
	needs: string[];
	/** The login unit opens a terminal's windows, and not tmux. */
	needsDesktop?: boolean;
	/** Milliseconds between runs. */
	every?: number;
	supervision?: Supervision;
	/** The session was pinned for this service, and is unpinned with it. */
	ownsPin?: boolean;
};

/** The key of the unit that restores at login. Every other key is a session id. */
export const restoreKey = 'restore';

export function serviceStore({dataDir}: Profile): RecordStore<Service> {
	return new RecordStore(dataDir, 'services', ({platform, title, files, needs, supervision}) =>
		(platform === 'systemd' || platform === 'launchd') && typeof title === 'string'
		&& isTextList(files) && isTextList(needs) && (supervision === undefined || isSupervision(supervision)));
}

function isSupervision(value: unknown): boolean {
	const {prompt, envFile = '', skipsPermissions, passedOn} = asObject(value);
	return typeof prompt === 'string' && typeof envFile === 'string' && typeof skipsPermissions === 'boolean' && isTextList(passedOn);
}
