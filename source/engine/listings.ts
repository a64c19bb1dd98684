// The rows of each view, for one question.
import type {Finding} from '../doctor/finding.js';
import type {FleetSession} from '../fleet/types.js';
import type {Agent} from '../memory/agents.js';
import type {Memory} from '../memory/memory.js';
import {namesakesAmong} from '../render/session-row.js';
import {find} from '../search/find.js';
import {hasTerm} from '../search/matcher.js';
import {searchAgents, searchMemories, type MemoryResult} from '../search/memory.js';
import {nearQuery} from '../search/near.js';
import {parseQuery, type Query} from '../search/query.js';
import type {TextIndex} from '../search/text-index.js';
import {fleetCounts, inProject, openingListing} from './opening.js';
import type {Listing, Question, Row} from './protocol.js';

type Sources = {fleet: FleetSession[]; index: () => TextIndex; memories: () => Memory[]};

export async function sessionListing({fleet, index, memories}: Sources, question: Question, limit: number, signal: AbortSignal): Promise<Listing> {
	const query = parseQuery(question.text, question);
	if (query.terms.length === 0 && query.filters.length === 0) {
		return {...openingListing(fleet, question, limit), hints: query.hints};
	}

	const findOthers = async (query: Query, isNear: boolean) => searchMemories(memories().filter(memory => isAtHome(memory, question)), query, isNear);
	const {results, ...found} = await find(index(), inProject(fleet, question.project), query, {limit, signal, findOthers});
	const hasNamesake = namesakesAmong(results.flatMap(result => result.type === 'session' ? result.session : []));
	const rows = results.map((result): Row => result.type === 'session' ? {...result, key: result.session.id, hasNamesake: hasNamesake(result.session)} : agentRow(result));
	return {...listingOf(fleet, question, query, found.near), ...found, rows, hasMore: found.total > rows.length || !found.isTotalKnown};
}

export async function agentListing(fleet: FleetSession[], agents: Agent[], question: Question, limit: number): Promise<Listing> {
	const query = parseQuery(question.text, question);
	const results = await searchAgents(agents.filter(({place}) => isAtHome(place, question)), query);
	const count = results.filter(({isNear}) => isNear).length;
	return {...listingOf(fleet, question, query, count > 0 ? {count, spellings: []} : undefined), ...limited(results.map(result => agentRow(result)), limit)};
}

export function findingListing(fleet: FleetSession[], findings: Finding[], question: Question, limit: number): Listing {
	const query = parseQuery(question.text, question);
	const rows = findings
		.filter(({check, severity, path, message, fix}) => query.terms.every(term => hasTerm(term, [check, severity, path, message, fix].join('\n')) !== term.isNegated))
		.map((finding): Row => ({type: 'finding', key: [finding.check, finding.path, finding.message].join('\0'), finding}));
	return {...listingOf(fleet, question, query), ...limited(rows, limit)};
}

function listingOf(fleet: FleetSession[], question: Question, query: Query, near?: Listing['near']) {
	return {question, near, terms: (near && nearQuery(query)?.terms) ?? query.terms, hints: query.hints, fleet: fleetCounts(fleet)};
}

function limited(rows: Row[], limit: number) {
	return {rows: rows.slice(0, limit), hasMore: rows.length > limit, total: rows.length, isTotalKnown: true};
}

function agentRow({row, matches}: MemoryResult): Row {
	return {type: 'agent', key: row.key, agent: row, match: matches[0]};
}

// What belongs to no project, such as user memory, is at home in every one.
function isAtHome(item: {project?: string}, {project}: Question): boolean {
	return item.project === undefined || inProject([item], project).length > 0;
}
