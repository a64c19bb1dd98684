// Agents, memory and findings for the picker, read once and again when they change.
import {UserError} from '../basics/errors.js';
import {isInside} from '../basics/paths.js';
import type {Card} from '../catalog/card.js';
import type {Finding} from '../doctor/finding.js';
import {groupFindings} from '../doctor/groups.js';
import type {Draft} from '../fleet/launch/new-session.js';
import type {FleetSession} from '../fleet/types.js';
import type {Agent} from '../memory/agents.js';
import {findMemories} from '../memory/find.js';
import type {MemoryChange} from '../memory/learned.js';
import type {Memory} from '../memory/memory.js';
import {findRuns} from '../memory/runs.js';
import type {ConfigReader} from '../memory/config-reader.js';
import {foldersToWatch} from '../memory/watch.js';
import type {FixRequest} from './fix-drafts.js';
import type {Detail, DetailRequest} from './protocol.js';
import {FolderWatch} from './watch.js';
import type {Workspace} from './workspace.js';

const watchedFolderLimit = 160;
const debounceMilliseconds = 100;

// The cache also expires, because memory may change in a folder that is not watched, and findings change with git and the clock.
const cacheMilliseconds = 60_000;

type Snapshot = {configReader: ConfigReader; cards: Card[]; memories?: Memory[]; agents?: Promise<Agent[]>; changes?: MemoryChange[]};

export class MemoryCache {
	private snapshot: Snapshot | undefined;
	private cachedFindings: Promise<Finding[]> | undefined;
	private checkedPlaceCount = 0;
	private readAt = 0;
	private isRefreshScheduled = false;
	private readonly watch = new FolderWatch(watchedFolderLimit, () => {
		if (!this.isRefreshScheduled) {
			this.isRefreshScheduled = true;
			setTimeout(() => {
				this.isRefreshScheduled = false;
				this.forget();
				this.onChange();
			}, debounceMilliseconds);
		}
	});

	constructor(private readonly workspace: Workspace, private readonly onChange: () => void) {}

	forget(): void {
		this.snapshot = undefined;
		this.cachedFindings = undefined;
		this.readAt = Date.now();
	}

	memories(): Memory[] {
		const snapshot = this.current();
		snapshot.memories ??= findMemories(snapshot.configReader);
		return snapshot.memories;
	}

	async agents(): Promise<Agent[]> {
		const snapshot = this.current();
		snapshot.agents ??= this.listAndWatch(snapshot.configReader);
		return snapshot.agents;
	}

	async changes(): Promise<MemoryChange[]> {
		// Listing the agents starts the watch on their memory.
		const [{findChanges}] = await Promise.all([import('../memory/learned.js'), this.agents()]);
		const snapshot = this.current();
		snapshot.changes ??= findChanges(snapshot.configReader);
		return snapshot.changes;
	}

	/** A transcript that grows changes no finding, so findings are kept until a new directory turns up. */
	async findings(describeAll: () => FleetSession[]): Promise<Finding[]> {
		const [{runChecks}, agents] = await Promise.all([import('../doctor/run-checks.js'), this.agents()]);
		const {configReader} = this.current();
		if (!this.cachedFindings || this.checkedPlaceCount !== configReader.places.length) {
			this.checkedPlaceCount = configReader.places.length;
			const {profiles, catalog} = this.workspace;
			this.cachedFindings = runChecks({profiles, catalog, sessions: describeAll(), configReader, agents})
				.then(findings => groupFindings(findings).flatMap(group => group.findings));
		}

		return this.cachedFindings;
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

		// The key may be that of a worktree's copy, which has been folded into the main checkout's memory.
		const agent = agents.find(({key}) => key === request.key) ?? agents.find(({memory}) => memory?.aliases.includes(request.key ?? ''));
		if (request.kind === 'file') {
			return {kind: 'file', file: await describeFile(configReader, agent ?? findHolder(agents, request.path) ?? {}, request.path)};
		}

		if (!agent) {
			throw new UserError('That agent is no longer on disk.', '');
		}

		return {kind: 'agent', agent: await describeAgent(configReader, agent)};
	}

	async fixDraft(request: FixRequest): Promise<Draft> {
		const [{draftForFindings, draftForNote}, agents] = await Promise.all([import('./fix-drafts.js'), this.agents()]);
		if ('findings' in request) {
			return draftForFindings(request.findings, this.workspace.profiles[0]!.claudeDir).draft;
		}

		const holder = findHolder(agents, request.note);
		if (!holder) {
			throw new UserError('That file is not part of a memory.', '');
		}

		return draftForNote(this.current().configReader, agents, holder, request);
	}

	private current(): Snapshot {
		if (Date.now() - this.readAt > cacheMilliseconds) {
			this.forget();
		}

		const cards = this.workspace.catalog.cards();
		if (this.snapshot?.cards !== cards) {
			this.snapshot = {configReader: this.workspace.configReader(), cards};
		}

		return this.snapshot;
	}

	private async listAndWatch(configReader: ConfigReader): Promise<Agent[]> {
		const {listAgents} = await import('../memory/agents.js');
		const agents = await listAgents(configReader);
		this.watch.follow(foldersToWatch(configReader, agents));
		return agents;
	}
}

function findHolder(agents: Agent[], file: string): Agent | undefined {
	return agents.find(({memory}) => memory && isInside(file, memory.directory));
}
