// Ties each finding to the agent that it is about, and drops those that a worktree merely repeats.
import {ancestors} from '../claude/memory/agent-folders.js';
import type {Agent} from '../memory/agents.js';
import {pathInMainCheckout} from '../memory/copies.js';
import {agentRow, placeLabel} from '../memory/row.js';
import type {Finding, FindingOwner} from './finding.js';

export function withOwners(findings: Finding[], agents: Agent[]): Finding[] {
	// A definition that has several memories goes with the first that is listed.
	const byPath = new Map(agents.toReversed().flatMap(agent => [[agent.key, agent], [agent.definition?.path, agent]] as const));
	return findings.map(finding => {
		const agent = ancestors(finding.path).map(folder => byPath.get(folder)).find(Boolean);
		return finding.owner ?? !agent ? finding : {...finding, owner: describeOwner(agent)};
	});
}

export function describeOwner(agent: Agent): FindingOwner {
	const {key, name, scope, place, memory, runs} = agent;
	const directory = memory?.obstacle?.kind === 'project-gone' ? undefined : place.cwd;
	const label = `${scope === 'auto' ? 'Auto memory' : name} · ${placeLabel(agentRow(agent))}`;
	return {key, label, claudeDir: place.claudeDir, directory, runs: runs.length};
}

/**
A worktree on an older branch has most of the main checkout's faults, and gets the fix when it is merged or rebased.
So a check that fails for a file in the main checkout is not reported again for its copies, nor twice for two worktrees.
*/
export function withoutWorktreeRepeats(findings: Finding[]): Finding[] {
	const seen = new Set(findings.map(({check, path}) => `${check}\0${path}`));
	return findings.filter(({check, path, message, owner}) => {
		const mainPath = owner ? pathInMainCheckout(path) : path;
		const [inMain, sameWords] = [`${check}\0${mainPath}`, `${check}\0${mainPath}\0${message}`];
		const isRepeat = mainPath !== path && (seen.has(inMain) || seen.has(sameWords));
		seen.add(sameWords);
		return !isRepeat;
	});
}
