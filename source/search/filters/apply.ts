// Runs a query's filters on sessions and on memories.
import type {CardTest, FilterSources} from './card-tests.js';
import type {StateName} from './states.js';
import {filterTable, type Filter, type FilterArguments, type FilterDefinition, type FilterKey, type MemoryFacts} from './table.js';

// Typed this way, the compiler knows that a filter's argument is the one that its own definition takes.
const definitions: {[Key in FilterKey]: FilterDefinition<FilterArguments[Key]>} = filterTable;

export async function createSessionFilter(filters: Filter[], sources: FilterSources): Promise<CardTest> {
	const tests = await Promise.all(filters.map(async filter => testSession(filter.key, filter, sources)));
	return card => tests.every((test, index) => test(card) !== filters[index]!.isNegated);
}

/** For memories, and for changes to them. */
export function createMemoryFilter(filters: Filter[]): (memory: MemoryFacts) => boolean {
	const tests = filters.map(filter => testMemory(filter.key, filter));
	return memory => tests.every((test, index) => (test?.(memory) ?? false) !== filters[index]!.isNegated);
}

/** Whether the query asks for sessions in this state, as `is:hidden` does and `-is:hidden` does not. */
export function asksForState(filters: Filter[], state: StateName): boolean {
	return filters.some(filter => filter.key === 'is' && !filter.isNegated && filter.values.includes(state));
}

async function testSession<Key extends FilterKey>(key: Key, argument: FilterArguments[Key], sources: FilterSources) {
	return definitions[key].testSession(argument, sources);
}

function testMemory<Key extends FilterKey>(key: Key, argument: FilterArguments[Key]) {
	return definitions[key].testMemory?.(argument);
}
