import {isSystemError} from '../../basics/errors.js';
import {plural} from '../../basics/wording.js';
import {describeRun, type RunKnowledge} from '../../memory/run-knowledge.js';
import {subagentId} from '../../memory/runs.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';

/** Checks only open sessions: nearly every closed one has an old MEMORY.md, and most are never resumed. */
export async function checkStaleMemory({sessions, configReader, agents}: CheckContext): Promise<Finding[]> {
	const open = new Set(sessions.filter(({state, agent}) => state === 'running' && agent !== undefined).map(({id}) => id));
	const runs = agents.flatMap(agent => agent.runs)
		.filter(run => open.has(run.sessionId) && run.agent !== undefined && subagentId(run.path) === undefined);
	const findings = await Promise.all(runs.map(async run => {
		try {
			return staleMemoryFinding(await describeRun(configReader, agents, run));
		} catch (error) {
			// A transcript that cannot be read has a finding of its own.
			if (isSystemError(error)) {
				return [];
			}

			throw error;
		}
	}));
	return findings.flat();
}

function staleMemoryFinding({name, run, memoryIndex, isMemoryStale}: RunKnowledge): Finding[] {
	if (!isMemoryStale || !memoryIndex?.since) {
		return [];
	}

	const {added, removed} = memoryIndex.since;
	return [{
		check: 'index-stale',
		severity: 'warning',
		path: memoryIndex.path,
		message: `The open session “${run.title}” is working from an old MEMORY.md of ${name}, `
			+ `which has since gained ${plural(added.length, 'line')} and lost ${removed.length}. Resuming it does not load the new one.`,
		fix: `Run \`/compact\` in that session. \`ccmuster memory '${name.replaceAll('\'', '')}' --at ${run.sessionId}\` shows the difference.`,
	}];
}
