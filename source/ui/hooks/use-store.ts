import {createContext, use, useSyncExternalStore} from 'react';
import type {App} from '../app.js';
import type {Store} from '../store.js';

export const AppContext = createContext<App | undefined>(undefined);

export function useApp(): App {
	return use(AppContext)!;
}

/** The state of the app or of a screen. The component is drawn again when it changes. */
export function useStore<State>(store: Store<State>): State {
	return useSyncExternalStore(store.subscribe, () => store.state);
}
