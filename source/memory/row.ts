// What a list shows of an agent. A row is kept small, because it is sent to the picker with every search.
import path from 'node:path';
import {isUndeclared, type Agent} from './agents.js';
import {memoryFiles, getSubfolder, type Memory, type MemoryScope} from './memory.js';

type AgentStatus = {text: string; isFault: boolean};

export type AgentRow = {
	/** The `key` of the agent. */
	key: string;
	name: string;
	scope?: MemoryScope;
	project?: string;
	/** The subfolder or worktree, when it is not the project's root. */
	cwd?: string;
	/** Where the definition comes from. */
	source?: string;
	description?: string;
	/** How many notes there are. Absent when there is no memory. */
	notes?: number;
	changedAt?: number;
	/** How many runs there were. Absent in a search hit. */
	runs?: number;
	/** How full MEMORY.md is, where 1 is the most that Claude Code loads. */
	usage?: number;
	status?: AgentStatus;
};

const obstacleReasons = {symlink: 'it is behind a symlink', off: 'memory is switched off', moved: 'autoMemoryDirectory points elsewhere'};

export function agentRow(agent: Agent): AgentRow {
	const {key, name, scope, place, memory, definition} = agent;
	const row = memory ? memoryRow(memory) : {project: place.project, cwd: place.cwd === place.project ? undefined : place.cwd};
	const status = memory && !definition?.skipped ? memoryStatus(memory) : undefined;
	return {
		...row,
		key,
		name,
		scope,
		source: definition?.source,
		description: definition?.description?.slice(0, 300),
		runs: agent.runs.length,
		status: isUndeclared(agent)
			? {text: 'not loaded: the definition does not ask for it', isFault: memory?.changedAt !== undefined}
			: status ?? definitionStatus(agent),
	};
}

/** The row for a search hit, where there is no time to read definitions and count runs. */
export function memoryRow(memory: Memory): AgentRow {
	const {directory, agent, scope, project, notes, changedAt, memoryIndex} = memory;
	return {
		key: directory,
		name: agent,
		scope,
		project,
		cwd: getSubfolder(memory),
		notes: notes.length,
		changedAt,
		usage: memoryIndex && memoryIndex.problem === undefined ? memoryIndex.cutOff.usage : undefined,
		status: memoryStatus(memory),
	};
}

/** Separates the empty memories from the rest. An empty one with a fault is still shown. */
export function foldEmpty<Item>(items: Item[], getRow: (item: Item) => AgentRow): {shown: Item[]; folded: Item[]} {
	const isEmpty = ({scope, notes, usage, status}: AgentRow) => scope !== undefined && !notes && !usage && !status?.isFault;
	return {shown: items.filter(item => !isEmpty(getRow(item))), folded: items.filter(item => isEmpty(getRow(item)))};
}

function memoryStatus(memory: Memory): AgentStatus | undefined {
	const {obstacle, problem, memoryIndex} = memory;
	const unreadable = memoryFiles(memory).find(file => file.problem !== undefined);
	if (problem !== undefined) {
		return fault(`cannot be read: ${problem}`);
	}

	if (obstacle) {
		return fault(`not loaded: ${obstacleReasons[obstacle.kind]}`);
	}

	if (memoryIndex?.cutOff.isTruncated) {
		return fault(`cut off ${memoryIndex.cutOff.cutAtColumn === undefined ? 'after' : 'inside'} line ${memoryIndex.cutOff.lastInjectedLine}`);
	}

	return unreadable && fault(`cannot read ${path.basename(unreadable.path)}: ${unreadable.problem}`);
}

function definitionStatus({definition, scope, obstacle}: Agent): AgentStatus | undefined {
	if (!definition) {
		return scope === 'auto' ? undefined : {text: 'no definition', isFault: false};
	}

	if (definition.skipped) {
		return fault(`skipped: ${definition.skipped.reason}`);
	}

	if (!definition.isUsed) {
		return {text: 'overridden', isFault: false};
	}

	if (definition.ignoredMemory && !definition.ignoredMemory.isDeliberate) {
		return fault('its memory setting is ignored');
	}

	if (obstacle) {
		return fault('memory is switched off');
	}

	return scope && definition.disallowedTools.includes('Write') ? fault('cannot save notes') : undefined;
}

function fault(text: string): AgentStatus {
	return {text, isFault: true};
}
