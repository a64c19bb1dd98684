import {pairingLimit} from '../claude/records/call-tracker.js';
import type {Entry} from '../claude/records/entry.js';
import type {Keyed} from './pages.js';

export type CallOrResult = Keyed<Extract<Entry, {kind: 'call' | 'result'}>>;

/** A call's result, or a result's call, among the entries on one side of it. Claude Code writes either of the two first. */
export function findOtherHalf({kind, callId, isSidechain}: CallOrResult, entries: Iterable<Keyed>): CallOrResult | undefined {
	let passed = 0;
	for (const other of entries) {
		if ((other.kind === 'call' || other.kind === 'result') && other.kind !== kind && other.callId === callId) {
			return other;
		}

		passed += Number(other.isSidechain === isSidechain);
		if (passed > pairingLimit) {
			break;
		}
	}

	return undefined;
}
