// The rows of each view, for one request.
import {getOrAdd} from '../basics/maps.js';
import type {Card} from '../catalog/card.js';
import type {Finding} from '../doctor/finding.js';
import type {FleetSession} from '../fleet/types.js';
import type {Agent} from '../memory/agents.js';
import type {MemoryChange} from '../memory/learned.js';
import type {Memory} from '../memory/memory.js';
import {foldEmpty} from '../memory/row.js';
import {findingText} from '../render/memory/findings.js';
import {createDuplicateTitleTest} from '../render/sessions/session-row.js';
import {createSessionFilter} from '../search/filters/apply.js';
import type {SessionResult} from '../search/find.js';
import {hasTerm} from '../search/matcher.js';
import {searchAgents, type MemoryResult} from '../search/memory.js';
import {parseQuery, type Query} from '../search/query.js';
import {countedStates} from '../fleet/status/counts.js';
import type {FleetState} from '../fleet/status/fleet.js';
import {fleetCounts, inProject, initialListing, seriesKey} from './initial-listing.js';
import type {Listing, ListRequest, ListRow} from './protocol.js';
import type {Searcher} from './searcher.js';

type Sources = {searcher: Searcher; memories: () => Memory[]};

export async function sessionListing({searcher, memories}: Sources, request: ListRequest, limit: number, signal: AbortSignal): Promise<Listing> {
	const query = parseQuery(request.text, request);
	const common = await commonFields(searcher, request, query);
	if (query.terms.length === 0 && query.filters.length === 0) {
		return {...await loadInitialListing(searcher, request, limit), ...common};
	}

	const hasWords = query.terms.length > 0;
	const isOpen = ({series}: Card) => request.openFolds.includes(seriesKey(series) ?? '');
	const {results, ...found} = await searcher.search(query, {
		limit,
		signal,
		project: request.project,
		hidesArchived: true,
		memories: hasWords ? memories().filter(memory => belongsToProject(memory, request)) : [],
		isFolded: card => hasWords && card.series !== 0 && !isOpen(card),
	});
	const rows = foldedRows(results, ({session}) => {
		const card = searcher.catalog.findCard(session.id)!;
		return hasWords ? {key: seriesKey(card.series), isOpen: isOpen(card)} : {isOpen: false};
	});
	return {...common, ...found, rows, hasMore: found.total > results.length || !found.isTotalKnown};
}

export async function agentListing(searcher: Searcher, agents: Agent[], request: ListRequest, limit: number): Promise<Listing> {
	const query = parseQuery(request.text, request);
	const results = await searchAgents(agents.filter(({place}) => belongsToProject(place, request)), query);
	return {
		...await commonFields(searcher, request, query),
		...limitRows(request.text.trim() === '' ? withEmptyFolded(results, request) : results.map(result => agentRow(result)), limit),
		terms: results[0]?.terms ?? query.terms,
		near: countNearMatches(results),
	};
}

export async function changeListing(searcher: Searcher, changes: MemoryChange[], request: ListRequest, limit: number): Promise<Listing> {
	const {searchChanges} = await import('../search/learned.js');
	const query = parseQuery(request.text, request);
	const {results, terms} = searchChanges(changes.filter(change => belongsToProject(change, request)), query);
	const rows = results.map((change): ListRow => ({type: 'change', key: [change.location.path, change.at, change.path].join('\0'), change}));
	return {...await commonFields(searcher, request, query), ...limitRows(rows, limit), terms, near: countNearMatches(results)};
}

export async function findingListing(searcher: Searcher, findings: Finding[], request: ListRequest, limit: number): Promise<Listing> {
	const query = parseQuery(request.text, request);
	const rows = findings
		.filter(finding => {
			const text = findingText(finding);
			return query.terms.every(term => hasTerm(term, text) !== term.isNegated);
		})
		.map((finding): ListRow => ({type: 'finding', key: [finding.check, finding.path, finding.message].join('\0'), finding}));
	return {...await commonFields(searcher, request, query), ...limitRows(rows, limit)};
}

/** Only the sessions that can be among the first rows are loaded: the open, the interrupted, the newest, and their teams. */
async function loadInitialListing(searcher: Searcher, request: ListRequest, limit: number): Promise<Listing> {
	const hidden = await searcher.hidden();
	const urgent = new Set(countedStates.flatMap(state => searcher.fleet().idsThatAre(state)));
	const listed = searcher.cardsIn(request).filter(({id, file, isHousekeeping}) => file !== 0 && !isHousekeeping && !hidden.has(id));
	const groups = [...new Set(listed.map(({id, series}) => series === 0 ? id : series))];
	// Some of the loaded sessions may be archived or fold under a team's lead, so more are loaded until the rows are filled.
	for (let groupLimit = limit + 1; ; groupLimit *= 2) {
		const wanted = new Set(groups.slice(0, groupLimit));
		const isWanted = ({id, series}: Card) => urgent.has(id) || wanted.has(id) || wanted.has(series);
		const sessions = searcher.describe(listed.filter(card => isWanted(card)));
		const others = await findTeamMembers(sessions, searcher, listed.filter(card => !isWanted(card)));
		const listing = initialListing([...sessions, ...others], request, limit);
		if (groupLimit >= groups.length || listing.hasMore) {
			return groupLimit >= groups.length ? listing : {...listing, total: listed.length};
		}
	}
}

/** Those of the cards that share a team with one of the sessions. */
async function findTeamMembers(sessions: FleetSession[], searcher: Searcher, cards: Card[]): Promise<FleetSession[]> {
	const leads = new Set(sessions.flatMap(({team}) => team?.lead ?? []));
	const names = new Set(sessions.flatMap(({team}) => team?.name ?? []));
	const sources = {catalog: searcher.catalog, fleet: searcher.fleet(), isHidden: () => false};
	const tests = await Promise.all([...names].map(async value => createSessionFilter([{key: 'team', value, isNegated: false}], sources)));
	const found = names.size > 0 ? cards.filter(card => leads.has(card.id) || tests.some(isInTeam => isInTeam(card))) : [];
	// The `team:` filter also matches a part of a name, so the names are compared again in full.
	return searcher.describe(found).filter(({team}) => names.has(team?.name ?? ''));
}

/** The memories that hold nothing are one row at the end. */
function withEmptyFolded(results: MemoryResult[], {openFolds}: ListRequest): ListRow[] {
	const {shown, folded} = foldEmpty(results, ({row}) => row);
	const key = 'empty memories';
	const fold = {agents: folded.map(({row}) => row), isOpen: openFolds.includes(key)};
	const members = (fold.isOpen ? folded : []).map(result => ({...agentRow(result), isInFold: true}));
	const last: ListRow[] = folded.length > 0 ? [{type: 'agent', key, agent: fold.agents[0]!, fold}, ...members] : [];
	return [...shown.map(result => agentRow(result)), ...last];
}

/** The runs of a job are one row, and follow it while it is open. */
function foldedRows(results: Array<SessionResult | MemoryResult>, getFold: (result: SessionResult) => {key?: string; isOpen: boolean}): ListRow[] {
	const hasDuplicateTitle = createDuplicateTitleTest(results.flatMap(result => result.type === 'session' ? result.session : []));
	const sessionRow = (result: SessionResult, isInFold: boolean): ListRow =>
		({...result, key: result.session.id, hasDuplicateTitle: hasDuplicateTitle(result.session), isInFold});
	const groups = new Map<unknown, Array<SessionResult | MemoryResult>>();
	for (const result of results) {
		getOrAdd(groups, (result.type === 'session' ? getFold(result).key : undefined) ?? result, () => []).push(result);
	}

	return [...groups.values()].flatMap((group): ListRow[] => {
		const first = group[0]!;
		if (first.type === 'memory') {
			return [agentRow(first)];
		}

		const {key, isOpen} = getFold(first);
		const count = first.runCount ?? group.length;
		const members = (group as SessionResult[]).map(result => sessionRow(result, count > 1));
		if (count === 1) {
			return members;
		}

		const summaryRow: ListRow = {...first, key: key!, fold: {count, isOpen}};
		return isOpen ? [summaryRow, ...members] : [summaryRow];
	});
}

/** The sessions that are in any of these states. */
export async function describeByState(searcher: Searcher, states: readonly FleetState[]): Promise<FleetSession[]> {
	const ids = new Set(states.flatMap(state => searcher.fleet().idsThatAre(state)));
	return searcher.describe([...ids].flatMap(id => searcher.catalog.findCard(id) ?? []), await searcher.hidden());
}

type CommonFields = Pick<Listing, 'request' | 'terms' | 'hints' | 'fleet'>;

async function commonFields(searcher: Searcher, request: ListRequest, {terms, hints}: Query): Promise<CommonFields> {
	const {catalog} = searcher;
	const counted = await describeByState(searcher, countedStates);
	const expired = catalog.cards().filter(({file}) => file === 0).length;
	return {request, terms, hints, fleet: {...fleetCounts(counted), sessions: catalog.cards().length - expired, expired}};
}

function countNearMatches(results: Array<{isNear: boolean}>): Listing['near'] {
	const count = results.filter(({isNear}) => isNear).length;
	return count > 0 ? {count, spellings: []} : undefined;
}

function limitRows(rows: ListRow[], limit: number) {
	return {rows: rows.slice(0, limit), hasMore: rows.length > limit, total: rows.length, isTotalKnown: true};
}

function agentRow({row, matches, missing}: MemoryResult): ListRow {
	return {type: 'agent', key: row.key, agent: row, match: matches[0], missing};
}

/** Whether an item passes the request's project filter. One that belongs to no project, such as user memory, always does. */
function belongsToProject(item: {project?: string}, {project}: ListRequest): boolean {
	return item.project === undefined || inProject([item], project).length > 0;
}
