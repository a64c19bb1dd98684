import {useEffect, useEffectEvent} from 'react';
import {useApp} from './use-store.js';

/**
Runs `load` when `subject` changes, and again after each change on disk.
A new subject aborts the signal. A change on disk waits for the load in progress, or busy agents could keep a slow search from ever ending.
*/
export function useLoad(subject: unknown, load: (signal: AbortSignal) => Promise<void>): void {
	const app = useApp();
	const loadLatest = useEffectEvent(load);
	useEffect(() => {
		const controller = new AbortController();
		const {signal} = controller;
		void (async () => {
			while (!signal.aborted) {
				const {revision} = app.state;
				await loadLatest(signal).catch(app.report);
				await app.until(state => state.revision !== revision, signal);
			}
		})();

		return () => controller.abort();
	}, [app, subject]);
}
