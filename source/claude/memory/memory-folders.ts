// Where memory is kept, and what stops Claude Code from loading it.
import path from 'node:path';
import process from 'node:process';
import {realPath, statIfExists} from '../../basics/files.js';
import {asObject, asText} from '../../basics/json.js';
import {expandHome} from '../../basics/paths.js';
import {projectsFolder} from '../layout.js';
import type {AgentScope} from './agent-definition.js';
import {isLink} from './markdown.js';
import {memoryIndexName} from './notes.js';
import {findCheckout, projectFolderName} from '../paths.js';
import type {SettingsLayer} from '../state/settings.js';

/** What turned memory off. */
export type MemorySwitch = {
	name: string;
	/** The settings file. Absent when it is a variable of this shell. */
	path?: string;
};

const disableVariable = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';

/** Several names can give one folder: `a.b` and `a-b`, or any two of three Chinese characters. */
export function memoryFolderName(agent: string): string {
	return agent.replaceAll(/[^\w-]/g, '-');
}

/** The folder that holds one folder an agent. `base` is the Claude directory for `user`, else where the agent starts. */
export function memoryRoot(scope: AgentScope, base: string): string {
	return path.join(base, {user: 'agent-memory', project: '.claude/agent-memory', local: '.claude/agent-memory-local'}[scope]);
}

export function autoMemoryFolder(claudeDir: string, project: string, layers: SettingsLayer[]): string {
	const folders = projectFolderNames(project).map(name => path.join(projectsFolder(claudeDir), name, 'memory'));
	return customAutoMemoryFolder(layers) ?? folders.find(folder => statIfExists(folder)) ?? folders[0]!;
}

/** On a Mac, Claude Code composes the accents that the disk keeps apart, and the two forms give different names. */
export function projectFolderNames(project: string): string[] {
	return [...new Set([project, project.normalize('NFC'), project.normalize('NFD')])].map(form => projectFolderName(form));
}

/** A relative value means the default folder, and does not fall through to the next layer. */
export function customAutoMemoryFolder(layers: SettingsLayer[]): string | undefined {
	const folder = expandHome(layers.map(layer => asText(layer.values.autoMemoryDirectory)).find(Boolean) ?? '');
	return path.isAbsolute(folder) ? path.resolve(folder) : undefined;
}

/** Nothing while memory is on. The one switch covers auto memory and every agent's. */
export function memorySwitch(layers: SettingsLayer[]): MemorySwitch | undefined {
	const setter = layers.find(layer => asObject(layer.values.env)[disableVariable] !== undefined);
	const value = String(setter ? asObject(setter.values.env)[disableVariable] : process.env[disableVariable]).trim();
	if (/^(?:1|true|yes|on)$/i.test(value)) {
		return {name: disableVariable, path: setter?.path};
	}

	const layer = layers.find(layer => typeof layer.values.autoMemoryEnabled === 'boolean');
	return layer?.values.autoMemoryEnabled === false && !/^(?:0|false|no|off)$/i.test(value) ? {name: 'autoMemoryEnabled', path: layer.path} : undefined;
}

/** The symlink for which Claude Code refuses a project or local memory, if there is one. */
export function refusedLink(folder: string, cwd: string): string | undefined {
	const index = path.join(folder, memoryIndexName);
	if (isLink(index)) {
		return index;
	}

	const real = realPath(folder);
	const isOutside = real !== folder && !real.startsWith(path.join(findCheckout(cwd)?.root ?? cwd, path.sep));
	return isOutside ? [folder, path.dirname(folder), path.join(cwd, '.claude')].find(part => isLink(part)) : undefined;
}
