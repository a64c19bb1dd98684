// What the filters are built from. Each prepares a test that is then quick to run on every session's card.
import type {Card} from '../../catalog/card.js';
import type {Catalog} from '../../catalog/catalog.js';
import type {IndexReader} from '../../catalog/read/index-reader.js';
import type {FacetName} from '../../catalog/facets.js';
import type {Fleet} from '../../fleet/status/fleet.js';

export type CardTest = (card: Card) => boolean;

export type FilterSources = {catalog: Catalog; fleet: Fleet; isHidden: CardTest};

/** A value that a filter can take, and how many sessions have it. */
export type ValueCount = [value: string, count: number];

/** Keeps the sessions that have a wanted value of a facet, such as a branch. */
export function facetTest(catalog: Catalog, name: FacetName, isWanted: (value: string, reader: IndexReader) => boolean): CardTest {
	const keysByDirectory = new Map(catalog.readers.map(reader => [
		reader.store.profile.claudeDir,
		new Set(reader.facet(name).flatMap(([value, keys]) => isWanted(value, reader) ? keys : [])),
	]));
	return ({claudeDir, key}) => keysByDirectory.get(claudeDir)!.has(key);
}

export function idTest(ids: string[]): CardTest {
	const wanted = new Set(ids);
	return ({id}) => wanted.has(id);
}

export function countFacet(catalog: Catalog, name: FacetName): ValueCount[] {
	return catalog.readers.flatMap(reader => reader.facet(name)).map(([value, keys]) => [value, keys.length]);
}
