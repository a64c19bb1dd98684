// Every agent definition, and which of them wins in each place.
import path from 'node:path';
import {realPath} from '../basics/files.js';
import {parseDefinition, type AgentDefinition} from '../claude/memory/agent-definition.js';
import type {AgentFolder} from '../claude/memory/agent-folders.js';
import {findCheckout, findProjectRoot} from '../claude/paths.js';
import type {LaunchPlace} from './places.js';
import {placeKey, type ConfigReader} from './config-reader.js';

export type KnownDefinition = AgentDefinition & {
	/** Where the definition was first found. For a project's own, `cwd` is the directory that holds its `.claude`. */
	place: LaunchPlace;
	/** The folder of agents that holds the file. */
	folder: string;
	/** The paths of other definitions of the same name: those that this one wins over, and those that win over it somewhere. */
	overrides: string[];
	overriddenBy: string[];
	/** Whether Claude Code uses this definition in any place. */
	isUsed: boolean;
};

export type Definitions = {
	all: KnownDefinition[];
	/** For each `placeKey`, the definitions that are loaded there, by name. */
	winners: Map<string, Map<string, KnownDefinition>>;
};

export async function findDefinitions(configReader: ConfigReader): Promise<Definitions> {
	const known = new Map<string, KnownDefinition>();
	const byFolder = new Map<string, KnownDefinition[]>();
	const winners: Definitions['winners'] = new Map();
	for (const place of configReader.places) {
		const visible: KnownDefinition[] = [];
		for (const folder of configReader.agentFoldersAt(place)) {
			byFolder.set(folder.path, byFolder.get(folder.path) ?? await readFolder(configReader, folder, place, known));
			visible.push(...byFolder.get(folder.path)!);
		}

		winners.set(placeKey(place), pickWinners(visible));
	}

	return {all: [...known.values()], winners};
}

/** The definitions that a place loads. For a directory that no longer exists, those of its project stand in. */
export function definitionsInEffect({winners}: Definitions, place: LaunchPlace): Map<string, KnownDefinition> {
	const {claudeDir, cwd} = place;
	return winners.get(placeKey(place))
		?? winners.get(placeKey({claudeDir, cwd: cwd && findProjectRoot(cwd)}))
		?? winners.get(placeKey({claudeDir}))
		?? new Map<string, KnownDefinition>();
}

async function readFolder(configReader: ConfigReader, folder: AgentFolder, seenFrom: LaunchPlace, known: Map<string, KnownDefinition>): Promise<KnownDefinition[]> {
	const {directory} = folder;
	const place = directory === undefined ? seenFrom : {claudeDir: seenFrom.claudeDir, cwd: directory, project: findProjectRoot(directory)};
	const checkout = directory === undefined ? undefined : findCheckout(directory);
	const definitions: KnownDefinition[] = [];
	for (const file of configReader.filesIn(folder)) {
		// A worktree's unchanged copy of a definition is the same definition.
		const identity = checkout ? [checkout.mainRoot, path.relative(checkout.root, file.path), file.text].join('\0') : realPath(file.path);
		known.set(identity, known.get(identity) ?? {
			...await parseDefinition(file), place, folder: folder.path, overrides: [], overriddenBy: [], isUsed: false,
		});
		definitions.push(known.get(identity)!);
	}

	return definitions;
}

function pickWinners(visible: KnownDefinition[]): Map<string, KnownDefinition> {
	const winners = new Map<string, KnownDefinition>();
	for (const definition of visible.filter(({skipped}) => !skipped)) {
		const winner = winners.get(definition.name) ?? definition;
		winners.set(definition.name, winner);
		winner.isUsed = true;
		if (winner !== definition && !winner.overrides.includes(definition.path)) {
			winner.overrides.push(definition.path);
			definition.overriddenBy.push(winner.path);
		}
	}

	return winners;
}
