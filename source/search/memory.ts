// The query language, applied to memory: words are ANDed anywhere in one memory, as they are in one session.
import {fold} from '../catalog/words.js';
import {linkTitles} from '../claude/notes.js';
import {baseName} from '../claude/paths.js';
import type {Agent} from '../memory/agents.js';
import {filesOf, type Memory} from '../memory/memory.js';
import {agentRow, memoryRow, type AgentRow} from '../memory/row.js';
import {projectTest} from './filters.js';
import {tiers} from './labels.js';
import {hasTerm} from './matcher.js';
import {firstLine, holdsTerm, matchingLines, type MemoryMatch} from './memory-text.js';
import {enoughExactResults, looseMatches, nearQuery} from './near.js';
import {
	wantedTerms, type Filter, type Query, type Term,
} from './query.js';
import type {Snippet} from './snippet.js';

export type MemoryResult = {
	type: 'memory';
	row: AgentRow;
	isNear: boolean;
	/** Best first. */
	matches: MemoryMatch[];
};

/** `rank` is on the scale of `tiers`, so that it sorts among sessions. */
export type MemoryHit = {key: string; rank: number; result: MemoryResult; snippet?: Snippet};

/** Most do not match, so a row is made only when asked for. */
type Subject = Pick<AgentRow, 'key' | 'name' | 'scope' | 'project' | 'description'> & {memory?: Memory; toRow: () => AgentRow};

/** One pass, in the shape of `find`'s `findOthers`. Each hit has a match to open. Without words there are none. */
export async function searchMemories(memories: Memory[], query: Query, isNear: boolean): Promise<MemoryHit[]> {
	const subjects = wantedTerms(query).length === 0
		? []
		: memories.map(memory => ({
			key: memory.directory, name: memory.agent, scope: memory.scope, project: memory.project, memory, toRow: () => memoryRow(memory),
		}));
	const hits = await rankSubjects(subjects.filter(({memory}) => filesOf(memory).length > 0), query, isNear, 1);
	return hits.map(hit => {
		const memory = memories.find(({directory}) => directory === hit.key)!;
		return hit.snippet ? hit : {...hit, result: {...hit.result, matches: [firstLine(memory)]}};
	});
}

/** Both passes over the list of agents, which without words keeps its order. */
export async function searchAgents(agents: Agent[], query: Query): Promise<MemoryResult[]> {
	const subjects = agents.map(agent => {
		const row = agentRow(agent);
		return {...row, memory: agent.memory, toRow: () => row};
	});
	const exact = await rankSubjects(subjects, query, false);
	const widened = exact.length < enoughExactResults ? nearQuery(query) : undefined;
	const near = widened ? await rankSubjects(subjects.filter(({key}) => !exact.some(hit => hit.key === key)), widened, true) : [];
	return [...exact, ...near].map(hit => hit.result);
}

async function rankSubjects(subjects: Subject[], query: Query, isNear: boolean, matchLimit?: number): Promise<MemoryHit[]> {
	const wanted = wantedTerms(query);
	const tests = query.filters.map(filter => ({test: testFor(filter), isNegated: filter.isNegated}));
	const candidates = subjects.filter(subject => tests.every(({test, isNegated}) => test(subject.toRow()) !== isNegated)
		&& !query.terms.some(term => term.isNegated && tierOf(subject, term) !== undefined));
	const labels = new Map(candidates.map(subject => [subject, isNear ? looseLabels(subject) : []]));
	const loose = await Promise.all(wanted.map(async term => looseMatches(term, [...labels.values()].flat())));
	return candidates.flatMap(subject => {
		const found = wanted.map((term, index) => tierOf(subject, term) ?? (labels.get(subject)!.some(label => loose[index]!.has(label)) ? tiers.loose : undefined));
		if (found.includes(undefined)) {
			return [];
		}

		const {key, memory} = subject;
		const matches = memory && wanted.length > 0 ? matchingLines(memory, wanted, matchLimit) : [];
		const rank = found.reduce<number>((sum, tier) => sum + tier!, 0) / Math.max(1, found.length);
		return [{key, rank, result: {type: 'memory' as const, row: subject.toRow(), isNear, matches}, snippet: matches[0]?.snippet}];
	}).sort((a, b) => a.rank - b.rank || (wanted.length === 0 ? 0 : (b.result.row.changedAt ?? 0) - (a.result.row.changedAt ?? 0)));
}

function tierOf({name, scope, project, description, memory}: Subject, term: Term): number | undefined {
	// Every project has a `main`, and so has nearly every repository.
	if (scope !== 'auto' && hasTerm(term, name)) {
		return tiers.name;
	}

	if (project !== undefined && hasTerm(term, baseName(project))) {
		return tiers.place;
	}

	if (memory && holdsTerm(memory, term)) {
		return tiers.said;
	}

	return hasTerm(term, description ?? '') ? tiers.tool : undefined;
}

function looseLabels({name, project, memory}: Subject): string[] {
	const titles = linkTitles(memory?.index?.text ?? '');
	return [name, ...project === undefined ? [] : [baseName(project)], ...titles];
}

/** A filter that only a session can meet excludes every memory. */
function testFor(filter: Filter): (row: AgentRow) => boolean {
	if (filter.key === 'project') {
		const test = projectTest(filter.value);
		return ({project, cwd}) => test(project) || test(cwd);
	}

	if (filter.key === 'agent') {
		return ({name}) => fold(name).includes(fold(filter.value));
	}

	return ({changedAt}) => 'time' in filter && changedAt !== undefined && (changedAt >= filter.time) === (filter.key === 'since');
}
