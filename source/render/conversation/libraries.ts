// Loads the Markdown and syntax libraries on demand. Rendering is synchronous, so it asks for a library here and does
// without it for now. The caller draws again once the library has loaded.
const loaded = new Map<() => Promise<unknown>, unknown>();
const loading = new Map<() => Promise<unknown>, Promise<void>>();

/** The library, or nothing while it is loading. One that fails to load is never asked for again. */
export function library<Library>(load: () => Promise<Library>): Library | undefined {
	if (!loaded.has(load) && !loading.has(load)) {
		loading.set(load, fetchLibrary(load));
	}

	return loaded.get(load) as Library | undefined;
}

/** Settles when every library that was asked for has loaded. It is absent when none is loading. */
export function librariesLoading(): Promise<unknown> | undefined {
	return loading.size === 0 ? undefined : Promise.all(loading.values());
}

/** How many libraries have loaded. A cached layout is stale once this has changed. */
export function librariesLoaded(): number {
	return loaded.size;
}

/** Renders as often as it takes to have every library that is needed. */
export async function withLibraries<Result>(render: () => Result): Promise<Result> {
	for (;;) {
		const result = render();
		if (loading.size === 0) {
			return result;
		}

		await librariesLoading();
	}
}

// Loading can fail because an upgrade replaces the bundle's files under a picker that is still open.
async function fetchLibrary(load: () => Promise<unknown>): Promise<void> {
	loaded.set(load, await load().catch(() => undefined));
	loading.delete(load);
}
