import {exitCodes} from '../../basics/errors.js';
import {listAgents, type Agent} from '../../memory/agents.js';
import {notesWithWriters} from '../../memory/detail.js';
import {foldEmpty, type AgentRow} from '../../memory/row.js';
import {Provenance} from '../../memory/writers.js';
import {plural} from '../../render/text/format.js';
import {agentMatchLines, foldedLine} from '../../render/memory/agent-row.js';
import {agentTableLines} from '../../render/memory/agent-table.js';
import {agentJson, matchJson} from '../../render/json/memory.js';
import {widestPage} from '../../render/memory/page.js';
import {highlighterFor} from '../../search/matcher.js';
import {searchAgents, type MemoryResult} from '../../search/memory.js';
import {wantedTerms} from '../../search/query.js';
import {withWorkspace} from '../with-workspace.js';
import {flagCount, type Invocation} from '../command.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';
import {getQuery} from '../query.js';

export async function run(invocation: Invocation): Promise<number> {
	const {flags} = invocation;
	const query = getQuery(invocation);
	const limit = flagCount(invocation, 'limit') ?? Number.POSITIVE_INFINITY;
	const hasWords = wantedTerms(query).length > 0;
	const {agents, results, json} = await withWorkspace(invocation, async workspace => {
		const agents = await listAgents(workspace.configReader());
		const results = await searchAgents(agents, query);
		return {agents, results, json: flags.has('json') && jsonRows(results.slice(0, limit), agents, new Provenance(workspace), hasWords)};
	});
	if (json) {
		await printJson(json);
	} else {
		await (hasWords ? printMatches(results, limit) : printTable(results.map(({row}) => row), flags.has('all'), limit));
	}

	const near = results.filter(result => result.isNear).length;
	if (agents.length === 0) {
		note(
			'No agent or memory was found in the directories that your sessions ran in.',
			'An agent is a file in .claude/agents/, and `memory: project` in it gives it a memory.',
		);
	} else if (!json && results.length === 0) {
		note('No agent knows about that. Try fewer or other words, or `ccmuster search` for sessions too.');
	} else if (!json && near > 0) {
		note(`${plural(near, 'near match', 'near matches')}: --exact asks for every word as typed.`);
	}

	return results.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}

function jsonRows(results: MemoryResult[], agents: Agent[], provenance: Provenance, hasWords: boolean) {
	return results.map(({row, matches, isNear, missing}) => {
		const agent = agents.find(({key}) => key === row.key)!;
		const found = {matches: matches.map(match => matchJson(match)), match: isNear ? 'near' : 'exact', missing};
		return {...agentJson(agent, agent.memory ? notesWithWriters(agent.memory, provenance) : []), ...hasWords && found};
	});
}

async function printMatches(results: MemoryResult[], limit: number): Promise<void> {
	const options = {width: Math.min(outputWidth(), widestPage), now: Date.now(), highlighter: highlighterFor(results[0]?.terms ?? [])};
	await printLines(results.slice(0, limit).flatMap((result, index) => [...index > 0 ? [[]] : [], ...agentMatchLines(result, options)]));
	noteLimit(results.length, limit);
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
