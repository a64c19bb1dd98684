// Which sessions and agents belong to the project that the server was started in.
import {realPath} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import {comparablePath, isHomeOrRoot, findProjectRoot} from '../claude/paths.js';
import {Searcher, type SessionScope} from '../engine/searcher.js';
import type {Agent} from '../memory/agents.js';
import type {KnownDefinition} from '../memory/definitions.js';

/** A directory's project, except that a home which is a repository of dotfiles does not make one project of all that is under it. */
export function findProjectBoundary(directory: string, project = findProjectRoot(directory)): string {
	return isHomeOrRoot(project) ? realPath(directory) : project;
}

export class ProjectSearcher extends Searcher {
	override cardsIn({project, withoutId}: SessionScope): Card[] {
		const isOursByDirectory = new Map<string, boolean>();
		const isOurs = (card: Card) => project === undefined || (card.cwd !== '' && isSamePath(findProjectBoundary(card.cwd, this.catalog.findProject(card)), project));
		return super.cardsIn({withoutId}).filter(card => getOrAdd(isOursByDirectory, card.cwd, () => isOurs(card)));
	}
}

/**
Each agent with only so much of it as belongs to the project or to the user. Its definition and its memory may differ in that.
`callable` are the definitions that the calling session loads, which may come from a plugin or a folder above the project.
*/
export function agentsWithin(project: string, all: Agent[], callable: Map<string, KnownDefinition>): Agent[] {
	const isOurs = (directory: string) => isSamePath(findProjectBoundary(directory), project);
	const isVisible = (definition: KnownDefinition) => definition.place.cwd === undefined || isOurs(definition.place.cwd) || callable.get(definition.name) === definition;
	const visible = all.flatMap((agent): Agent[] => {
		const definition = agent.definition && isVisible(agent.definition) ? agent.definition : undefined;
		const {memory} = agent;
		// A memory whose project is unknown is somebody's all the same.
		if (memory && (memory.scope === 'user' || memory.cwds.some(cwd => isOurs(cwd)))) {
			return [{...agent, definition}];
		}

		// A plugin's place is wherever it was first seen, which may be another project.
		const place = definition?.place.cwd !== undefined && isOurs(definition.place.cwd) ? definition.place : {claudeDir: agent.place.claudeDir};
		return definition ? [{...agent, place, memory: undefined, obstacle: memory ? undefined : agent.obstacle}] : [];
	});
	// One definition has an entry for its memory in each project, and needs only one here.
	return visible.filter(agent => agent.memory !== undefined
		|| agent === (visible.find(other => other.definition === agent.definition && other.memory) ?? visible.find(other => other.definition === agent.definition)));
}

function isSamePath(one: string, other: string): boolean {
	return comparablePath(one) === comparablePath(other);
}
