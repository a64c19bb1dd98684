// Installed plugins, and where their agents are.
import path from 'node:path';
import {readObject, statOf} from '../basics/files.js';
import {asArray, asObject, asText} from '../basics/json.js';
import type {SettingsLayer} from './settings.js';

export type Plugin = {
	/** As `name@marketplace`. */
	id: string;
	name: string;
	/** Folders of agents, or single files. */
	agentPaths: string[];
};

export function installedPlugins(claudeDir: string): Plugin[] {
	const installed = asObject(readObject(path.join(claudeDir, 'plugins/installed_plugins.json'))?.plugins);
	const marketplaces = readObject(path.join(claudeDir, 'plugins/known_marketplaces.json')) ?? {};
	return Object.entries(installed).flatMap(([id, installs]) => {
		const [name = id, marketplace = ''] = id.split('@');
		// Older releases kept one install, not a list.
		const copies = [installs].flat().map(install => asText(asObject(install).installPath));
		const root = [sourceFolder(name, marketplaces[marketplace]), ...copies].find(folder => folder !== undefined && statOf(folder)?.isDirectory());
		return root === undefined ? [] : [describePlugin(id, name, root)];
	});
}

export function isPluginEnabled({id}: Plugin, layers: SettingsLayer[]): boolean {
	return layers.map(layer => asObject(layer.values.enabledPlugins)[id]).find(value => value !== undefined) === true;
}

function describePlugin(id: string, name: string, root: string): Plugin {
	const manifest = readObject(path.join(root, '.claude-plugin/plugin.json')) ?? {};
	const named = [manifest.agents].flat().flatMap(item => asText(item) ?? []);
	return {id, name: asText(manifest.name) ?? name, agentPaths: (named.length > 0 ? named : ['agents']).map(item => path.resolve(root, item))};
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
