// Memory that is where its agent will not find it, or that has no agent to itself.
import {getOrAdd} from '../../basics/maps.js';
import {formatPath} from '../../basics/wording.js';
import {memoryFolderName} from '../../claude/memory/memory-folders.js';
import {isUndeclared, type Agent} from '../../memory/agents.js';
import {memoryFiles, type Memory} from '../../memory/memory.js';
import {shellWord} from '../../platform/shell.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';
import {listSome} from '../wording.js';

export function checkFolders({agents}: CheckContext): Finding[] {
	const memoryFindings = agents.flatMap(agent => {
		const {memory} = agent;
		return memory ? [...symlinked(memory), ...undeclared(agent, memory), ...orphaned(agent, memory), ...stranded(memory)] : [];
	});
	return [...memoryFindings, ...sharedFolders(agents)];
}

function symlinked({agent, obstacle, directory}: Memory): Finding[] {
	return obstacle?.kind === 'symlink'
		? [{
			check: 'memory-symlink',
			severity: 'error',
			path: directory,
			message: `The memory of ${agent} is neither loaded nor written to: ${formatPath(obstacle.link)} is a symlink${obstacle.link.endsWith('.md') ? '' : ' out of the working copy'}.`,
			fix: 'Replace the link with what it leads to. To share notes between working copies, use `memory: user`.',
		}]
		: [];
}

function undeclared(agent: Agent, memory: Memory): Finding[] {
	const {name, definition} = agent;
	// With no `memory:` and no word of “your memory” in its instructions, the agent has most likely been made to do without.
	const isLeftOver = definition && !definition.scope && !definition.ignoredMemory && !definition.expectsMemory;
	return definition && isUndeclared(agent) && memoryFiles(memory).length > 0
		? [{
			check: 'memory-undeclared',
			severity: isLeftOver ? 'note' : 'error',
			cost: memory.memoryIndex?.cutOff.counted.lines,
			path: memory.directory,
			message: `${name} is not given these ${memory.scope} notes. Its definition, ${formatPath(definition.path)}, `
				+ `${definition.scope ? `asks for ${definition.scope} memory` : 'gives it no memory'}.`,
			fix: definition.scope
				? `Write \`memory: ${memory.scope}\` there, or move the notes to its ${definition.scope} memory.`
				: `If it is meant to do without, delete the folder and what its instructions say of it. If not, write \`memory: ${memory.scope}\` there.`,
		}]
		: [];
}

function orphaned({name, definition}: Agent, {scope, directory, problem}: Memory): Finding[] {
	return definition ?? problem ?? scope === 'auto'
		? []
		: [{
			check: 'memory-orphan',
			severity: 'note',
			path: directory,
			message: `${name} has a memory but no definition. That is normal for an agent given with --agents; otherwise nothing loads these notes.`,
			fix: `If it was renamed, rename this folder to match. If it is gone, delete the folder, or define it again with \`memory: ${scope}\`.`,
		}];
}

function stranded(memory: Memory): Finding[] {
	const {scope, obstacle, project, directory} = memory;
	if (scope !== 'auto' || memoryFiles(memory).length === 0) {
		return [];
	}

	if (obstacle?.kind === 'moved') {
		return [{
			check: 'memory-left-behind',
			severity: 'error',
			path: directory,
			message: `This auto memory is not loaded: \`autoMemoryDirectory\` now points to ${formatPath(obstacle.to)}.`,
			fix: 'Move the notes and their lines in MEMORY.md there, or remove the setting.',
		}];
	}

	return project === undefined || obstacle?.kind !== 'project-gone'
		? []
		: [{
			check: 'memory-stranded',
			severity: 'note',
			path: directory,
			message: `This auto memory belongs to ${formatPath(project)}, which is not there. A project that is moved starts again with none.`,
			fix: `If the project moved, run \`ccmuster move ${shellWord(project)} NEW\`, which brings these notes and its sessions along.`,
		}];
}

/** Finds agents whose names give the same memory folder, even before either has run. */
function sharedFolders(agents: Agent[]): Finding[] {
	const groups = new Map<string, Agent[]>();
	for (const agent of agents.filter(({definition, memory}) => definition?.isUsed && definition.scope && !memory)) {
		getOrAdd(groups, [agent.scope, agent.scope === 'user' ? agent.place.claudeDir : agent.place.cwd, memoryFolderName(agent.name)].join('\0'), () => []).push(agent);
	}

	const clashes = [
		...agents.map(agent => ({file: agent.key, names: [agent.name, ...agent.sharedWith.map(({name}) => name)]})),
		...[...groups.values()].map(group => ({file: group[0]!.key, names: group.map(({name}) => name)})),
	];
	return clashes.map(({file, names}) => ({file, names: [...new Set(names)].sort()})).filter(({names}) => names.length > 1).map(({file, names}) => ({
		check: 'memory-shared',
		severity: 'warning',
		path: file,
		message: `${listSome(names)} share one memory, since each name gives the folder “${memoryFolderName(names[0]!)}”. Each reads and overwrites the other’s notes.`,
		fix: 'Rename one, so that they differ in ASCII letters, digits, `_` or `-`.',
	}));
}
