// Ties each finding to the agent that it is about, and drops those that a worktree merely repeats.
import {getOrAdd} from '../basics/maps.js';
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
		return {...finding, owner: finding.owner ?? (agent && describeOwner(agent))};
	});
}

export function describeOwner(agent: Agent): FindingOwner {
	const {key, name, scope, place, memory, runs} = agent;
	const directory = memory?.obstacle?.kind === 'project-gone' ? undefined : place.cwd;
	const label = `${scope === 'auto' ? 'Auto memory' : name} · ${placeLabel(agentRow(agent))}`;
	return {key, label, claudeDir: place.claudeDir, directory, runs: runs.length};
}

/** A worktree's copy that has changes of its own still shares most of the main checkout's faults. Each is reported once, in the main checkout if it is there. */
export function withoutWorktreeRepeats(findings: Finding[]): Finding[] {
	const entries = findings.map(finding => {
		const mainPath = finding.owner ? pathInMainCheckout(finding.path) : finding.path;
		// An added line shifts the numbers in a message, and the fault is the same.
		const fault = [finding.check, mainPath, finding.message.replaceAll(/(?<= )\d[\d,]*(?![\w-]|\.\w)/g, '')].join('\0');
		return {finding, fault, isInWorktree: mainPath !== finding.path};
	});
	const firstPaths = new Map(entries.filter(({isInWorktree}) => !isInWorktree).map(({fault, finding}) => [fault, finding.path]));
	return entries.filter(({fault, finding}) => getOrAdd(firstPaths, fault, () => finding.path) === finding.path).map(({finding}) => finding);
}
