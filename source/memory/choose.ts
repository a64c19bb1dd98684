// Finds the agents that a name on the command line stands for.
import os from 'node:os';
import path from 'node:path';
import {realPath} from '../basics/files.js';
import {fold} from '../catalog/words.js';
import {memoryFolderName} from '../claude/memory-folders.js';
import {baseName, projectOf} from '../claude/paths.js';
import type {Agent} from './agents.js';

/** By its name, then whatever the case, then by its folder's name. */
export function agentsCalled(agents: Agent[], wanted: string): Agent[] {
	return firstThatFits(agents, [
		({name, sharedWith}) => name === wanted || sharedWith.some(other => other.name === wanted),
		({name}) => fold(name) === fold(wanted),
		({name}) => /\w/.test(wanted) && memoryFolderName(name) === memoryFolderName(wanted),
	]);
}

/** By the very directory, then the project that holds it, then a project's name or part of it. */
export function agentsInProject(agents: Agent[], wanted: string): Agent[] {
	const directory = /^[.~]$|^\.\.$|\//.test(wanted) ? realPath(wanted.replace(/^~(?=\/|$)/, () => os.homedir())) : undefined;
	const project = directory && projectOf(directory);
	const nameOf = ({place}: Agent) => fold(baseName(place.project ?? ''));
	return firstThatFits(agents, [
		({place, memory}) => directory !== undefined && (memory?.cwds ?? [place.cwd]).includes(directory),
		({place}) => project !== undefined && place.project === project,
		({place}) => place.cwd?.endsWith(path.sep + wanted) === true && place.cwd !== place.project,
		agent => nameOf(agent) === fold(wanted),
		agent => agent.place.project !== undefined && nameOf(agent).includes(fold(wanted)),
	]);
}

function firstThatFits(agents: Agent[], readings: Array<(agent: Agent) => boolean>): Agent[] {
	return readings.map(fits => agents.filter(agent => fits(agent))).find(found => found.length > 0) ?? [];
}
