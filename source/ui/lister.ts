// Keeps the list answering what is typed, and everything on screen true to the disk.
import {setTimeout as sleep} from 'node:timers/promises';
import type {App} from './app.js';
import {failureOf} from '../engine/failure.js';
import type {News} from '../engine/protocol.js';
import {geometryOf} from './frame/geometry.js';
import {currentList, isAnswered, isCaughtUp, questionOf, selectedIndex, withListing} from './state.js';

// A search that takes longer than this is not waited for, so that Ctrl-C is never held back long.
const patienceMilliseconds = 5000;

export class Lister {
	private asked = {question: '', limit: 0};
	private pending: Promise<void> | undefined;
	private isCounting = false;
	private isStale = false;

	constructor(private readonly app: App) {}

	/** Asks again if the query has changed, or the selection is nearing the last row that was fetched. */
	follow(): void {
		const {state} = this.app;
		const list = currentList(state);
		const question = JSON.stringify(questionOf(state));
		const isSame = question === this.asked.question;
		const {visibleRows} = geometryOf(state);
		const needed = (isSame || isAnswered(state) ? selectedIndex(list) : 0) + visibleRows + 2;
		const wantsMore = needed > this.asked.limit && list.listing?.hasMore !== false;
		// A change on disk does not cut short a search under way, or a slow one might never end.
		if (!isSame || wantsMore || (this.isStale && !this.pending)) {
			this.isStale = false;
			this.asked = {question, limit: isSame ? Math.max(this.asked.limit, wantsMore ? needed * 2 : 0) : needed};
			const pending = this.fetch().finally(() => {
				this.pending = this.pending === pending ? undefined : this.pending;
				this.follow();
			});
			this.pending = pending;
		}
	}

	/** Whether the rows belong to what is typed, and reach a screen past the selection. */
	isReady(): boolean {
		const {state} = this.app;
		const list = currentList(state);
		return isAnswered(state) && (!list.listing!.hasMore || selectedIndex(list) + geometryOf(state).visibleRows < list.listing!.rows.length);
	}

	async ready(): Promise<void> {
		this.follow();
		const patience = sleep(patienceMilliseconds, true, {ref: false});
		while (this.pending && !this.isReady() && !await Promise.race([this.pending, patience])) {
			this.follow();
		}
	}

	async notice(news: News): Promise<void> {
		const {app} = this;
		if (news.kind === 'failed') {
			app.set({failure: news.failure, progress: undefined});
			return;
		}

		if (news.kind === 'progress') {
			app.set({progress: news.progress});
		}

		const isIndexed = news.kind === 'memory' ? isCaughtUp(app.state) : news.kind === 'refreshed';
		await app.host.ask('noticeChange', isIndexed);
		this.isStale = true;
		await this.pending;
		this.follow();
		await this.pending;
		if (news.kind === 'refreshed') {
			const {state} = app;
			const {listing} = currentList(state);
			const settled = {...state, isIndexed: true, progress: undefined, failure: undefined};
			app.set(listing ? withListing(settled, listing) : settled);
		}

		if (isIndexed) {
			void this.count();
		}
	}

	private async fetch(): Promise<void> {
		const {app} = this;
		try {
			const listing = await app.host.ask('list', questionOf(app.state), this.asked.limit);
			if (listing) {
				app.set(withListing({...app.state, now: Date.now()}, listing));
			}
		} catch (error) {
			app.set({failure: failureOf(error)});
		}
	}

	private async count(): Promise<void> {
		if (!this.isCounting) {
			this.isCounting = true;
			// The numbers beside the views are a nicety: a view that cannot be listed says why when it is opened.
			const counts = await this.app.host.ask('counts').catch(() => undefined);
			this.isCounting = false;
			this.app.set({counts});
		}
	}
}
