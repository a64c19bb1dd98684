// The index used from the test's own process, for tests that need many rounds.
import fs from 'node:fs';
import path from 'node:path';
import {Catalog} from '../../source/catalog/catalog.js';
import {Searcher} from '../../source/engine/searcher.js';
import {parseQuery} from '../../source/search/query.js';

export async function refreshed(profile, catalog = new Catalog([profile])) {
	await catalog.use(() => catalog.refresh(() => undefined));
	return catalog;
}

/** Gives a function from a query to its results. */
export function searcher(catalog) {
	const engine = new Searcher(catalog);
	return async (text, {limit = Number.POSITIVE_INFINITY, isFolded, ...options} = {}) => {
		const {results} = await engine.search(parseQuery(text, options), {limit, isFolded});
		return results;
	};
}

export async function ids(home, ...words) {
	const rows = await home.json(['list', ...words]);
	return rows.map(({id}) => id);
}

export function cacheFiles(home, pattern) {
	const folder = home.at('.cache/ccmuster');
	const names = fs.existsSync(folder) ? fs.readdirSync(folder, {recursive: true}) : [];
	return names.filter(name => pattern.test(name)).map(name => path.join(folder, name));
}

/** Bytes that look random and are the same in every run. */
export function garbage(length, seed = 1) {
	let state = seed;
	return Buffer.from(Array.from({length}, () => {
		state = Math.imul(state, 1_103_515_245) + 12_345;
		return state >>> 24;
	}));
}
