// One look at the disk. Many places share settings and folders of agents, so each is read once, and only if asked for.
import {getOrAdd} from '../basics/maps.js';
import type {DefinitionFile} from '../claude/agent-definition.js';
import {agentFolders, readDefinitionFiles, type AgentFolder} from '../claude/agent-folders.js';
import {installedPlugins, isPluginEnabled, type Plugin} from '../claude/plugins.js';
import {readSettings, type SettingsLayer} from '../claude/settings.js';
import {findPlaces, type Place, type Sources} from './places.js';

export class Survey {
	readonly places: Place[];
	private readonly settings = new Map<string, SettingsLayer[]>();
	private readonly plugins = new Map<string, Plugin[]>();
	private readonly files = new Map<string, DefinitionFile[]>();

	constructor(readonly sources: Sources) {
		this.places = findPlaces(sources);
	}

	settingsAt(place: Place): SettingsLayer[] {
		return getOrAdd(this.settings, placeKey(place), () => readSettings(place.claudeDir, place.cwd));
	}

	agentFoldersAt(place: Place): AgentFolder[] {
		const installed = getOrAdd(this.plugins, place.claudeDir, () => installedPlugins(place.claudeDir));
		return agentFolders(place.claudeDir, installed.filter(plugin => isPluginEnabled(plugin, this.settingsAt(place))), place.cwd);
	}

	filesIn(folder: AgentFolder): DefinitionFile[] {
		return getOrAdd(this.files, folder.path, () => readDefinitionFiles(folder));
	}
}

export function placeKey({claudeDir, cwd}: Place): string {
	return `${claudeDir}\0${cwd ?? ''}`;
}
