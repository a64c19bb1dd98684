import path from 'node:path';
import {exitCodes} from '../../basics/errors.js';
import {plural} from '../../basics/wording.js';
import {listAgents, type Agent} from '../../memory/agents.js';
import {notesWithWriters} from '../../memory/detail.js';
import type {MemoryChange} from '../../memory/learned.js';
import {foldEmpty, type AgentRow} from '../../memory/row.js';
import {Provenance} from '../../memory/writers.js';
import {shortId} from '../../render/text/format.js';
import {agentMatchLines, foldedLine} from '../../render/memory/agent-row.js';
import {agentTableLines} from '../../render/memory/agent-table.js';
import {agentJson, matchJson} from '../../render/json/memory.js';
import {widestPage} from '../../render/memory/page.js';
import {highlighterFor} from '../../search/matcher.js';
import {searchAgents} from '../../search/memory.js';
import {wantedTerms} from '../../search/query.js';
import {markResults, searchLostChanges, type MarkedResult} from '../../search/who.js';
import {withWorkspace} from '../with-workspace.js';
import {flagCount, type Invocation} from '../command.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';
import {getQuery} from '../query.js';

const lostChangesShown = 3;

export async function run(invocation: Invocation): Promise<number> {
	const {flags} = invocation;
	const query = getQuery(invocation);
	const limit = flagCount(invocation, 'limit') ?? Number.POSITIVE_INFINITY;
	const hasWords = wantedTerms(query).length > 0;
	const isJson = flags.has('json');
	const {agents, results, best, json, lost} = await withWorkspace(invocation, async workspace => {
		const configReader = workspace.configReader();
		// JSON has a row for each copy in a worktree, with `copyOf` to tell it by.
		const agents = await listAgents(configReader, undefined, {keepsCopies: isJson});
		const results = await searchAgents(agents, query);
		const best = await markResults(results.slice(0, limit), agents);
		const json = isJson && jsonRows(best, agents, new Provenance(workspace), hasWords);
		return {agents, results, best, json, lost: hasWords ? searchLostChanges(configReader, query) : []};
	});
	if (json) {
		await printJson(json);
	} else if (hasWords) {
		await printMatches(best);
		noteLimit(results.length, limit);
	} else {
		await printTable(results.map(({row}) => row), flags.has('all'), limit);
	}

	const near = results.filter(result => result.isNear).length;
	if (lost.length > 0) {
		noteLostChanges(lost, results.length > 0);
	} else if (agents.length === 0) {
		note(
			'No agent or memory was found in the directories that your sessions ran in.',
			'An agent is a file in .claude/agents/, and `memory: project` in it gives it a memory.',
		);
	} else if (!json && results.length === 0) {
		note('No agent knows about that. Try fewer or other words, or `ccmuster search` for sessions too.');
	}

	if (!json && near > 0) {
		note(`${plural(near, 'near match', 'near matches')}: --exact asks for every word as typed.`);
	}

	return results.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}

function jsonRows(results: MarkedResult[], agents: Agent[], provenance: Provenance, hasWords: boolean) {
	return results.map(({row, matches, isNear, missing}) => {
		const agent = agents.find(({key}) => key === row.key)!;
		const found = {matches: matches.map(match => matchJson(match)), match: isNear ? 'near' : 'exact', missing};
		return {...agentJson(agent, agent.memory ? notesWithWriters(agent.memory, provenance) : []), ...hasWords && found};
	});
}

async function printMatches(results: MarkedResult[]): Promise<void> {
	const options = {width: Math.min(outputWidth(), widestPage), now: Date.now(), highlighter: highlighterFor(results[0]?.terms ?? [])};
	await printLines(results.flatMap((result, index) => [...index > 0 ? [[]] : [], ...agentMatchLines(result, options)]));
}

function noteLostChanges(changes: MemoryChange[], hasResults: boolean): void {
	const rows = changes.slice(0, lostChangesShown).map(({agent, path: file, location, at}) =>
		`  ${agent}, ${path.basename(file)}: ccmuster show ${shortId(location.sessionId)} --around ${at} --tools`);
	note(
		...hasResults ? ['', 'More on that was written in a worktree that has since been removed:'] : ['No agent knows about that now, but it was in notes that went with a removed worktree:'],
		...rows,
		'`ccmuster learned` with the same words shows their text.',
	);
}

async function printTable(rows: AgentRow[], showsEmpty: boolean, limit: number): Promise<void> {
	const {shown, folded} = showsEmpty ? {shown: rows, folded: []} : foldEmpty(rows, row => row);
	await printLines(agentTableLines(shown.slice(0, limit), {width: outputWidth(), now: Date.now()}));
	noteLimit(shown.length, limit);
	if (folded.length > 0 && shown.length < limit) {
		await printLines([...shown.length > 0 ? [[]] : [], foldedLine(folded, outputWidth())]);
		note(`--all lists ${folded.length === 1 ? 'it' : 'them'}.`);
	}
}

function noteLimit(count: number, limit: number): void {
	if (count > limit) {
		note('', `The first ${limit} of ${plural(count, 'agent')}; a higher --limit shows more.`);
	}
}
