// How `file:` and `project:` compare what was typed with a path.
import path from 'node:path';
import {realPath} from '../../basics/files.js';
import {expandHome} from '../../basics/paths.js';
import type {Catalog, IndexedEdit} from '../../catalog/catalog.js';
import {fold} from '../../catalog/words/words.js';
import {baseName, comparablePath, findProjectRoot} from '../../claude/paths.js';

/** The edits of the files that a `file:` filter names. With `*`, `?` or braces it is a glob, which may match any end of a path. */
export async function editsMatching(catalog: Catalog, value: string): Promise<IndexedEdit[]> {
	const wanted = normalizePath(value);
	const isGlob = /[*?{]/.test(wanted);
	// The index is asked for the longest literal text that every match must hold: `test.ts` for `src/*.test.ts`.
	const literals = wanted.replaceAll(/{.*}|\[.*]|\(.*\)/g, '*').match(/\w[\w.-]*/g) ?? [];
	const [longest = ''] = literals.sort((a, b) => b.length - a.length);
	const {default: picomatch} = isGlob ? await import('picomatch') : {};
	const fitsGlob = picomatch?.(wanted.startsWith('/') ? wanted : `**/${wanted}`, {dot: true});
	return catalog.edits(longest, {withAccents: true}).filter(({path}) => normalizePath(path).includes(wanted) || fitsGlob?.(normalizePath(path)));
}

/** A bare value is sought in the project's name, one with a slash in its path, and `.` is the current project. */
export function projectTest(value: string): (project: string | undefined) => boolean {
	if (value === '.') {
		const current = comparablePath(findProjectRoot(path.resolve()));
		return project => project !== undefined && comparablePath(project) === current;
	}

	// A project goes by its real path, and the one typed may lead through a symlink.
	const expanded = expandHome(value);
	const forms = path.isAbsolute(expanded) || /^\.\.?(?:[\\/]|$)/.test(expanded) ? [value, realPath(expanded)] : [value];
	const wanted = forms.map(form => normalizePath(form).replace(/(?<=.)\/$/, ''));
	return project => project !== undefined && wanted.some(form => normalizePath(form.includes('/') ? project : baseName(project)).includes(form));
}

function normalizePath(text: string): string {
	return fold(expandHome(text).replace(/^\.\//, '')).replaceAll('\\', '/');
}
