import path from 'node:path';

/** One of the entry points in build.js. The bundle is flat, so they lie beside whichever chunk holds this. */
export function programPath(name: 'cli' | 'hook' | 'lookup' | 'index-worker' | 'indexer' | 'engine'): string {
	return path.join(import.meta.dirname, `${name}.js`);
}
