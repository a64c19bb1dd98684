import {useEffect, useEffectEvent} from 'react';
import {minute} from '../../basics/time.js';
import {useApp} from './use-store.js';

const longestRest = 15 * minute;

/**
Runs `load` when `subject` changes, and again after each change on disk.
A new subject aborts the signal. A change on disk waits for the load in progress, or busy agents could keep a slow search from ever ending.
With `restFactor`, a routine change is ignored until that many times the length of the last load has passed.
*/
export function useLoad(subject: unknown, load: (signal: AbortSignal) => Promise<void>, restFactor = 0): void {
	const app = useApp();
	const loadLatest = useEffectEvent(load);
	useEffect(() => {
		const controller = new AbortController();
		const {signal} = controller;
		void (async () => {
			while (!signal.aborted) {
				const {revision, majorRevision} = app.state;
				const startedAt = performance.now();
				await loadLatest(signal).catch(app.report);
				const restedAt = performance.now() + Math.min(longestRest, (performance.now() - startedAt) * restFactor);
				await app.until(state => state.majorRevision !== majorRevision || (state.revision !== revision && performance.now() >= restedAt), signal);
			}
		})();

		return () => controller.abort();
	}, [app, subject, restFactor]);
}
