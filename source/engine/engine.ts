// Answers the picker's questions. Everything is cached until the indexer or a watcher says that the disk has changed.
import {setImmediate as yieldToEvents} from 'node:timers/promises';
import type {Session} from '../catalog/session.js';
import type {Changes} from '../changes/changes.js';
import type {Profile} from '../config/profile.js';
import type {Draft} from '../fleet/launch/new-session.js';
import {rename, setHidden} from '../fleet/status/labels.js';
import {holdsOnlyCopy, pin, unpin} from '../fleet/pins/pins.js';
import {dismiss, restoreCandidates, withResumePlan} from '../fleet/restore/candidates.js';
import {findProfile} from '../fleet/status/fleet.js';
import type {FleetSession} from '../fleet/types.js';
import {withStaleMemoryCheck} from '../memory/stale-memory.js';
import {listFocusedPanes} from '../fleet/status/tmux-clients.js';
import {markSeen, setDismissed} from '../fleet/status/seen.js';
import type {Brief} from '../render/sessions/brief.js';
import type {OutlineRow} from '../transcript/outline.js';
import type {Summary} from '../transcript/summary.js';
import {completeFilter} from './complete.js';
import type {ExportedFile, ExportRequest} from './export.js';
import {findSessions} from './find-sessions.js';
import type {FixRequest} from './fix-drafts.js';
import {MemoryCache} from './memory-cache.js';
import {
	agentListing, changeListing, describeByState, findingListing, sessionListing,
} from './listings.js';
import type {TabCounts, Detail, DetailRequest, Listing, WorkerEvent, ListRequest, EngineOptions} from './protocol.js';
import {findMatchRanges, type MatchRanges} from './match-ranges.js';
import {Workspace} from './workspace.js';

/** Each public method takes and returns plain data, and has a row in routes.ts. The picker calls it as `app.host.ask('name', …)`. */
export class Engine {
	readonly #workspace: Workspace;
	readonly #memory: MemoryCache;
	#search = new AbortController();
	#isIndexed = false;

	constructor(private readonly options: EngineOptions, private readonly onEvent: (event: WorkerEvent) => void) {
		this.#workspace = new Workspace(options.profiles);
		this.#memory = new MemoryCache(this.#workspace, () => onEvent({kind: 'memory'}));
	}

	/** `isIndexed` says that the index agrees with the disk, which makes what it shows safe to record in the journal. */
	async noticeChange(isIndexed: boolean): Promise<void> {
		await this.#use(({searcher}) => {
			this.#isIndexed = isIndexed && this.options.shouldRefresh;
			searcher.noticeChange();
			if (this.#isIndexed) {
				this.#workspace.recordInterruptions();
			}
		});
	}

	/** Loads what the first search will need, while the user has yet to type it. */
	async warmUp(): Promise<void> {
		await this.#use(({searcher}) => {
			searcher.index().warmUp();
			this.#memory.memories();
		});
	}

	/** The rows of a tab. A newer request cancels this one, which then gives nothing. */
	async list(request: ListRequest, limit: number): Promise<Listing | undefined> {
		this.#search.abort();
		this.#search = new AbortController();
		const {signal} = this.#search;
		await yieldToEvents();
		try {
			return await this.#use(async ({searcher}) => {
				if (request.view === 'sessions') {
					return sessionListing({searcher, memories: () => this.#memory.memories()}, request, limit, signal);
				}

				if (request.view === 'learned') {
					return changeListing(searcher, await this.#memory.changes(), request, limit);
				}

				return request.view === 'agents'
					? agentListing(searcher, await this.#memory.agents(), request, limit)
					: findingListing(searcher, await this.#memory.findings(() => this.#describeAll()), request, limit);
			}, signal);
		} catch (error) {
			if (signal.aborted) {
				return undefined;
			}

			throw error;
		}
	}

	/** The numbers on the tabs. The doctor's checks wait for git, so they run outside the workspace's queue. */
	async counts(): Promise<TabCounts> {
		const agents = await this.#use(async () => this.#memory.agents());
		const findings = await this.#memory.findings(() => this.#describeAll());
		return {agents: agents.length, findings: findings.length, hasErrors: findings.some(({severity}) => severity === 'error')};
	}

	async detail(request: DetailRequest): Promise<Detail> {
		return this.#use(async ({catalog}) => request.kind === 'prompts'
			? {...request, prompts: catalog.loadPrompts(request.session)}
			: this.#memory.detail(request));
	}

	async session(id: string): Promise<FleetSession | undefined> {
		return this.#use(({searcher, catalog}) => searcher.describe([catalog.findCard(id) ?? []].flat())[0]);
	}

	async findSessions(reference: string): Promise<Session[]> {
		return findSessions(this.#workspace, reference, this.options, this.onEvent);
	}

	/** The values of a filter that begin with `prefix`. */
	async complete(filter: string, prefix: string): Promise<string[]> {
		return this.#use(({catalog}) => completeFilter(catalog, filter, prefix));
	}

	async summary(path: string): Promise<Summary | undefined> {
		return this.#use(({catalog}) => catalog.loadSummary(path));
	}

	async findMatchRanges({id}: Session, text: string): Promise<MatchRanges[] | undefined> {
		return this.#use(({searcher}) => findMatchRanges(searcher, id, text));
	}

	async changes(session: Session): Promise<Changes> {
		const {readChanges} = await import('../changes/changes.js');
		return readChanges(session);
	}

	async brief(session: FleetSession): Promise<Brief> {
		const {readBrief} = await import('./brief.js');
		return readBrief(session, {prompts: await this.#use(({catalog}) => catalog.loadPrompts(session))});
	}

	async handoffDraft(session: FleetSession, at?: string): Promise<Draft> {
		const {draftHandoff} = await import('./brief.js');
		return draftHandoff(session, {at, prompts: await this.#use(({catalog}) => catalog.loadPrompts(session))});
	}

	async fixDraft(request: FixRequest): Promise<Draft> {
		return this.#use(async () => this.#memory.fixDraft(request));
	}

	async outline(path: string, summary: Summary): Promise<OutlineRow[]> {
		const {readOutline} = await import('../transcript/outline.js');
		return readOutline(path, summary);
	}

	async exportSession(session: Session, request: ExportRequest): Promise<ExportedFile> {
		const {exportMarkdown} = await import('./export.js');
		const prompts = await this.#use(({catalog}) => catalog.loadPrompts(session));
		return exportMarkdown(session, {...request, prompts, onProgress: share => this.onEvent({kind: 'exporting', share})});
	}

	/** After a reboot the first index may still be running, and this must not wait for it. */
	async restoreCandidates(passedOn: string[] = []): Promise<FleetSession[]> {
		if (this.#isIndexed) {
			return this.#use(async ({searcher, catalog}) => {
				const ids = new Set((['interrupted', 'pinned'] as const).flatMap(state => searcher.fleet().idsThatAre(state)));
				const cards = catalog.cards().filter(({id}) => ids.has(id));
				return restoreCandidates(searcher.describe(cards, await searcher.hidden()), passedOn);
			});
		}

		const {scanRestoreCandidates} = await import('../fleet/restore/scan-without-index.js');
		return scanRestoreCandidates(this.options.profiles, passedOn);
	}

	pin(session: FleetSession): {isCopy: boolean} {
		this.#memory.forget();
		return pin(this.#findProfile(session), session);
	}

	holdsOnlyCopy(session: FleetSession): boolean {
		return holdsOnlyCopy(this.#findProfile(session), session.id);
	}

	unpin(session: FleetSession): void {
		this.#memory.forget();
		unpin(this.#findProfile(session), session.id);
	}

	/** Returns the session's earlier name, which undoes this when passed back. */
	rename(session: FleetSession, name: string | undefined): string | undefined {
		return rename(this.#findProfile(session), session, name);
	}

	async countSessionsNamed(name: string): Promise<number> {
		return this.#use(({searcher}) => searcher.findByReference(name).length);
	}

	/** Returns the sessions that it changed. */
	setHidden(sessions: FleetSession[], isHidden: boolean): FleetSession[] {
		return sessions.filter(session => setHidden(this.#findProfile(session), session.id, isHidden) !== isHidden);
	}

	/** The session, with what a resume would do and whether its agent's memory has changed since it started. */
	async withResumeDetails(session: FleetSession, passedOn: string[]): Promise<FleetSession> {
		const planned = withResumePlan(session, passedOn);
		// Most closed sessions have no recorded launch flags, so the plan is shown for one only when it is known to drop some.
		const isWorthSaying = session.state === 'interrupted' || (session.state === 'closed' && planned.resumePlan!.withheld.length > 0);
		return withStaleMemoryCheck(isWorthSaying ? planned : session);
	}

	async needsYou(): Promise<FleetSession[]> {
		const sessions = await this.#use(async ({searcher}) => describeByState(searcher, ['needs-you']));
		return sessions.filter(({need, isHidden, isArchived}) => need && !isHidden && !isArchived);
	}

	/** The tmux panes that the user has in view. */
	focusedPanes(): string[] {
		return listFocusedPanes();
	}

	markSeen(session: FleetSession): void {
		markSeen(this.#findProfile(session), session.id, session.need);
	}

	/** Takes sessions out of Needs you until their next turn, or brings them back. */
	setDismissed(sessions: FleetSession[], isDismissed: boolean): void {
		for (const session of sessions) {
			setDismissed(this.#findProfile(session), session.id, session.need!, isDismissed);
		}
	}

	dismiss(session: FleetSession): void {
		dismiss(this.options.profiles, session);
	}

	/** Reads memory afresh. An editor that has just run may have changed a file that no watcher covers. */
	forgetMemory(): void {
		this.#memory.forget();
	}

	async #use<Result>(work: (workspace: Workspace) => Result | Promise<Result>, signal?: AbortSignal): Promise<Result> {
		return this.#workspace.use(async () => work(this.#workspace), {signal});
	}

	#describeAll(): FleetSession[] {
		const {searcher, catalog} = this.#workspace;
		return searcher.describe(catalog.cards());
	}

	#findProfile(session: Session): Profile {
		return findProfile(this.options.profiles, session);
	}
}
