// All that the server may see. Every tool reaches sessions and memory through this, so that none can pass its bounds.
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import {Catalog} from '../catalog/catalog.js';
import {sessionsCalled} from '../catalog/lookup.js';
import type {Session} from '../catalog/session.js';
import {readPidFiles} from '../claude/pid-files.js';
import {inProject} from '../engine/opening.js';
import type {Setup} from '../engine/protocol.js';
import {Engine} from '../engine/engine.js';
import {listAgents} from '../memory/agents.js';
import {Survey} from '../memory/survey.js';
import {formatPath, formatTime} from '../render/format.js';
import {searchAgents, type MemoryResult} from '../search/memory.js';
import {parseQuery, type Term} from '../search/query.js';

export type Hit = {session: Session; at?: string; missing: string[]};

const listedCandidates = 10;

export class Scope {
	readonly #catalog: Catalog;

	/** Without a project it sees them all. `startedBy` is the id that the calling session had when it started the server. */
	constructor(private readonly setup: Setup, readonly project: string | undefined, private readonly startedBy: string | undefined) {
		this.#catalog = new Catalog(setup.profiles);
	}

	/** Words for where it looked. */
	get where(): string {
		return this.project === undefined ? 'in any project' : `in the project ${formatPath(this.project)}`;
	}

	async search(text: string, limit: number): Promise<{hits: Hit[]; hasMore: boolean; terms: Term[]; hints: string[]}> {
		await this.#refresh();
		const listing = (await new Engine(this.setup, () => undefined).list({view: 'sessions', text, isExact: false, project: this.project, openFolds: []}, limit))!;
		const hits = listing.rows.flatMap(row => row.type === 'session' && row.session.id !== this.#caller() ? {session: row.session, missing: []} : []);
		return {...listing, hits};
	}

	async agents(text: string): Promise<{agents: MemoryResult[]; terms: Term[]}> {
		await this.#refresh();
		const query = parseQuery(text, {isExact: false});
		const all = await listAgents(new Survey({profiles: this.setup.profiles, catalog: this.#catalog}));
		return {agents: await searchAgents(all.filter(({place}) => place.project === undefined || inProject([place], this.project).length > 0), query), terms: query.terms};
	}

	/** A session out of bounds gets the same answer as one that does not exist. */
	async session(reference: string): Promise<Session> {
		await this.#refresh();
		const caller = this.#caller();
		const named = sessionsCalled(inProject(this.#catalog.sessions(), this.project), reference);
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

	async promptsOf(session: Session): Promise<Array<{text: string; timestamp: number}> | undefined> {
		return session.path === undefined ? this.#catalog.promptsOf(session) : undefined;
	}

	// `/clear` and `/resume` change the session under a running server, and only the parent's pid file follows them.
	#caller(): string | undefined {
		const pidFiles = this.setup.profiles.flatMap(({claudeDir}) => readPidFiles(claudeDir));
		return pidFiles.find(({pid}) => pid === process.ppid)?.sessionId ?? this.startedBy;
	}

	async #refresh(): Promise<void> {
		await this.#catalog.use(async () => this.#catalog.refresh(() => undefined));
	}
}
