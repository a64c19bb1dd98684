import path from 'node:path';

/** One of the entry points in build.js. They lie beside the bundle. */
export function programPath(name: 'cli' | 'hook' | 'index-worker' | 'indexer' | 'engine'): string {
	return path.join(import.meta.dirname, `${name}.js`);
}
