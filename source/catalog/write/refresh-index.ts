// Brings one index up to date. The code that writes is loaded only if something has changed.
import {isExpired, newestFirst} from '../card.js';
import {facetsSignature} from '../facets.js';
import {readMeta} from '../index-store.js';
import type {IndexReader} from '../read/index-reader.js';
import {isEmpty, findLostPastes, makePlan} from './plan.js';

export type Progress = {kind: 'waiting'} | {kind: 'reading'; done: number; total: number};

/** Returns false if another process wrote to the index part of the way through, in which case the caller starts again. */
export async function refreshIndex(reader: IndexReader, onProgress: (progress: Progress) => void, isThorough: boolean): Promise<boolean> {
	const {store} = reader;
	reader.catchUp();
	const plan = makePlan(store, isThorough);
	if (isEmpty(plan) && findLostPastes(store).length === 0 && readMeta(store, 'facets') === facetsSignature) {
		return true;
	}

	const {applyPlan, ConcurrentWriteError, IndexWriter} = await import('./refresh.js');
	const writer = new IndexWriter(store, () => onProgress({kind: 'waiting'}));
	try {
		await writer.begin();
		const currentPlan = reader.catchUp() ? makePlan(store, isThorough) : plan;
		await applyPlan(store, writer, currentPlan, (done, total) => onProgress({kind: 'reading', done, total}));
		writer.commit();
		return true;
	} catch (error) {
		writer.abandon();
		if (error instanceof ConcurrentWriteError) {
			return false;
		}

		throw error;
	}
}

export async function saveNewest(reader: IndexReader): Promise<void> {
	const {hasNewest, newestSessionCount, writeNewest} = await import('../read/newest-sessions.js');
	if (!hasNewest(reader.store.profile, reader.revision)) {
		const listed = reader.cards().filter(card => !isExpired(card)).sort(newestFirst);
		const sessions = reader.sessions(listed.slice(0, newestSessionCount).map(({key}) => key));
		writeNewest(reader.store.profile, {sessions, total: listed.length}, reader.revision);
	}
}
