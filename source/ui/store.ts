// State lives outside React, so that each key sees what the one before it did, even when no frame came between them.

const pendingListeners = new Set<() => void>();

export class Store<State> {
	private readonly listeners = new Set<() => void>();

	constructor(public state: State) {}

	/** Any number of changes in one turn of the event loop make one frame. */
	set(change: Partial<State>): void {
		this.state = {...this.state, ...change};
		if (pendingListeners.size === 0) {
			setImmediate(announceChanges);
		}

		for (const listener of this.listeners) {
			pendingListeners.add(listener);
		}
	}

	readonly subscribe = (listener: () => void) => {
		this.listeners.add(listener);
		return () => {
			this.listeners.delete(listener);
			pendingListeners.delete(listener);
		};
	};

	/** Waits until the state passes the test, or the signal is aborted. */
	async until(test: (state: State) => boolean, signal: AbortSignal): Promise<void> {
		return new Promise(resolve => {
			const check = () => {
				if (signal.aborted || test(this.state)) {
					unsubscribe();
					signal.removeEventListener('abort', check);
					resolve();
				}
			};

			const unsubscribe = this.subscribe(check);
			signal.addEventListener('abort', check);
			check();
		});
	}
}

/** Tells the listeners of all pending changes now. Call it from a layout effect to get a change into the frame that is being drawn. */
export function announceChanges(): void {
	const listeners = [...pendingListeners];
	pendingListeners.clear();
	for (const listener of listeners) {
		listener();
	}
}
