// Reads Claude Code's settings files (managed, local, project and user) as layers. For a single value, the first layer that sets it wins.
import path from 'node:path';
import {describeError} from '../../basics/errors.js';
import {readObject, listFolder, readText, statIfExists} from '../../basics/files.js';
import {asObject, asNumber, isObject, type JsonObject} from '../../basics/json.js';
import {system} from '../../platform/current.js';
import {findCheckout} from '../paths.js';

type SettingsScope = 'managed' | 'local' | 'project' | 'user';

export type SettingsLayer = {
	scope: SettingsScope;
	path: string;
	/** Empty when the file is damaged. */
	values: JsonObject;
	/** Why it could not be read, in words that fit after a colon. */
	problem?: string;
};

/** How many days the clean-up leaves a transcript alone, and the file and setting that say so. There is no `path` for the default. */
export type Retention = {days: number; path?: string; setting: string};

const defaultRetentionDays = 30;

/** The settings files that exist, strongest first. Without a working directory, only those that apply in every directory. */
export function readSettings(claudeDir: string, cwd?: string): SettingsLayer[] {
	const userFile = userSettingsPath(claudeDir);
	const roots = cwd === undefined ? [] : [...new Set([findCheckout(cwd)?.mainRoot ?? cwd, cwd])];
	const project = cwd === undefined ? [] : [path.join(cwd, '.claude/settings.json')];
	return [
		...readManagedLayers(claudeDir),
		...readLayers('local', roots.map(root => path.join(root, '.claude/settings.local.json'))),
		...readLayers('project', project.filter(file => file !== userFile)),
		...readLayers('user', [userFile]),
	];
}

export function userSettingsPath(claudeDir: string): string {
	return path.join(claudeDir, 'settings.json');
}

/** Parses a settings file, or throws an error that `describeError` can word. Like Claude Code, it accepts an empty file. */
export function parseSettings(text: string): JsonObject {
	const values: unknown = text.trim() === '' ? {} : JSON.parse(text);
	if (!isObject(values)) {
		throw new Error('it does not hold a JSON object');
	}

	return values;
}

export function getRetention(layers: SettingsLayer[]): Retention {
	const layer = layers.find(({values}) => (asNumber(values.cleanupPeriodDays) ?? 0) >= 1);
	return {days: asNumber(layer?.values.cleanupPeriodDays) ?? defaultRetentionDays, path: layer?.path, setting: 'cleanupPeriodDays'};
}

/** A settings file that Claude Code rejects. It then applies nothing in that file, and cleans up nothing, since the period is in doubt. */
export function findCleanUpBlocker(layers: SettingsLayer[]): {path: string; reason: string} | undefined {
	const layer = layers.find(({problem, values}) => problem !== undefined || ('cleanupPeriodDays' in values && !isValidPeriod(values.cleanupPeriodDays)));
	const reason = `its cleanupPeriodDays is ${JSON.stringify(layer?.values.cleanupPeriodDays)}, and must be a whole number from 1 up`;
	return layer && {path: layer.path, reason: layer.problem ?? reason};
}

export function isValidPeriod(days: unknown): days is number {
	return Number.isSafeInteger(days) && (days as number) >= 1;
}

/**
The retention of a Claude Desktop session. It is kept for ever unless `desktopSessionCleanupPeriodDays` is set, and never for less time than other sessions.
A managed `cleanupPeriodDays` applies to it whatever else is set.
*/
export function getDesktopRetention(layers: SettingsLayer[]): Retention {
	const general = getRetention(layers);
	if (layers.some(layer => layer.scope === 'managed' && layer.path === general.path)) {
		return general;
	}

	const setting = 'desktopSessionCleanupPeriodDays';
	const desktopDays = ({values}: SettingsLayer) => asNumber(values[setting]) ?? -1;
	const layer = layers.find(layer => (layer.scope === 'managed' || layer.scope === 'user') && desktopDays(layer) >= 0);
	if (!layer || desktopDays(layer) === 0) {
		return {days: Number.POSITIVE_INFINITY, setting};
	}

	return desktopDays(layer) > general.days ? {days: desktopDays(layer), path: layer.path, setting} : general;
}

/** The managed settings. The first source that sets any wins: the organisation's server (`remote-settings.json`), a device profile, then the managed files. */
function readManagedLayers(claudeDir: string): SettingsLayer[] {
	const remote = readLayers('managed', [path.join(claudeDir, 'remote-settings.json')]);
	const profiles = system.readPolicyProfiles().map((profile): SettingsLayer => ({scope: 'managed', ...profile}));
	const policy = [...remote, ...profiles].find(({values}) => Object.keys(values).length > 0);
	if (policy) {
		return [policy];
	}

	// Drop-ins are merged over the main file in the order of their names.
	const dropIns = path.join(system.managedDirectory, 'managed-settings.d');
	const names = listFolder(dropIns).filter(name => /^[^.].*\.json$/.test(name)).sort().reverse();
	const mainFile = path.join(system.managedDirectory, 'managed-settings.json');
	return readLayers('managed', [...names.map(name => path.join(dropIns, name)), mainFile]);
}

function readLayers(scope: SettingsScope, files: string[]): SettingsLayer[] {
	return files.filter(file => statIfExists(file)).map(file => {
		try {
			return {scope, path: file, values: parseSettings(readText(file))};
		} catch (error) {
			return {
				scope, path: file, values: {}, problem: describeError(error),
			};
		}
	});
}

/** Whether a file given with `--settings` would start Claude Code with no permission checks. */
export function bypassesPermissions(file: string): boolean {
	return asObject(readObject(file)?.permissions).defaultMode === 'bypassPermissions';
}

/** The setting that keeps the user's own hooks from running, and its file, if there is one. */
export function hooksDisabledBy(claudeDir: string): {path: string; setting: string} | undefined {
	const layers = readSettings(claudeDir);
	const layersBySetting = {disableAllHooks: layers, allowManagedHooksOnly: layers.filter(({scope}) => scope === 'managed')};
	return Object.entries(layersBySetting).flatMap(([setting, applicableLayers]) => {
		const layer = applicableLayers.find(({values}) => typeof values[setting] === 'boolean');
		return layer?.values[setting] ? {path: layer.path, setting} : [];
	})[0];
}
