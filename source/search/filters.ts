// Which sessions a query's filters keep.
import path from 'node:path';
import {realPath} from '../basics/files.js';
import {expandHome} from '../basics/paths.js';
import type {Card} from '../catalog/card.js';
import type {Catalog, IndexedEdit} from '../catalog/catalog.js';
import type {IndexReader} from '../catalog/read/index-reader.js';
import type {FacetName} from '../catalog/write/session-rows.js';
import {fold} from '../catalog/words/words.js';
import {baseName, comparablePath, findProjectRoot} from '../claude/paths.js';
import type {Fleet} from '../fleet/status/fleet.js';
import type {Filter, flagValues} from './query.js';

export type CardTest = (card: Card) => boolean;

type FilterSources = {catalog: Catalog; fleet: Fleet; isHidden: CardTest};

const shortestCommit = 4;

export async function filterTest(filters: Filter[], sources: FilterSources): Promise<CardTest> {
	const tests = await Promise.all(filters.map(async filter => ({test: await testFor(filter, sources), isNegated: filter.isNegated})));
	return card => tests.every(({test, isNegated}) => test(card) !== isNegated);
}

/** The edits of the files that a `file:` filter names. With `*`, `?` or braces it is a glob, which may match any end of a path. */
export async function editsMatching(catalog: Catalog, value: string): Promise<IndexedEdit[]> {
	const wanted = pathForm(value);
	const isGlob = /[*?{]/.test(wanted);
	// The index is asked for the longest piece that every match must hold.
	const [piece = ''] = (wanted.replaceAll(/{.*}|\[.*]|\(.*\)/g, '*').match(/\w[\w.-]*/g) ?? []).sort((a, b) => b.length - a.length);
	const {default: picomatch} = isGlob ? await import('picomatch') : {};
	const fitsGlob = picomatch?.(wanted.startsWith('/') ? wanted : `**/${wanted}`, {dot: true});
	return catalog.edits(piece, {withAccents: true}).filter(({path}) => pathForm(path).includes(wanted) || fitsGlob?.(pathForm(path)));
}

/** A bare value is sought in the project's name, one with a slash in its path, and `.` is the current project. */
export function projectTest(value: string): (project: string | undefined) => boolean {
	if (value === '.') {
		const current = comparablePath(findProjectRoot(path.resolve()));
		return project => project !== undefined && comparablePath(project) === current;
	}

	// A project goes by its real path, and the one typed may lead through a symlink.
	const expanded = expandHome(value);
	const forms = /^(?:\/|\.\.?(?:\/|$))/.test(expanded) ? [value, realPath(expanded)] : [value];
	const wanted = forms.map(form => pathForm(form).replace(/(?<=.)\/$/, ''));
	return project => project !== undefined && wanted.some(form => pathForm(form.includes('/') ? project : baseName(project)).includes(form));
}

async function testFor(filter: Filter, sources: FilterSources): Promise<CardTest> {
	const {catalog} = sources;
	const holdsValue = (text: string) => 'value' in filter && fold(text).includes(fold(filter.value));
	switch (filter.key) {
		case 'is': {
			const tests = filter.values.map(value => flagTest(value, sources));
			return card => tests.some(test => test(card));
		}

		case 'since':
		case 'before': {
			return ({lastActiveAt}) => lastActiveAt !== 0 && (lastActiveAt >= filter.time) === (filter.key === 'since');
		}

		case 'project': {
			const test = projectTest(filter.value);
			return facetTest(catalog, 'cwd', (cwd, reader) => test(reader.findProject(cwd)) || test(cwd));
		}

		case 'branch':
		case 'agent':
		case 'team': {
			return facetTest(catalog, filter.key, holdsValue);
		}

		case 'tag': {
			return facetTest(catalog, 'tag', tag => holdsValue(`#${tag}`));
		}

		case 'pr': {
			const number = /^#?(\d+)$/.exec(filter.value)?.[1];
			return facetTest(catalog, 'pr', link => number === undefined ? holdsValue(link) : /\d+$/.exec(link)?.[0] === number);
		}

		case 'commit': {
			return facetTest(catalog, 'commit', sha => isSameCommit(sha, filter.value));
		}

		case 'file': {
			const edits = await editsMatching(catalog, filter.value);
			return idTest(edits.map(({sessionId}) => sessionId));
		}
	}
}

/** Git prints a short hash, and the user may paste a shorter or a longer one. */
function isSameCommit(sha: string, typed: string): boolean {
	return typed.length >= shortestCommit && (sha.startsWith(typed.toLowerCase()) || typed.toLowerCase().startsWith(sha));
}

function flagTest(flag: typeof flagValues[number], {catalog, fleet, isHidden}: FilterSources): CardTest {
	if (flag === 'hidden') {
		return isHidden;
	}

	if (flag === 'named') {
		return ({id, name}) => name !== '' || fleet.names.has(id);
	}

	const isIndexed = flag === 'headless' || flag === 'interactive' || flag === 'background' || flag === 'expired' || flag === 'failed';
	return isIndexed ? facetTest(catalog, 'is', value => value === flag) : idTest(fleet.idsThatAre(flag));
}

function facetTest(catalog: Catalog, name: FacetName, test: (value: string, reader: IndexReader) => boolean): CardTest {
	const keys = new Map(catalog.readers.map(reader => [
		reader.store.profile.claudeDir,
		new Set(reader.facet(name).flatMap(([value, keys]) => test(value, reader) ? keys : [])),
	]));
	return ({claudeDir, key}) => keys.get(claudeDir)!.has(key);
}

function idTest(ids: string[]): CardTest {
	const wanted = new Set(ids);
	return ({id}) => wanted.has(id);
}

function pathForm(text: string): string {
	return fold(expandHome(text).replace(/^\.\//, '')).replaceAll('\\', '/');
}
