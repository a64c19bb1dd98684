// The values that a filter can take, for completing it as it is typed.
import type {Catalog} from '../catalog/catalog.js';
import {fold} from '../catalog/words/words.js';
import {filterTable, isFilterKey} from '../search/filters/table.js';

const maxValues = 50;

/** The values that the most sessions have come first. */
export function completeFilter(catalog: Catalog, key: string, prefix: string): string[] {
	const values = isFilterKey(key) ? filterTable[key].complete(catalog, prefix) : [];
	const counts = new Map<string, number>();
	for (const [value, count] of values.filter(([value]) => fold(value).startsWith(fold(prefix)))) {
		counts.set(value, (counts.get(value) ?? 0) + count);
	}

	return [...counts].sort((a, b) => b[1] - a[1]).slice(0, maxValues).map(([value]) => value);
}
