// `memory <agent> --at <session>`.
import {UserError, exitCodes} from '../../basics/errors.js';
import {listAgents} from '../../memory/agents.js';
import {agentsInProject, runsNamed} from '../../memory/choose.js';
import {describeRun, type RunKnowledge} from '../../memory/run-knowledge.js';
import {mainAgent} from '../../memory/memory.js';
import {findRuns, subagentId, type AgentRun} from '../../memory/runs.js';
import {shortId} from '../../render/text/format.js';
import {runKnowledgeJson} from '../../render/json/memory.js';
import {widestPage} from '../../render/memory/page.js';
import {runPageRows} from '../../render/memory/run-page.js';
import {withWorkspace} from '../with-workspace.js';
import {flagValue, type Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {
	note, outputWidth, printJson, printLines,
} from '../output.js';

export async function printRuns(invocation: Invocation, reference: string): Promise<number> {
	const {flags} = invocation;
	const session = await findSession(invocation, reference);
	if (session.path === undefined) {
		const hint = '`ccmuster pin` keeps a session from Claude Code’s clean-up.';
		throw new UserError(`The transcript of ${shortId(session.id)} has been deleted, so what it knew is unknown.`, hint, exitCodes.nothingFound);
	}

	const [project, scope] = [flagValue(invocation, 'project'), flagValue(invocation, 'scope')];
	const found = await withWorkspace(invocation, async workspace => {
		const configReader = workspace.configReader();
		const agents = await listAgents(configReader, undefined, {keepsCopies: true});
		const runs = choose(findRuns(workspace).filter(run => run.sessionId === session.id).reverse(), invocation, session.id);
		const described = await Promise.all(runs.map(async run => describeRun(configReader, agents, run)));
		const isInProject = ({agent}: RunKnowledge) => project === undefined || agentsInProject(agents, project).some(({key}) => key === agent?.key);
		return described.filter(run => isInProject(run) && (scope === undefined || run.agent?.scope === scope));
	});
	if (found.length === 0) {
		throw new UserError('No run in that session had a memory of that scope and project.', 'Leave out --scope and --project.', exitCodes.nothingFound);
	}

	if (flags.has('json')) {
		await printJson(found.map(run => runKnowledgeJson(run)));
		return exitCodes.done;
	}

	const options = {width: Math.min(outputWidth(), widestPage), now: Date.now()};
	await printLines(found.flatMap((run, index) => [...index === 0 ? [] : [[], []], ...runPageRows(run, options).map(row => row.line)]));
	if (found.length > 1) {
		note('', `It ran ${found.length} times in that session. --run chooses one.`);
	}

	return exitCodes.done;
}

function choose(runs: AgentRun[], invocation: Invocation, sessionId: string): AgentRun[] {
	const [name, id] = [invocation.words.join(' '), flagValue(invocation, 'run')];
	const chosen = runsNamed(runs, name).filter(run => id === undefined || subagentId(run.path)?.startsWith(id));
	if (chosen.length === 0) {
		const others = runs.map(({agent = mainAgent, path}) => `  ${agent}${subagentId(path) === undefined ? '' : `  --run ${subagentId(path)}`}`);
		const message = `${name} has no run${id === undefined ? '' : ` “${id}”`} in session ${shortId(sessionId)}.`;
		throw new UserError(message, ['These ran in it:', ...others].join('\n'), exitCodes.nothingFound);
	}

	return chosen;
}
