// All that the server may see. Every tool reaches sessions and memory through this, so that none can pass its bounds.
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import type {Session} from '../catalog/session.js';
import {findProjectRoot} from '../claude/paths.js';
import {readPidFiles} from '../claude/state/pid-files.js';
import type {EngineOptions} from '../engine/protocol.js';
import {Workspace} from '../engine/workspace.js';
import {listAgents} from '../memory/agents.js';
import {findDefinitions, definitionsInEffect} from '../memory/definitions.js';
import {formatPath, formatTime} from '../render/text/format.js';
import type {SearchOutcome} from '../search/find.js';
import {searchAgents, type MemoryResult} from '../search/memory.js';
import type {Query} from '../search/query.js';
import {ProjectSearcher, agentsWithin, findProjectBoundary} from './project-boundary.js';

/** `startedBy` is the id that the calling session had when it started the server. */
type Caller = {directory: string; startedBy?: string; seesAllProjects: boolean};

/** `isCallable` if the calling session has an agent of this name, and `getsMemory` if that would start with this memory. */
export type AgentResult = MemoryResult & {isCallable: boolean; getsMemory: boolean};

const maxListedCandidates = 10;

export class ProjectScope {
	/** Absent when it sees them all. */
	readonly project: string | undefined;
	readonly #workspace: Workspace;

	constructor(private readonly setup: EngineOptions, private readonly caller: Caller) {
		this.project = caller.seesAllProjects ? undefined : findProjectBoundary(caller.directory);
		this.#workspace = new Workspace(setup.profiles, catalog => new ProjectSearcher(catalog));
	}

	/** Words for where it looks. */
	get where(): string {
		return this.project === undefined ? 'in any project' : `in the project ${formatPath(this.project)}`;
	}

	async search(query: Query, limit: number): Promise<SearchOutcome> {
		return this.#afterRefresh(async () => this.#workspace.searcher.search(query, {limit, project: this.project, withoutId: this.#callerId()}));
	}

	async agents(query: Query): Promise<AgentResult[]> {
		const {profiles} = this.setup;
		const {directory} = this.caller;
		const {all, callable} = await this.#afterRefresh(async () => {
			const configReader = this.#workspace.configReader();
			const definitions = await findDefinitions(configReader);
			return {all: await listAgents(configReader, definitions), callable: definitionsInEffect(definitions, {claudeDir: profiles[0]!.claudeDir, cwd: directory})};
		});
		const results = await searchAgents(this.project === undefined ? all : agentsWithin(this.project, all, callable), query);
		return results.map(result => {
			const {key, name, scope} = result.row;
			const isHere = scope === 'user' || all.some(agent => agent.key === key && agent.memory?.cwds.includes(scope === 'auto' ? findProjectRoot(directory) : directory));
			return {...result, isCallable: callable.has(name), getsMemory: isHere && (scope === 'auto' || callable.get(name)?.scope === scope)};
		});
	}

	/** A session out of bounds gets the same answer as one that does not exist. */
	async session(reference: string): Promise<Session> {
		const named = await this.#afterRefresh(() => this.#workspace.searcher.findByReference(reference, {project: this.project}));
		const caller = this.#callerId();
		const [session, ...others] = named.filter(({id}) => id !== caller);
		if (!session && named.length > 0) {
			throw new UserError('That is the session you are in, which this server leaves out.', 'Send the id of an earlier one, from search_sessions.');
		}

		if (!session) {
			const bounds = this.project === undefined ? '' : ' Sessions of other projects are out of this server’s reach.';
			throw new UserError(`No session ${this.where} has that id or name.${bounds}`, 'Send an id that search_sessions gave. A file’s path is not taken.');
		}

		if (others.length > 0) {
			const candidates = [session, ...others].slice(0, maxListedCandidates).map(({id, lastActiveAt = 0}) => `${id} (${formatTime(lastActiveAt)})`);
			throw new UserError(`That fits ${others.length + 1} sessions.`, ['Send one of these ids:', ...candidates].join('\n'));
		}

		return session;
	}

	/** What the history holds of a session that has expired. */
	async loadPrompts(session: Session): Promise<Array<{text: string; timestamp: number}> | undefined> {
		return session.path === undefined ? this.#workspace.use(() => this.#workspace.catalog.loadPrompts(session)) : undefined;
	}

	// `/clear` and `/resume` change the session under a running server, and only the parent's pid file follows them.
	#callerId(): string | undefined {
		const pidFiles = this.setup.profiles.flatMap(({claudeDir}) => readPidFiles(claudeDir));
		return pidFiles.find(({pid}) => pid === process.ppid)?.sessionId ?? this.caller.startedBy;
	}

	async #afterRefresh<Result>(work: () => Result | Promise<Result>): Promise<Result> {
		return this.#workspace.use(async () => {
			if (this.setup.shouldRefresh) {
				// An index that cannot be written just now still answers for the past, which is what the model asks about.
				await this.#workspace.refresh();
			} else {
				this.#workspace.searcher.noticeChange();
			}

			return work();
		});
	}
}
