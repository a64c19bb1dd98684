// Reads Claude Code's settings, plugins and agent definitions for the directories that sessions ran in.
// Many directories share those files, so each is read once, when it is first asked for. Make a new reader to see later changes.
import {getOrAdd} from '../basics/maps.js';
import {childPath} from '../basics/paths.js';
import type {DefinitionFile} from '../claude/memory/agent-definition.js';
import {
	agentFolders, hasClaudeFolder, hasProjectFolder, readDefinitionFiles, type AgentFolder,
} from '../claude/memory/agent-folders.js';
import {findCheckout} from '../claude/paths.js';
import {isPluginEnabled, skillsPlugins, userPlugins, type Plugin} from '../claude/memory/plugins.js';
import {readSettings, type SettingsLayer} from '../claude/state/settings.js';
import {
	findPlaces, type Directory, type LaunchPlace, type MemorySources,
} from './places.js';

export class ConfigReader {
	private allPlaces: LaunchPlace[] | undefined;
	private directories: Directory[] | undefined;
	private readonly settings = new Map<string, SettingsLayer[]>();
	private readonly plugins = new Map<string, Plugin[]>();
	private readonly files = new Map<string, DefinitionFile[]>();

	constructor(readonly sources: MemorySources) {}

	get places(): LaunchPlace[] {
		this.allPlaces ??= this.sources.profiles.flatMap(({claudeDir}) => findPlaces(claudeDir, this.listDirectories(claudeDir)));
		return this.allPlaces;
	}

	listDirectories(claudeDir: string): Directory[] {
		this.directories ??= this.sources.catalog.directories();
		return this.directories.filter(directory => directory.claudeDir === claudeDir);
	}

	settingsAt(place: LaunchPlace): SettingsLayer[] {
		const {claudeDir, cwd} = place;
		return getOrAdd(this.settings, placeKey(place), () => cwd === undefined || mayHaveSettings(cwd) ? readSettings(claudeDir, cwd) : this.settingsAt({claudeDir}));
	}

	agentFoldersAt(place: LaunchPlace): AgentFolder[] {
		const {claudeDir, cwd} = place;
		const pluginsIn = (base: string, find: typeof userPlugins) => getOrAdd(this.plugins, base, () => find(base));
		const plugins = [
			// Unlike its agents, a project's plugins do not reach its subfolders.
			...cwd !== undefined && hasProjectFolder(cwd, claudeDir) ? pluginsIn(childPath(cwd, '.claude'), skillsPlugins) : [],
			...pluginsIn(claudeDir, userPlugins),
		];
		return agentFolders(claudeDir, plugins.filter(plugin => isPluginEnabled(plugin, this.settingsAt(place))), cwd);
	}

	filesIn(folder: AgentFolder): DefinitionFile[] {
		return getOrAdd(this.files, folder.path, () => readDefinitionFiles(folder));
	}
}

function mayHaveSettings(cwd: string): boolean {
	return hasClaudeFolder(cwd) || hasClaudeFolder(findCheckout(cwd)?.mainRoot ?? cwd);
}

export function placeKey({claudeDir, cwd}: LaunchPlace): string {
	return `${claudeDir}\0${cwd ?? ''}`;
}
