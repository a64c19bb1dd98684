// Installed plugins, and where their agents are.
import path from 'node:path';
import {listFolder, readObject, statIfExists} from '../../basics/files.js';
import {asArray, asObject, asText, type JsonObject} from '../../basics/json.js';
import type {SettingsLayer} from '../state/settings.js';

export type Plugin = {
	/** As `name@marketplace`. */
	id: string;
	name: string;
	/** Folders of agents, or single files. */
	agentPaths: string[];
	/** Whether the plugin is on while no settings file names it. */
	isOnByDefault: boolean;
};

/** The plugins installed from a marketplace, and those in the user's `skills/`. */
export function userPlugins(claudeDir: string): Plugin[] {
	return [...installedPlugins(claudeDir), ...skillsPlugins(claudeDir)];
}

/** A folder in `skills/` with a manifest is a plugin that needs no installing. `base` is the user's or a project's `.claude`. */
export function skillsPlugins(base: string): Plugin[] {
	return listFolder(path.join(base, 'skills')).flatMap(folder => {
		const root = path.join(base, 'skills', folder);
		const manifest = readManifest(root);
		const name = asText(manifest?.name) ?? folder;
		return manifest ? [{...describePlugin(`${name}@skills-dir`, name, root), isOnByDefault: manifest.defaultEnabled !== false}] : [];
	});
}

export function isPluginEnabled({id, isOnByDefault}: Plugin, layers: SettingsLayer[]): boolean {
	return (layers.map(layer => asObject(layer.values.enabledPlugins)[id]).find(value => value !== undefined) ?? isOnByDefault) === true;
}

function installedPlugins(claudeDir: string): Plugin[] {
	const installed = asObject(readObject(path.join(claudeDir, 'plugins/installed_plugins.json'))?.plugins);
	const marketplaces = readObject(path.join(claudeDir, 'plugins/known_marketplaces.json')) ?? {};
	return Object.entries(installed).flatMap(([id, installs]) => {
		const [name = id, marketplace = ''] = id.split('@');
		// Older releases kept one install, not a list.
		const copies = [installs].flat().map(install => asText(asObject(install).installPath));
		const root = [sourceFolder(name, marketplaces[marketplace]), ...copies].find(folder => folder !== undefined && statIfExists(folder)?.isDirectory());
		return root === undefined ? [] : [describePlugin(id, name, root)];
	});
}

function readManifest(root: string): JsonObject | undefined {
	return readObject(path.join(root, '.claude-plugin/plugin.json'));
}

function describePlugin(id: string, name: string, root: string): Plugin {
	const manifest = readManifest(root) ?? {};
	const named = [manifest.agents].flat().flatMap(item => asText(item) ?? []);
	const agentPaths = (named.length > 0 ? named : ['agents']).map(item => path.resolve(root, item));
	return {id, name: asText(manifest.name) ?? name, agentPaths, isOnByDefault: false};
}

/** A plugin from a marketplace that is a local folder runs from there, not from its installed copy. */
function sourceFolder(name: string, marketplace: unknown): string | undefined {
	const source = asObject(asObject(marketplace).source);
	const folder = source.source === 'directory' ? asText(source.path) : undefined;
	if (folder === undefined) {
		return undefined;
	}

	const entries = asArray(readObject(path.join(folder, '.claude-plugin/marketplace.json'))?.plugins).map(entry => asObject(entry));
	const relative = asText(entries.find(entry => entry.name === name)?.source);
	return relative === undefined ? undefined : path.resolve(folder, relative);
}
