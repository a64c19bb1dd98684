// Finds the agents that a name on the command line stands for.
import path from 'node:path';
import {realPath} from '../basics/files.js';
import {expandHome} from '../basics/paths.js';
import {fold} from '../catalog/words/words.js';
import {memoryFolderName} from '../claude/memory/memory-folders.js';
import {baseName, findProjectRoot} from '../claude/paths.js';
import type {Agent} from './agents.js';
import {mainAgent} from './memory.js';
import type {AgentRun} from './runs.js';

/** The agents with exactly this name. Failing that, case is ignored, and then the name may be that of the memory's folder. */
export function agentsNamed(agents: Agent[], wanted: string): Agent[] {
	const hasExactName = ({name, sharedWith}: Agent) => name === wanted || sharedWith.some(other => other.name === wanted);
	return filterByFirstMatchingTest(agents, [hasExactName, ...looseNameTests(wanted).map(matches => (agent: Agent) => matches(agent.name))]);
}

export function runsNamed(runs: AgentRun[], wanted: string): AgentRun[] {
	const tests = [(name: string) => name === wanted, ...looseNameTests(wanted)];
	return filterByFirstMatchingTest(runs, tests.map(matches => (run: AgentRun) => matches(run.agent ?? mainAgent)));
}

/** The agents of a directory. Failing that, those of the project that holds it, of a subfolder so named, or of a project whose name is or contains `wanted`. */
export function agentsInProject(agents: Agent[], wanted: string): Agent[] {
	const directory = /^[.~]$|^\.\.$|[\\/]/.test(wanted) ? realPath(expandHome(wanted)) : undefined;
	const project = directory && findProjectRoot(directory);
	const projectName = ({place}: Agent) => fold(baseName(place.project ?? ''));
	return filterByFirstMatchingTest(agents, [
		({place, memory}) => directory !== undefined && (memory?.cwds ?? [place.cwd]).includes(directory),
		({place}) => project !== undefined && place.project === project,
		({place}) => place.cwd?.endsWith(path.sep + wanted) === true && place.cwd !== place.project,
		agent => projectName(agent) === fold(wanted),
		agent => agent.place.project !== undefined && projectName(agent).includes(fold(wanted)),
	]);
}

function looseNameTests(wanted: string): Array<(name: string) => boolean> {
	return [name => fold(name) === fold(wanted), name => /\w/.test(wanted) && memoryFolderName(name) === memoryFolderName(wanted)];
}

/** The items that pass the first test which any item passes. */
function filterByFirstMatchingTest<Item>(items: Item[], tests: Array<(item: Item) => boolean>): Item[] {
	return tests.map(matches => items.filter(item => matches(item))).find(found => found.length > 0) ?? [];
}
