import os from 'node:os';
import path from 'node:path';
import {realPath} from '../basics/files.js';
import type {Catalog} from '../catalog/catalog.js';
import {fold} from '../catalog/words.js';
import {baseName, comparablePath, projectOf} from '../claude/paths.js';
import type {FleetSession} from '../fleet/types.js';
import type {Filter, flagValues} from './query.js';

type Test = (session: FleetSession) => boolean;

const flagTests: Record<typeof flagValues[number], Test> = {
	named: ({name}) => name !== undefined,
	headless: ({kind}) => kind === 'headless',
	interactive: ({kind}) => kind === 'interactive',
	background: ({kind}) => kind === 'background',
	running: ({state}) => state === 'running',
	interrupted: ({state}) => state === 'interrupted',
	pinned: ({isPinned}) => isPinned,
	expired: ({state}) => state === 'expired',
	failed: ({ending}) => ending === 'failed',
};

export function applyFilters(sessions: FleetSession[], filters: Filter[], catalog: Catalog): FleetSession[] {
	const tests = filters.map(filter => ({test: testFor(filter, catalog), isNegated: filter.isNegated}));
	return tests.length === 0 ? sessions : sessions.filter(session => tests.every(({test, isNegated}) => test(session) !== isNegated));
}

/** A bare value is sought in the project's name, one with a slash in its path, and `.` is the current project. */
export function projectTest(value: string): (project: string | undefined) => boolean {
	if (value === '.') {
		const current = comparablePath(projectOf(path.resolve()));
		return project => project !== undefined && comparablePath(project) === current;
	}

	// A project goes by its real path, and the one typed may lead through a symlink.
	const expanded = withHome(value);
	const forms = /^(?:\/|\.\.?(?:\/|$))/.test(expanded) ? [value, realPath(expanded)] : [value];
	const wanted = forms.map(form => pathForm(form).replace(/(?<=.)\/$/, ''));
	return project => project !== undefined && wanted.some(form => pathForm(form.includes('/') ? project : baseName(project)).includes(form));
}

function testFor(filter: Filter, catalog: Catalog): Test {
	const holdsValue = (text: string | undefined) => 'value' in filter && text !== undefined && fold(text).includes(fold(filter.value));
	switch (filter.key) {
		case 'is': {
			return session => filter.values.some(value => flagTests[value](session));
		}

		case 'since':
		case 'before': {
			return ({lastActiveAt}) => lastActiveAt !== undefined && (lastActiveAt >= filter.time) === (filter.key === 'since');
		}

		case 'project': {
			const test = projectTest(filter.value);
			return ({project, cwd}) => test(project) || test(cwd);
		}

		case 'branch': {
			return ({branch}) => holdsValue(branch);
		}

		case 'agent': {
			const parents = new Set(catalog.runs().filter(({agent}) => holdsValue(agent)).map(({sessionId}) => sessionId));
			return ({id, agent}) => holdsValue(agent) || parents.has(id);
		}

		case 'pr': {
			const number = /^#?(\d+)$/.exec(filter.value)?.[1];
			return ({pullRequest}) => number === undefined ? holdsValue(pullRequest?.url) : pullRequest?.number === Number(number);
		}

		case 'file': {
			const [run = ''] = (pathForm(filter.value).match(/\w[\w.-]*/g) ?? []).sort((a, b) => b.length - a.length);
			const wanted = pathForm(filter.value);
			const editors = new Set(catalog.edits(run, {withAccents: true}).filter(({path}) => pathForm(path).includes(wanted)).map(({sessionId}) => sessionId));
			return ({id}) => editors.has(id);
		}
	}
}

function pathForm(text: string): string {
	return fold(withHome(text).replace(/^\.\//, '')).replaceAll('\\', '/');
}

function withHome(text: string): string {
	return text.replace(/^~(?=\/)/, () => os.homedir());
}
