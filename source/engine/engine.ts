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
import {dismiss, restoreCandidates, withForecast} from '../fleet/restore/candidates.js';
import {profileOf} from '../fleet/status/fleet.js';
import type {FleetSession} from '../fleet/types.js';
import {withIndexCheck} from '../memory/stale-memory.js';
import type {OutlineRow} from '../transcript/outline.js';
import type {Summary} from '../transcript/summary.js';
import {completeFilter} from './complete.js';
import type {ExportOptions} from './export.js';
import {failureOf} from './failure.js';
import {Knowledge} from './memory-cache.js';
import {
	agentListing, changeListing, findingListing, sessionListing,
} from './listings.js';
import type {Counts, Detail, DetailRequest, Listing, News, Question, Setup} from './protocol.js';
import {refreshIfPossible} from './refresh.js';
import {Searcher} from './searcher.js';
import {stretchesHolding, type Stretches} from './match-ranges.js';

export class Engine {
	readonly #catalog: Catalog;
	readonly #knowledge: Knowledge;
	readonly #searcher: Searcher;
	#search = new AbortController();
	#queue: Promise<unknown> = Promise.resolve();
	#isIndexed = false;

	constructor(private readonly setup: Setup, private readonly onNews: (news: News) => void) {
		this.#catalog = new Catalog(setup.profiles);
		this.#searcher = new Searcher(this.#catalog);
		this.#knowledge = new Knowledge({profiles: setup.profiles, catalog: this.#catalog}, () => onNews({kind: 'memory'}));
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
	async list(question: Question, limit: number): Promise<Listing | undefined> {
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
	async counts(): Promise<Counts> {
		const agents = await this.#use(async () => this.#knowledge.agents());
		const findings = await this.#knowledge.findings(() => this.#describeAll());
		return {agents: agents.length, findings: findings.length, hasErrors: findings.some(({severity}) => severity === 'error')};
	}

	async detail(request: DetailRequest): Promise<Detail> {
		return this.#use(async () => request.kind === 'prompts' ? {...request, prompts: this.#catalog.promptsOf(request.session)} : this.#knowledge.detail(request));
	}

	async session(id: string): Promise<FleetSession | undefined> {
		return this.#use(() => this.#searcher.describe([this.#catalog.cardOf(id) ?? []].flat())[0]);
	}

	/** For a command that has no indexer beside it. A full id needs only its own transcript, so it never waits for a first index. */
	async sessionsCalled(reference: string): Promise<Session[]> {
		const {profiles, shouldRefresh} = this.setup;
		if (isFullId(reference)) {
			return [await sessionById(profiles, reference, indexedSummary) ?? []].flat();
		}

		return this.#use(async () => {
			const obstacle = shouldRefresh && await refreshIfPossible(this.#catalog, progress => this.onNews({kind: 'progress', progress}));
			if (obstacle) {
				this.onNews({kind: 'failed', failure: failureOf(obstacle)});
			}

			return this.#searcher.called(reference);
		});
	}

	/** The values of a filter that begin so. */
	async complete(filter: string, prefix: string): Promise<string[]> {
		return this.#use(() => completeFilter(this.#catalog, filter, prefix));
	}

	async summary(path: string): Promise<Summary | undefined> {
		return this.#use(() => this.#catalog.summaryOf(path));
	}

	async stretchesHolding({id}: Session, text: string): Promise<Stretches[] | undefined> {
		return this.#use(() => stretchesHolding(this.#searcher, id, text));
	}

	async changes(session: Session): Promise<Changes> {
		const {readChanges} = await import('../changes/changes.js');
		return readChanges(session);
	}

	async outline(path: string, summary: Summary): Promise<OutlineRow[]> {
		const {outlineOf} = await import('../transcript/outline.js');
		return outlineOf(path, summary);
	}

	async exportSession(session: Session, options: ExportOptions): Promise<string> {
		const {exportMarkdown} = await import('./export.js');
		return exportMarkdown(session, {...options, prompts: await this.#use(() => this.#catalog.promptsOf(session))});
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

		const {surveyCandidates} = await import('../fleet/restore/scan-without-index.js');
		return surveyCandidates(this.setup.profiles, passedOn);
	}

	pin(session: FleetSession): {isCopy: boolean} {
		this.#knowledge.forget();
		return pin(profileOf(this.setup.profiles, session), session);
	}

	holdsOnlyCopy(session: FleetSession): boolean {
		return holdsOnlyCopy(profileOf(this.setup.profiles, session), session.id);
	}

	unpin(session: FleetSession): void {
		this.#knowledge.forget();
		unpin(profileOf(this.setup.profiles, session), session.id);
	}

	/** Gives our earlier name for it, which undoes this when passed back. */
	rename(session: FleetSession, name: string | undefined): string | undefined {
		return rename(profileOf(this.setup.profiles, session), session, name);
	}

	/** Gives those that it changed. */
	setHidden(sessions: FleetSession[], isHidden: boolean): FleetSession[] {
		return sessions.filter(session => setHidden(profileOf(this.setup.profiles, session), session.id, isHidden) !== isHidden);
	}

	/** With what a resume would do, and whether it works from an old index. */
	async briefed(session: FleetSession, passedOn: string[]): Promise<FleetSession> {
		const foretold = withForecast(session, passedOn);
		// Unknown flags are the rule for a closed session, so only what is known to be lost is said of one.
		const isWorthSaying = session.state === 'interrupted' || (session.state === 'closed' && foretold.forecast!.withheld.length > 0);
		return withIndexCheck(isWorthSaying ? foretold : session);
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
