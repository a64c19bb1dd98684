// Where memory is kept, and what stops Claude Code from loading it.
import path from 'node:path';
import process from 'node:process';
import {realPath, statIfExists} from '../../basics/files.js';
import {asObject, asText} from '../../basics/json.js';
import {expandHome} from '../../basics/paths.js';
import {toLocalPath, toWindowsPath} from '../../platform/wsl.js';
import {projectsFolder} from '../layout.js';
import {findCheckout, projectFolderName} from '../paths.js';
import type {SettingsLayer} from '../state/settings.js';
import type {AgentScope} from './agent-definition.js';
import {isLink} from './markdown.js';
import {memoryIndexName} from './notes.js';

/** What turned memory off. */
export type MemorySwitch = {
	name: string;
	/** The settings file that holds the switch. Absent when the switch is a variable of this shell. */
	path?: string;
};

const disableVariable = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';

/** The name of an agent's memory folder. Several agents can get the same one: `a.b` and `a-b`, or any two of three Chinese characters. */
export function memoryFolderName(agent: string): string {
	return agent.replaceAll(/[^\w-]/g, '-');
}

/** The parent of the agents' memory folders. `base` is the Claude directory for `user` scope, and otherwise where the agent starts. */
export function memoryRoot(scope: AgentScope, base: string): string {
	return path.join(base, {user: 'agent-memory', project: '.claude/agent-memory', local: '.claude/agent-memory-local'}[scope]);
}

export function autoMemoryFolder(claudeDir: string, project: string, layers: SettingsLayer[]): string {
	const folders = projectFolderNames(project).map(name => path.join(projectsFolder(claudeDir), name, 'memory'));
	return customAutoMemoryFolder(layers) ?? folders.find(folder => statIfExists(folder)) ?? folders[0]!;
}

/** The names that a project's folder may have. On a Mac “é” may be one character or two, and each spelling gives another name. So does Windows' spelling of a path in WSL. */
export function projectFolderNames(project: string): string[] {
	return [...new Set([project, project.normalize('NFC'), project.normalize('NFD'), toWindowsPath(project) ?? project])].map(form => projectFolderName(form));
}

/** The `autoMemoryDirectory` setting. A relative value means the default folder, and does not fall through to the next layer. */
export function customAutoMemoryFolder(layers: SettingsLayer[]): string | undefined {
	const setting = layers.map(layer => asText(layer.values.autoMemoryDirectory)).find(Boolean) ?? '';
	const folder = toLocalPath(expandHome(setting));
	return path.isAbsolute(folder) ? path.resolve(folder) : undefined;
}

/** What turns memory off, or nothing while it is on. The same switch covers auto memory and every agent's memory. */
export function memorySwitch(layers: SettingsLayer[]): MemorySwitch | undefined {
	const setter = layers.find(layer => asObject(layer.values.env)[disableVariable] !== undefined);
	const value = String(setter ? asObject(setter.values.env)[disableVariable] : process.env[disableVariable]).trim();
	if (/^(?:1|true|yes|on)$/i.test(value)) {
		return {name: disableVariable, path: setter?.path};
	}

	const layer = layers.find(layer => typeof layer.values.autoMemoryEnabled === 'boolean');
	const isForcedOn = /^(?:0|false|no|off)$/i.test(value);
	return layer?.values.autoMemoryEnabled === false && !isForcedOn ? {name: 'autoMemoryEnabled', path: layer.path} : undefined;
}

/** The symlink for which Claude Code refuses a project or local memory, if there is one. */
export function refusedLink(folder: string, cwd: string): string | undefined {
	const memoryIndex = path.join(folder, memoryIndexName);
	if (isLink(memoryIndex)) {
		return memoryIndex;
	}

	const real = realPath(folder);
	const isOutside = real !== folder && !real.startsWith(path.join(findCheckout(cwd)?.root ?? cwd, path.sep));
	return isOutside ? [folder, path.dirname(folder), path.join(cwd, '.claude')].find(part => isLink(part)) : undefined;
}
