import {UserError, exitCodes} from '../../basics/errors.js';
import {listAgents, type Agent} from '../../memory/agents.js';
import {agentsNamed, agentsInProject} from '../../memory/choose.js';
import {describeAgent} from '../../memory/detail.js';
import {agentRow, placeLabel} from '../../memory/row.js';
import {Provenance} from '../../memory/writers.js';
import {agentPageRows} from '../../render/memory/agent-page.js';
import {agentDetailJson} from '../../render/json/memory.js';
import {widestPage} from '../../render/memory/page.js';
import {closest} from '../arguments.js';
import {withWorkspace} from '../with-workspace.js';
import {flagValue, usageError, type Invocation} from '../command.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';

export async function run(invocation: Invocation): Promise<number> {
	const {flags, words} = invocation;
	if (words.length === 0) {
		throw usageError(invocation, 'Name an agent, or `main` for auto memory. `ccmuster agents` lists them.');
	}

	const session = flagValue(invocation, 'at');
	if (session !== undefined) {
		const {printRuns} = await import('./memory-at.js');
		return printRuns(invocation, session);
	}

	if (flags.has('run')) {
		throw usageError({...invocation, words: []}, '--run needs --at, with the session that the run belongs to.');
	}

	const found = await withWorkspace(invocation, async workspace => {
		const configReader = workspace.configReader();
		const provenance = new Provenance(workspace);
		const agents = choose(await listAgents(configReader, undefined, {keepsCopies: flags.has('json')}), invocation);
		return Promise.all(agents.map(async agent => ({agent, detail: await describeAgent(configReader, agent, provenance)})));
	});

	if (flags.has('json')) {
		await printJson(found.map(({agent, detail}) => agentDetailJson(agent, detail)));
		return exitCodes.done;
	}

	const options = {width: Math.min(outputWidth(), widestPage), now: Date.now(), isWhole: true};
	await printLines(found.flatMap(({detail}, index) => [...index === 0 ? [] : [[], []], ...agentPageRows(detail, options).map(row => row.line)]));
	if (found.length > 1) {
		note('', `${found.length} go by that name. --scope, or --project with a directory, chooses one.`);
	}

	return exitCodes.done;
}

function choose(agents: Agent[], invocation: Invocation): Agent[] {
	const name = invocation.words.join(' ');
	const named = agentsNamed(agents, name);
	if (named.length === 0) {
		const suggestion = closest(name, agents.map(agent => agent.name));
		const hint = suggestion === undefined
			? '`ccmuster agents` lists them. To search for words, run `ccmuster --query \'memory …\'`.'
			: `Did you mean ${suggestion}?`;
		throw new UserError(`No agent is called “${name}”.`, hint, exitCodes.nothingFound);
	}

	const [project, scope] = [flagValue(invocation, 'project'), flagValue(invocation, 'scope')];
	const inScope = named.filter(agent => scope === undefined || agent.scope === scope);
	const chosen = project === undefined ? inScope : agentsInProject(inScope, project);
	if (chosen.length === 0) {
		const existing = named.map(agent => `  ${agent.scope ?? 'no memory'} · ${placeLabel(agentRow(agent))}`);
		const wanted = [scope, 'memory', project && `in “${project}”`].filter(Boolean).join(' ');
		throw new UserError(`${name} has no ${wanted}.`, ['It has:', ...existing].join('\n'), exitCodes.nothingFound);
	}

	return chosen;
}
