// Answers the picker's questions. Everything is cached until the indexer or a watcher says that the disk has changed.
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import {Catalog} from '../catalog/catalog.js';
import {sessionById} from '../catalog/load-session.js';
import {indexedSummary} from '../catalog/read/indexed-summary.js';
import type {Session} from '../catalog/session.js';
import type {Changes} from '../changes/changes.js';
import {isFullId} from '../claude/layout.js';
import {rename, setHidden} from '../fleet/status/labels.js';
import {holdsOnlyCopy, pin, unpin} from '../fleet/pins/pins.js';
import {dismiss, restoreCandidates, withResumePlan} from '../fleet/restore/candidates.js';
import {findProfile} from '../fleet/status/fleet.js';
import type {FleetSession} from '../fleet/types.js';
import {withStaleMemoryCheck} from '../memory/stale-memory.js';
import type {OutlineRow} from '../transcript/outline.js';
import type {Summary} from '../transcript/summary.js';
import {completeFilter} from './complete.js';
import type {ExportOptions} from './export.js';
import {serializeError} from './failure.js';
import {MemoryCache} from './memory-cache.js';
import {
	agentListing, changeListing, findingListing, sessionListing,
} from './listings.js';
import type {TabCounts, Detail, DetailRequest, Listing, WorkerEvent, ListRequest, EngineOptions} from './protocol.js';
import {refreshIfPossible} from './refresh.js';
import {Searcher} from './searcher.js';
import {findMatchRanges, type MatchRanges} from './match-ranges.js';

export class Engine {
	readonly #catalog: Catalog;
	readonly #knowledge: MemoryCache;
	readonly #searcher: Searcher;
	#search = new AbortController();
	#queue: Promise<unknown> = Promise.resolve();
	#isIndexed = false;

	constructor(private readonly setup: EngineOptions, private readonly onNews: (news: WorkerEvent) => void) {
		this.#catalog = new Catalog(setup.profiles);
		this.#searcher = new Searcher(this.#catalog);
		this.#knowledge = new MemoryCache({profiles: setup.profiles, catalog: this.#catalog}, () => onNews({kind: 'memory'}));
	}

	/** `isIndexed` says that the index agrees with the disk, which makes what it shows safe to record in the journal. */
	async noticeChange(isIndexed: boolean): Promise<void> {
		await this.#use(() => {
			this.#isIndexed = isIndexed && this.setup.shouldRefresh;
			this.#searcher.noticeChange();
			if (this.#isIndexed) {
				this.#searcher.fleet().record();
			}
		});
	}

	/** Loads what the first search will need, while the user has yet to type it. */
	async warmUp(): Promise<void> {
		await this.#use(() => [this.#searcher.index(), this.#knowledge.memories()]);
	}

	/** The newest question wins: one that it overtakes gives nothing. */
	async list(question: ListRequest, limit: number): Promise<Listing | undefined> {
		this.#search.abort();
		this.#search = new AbortController();
		const {signal} = this.#search;
		await yieldToEvents();
		try {
			return await this.#use(async () => {
				signal.throwIfAborted();
				const searcher = this.#searcher;
				if (question.view === 'sessions') {
					return sessionListing({searcher, memories: () => this.#knowledge.memories()}, question, limit, signal);
				}

				if (question.view === 'learned') {
					return changeListing(searcher, await this.#knowledge.changes(), question, limit);
				}

				return question.view === 'agents'
					? agentListing(searcher, await this.#knowledge.agents(), question, limit)
					: findingListing(searcher, await this.#knowledge.findings(() => this.#describeAll()), question, limit);
			});
		} catch (error) {
			if (signal.aborted) {
				return undefined;
			}

			throw error;
		}
	}

	/** The doctor asks git, so searches are not made to wait for it. */
	async counts(): Promise<TabCounts> {
		const agents = await this.#use(async () => this.#knowledge.agents());
		const findings = await this.#knowledge.findings(() => this.#describeAll());
		return {agents: agents.length, findings: findings.length, hasErrors: findings.some(({severity}) => severity === 'error')};
	}

	async detail(request: DetailRequest): Promise<Detail> {
		return this.#use(async () => request.kind === 'prompts' ? {...request, prompts: this.#catalog.loadPrompts(request.session)} : this.#knowledge.detail(request));
	}

	async session(id: string): Promise<FleetSession | undefined> {
		return this.#use(() => this.#searcher.describe([this.#catalog.findCard(id) ?? []].flat())[0]);
	}

	/** For a command that has no indexer beside it. A full id needs only its own transcript, so it never waits for a first index. */
	async findSessions(reference: string): Promise<Session[]> {
		const {profiles, shouldRefresh} = this.setup;
		if (isFullId(reference)) {
			return [await sessionById(profiles, reference, indexedSummary) ?? []].flat();
		}

		return this.#use(async () => {
			const obstacle = shouldRefresh && await refreshIfPossible(this.#catalog, progress => this.onNews({kind: 'progress', progress}));
			if (obstacle) {
				this.onNews({kind: 'failed', failure: serializeError(obstacle)});
			}

			return this.#searcher.findByReference(reference);
		});
	}

	/** The values of a filter that begin so. */
	async complete(filter: string, prefix: string): Promise<string[]> {
		return this.#use(() => completeFilter(this.#catalog, filter, prefix));
	}

	async summary(path: string): Promise<Summary | undefined> {
		return this.#use(() => this.#catalog.loadSummary(path));
	}

	async findMatchRanges({id}: Session, text: string): Promise<MatchRanges[] | undefined> {
		return this.#use(() => findMatchRanges(this.#searcher, id, text));
	}

	async changes(session: Session): Promise<Changes> {
		const {readChanges} = await import('../changes/changes.js');
		return readChanges(session);
	}

	async outline(path: string, summary: Summary): Promise<OutlineRow[]> {
		const {readOutline} = await import('../transcript/outline.js');
		return readOutline(path, summary);
	}

	async exportSession(session: Session, options: ExportOptions): Promise<string> {
		const {exportMarkdown} = await import('./export.js');
		return exportMarkdown(session, {...options, prompts: await this.#use(() => this.#catalog.loadPrompts(session))});
	}

	/** After a reboot the first index may still be running, and this must not wait for it. */
	async restoreCandidates(passedOn: string[] = []): Promise<FleetSession[]> {
		if (this.#isIndexed) {
			return this.#use(async () => {
				const ids = new Set((['interrupted', 'pinned'] as const).flatMap(state => this.#searcher.fleet().idsThatAre(state)));
				const cards = this.#catalog.cards().filter(({id}) => ids.has(id));
				return restoreCandidates(this.#searcher.describe(cards, await this.#searcher.hidden()), passedOn);
			});
		}

		const {scanRestoreCandidates} = await import('../fleet/restore/scan-without-index.js');
		return scanRestoreCandidates(this.setup.profiles, passedOn);
	}

	pin(session: FleetSession): {isCopy: boolean} {
		this.#knowledge.forget();
		return pin(findProfile(this.setup.profiles, session), session);
	}

	holdsOnlyCopy(session: FleetSession): boolean {
		return holdsOnlyCopy(findProfile(this.setup.profiles, session), session.id);
	}

	unpin(session: FleetSession): void {
		this.#knowledge.forget();
		unpin(findProfile(this.setup.profiles, session), session.id);
	}

	/** Gives our earlier name for it, which undoes this when passed back. */
	rename(session: FleetSession, name: string | undefined): string | undefined {
		return rename(findProfile(this.setup.profiles, session), session, name);
	}

	/** Gives those that it changed. */
	setHidden(sessions: FleetSession[], isHidden: boolean): FleetSession[] {
		return sessions.filter(session => setHidden(findProfile(this.setup.profiles, session), session.id, isHidden) !== isHidden);
	}

	/** With what a resume would do, and whether it works from an old index. */
	async withResumeDetails(session: FleetSession, passedOn: string[]): Promise<FleetSession> {
		const foretold = withResumePlan(session, passedOn);
		// Unknown flags are the rule for a closed session, so only what is known to be lost is said of one.
		const isWorthSaying = session.state === 'interrupted' || (session.state === 'closed' && foretold.resumePlan!.withheld.length > 0);
		return withStaleMemoryCheck(isWorthSaying ? foretold : session);
	}

	dismiss(session: FleetSession): void {
		dismiss(this.setup.profiles, session);
	}

	/** For after an editor has run, since it may have changed a file that no watcher covers. */
	forgetMemory(): void {
		this.#knowledge.forget();
	}

	// One at a time, so that the catalog is not reloaded under a search.
	async #use<Result>(work: () => Result | Promise<Result>): Promise<Result> {
		const result = this.#queue.then(async () => this.#catalog.use(work));
		this.#queue = result.catch(() => undefined);
		return result;
	}

	#describeAll(): FleetSession[] {
		return this.#searcher.describe(this.#catalog.cards());
	}
}
