// Agents, memory and findings for the picker, read once and again when they change.
import {UserError} from '../basics/errors.js';
import type {Card} from '../catalog/card.js';
import type {Finding} from '../doctor/finding.js';
import type {FleetSession} from '../fleet/types.js';
import type {Agent} from '../memory/agents.js';
import {findMemories} from '../memory/find.js';
import type {MemoryChange} from '../memory/learned.js';
import type {Memory} from '../memory/memory.js';
import {findRuns} from '../memory/runs.js';
import type {ConfigReader} from '../memory/config-reader.js';
import {foldersToWatch} from '../memory/watch.js';
import type {Detail, DetailRequest} from './protocol.js';
import {FolderWatch} from './watch.js';
import type {Workspace} from './workspace.js';

const watchedFolders = 160;
const settleMilliseconds = 100;

// Memory may change where no watcher looks, and the doctor's answers with git or the clock.
const staleMilliseconds = 60_000;

type Look = {configReader: ConfigReader; cards: Card[]; memories?: Memory[]; agents?: Promise<Agent[]>; changes?: MemoryChange[]};

export class MemoryCache {
	private look: Look | undefined;
	private examined: Promise<Finding[]> | undefined;
	private examinedPlaces = 0;
	private readAt = 0;
	private isSettling = false;
	private readonly watch = new FolderWatch(watchedFolders, () => {
		if (!this.isSettling) {
			this.isSettling = true;
			setTimeout(() => {
				this.isSettling = false;
				this.forget();
				this.onChange();
			}, settleMilliseconds);
		}
	});

	constructor(private readonly workspace: Workspace, private readonly onChange: () => void) {}

	forget(): void {
		this.look = undefined;
		this.examined = undefined;
		this.readAt = Date.now();
	}

	memories(): Memory[] {
		const look = this.current();
		look.memories ??= findMemories(look.configReader);
		return look.memories;
	}

	async agents(): Promise<Agent[]> {
		const look = this.current();
		look.agents ??= this.listAndWatch(look.configReader);
		return look.agents;
	}

	async changes(): Promise<MemoryChange[]> {
		// Listing the agents starts the watch on their memory.
		const [{findChanges}] = await Promise.all([import('../memory/learned.js'), this.agents()]);
		const look = this.current();
		look.changes ??= findChanges(look.configReader);
		return look.changes;
	}

	/** A transcript that grows changes no finding, so they are kept until a new directory turns up. */
	async findings(describeAll: () => FleetSession[]): Promise<Finding[]> {
		const [{runChecks}, agents] = await Promise.all([import('../doctor/run-checks.js'), this.agents()]);
		const {configReader} = this.current();
		if (!this.examined || this.examinedPlaces !== configReader.places.length) {
			this.examinedPlaces = configReader.places.length;
			this.examined = runChecks({profiles: this.workspace.profiles, catalog: this.workspace.catalog, sessions: describeAll(), configReader, agents});
		}

		return this.examined;
	}

	async detail(request: Exclude<DetailRequest, {kind: 'prompts'}>): Promise<Detail> {
		const [{describeAgent, describeFile}, agents] = await Promise.all([import('../memory/detail.js'), this.agents()]);
		const {configReader} = this.current();
		if (request.kind === 'knew') {
			const runs = findRuns(this.workspace).filter(({path}) => path === request.path);
			const run = runs.find(({agent}) => (agent === undefined) === Boolean(request.isMainThread)) ?? runs[0];
			if (!run) {
				throw new UserError('What this run knew cannot be shown.', 'It is not indexed yet, or nothing records which agent it was.');
			}

			const {describeRun} = await import('../memory/run-knowledge.js');
			return {kind: 'knew', knowledge: await describeRun(configReader, agents, run)};
		}

		const agent = agents.find(({key}) => key === request.key);
		if (request.kind === 'file') {
			return {kind: 'file', file: describeFile(configReader, agent ?? {}, request.path)};
		}

		if (!agent) {
			throw new UserError('That agent is no longer on disk.', '');
		}

		return {kind: 'agent', agent: await describeAgent(configReader, agent)};
	}

	private current(): Look {
		if (Date.now() - this.readAt > staleMilliseconds) {
			this.forget();
		}

		const cards = this.workspace.catalog.cards();
		if (this.look?.cards !== cards) {
			this.look = {configReader: this.workspace.configReader(), cards};
		}

		return this.look;
	}

	private async listAndWatch(configReader: ConfigReader): Promise<Agent[]> {
		const {listAgents} = await import('../memory/agents.js');
		const agents = await listAgents(configReader);
		this.watch.follow(foldersToWatch(configReader, agents));
		return agents;
	}
}
