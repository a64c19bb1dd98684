// Which sessions and agents belong to the project that the server was started in.
import {realPath, statIfExists} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import {isInside} from '../basics/paths.js';
import type {Card} from '../catalog/card.js';
import {comparablePath, isHomeOrRoot, findProjectRoot} from '../claude/paths.js';
import {Searcher, type SessionScope} from '../engine/searcher.js';
import type {Agent} from '../memory/agents.js';
import type {KnownDefinition} from '../memory/definitions.js';

// The usual places of a worktree: `repo/.claude/worktrees/x`, `repo/.worktrees/x` and `repo.worktrees/x`.
const worktreeSuffix = /(?:[\\/]\.claude[\\/]|[\\/]?\.)worktrees[\\/].*$/s;

/**
A directory's project, decided more strictly than for a listing, because a wrong guess here shows one client's work to another's session:
- A home that is a repository of dotfiles does not make one project of everything under it.
- A deleted folder does not join the project around it, since it may have been a repository of its own. A deleted worktree does.
*/
export function findProjectBoundary(directory: string, project = findProjectRoot(directory)): string {
	if (isHomeOrRoot(project)) {
		return realPath(directory);
	}

	const checkout = directory.replace(worktreeSuffix, '');
	const isDeletedSubfolder = !statIfExists(checkout) && isInside(realPath(checkout), project);
	return isDeletedSubfolder ? realPath(checkout) : project;
}

export class ProjectSearcher extends Searcher {
	override cardsIn({project, withoutId}: SessionScope): Card[] {
		const cards = super.cardsIn({withoutId});
		if (project === undefined) {
			return cards;
		}

		const isOursByDirectory = new Map<string, boolean>();
		const isOurs = (card: Card) => card.cwd !== '' && isSamePath(findProjectBoundary(card.cwd, this.catalog.findProject(card)), project);
		return cards.filter(card => getOrAdd(isOursByDirectory, card.cwd, () => isOurs(card)));
	}
}

/**
Keeps what belongs to the project or to the user. That may be half of an agent: a user's definition, say, without its memory in another project.
`callable` are the definitions that the calling session loads, which may come from a plugin or a folder above the project.
*/
export function agentsWithin(project: string, all: Agent[], callable: Map<string, KnownDefinition>): Agent[] {
	const isOurs = (directory: string) => isSamePath(findProjectBoundary(directory), project);
	const isVisible = (definition: KnownDefinition) => {
		const {name, place: {cwd}} = definition;
		return cwd === undefined || isOurs(cwd) || callable.get(name) === definition;
	};

	const visible = all.flatMap((agent): Agent[] => {
		const definition = agent.definition && isVisible(agent.definition) ? agent.definition : undefined;
		const {memory} = agent;
		// A memory whose project is unknown has no `cwds`, and is left out, since it may be another project's.
		if (memory && (memory.scope === 'user' || memory.cwds.some(cwd => isOurs(cwd)))) {
			return [{...agent, definition}];
		}

		// A plugin's place is wherever it was first seen, which may be another project.
		const place = definition?.place.cwd !== undefined && isOurs(definition.place.cwd) ? definition.place : {claudeDir: agent.place.claudeDir};
		return definition ? [{...agent, place, memory: undefined, obstacle: memory ? undefined : agent.obstacle}] : [];
	});
	// A definition has one entry for each project in which it has a memory. Without those memories, the entries would be copies.
	return visible.filter(agent => {
		const entries = visible.filter(other => other.definition === agent.definition);
		return agent.memory !== undefined || agent === (entries.find(other => other.memory) ?? entries[0]);
	});
}

function isSamePath(one: string, other: string): boolean {
	return comparablePath(one) === comparablePath(other);
}
