// Rendering is synchronous. What it lacks it asks for here and does without, and the caller draws again once that has come.
const loaded = new Map<() => Promise<unknown>, unknown>();
const loading = new Map<() => Promise<unknown>, Promise<void>>();

/** What `load` gives, or nothing until it has. A library that fails to load is done without for good. */
export function library<Library>(load: () => Promise<Library>): Library | undefined {
	if (!loaded.has(load) && !loading.has(load)) {
		loading.set(load, fetchLibrary(load));
	}

	return loaded.get(load) as Library | undefined;
}

/** Settles when all that was asked for has come. Nothing, when nothing is on its way. */
export function librariesLoading(): Promise<unknown> | undefined {
	return loading.size === 0 ? undefined : Promise.all(loading.values());
}

/** Grows with each library, so that what was laid out without it can be told from what is current. */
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

// An upgrade may replace the bundle's files under a picker that is still open.
async function fetchLibrary(load: () => Promise<unknown>): Promise<void> {
	loaded.set(load, await load().catch(() => undefined));
	loading.delete(load);
}
