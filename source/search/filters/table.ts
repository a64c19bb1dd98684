// Every filter of the query language. Parsing, matching, completion and help all read this table,
// so a new filter needs a row here and one in docs/search.md. If the index must store something new for it, add that to catalog/facets.ts.
// The values of `is:` are in states.ts.
import type {Card} from '../../catalog/card.js';
import type {Catalog} from '../../catalog/catalog.js';
import {fold} from '../../catalog/words/words.js';
import {baseName} from '../../claude/paths.js';
import {countFacet, facetTest, idTest, type CardTest, type FilterSources, type ValueCount} from './card-tests.js';
import {editsMatching, projectTest} from './paths.js';
import {sessionStates, stateNames, type StateName} from './states.js';
import {namedDays, parseTime} from './time.js';

/** What a filter can ask about a memory, or about one change to a memory. */
export type MemoryFacts = {agent: string; project?: string; cwd?: string; time?: number};

type ParseResult<Argument> = {
	/** Absent if the value cannot be used, in which case the filter has no effect. */
	argument?: Argument;
	hint?: string;
	/** The text is no filter after all, and is searched for as a word. */
	isWord?: boolean;
};

export type FilterDefinition<Argument> = {
	example: string;
	help: string;
	parse: (value: string, now: number) => ParseResult<Argument>;
	/** The values to offer while one is being typed. */
	complete: (catalog: Catalog, prefix: string) => ValueCount[];
	testSession: (argument: Argument, sources: FilterSources) => CardTest | Promise<CardTest>;
	/** Without this, no memory and no change to a memory passes the filter. */
	testMemory?: (argument: Argument) => (memory: MemoryFacts) => boolean;
};

const shortestCommit = 4;

export const filterTable = {
	project: textFilter({
		example: 'project:shop',
		help: 'Part of the project’s name, or of its path',
		complete: catalog => catalog.readers.flatMap(reader =>
			reader.facet('cwd').map(([cwd, keys]): ValueCount => [baseName(reader.findProject(cwd)), keys.length])),
		testSession({value}, {catalog}) {
			const isWanted = projectTest(value);
			return facetTest(catalog, 'cwd', (cwd, reader) => isWanted(reader.findProject(cwd)) || isWanted(cwd));
		},
		testMemory({value}) {
			const isWanted = projectTest(value);
			return ({project, cwd}) => isWanted(project) || isWanted(cwd);
		},
	}),
	branch: textFilter({
		example: 'branch:main',
		help: 'Part of the last branch',
		complete: catalog => countFacet(catalog, 'branch'),
		testSession: ({value}, {catalog}) => facetTest(catalog, 'branch', branch => contains(branch, value)),
	}),
	agent: textFilter({
		example: 'agent:reviewer',
		help: 'Launched as that agent, or ran it as a subagent',
		complete: catalog => countFacet(catalog, 'agent'),
		testSession: ({value}, {catalog}) => facetTest(catalog, 'agent', agent => contains(agent, value)),
		testMemory: ({value}) => ({agent}) => contains(agent, value),
	}),
	pr: textFilter({
		example: 'pr:482',
		help: 'Linked to that pull request',
		complete: catalog => countFacet(catalog, 'pr').map(([link, count]) => [trailingNumber(link), count]),
		testSession({value}, {catalog}) {
			const number = /^#?(\d+)$/.exec(value)?.[1];
			return facetTest(catalog, 'pr', link => number === undefined ? contains(link, value) : trailingNumber(link) === number);
		},
	}),
	file: textFilter({
		example: 'file:cart.ts',
		help: 'Edited a matching path, or a glob such as *.sql',
		complete: (catalog, prefix) => prefix === '' ? [] : catalog.edits(prefix).map(({path}) => [baseName(path), 1]),
		async testSession({value}, {catalog}) {
			const edits = await editsMatching(catalog, value);
			return idTest(edits.map(({sessionId}) => sessionId));
		},
	}),
	tag: textFilter({
		example: 'tag:billing',
		help: 'Has that tag from Claude Code',
		complete: catalog => countFacet(catalog, 'tag'),
		testSession: ({value}, {catalog}) => facetTest(catalog, 'tag', tag => contains(`#${tag}`, value)),
	}),
	team: textFilter({
		example: 'team:payments',
		help: 'In that team',
		complete: catalog => countFacet(catalog, 'team'),
		testSession: ({value}, {catalog}) => facetTest(catalog, 'team', team => contains(team, value)),
	}),
	commit: textFilter({
		example: 'commit:1a2b3c',
		help: 'Made that commit',
		complete: catalog => countFacet(catalog, 'commit'),
		testSession: ({value}, {catalog}) => facetTest(catalog, 'commit', sha => isSameCommit(sha, value)),
	}),
	since: timeFilter('since:7d', 'Active since then. Also since:today and since:yesterday', (time, limit) => time >= limit),
	before: timeFilter('before:2026-12-01', 'Last active before then', (time, limit) => time < limit),
	is: stateFilter(),
};

export type FilterKey = keyof typeof filterTable;

export type FilterArguments = {[Key in FilterKey]: typeof filterTable[Key] extends FilterDefinition<infer Argument> ? Argument : never};

/** One filter of a query: its key, whether a minus stood before it, and what `parse` made of its value. */
export type Filter = {[Key in FilterKey]: {key: Key; isNegated: boolean} & FilterArguments[Key]}[FilterKey];

export const filterKeys = Object.keys(filterTable) as FilterKey[];

/** For a command's `--help`. */
export const filterHelp = {
	sessions: `Filters: ${filterKeys.map(key => filterTable[key].example).join(' ')} with ${stateNames.join(', ')}.`,
	memories: `Of the filters, these apply: ${filterKeys.filter(key => filterTable[key].testMemory).map(key => `${key}:`).join(' ')}`,
};

export function isFilterKey(key: string): key is FilterKey {
	return Object.hasOwn(filterTable, key);
}

function textFilter(definition: Omit<FilterDefinition<{value: string}>, 'parse'>): FilterDefinition<{value: string}> {
	return {...definition, parse: value => value === '' ? {} : {argument: {value}}};
}

function timeFilter(example: string, help: string, isWithin: (time: number, limit: number) => boolean): FilterDefinition<{time: number}> {
	return {
		example,
		help,
		parse(value, now) {
			const time = parseTime(value, now);
			const isHalfTyped = /^[\d-]*$/.test(value) || namedDays.some(name => name.startsWith(value.toLowerCase()));
			const hint = 'takes an age such as 3h, 7d or 2w, a date such as 2026-12-01, today or yesterday';
			return time === undefined ? {hint, isWord: !isHalfTyped} : {argument: {time}};
		},
		complete: () => namedDays.map(name => [name, 0]),
		testSession: ({time}) => ({lastActiveAt}: Card) => lastActiveAt !== 0 && isWithin(lastActiveAt, time),
		testMemory: ({time}) => memory => memory.time !== undefined && isWithin(memory.time, time),
	};
}

/** While its value is half typed, `is:` stands for every state that begins so. */
function stateFilter(): FilterDefinition<{values: StateName[]}> {
	return {
		example: 'is:',
		help: stateNames.join(', '),
		parse(value) {
			const values = stateNames.filter(name => name.startsWith(value.toLowerCase()));
			const hint = `takes ${stateNames.join(', ')}`;
			return value === '' || values.length === 0 ? {hint, isWord: values.length === 0} : {argument: {values}};
		},
		complete: () => stateNames.map(name => [name, 0]),
		testSession({values}, sources) {
			const tests = values.map(name => sessionStates[name](sources));
			return card => tests.some(test => test(card));
		},
	};
}

function contains(text: string, part: string): boolean {
	return fold(text).includes(fold(part));
}

function trailingNumber(link: string): string {
	return /\d*$/.exec(link)![0];
}

/** Git prints a short hash, and the user may paste a shorter or a longer one. */
function isSameCommit(sha: string, typed: string): boolean {
	return typed.length >= shortestCommit && (sha.startsWith(typed.toLowerCase()) || typed.toLowerCase().startsWith(sha));
}
