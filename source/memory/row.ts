// What a list shows of an agent. A row is kept small, because it is sent to the picker with every search.
import path from 'node:path';
import {isInside} from '../basics/paths.js';
import {formatPath} from '../basics/wording.js';
import {isUnableToSave} from '../claude/memory/agent-definition.js';
import {baseName} from '../claude/paths.js';
import {isUndeclared, type Agent} from './agents.js';
import {listDifferingFiles} from './copies.js';
import {
	memoryFiles, getSubfolder, type Memory, type MemoryObstacle, type MemoryScope,
} from './memory.js';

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
	/** How many other worktrees hold the same copy. */
	worktrees?: number;
};

export type AgentIdentity = Pick<AgentRow, 'name' | 'project' | 'cwd' | 'scope' | 'source'>;

const obstacleReasons: Record<MemoryObstacle['kind'], string> = {
	symlink: 'it is behind a symlink',
	off: 'memory is switched off',
	moved: 'autoMemoryDirectory points elsewhere',
	misplaced: 'Claude Code does not look in this folder',
	'project-gone': 'its project has been moved or deleted',
};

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
		worktrees: memory.worktrees?.length,
	};
}

/** Separates the empty memories from the rest. An empty one with a fault is still shown. */
export function foldEmpty<Item>(items: Item[], getRow: (item: Item) => AgentRow): {shown: Item[]; folded: Item[]} {
	const isEmpty = ({scope, notes, usage, status}: AgentRow) => scope !== undefined && !notes && !usage && !status?.isFault;
	return {shown: items.filter(item => !isEmpty(getRow(item))), folded: items.filter(item => isEmpty(getRow(item)))};
}

/** Where an agent belongs, in a word or two: its project, a subfolder or worktree of that, or “all projects”. */
export function placeLabel({project, cwd, scope, source}: AgentIdentity): string {
	if (project === undefined) {
		return scope === 'auto' ? 'no one project' : (source === 'plugin' || source === 'managed' ? source : 'all projects');
	}

	if (cwd === undefined) {
		return baseName(project);
	}

	const subfolder = isInside(cwd, project) ? path.relative(project, cwd) : undefined;
	const worktree = subfolder && /^\.claude[\\/]worktrees[\\/](.+)/.exec(subfolder)?.[1];
	if (worktree !== undefined) {
		return `${baseName(project)} (worktree ${worktree})`;
	}

	return subfolder === undefined ? formatPath(cwd) : path.join(baseName(project), subfolder);
}

function memoryStatus(memory: Memory): AgentStatus | undefined {
	const {obstacle, problem, memoryIndex} = memory;
	const unreadable = memoryFiles(memory).find(file => file.problem !== undefined);
	if (memory.isOlderCopy) {
		return {text: 'an older copy of the main checkout’s', isFault: false};
	}

	if (problem !== undefined) {
		return fault(`cannot be read: ${problem}`);
	}

	if (obstacle) {
		// Claude Code makes the folder before there is anything to save, so most removed projects leave an empty one.
		const isHarmless = obstacle.kind !== 'symlink' && obstacle.kind !== 'off' && memoryFiles(memory).length === 0;
		return {text: `not loaded: ${obstacleReasons[obstacle.kind]}`, isFault: !isHarmless};
	}

	if (memoryIndex?.cutOff.isTruncated) {
		return fault(`cut off ${memoryIndex.cutOff.cutAtColumn === undefined ? 'after' : 'inside'} line ${memoryIndex.cutOff.lastInjectedLine}`);
	}

	return unreadable ? fault(`cannot read ${path.basename(unreadable.path)}: ${unreadable.problem}`) : copyStatus(memory);
}

function copyStatus(memory: Memory): AgentStatus | undefined {
	const files = memory.differsFrom ? listDifferingFiles(memory.differsFrom, memory) : [];
	const what = files.length === 1 ? files[0]!.name : `${files.length} files`;
	return files.length === 0 ? undefined : {text: `differs from the main checkout in ${what}`, isFault: false};
}

function definitionStatus({definition, scope, obstacle}: Agent): AgentStatus | undefined {
	if (!definition) {
		return scope === 'auto' ? undefined : {text: 'no definition', isFault: false};
	}

	if (definition.skipped) {
		return {text: `skipped: ${definition.skipped.reason}`, isFault: !definition.skipped.isPlainDocument};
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

	return isUnableToSave(definition) ? fault('cannot save notes') : undefined;
}

function fault(text: string): AgentStatus {
	return {text, isFault: true};
}
