import {exitCodes} from '../basics/errors.js';
import {listAgents} from '../memory/agents.js';
import {notesWithWriters} from '../memory/detail.js';
import {foldEmpty} from '../memory/row.js';
import {Survey} from '../memory/survey.js';
import {Provenance} from '../memory/writers.js';
import {plural} from '../render/format.js';
import {agentMatchLines, foldedLine} from '../render/memory/agent-row.js';
import {agentTableLines} from '../render/memory/agent-table.js';
import {agentJson, matchJson} from '../render/memory/json.js';
import {widestPage} from '../render/memory/page.js';
import {highlighterFor} from '../search/matcher.js';
import {searchAgents} from '../search/memory.js';
import {wantedTerms} from '../search/query.js';
import {withCatalog} from './catalog.js';
import type {Invocation} from './command.js';
import {
	note, outputWidth, printJson, printLines,
} from './output.js';
import {queryOf} from './query.js';

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags} = invocation;
	const query = queryOf(invocation);
	const {agents, provenance} = await withCatalog(invocation, async catalog => ({
		agents: await listAgents(new Survey({profiles, catalog})),
		provenance: flags.has('json') ? new Provenance({profiles, catalog}) : undefined,
	}));
	const results = await searchAgents(agents, query);
	const hasWords = wantedTerms(query).length > 0;
	if (provenance) {
		await printJson(results.map(({row, matches, isNear}) => {
			const agent = agents.find(({key}) => key === row.key)!;
			const found = {matches: matches.map(match => matchJson(match)), match: isNear ? 'near' : 'exact'};
			return {...agentJson(agent, agent.memory ? notesWithWriters(agent.memory, provenance) : []), ...hasWords && found};
		}));
	} else {
		const options = {width: Math.min(outputWidth(), widestPage), now: Date.now(), highlighter: highlighterFor(query.terms)};
		const rows = results.map(({row}) => row);
		const {shown, folded} = flags.has('all') || hasWords ? {shown: rows, folded: []} : foldEmpty(rows, row => row);
		await printLines(hasWords
			? results.flatMap((result, index) => [...index > 0 ? [[]] : [], ...agentMatchLines(result, options)])
			: agentTableLines(shown, {...options, width: outputWidth()}));
		if (folded.length > 0) {
			await printLines([...shown.length > 0 ? [[]] : [], foldedLine(folded, outputWidth())]);
			note(`--all lists ${folded.length === 1 ? 'it' : 'them'}.`);
		}
	}

	const near = results.filter(result => result.isNear).length;
	if (agents.length === 0) {
		note('No agent or memory was found in the directories that your sessions ran in.', 'An agent is a file in .claude/agents/, and `memory: project` in it gives it a memory.');
	} else if (!provenance && (near > 0 || results.length === 0)) {
		note(near > 0 ? `${plural(near, 'near match', 'near matches')}: --exact leaves out typos.` : 'No agent knows about that. Try fewer or other words, or `ccmuster search` for sessions too.');
	}

	return results.length > 0 ? exitCodes.done : exitCodes.nothingFound;
}
