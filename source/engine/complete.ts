// The values that a filter can take, for completing it as it is typed.
import type {Catalog} from '../catalog/catalog.js';
import {fold} from '../catalog/words/words.js';
import {baseName} from '../claude/paths.js';
import {flagValues, namedDays} from '../search/query.js';

const mostValues = 50;

/** Those that the most sessions have come first. */
export function completeFilter(catalog: Catalog, filter: string, prefix: string): string[] {
	const counts = new Map<string, number>();
	for (const [value, count] of valuesOf(catalog, filter, prefix).filter(([value]) => fold(value).startsWith(fold(prefix)))) {
		counts.set(value, (counts.get(value) ?? 0) + count);
	}

	return [...counts].sort((a, b) => b[1] - a[1]).slice(0, mostValues).map(([value]) => value);
}

function valuesOf(catalog: Catalog, filter: string, prefix: string): Array<[value: string, count: number]> {
	switch (filter) {
		case 'is':
		case 'since':
		case 'before': {
			return (filter === 'is' ? flagValues : namedDays).map(value => [value, 0]);
		}

		case 'project': {
			return catalog.readers.flatMap(reader => reader.facet('cwd').map(([cwd, keys]): [string, number] => [baseName(reader.findProject(cwd)), keys.length]));
		}

		case 'file': {
			return prefix === '' ? [] : catalog.edits(prefix).map(({path}) => [baseName(path), 1]);
		}

		case 'branch':
		case 'agent':
		case 'tag':
		case 'team':
		case 'commit':
		case 'pr': {
			return catalog.readers.flatMap(reader => reader.facet(filter)).map(([value, keys]) => [filter === 'pr' ? /\d*$/.exec(value)![0] : value, keys.length]);
		}

		default: {
			return [];
		}
	}
}
