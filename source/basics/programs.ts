import path from 'node:path';

/** The path of one of the entry points that build.js writes to dist/. */
export function programPath(name: 'cli' | 'windows-tab' | 'hook' | 'index-worker' | 'indexer' | 'engine'): string {
	return path.join(import.meta.dirname, `${name}.js`);
}
