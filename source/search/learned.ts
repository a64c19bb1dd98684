// The query language, applied to the changes of memory. Every word must stand in one change.
import path from 'node:path';
import {fold} from '../catalog/words.js';
import {findChanges, type MemoryChange, type MemoryOwner} from '../memory/learned.js';
import type {Survey} from '../memory/survey.js';
import {projectTest} from './filters.js';
import {hasTerm} from './matcher.js';
import type {Filter, Query} from './query.js';

type Write = MemoryOwner & {time?: number};

/** Newest first. The picker, which keeps the whole feed between keys, passes it in place of a survey. */
export function searchChanges(source: Survey | MemoryChange[], {filters, terms}: Query): MemoryChange[] {
	const tests = filters.map(filter => ({test: testFor(filter), isNegated: filter.isNegated}));
	const isWanted = (write: Write) => tests.every(({test, isNegated}) => test(write) !== isNegated);
	const changes = Array.isArray(source) ? source.filter(change => isWanted(change)) : findChanges(source, isWanted);
	return changes.filter(change => {
		const text = [change.scope === 'auto' ? '' : change.agent, path.basename(change.path), ...change.added, ...change.removed].join('\n');
		return terms.every(term => hasTerm(term, text) !== term.isNegated);
	});
}

/** A filter that only a session can meet excludes every change. */
function testFor(filter: Filter): (write: Write) => boolean {
	if (filter.key === 'project') {
		const test = projectTest(filter.value);
		return ({project}) => test(project);
	}

	if (filter.key === 'agent') {
		return ({agent}) => fold(agent).includes(fold(filter.value));
	}

	return ({time}) => 'time' in filter && time !== undefined && (time >= filter.time) === (filter.key === 'since');
}
