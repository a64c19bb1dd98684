// Joins memories, definitions and runs into one list: an entry for each memory, and for each agent that has none.
import path from 'node:path';
import {getOrAdd} from '../basics/maps.js';
import {memoryFolderName} from '../claude/memory/memory-folders.js';
import {
	findDefinitions, definitionsInEffect, type Definitions, type KnownDefinition,
} from './definitions.js';
import {findMemories, findOffSwitch} from './find.js';
import type {Memory, MemoryScope, MemoryObstacle} from './memory.js';
import type {LaunchPlace} from './places.js';
import {findRuns, type AgentRun} from './runs.js';
import type {ConfigReader} from './config-reader.js';

export type Agent = {
	/** The memory's folder, else the definition's path. */
	key: string;
	name: string;
	/** The scope of the agent's memory, else the one that its definition asks for. */
	scope?: MemoryScope;
	place: LaunchPlace;
	memory?: Memory;
	definition?: KnownDefinition;
	/** Other agents that use this memory too, because their names give the same folder name. */
	sharedWith: KnownDefinition[];
	obstacle?: MemoryObstacle;
	/** Newest first. */
	runs: AgentRun[];
};

/** Lists the agents with notes first, the most recently changed on top. A worktree's copy that differs follows the main checkout's memory. */
export async function listAgents(configReader: ConfigReader, known?: Definitions, {keepsCopies = false} = {}): Promise<Agent[]> {
	const definitions = known ?? await findDefinitions(configReader);
	const memories = findMemories(configReader, {keepsCopies});
	const withMemory = memories.map(memory => agentWithMemory(memory, definitions));
	const joined = new Set(withMemory.filter(agent => !isUndeclared(agent)).flatMap(agent => [agent.definition, ...agent.sharedWith]));
	const without = definitions.all.filter(definition => !joined.has(definition)).map((definition): Agent => ({
		key: definition.path,
		name: definition.name,
		scope: definition.scope,
		place: definition.place,
		definition,
		sharedWith: [],
		obstacle: definition.scope && findOffSwitch(configReader, definition.place),
		runs: [],
	}));
	const agents = [...withMemory, ...without];
	assignRuns(agents, findRuns(configReader.sources), definitions);
	const changedAt = ({memory}: Agent) => (memory?.differsFrom ?? memory)?.changedAt ?? 0;
	return agents.sort((a, b) => changedAt(b) - changedAt(a)
		|| Number(a.memory?.differsFrom !== undefined) - Number(b.memory?.differsFrom !== undefined)
		|| Number(b.definition !== undefined) - Number(a.definition !== undefined)
		|| (b.runs[0]?.at ?? 0) - (a.runs[0]?.at ?? 0)
		|| (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
}

/** Whether the memory is there, but the agent's definition asks for another scope or none. */
export function isUndeclared({memory, definition}: Pick<Agent, 'memory' | 'definition'>): boolean {
	return memory !== undefined && definition !== undefined && !definition.skipped && definition.scope !== memory.scope;
}

function agentWithMemory(memory: Memory, definitions: Definitions): Agent {
	const {claudeDir, project, scope, directory} = memory;
	const place = {claudeDir, cwd: memory.cwds[0], project};
	const matchesFolder = (definition: KnownDefinition) => scope !== 'auto' && memoryFolderName(definition.name) === path.basename(directory);
	const local = [...definitionsInEffect(definitions, place).values()].filter(definition => matchesFolder(definition));
	// An agent of any project may ask for user scope.
	const anywhere = scope === 'user'
		? definitions.all.filter(definition => definition.isUsed && definition.place.claudeDir === claudeDir && matchesFolder(definition))
		: [];
	const owners = [...new Set([...local, ...anywhere])].filter(definition => definition.scope === scope);
	// When a project's broken `reviewer.md` is skipped and the user's wins, the broken one is what explains the project's memory.
	const isInSamePlace = ({place}: KnownDefinition) => scope === 'user' ? place.cwd === undefined : place.project === project;
	const definition = owners[0] ?? definitions.all.find(other => other.skipped && matchesFolder(other) && isInSamePlace(other)) ?? local[0];
	const name = definition?.name ?? memory.agent;
	return {
		key: directory,
		name,
		scope,
		place,
		memory: {...memory, agent: name},
		definition,
		sharedWith: owners.filter(owner => owner.name !== name),
		obstacle: memory.obstacle,
		runs: [],
	};
}

function assignRuns(agents: Agent[], runs: AgentRun[], definitions: Definitions): void {
	const owners = new Map<string, Agent | undefined>();
	for (const run of runs) {
		getOrAdd(owners, [run.agent, run.claudeDir, run.cwd].join('\0'), () => findRunOwner(run, agents, definitions))?.runs.push(run);
	}
}

function findRunOwner(run: AgentRun, agents: Agent[], definitions: Definitions): Agent | undefined {
	const {agent: name, claudeDir, cwd = ''} = run;
	if (name === undefined) {
		const isLoadedHere = (memory: Memory) => memory.claudeDir === claudeDir && memory.cwds.includes(cwd)
			&& memory.obstacle?.kind !== 'moved' && memory.obstacle?.kind !== 'misplaced';
		return agents.find(({memory}) => memory?.scope === 'auto' && isLoadedHere(memory));
	}

	const definition = definitionsInEffect(definitions, run).get(name);
	const isItsMemory = (memory: Memory) => path.basename(memory.directory) === memoryFolderName(name)
		&& (!definition || definition.scope === memory.scope)
		&& (memory.scope === 'user' ? memory.claudeDir === claudeDir : memory.cwds.includes(cwd));
	const candidates = agents.filter(({memory}) => memory && memory.scope !== 'auto' && isItsMemory(memory));
	return candidates.find(agent => agent.scope !== 'user')
		?? candidates[0]
		?? agents.find(agent => definition && agent.definition === definition && !isUndeclared(agent));
}
