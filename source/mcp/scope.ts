// All that the server may see. Every tool reaches sessions and memory through this, so that none can pass its bounds.
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import {Catalog, obstacleIn} from '../catalog/catalog.js';
import type {Session} from '../catalog/session.js';
import {comparablePath, projectOf} from '../claude/paths.js';
import {readPidFiles} from '../claude/pid-files.js';
import type {Setup} from '../engine/protocol.js';
import {Searcher} from '../engine/searcher.js';
import {listAgents, type Agent} from '../memory/agents.js';
import {Survey} from '../memory/survey.js';
import {formatPath, formatTime} from '../render/format.js';
import type {Found} from '../search/find.js';
import {searchAgents, type MemoryResult} from '../search/memory.js';
import type {Query} from '../search/query.js';

const listedCandidates = 10;

export class Scope {
	readonly #catalog: Catalog;
	readonly #searcher: Searcher;
	#queue: Promise<unknown> = Promise.resolve();

	/** Without a project it sees them all. `startedBy` is the id that the calling session had when it started the server. */
	constructor(private readonly setup: Setup, readonly project: string | undefined, private readonly startedBy: string | undefined) {
		this.#catalog = new Catalog(setup.profiles);
		this.#searcher = new Searcher(this.#catalog);
	}

	/** Words for where it looks. */
	get where(): string {
		return this.project === undefined ? 'in any project' : `in the project ${formatPath(this.project)}`;
	}

	async search(query: Query, limit: number): Promise<Found> {
		return this.#afterRefresh(async () => this.#searcher.search(query, {limit, project: this.project, withoutId: this.#caller()}));
	}

	async agents(query: Query): Promise<MemoryResult[]> {
		const all = await this.#afterRefresh(async () => listAgents(new Survey({profiles: this.setup.profiles, catalog: this.#catalog})));
		return searchAgents(this.project === undefined ? all : agentsOf(this.project, all), query);
	}

	/** A session out of bounds gets the same answer as one that does not exist. */
	async session(reference: string): Promise<Session> {
		const named = await this.#afterRefresh(() => this.#searcher.called(reference, {project: this.project}));
		const caller = this.#caller();
		const [session, ...others] = named.filter(({id}) => id !== caller);
		if (!session && named.length > 0) {
			throw new UserError('That is the session you are in, which this server leaves out.', 'Send the id of an earlier one, from search_sessions.');
		}

		if (!session) {
			const bounds = this.project === undefined ? '' : ' Sessions of other projects are out of this server’s reach.';
			throw new UserError(`No session ${this.where} has that id or name.${bounds}`, 'Send an id that search_sessions gave. A file’s path is not taken.');
		}

		if (others.length > 0) {
			const candidates = [session, ...others].slice(0, listedCandidates).map(({id, lastActiveAt = 0}) => `${id} (${formatTime(lastActiveAt)})`);
			throw new UserError(`That fits ${others.length + 1} sessions.`, ['Send one of these ids:', ...candidates].join('\n'));
		}

		return session;
	}

	/** What the history holds of a session that has expired. */
	async promptsOf(session: Session): Promise<Array<{text: string; timestamp: number}> | undefined> {
		return session.path === undefined ? this.#inTurn(() => this.#catalog.promptsOf(session)) : undefined;
	}

	// `/clear` and `/resume` change the session under a running server, and only the parent's pid file follows them.
	#caller(): string | undefined {
		const pidFiles = this.setup.profiles.flatMap(({claudeDir}) => readPidFiles(claudeDir));
		return pidFiles.find(({pid}) => pid === process.ppid)?.sessionId ?? this.startedBy;
	}

	async #afterRefresh<Result>(work: () => Result | Promise<Result>): Promise<Result> {
		return this.#inTurn(async () => {
			try {
				await (this.setup.shouldRefresh && this.#catalog.refresh(() => undefined));
			} catch (error) {
				// An index that cannot be written just now still answers for the past, which is what is asked about.
				if (!obstacleIn(error) || this.#catalog.cards().length === 0) {
					throw error;
				}
			}

			this.#searcher.noticeChange();
			return work();
		});
	}

	// A model may make several calls at once, and the catalog must not be reloaded under one of them.
	async #inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
		const result = this.#queue.then(async () => this.#catalog.use(work));
		this.#queue = result.catch(() => undefined);
		return result;
	}
}

/** Each agent with only so much of it as belongs to the project or to the user. Its definition and its memory may differ in that. */
function agentsOf(project: string, all: Agent[]): Agent[] {
	const isOurs = (other: string | undefined) => other !== undefined && comparablePath(other) === comparablePath(project);
	const visible = all.flatMap((agent): Agent[] => {
		const definition = agent.definition?.place.cwd === undefined || isOurs(agent.definition.place.project) ? agent.definition : undefined;
		const {memory} = agent;
		// A memory whose project is unknown is somebody's all the same.
		if (memory && (memory.scope === 'user' || isOurs(memory.project) || memory.cwds.some(cwd => isOurs(projectOf(cwd))))) {
			return [{...agent, definition}];
		}

		return definition ? [{...agent, place: definition.place, memory: undefined, obstacle: memory ? undefined : agent.obstacle}] : [];
	});
	// One definition has an entry for its memory in each project, and needs only one here.
	return visible.filter(agent => agent.memory !== undefined
		|| agent === (visible.find(other => other.definition === agent.definition && other.memory) ?? visible.find(other => other.definition === agent.definition)));
}
