// Limits the server to one project. Every tool reaches sessions and memory through this class, so that none can see more.
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import {formatPath} from '../basics/wording.js';
import type {Session} from '../catalog/session.js';
import {findProjectRoot} from '../claude/paths.js';
import {readPidFiles} from '../claude/state/pid-files.js';
import type {EngineOptions} from '../engine/protocol.js';
import {Workspace} from '../engine/workspace.js';
import {listAgents} from '../memory/agents.js';
import {findDefinitions, definitionsInEffect} from '../memory/definitions.js';
import type {MemoryChange} from '../memory/learned.js';
import {formatTime} from '../render/text/format.js';
import type {SearchOutcome} from '../search/find.js';
import {searchAgents} from '../search/memory.js';
import type {Query} from '../search/query.js';
import {markResults, searchLostChanges, withWholeCopyAt, type MarkedResult} from '../search/who.js';
import {stopIfCancelled, type ToolRequest} from './calls.js';
import {ProjectSearcher, agentsWithin, findProjectBoundary} from './project-boundary.js';

/** `startedBy` is the id that the calling session had when it started the server. */
type Caller = {directory: string; startedBy?: string; seesAllProjects: boolean};

/** `isCallable` says that the calling session has an agent of this name, and `getsMemory` that this agent would start with this memory. */
export type AgentResult = MarkedResult & {isCallable: boolean; getsMemory: boolean};

const maxListedCandidates = 10;

export class ProjectScope {
	/** Undefined when the server sees every project. */
	readonly project: string | undefined;
	readonly #workspace: Workspace;

	constructor(private readonly setup: EngineOptions, private readonly caller: Caller) {
		this.project = caller.seesAllProjects ? undefined : findProjectBoundary(caller.directory);
		this.#workspace = new Workspace(setup.profiles, catalog => new ProjectSearcher(catalog));
	}

	/** A phrase for a reply, such as “in the project ~/shop”. */
	get where(): string {
		return this.project === undefined ? 'in any project' : `in the project ${formatPath(this.project)}`;
	}

	async search(query: Query, limit: number, call: ToolRequest): Promise<SearchOutcome> {
		const options = {limit, project: this.project, withoutId: this.#callerId(), signal: call.signal};
		return this.#afterRefresh(call, async () => this.#workspace.searcher.search(query, options));
	}

	async agents(query: Query, call: ToolRequest): Promise<AgentResult[]> {
		const {profiles} = this.setup;
		const {directory} = this.caller;
		const {all, callable} = await this.#afterRefresh(call, async () => {
			const configReader = this.#workspace.configReader();
			const definitions = await findDefinitions(configReader);
			const place = {claudeDir: profiles[0]!.claudeDir, cwd: directory};
			return {all: await listAgents(configReader, definitions), callable: definitionsInEffect(definitions, place)};
		});
		const visible = withWholeCopyAt(directory, this.project === undefined ? all : agentsWithin(this.project, all, callable));
		const results = await markResults(await searchAgents(visible, query), visible);
		return results.map(result => {
			const {key, name, scope} = result.row;
			// Auto memory is shared by a whole repository, while a subagent's memory belongs to one directory.
			const memoryHome = scope === 'auto' ? findProjectRoot(directory) : directory;
			const isHere = scope === 'user' || all.some(agent => agent.key === key && agent.memory?.cwds.includes(memoryHome));
			const getsMemory = isHere && (scope === 'auto' || callable.get(name)?.scope === scope);
			return {...result, isCallable: callable.has(name), getsMemory};
		});
	}

	/** The writes of notes that went with a removed worktree. */
	async lostNotes(query: Query): Promise<MemoryChange[]> {
		const changes = await this.#workspace.use(() => searchLostChanges(this.#workspace.configReader(), query));
		return changes.filter(({project}) => this.project === undefined || project === this.project);
	}

	/** Another project's session gets the same answer as one that does not exist. */
	async session(reference: string, call: ToolRequest): Promise<Session> {
		const named = await this.#afterRefresh(call, () => this.#workspace.searcher.findByReference(reference, {project: this.project}));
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

	// After `/clear` or `/resume`, Claude Code is in another session but keeps this server. Its pid file has the new id, while our environment has the old.
	#callerId(): string | undefined {
		const pidFiles = this.setup.profiles.flatMap(({claudeDir}) => readPidFiles(claudeDir));
		return pidFiles.find(({pid}) => pid === process.ppid)?.sessionId ?? this.caller.startedBy;
	}

	async #afterRefresh<Result>(call: ToolRequest, work: () => Result | Promise<Result>): Promise<Result> {
		return this.#workspace.use(async () => {
			if (this.setup.shouldRefresh) {
				// An index that cannot be written just now still answers for the past, which is what the model asks about.
				await this.#workspace.refresh(call);
			} else {
				this.#workspace.searcher.noticeChange();
			}

			await stopIfCancelled(call.signal);
			return work();
		});
	}
}
