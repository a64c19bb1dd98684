// `settings.json` and its kin. For a single value, the first layer that sets it wins.
import path from 'node:path';
import process from 'node:process';
import {reasonFor} from '../basics/errors.js';
import {readObject, listFolder, readText, statOf} from '../basics/files.js';
import {asObject, asNumber, isObject, type JsonObject} from '../basics/json.js';
import {checkoutOf} from './paths.js';

export type SettingsScope = 'managed' | 'local' | 'project' | 'user';

export type SettingsLayer = {
	scope: SettingsScope;
	path: string;
	/** Empty when the file is damaged. */
	values: JsonObject;
	/** Why it could not be read, in words that fit after a colon. */
	problem?: string;
};

export const managedDirectory = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

const defaultRetentionDays = 30;

/** The settings files that exist, strongest first. Without a working directory, only those that hold everywhere. */
export function readSettings(claudeDir: string, cwd?: string): SettingsLayer[] {
	const userFile = userSettingsPath(claudeDir);
	const dropIns = path.join(managedDirectory, 'managed-settings.d');
	// Drop-ins are merged over the main file in the order of their names.
	const managed = listFolder(dropIns).filter(name => /^[^.].*\.json$/.test(name)).sort().reverse().map(name => path.join(dropIns, name));
	const roots = cwd === undefined ? [] : [...new Set([checkoutOf(cwd)?.mainRoot ?? cwd, cwd])];
	const project = cwd === undefined ? [] : [path.join(cwd, '.claude/settings.json')];
	return [
		...readLayers('managed', [...managed, path.join(managedDirectory, 'managed-settings.json')]),
		...readLayers('local', roots.map(root => path.join(root, '.claude/settings.local.json'))),
		...readLayers('project', project.filter(file => file !== userFile)),
		...readLayers('user', [userFile]),
	];
}

export function userSettingsPath(claudeDir: string): string {
	return path.join(claudeDir, 'settings.json');
}

/** Throws what `reasonFor` can explain. Claude Code takes an empty file for no settings. */
export function parseSettings(text: string): JsonObject {
	const values: unknown = text.trim() === '' ? {} : JSON.parse(text);
	if (!isObject(values)) {
		throw new Error('it does not hold a JSON object');
	}

	return values;
}

/** How many days the sweep leaves a transcript alone, and the file that says so. */
export function retentionOf(layers: SettingsLayer[]): {days: number; path?: string} {
	const layer = layers.find(({values}) => (asNumber(values.cleanupPeriodDays) ?? 0) >= 1);
	return {days: asNumber(layer?.values.cleanupPeriodDays) ?? defaultRetentionDays, path: layer?.path};
}

function readLayers(scope: SettingsScope, files: string[]): SettingsLayer[] {
	return files.filter(file => statOf(file)).map(file => {
		try {
			return {scope, path: file, values: parseSettings(readText(file))};
		} catch (error) {
			return {
				scope, path: file, values: {}, problem: reasonFor(error),
			};
		}
	});
}

/** Whether a file given with `--settings` would start Claude Code with no permission checks. */
export function bypassesPermissions(file: string): boolean {
	return asObject(readObject(file)?.permissions).defaultMode === 'bypassPermissions';
}

/** The settings file that switches every hook off, if one does. */
export function hooksDisabledBy(claudeDir: string): string | undefined {
	const layer = readSettings(claudeDir).find(({values}) => typeof values.disableAllHooks === 'boolean');
	return layer?.values.disableAllHooks ? layer.path : undefined;
}
