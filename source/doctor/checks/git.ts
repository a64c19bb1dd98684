// Local memory is meant to stay on this machine, and project memory to be shared. Claude Code neither ignores the one nor commits the other.
import path from 'node:path';
import {realPath} from '../../basics/files.js';
import {getOrAdd} from '../../basics/maps.js';
import {formatPath, plural} from '../../basics/wording.js';
import {memoryIndexName} from '../../claude/memory/notes.js';
import {findCheckout} from '../../claude/paths.js';
import {shellWord} from '../../platform/shell.js';
import {readGitStates, type GitState} from '../../memory/git.js';
import {memoryFiles, type Memory} from '../../memory/memory.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';

export async function checkGit({agents}: CheckContext): Promise<Finding[]> {
	const byCheckout = new Map<string, Memory[]>();
	for (const {memory} of agents) {
		const isInProject = (memory?.scope === 'project' || memory?.scope === 'local') && memory.problem === undefined && memory.obstacle?.kind !== 'symlink';
		const root = isInProject ? findCheckout(realPath(memory.directory))?.root : undefined;
		if (memory && root !== undefined) {
			getOrAdd(byCheckout, root, () => []).push(memory);
		}
	}

	const findings: Finding[] = [];
	for (const [root, memories] of byCheckout) {
		findings.push(...await checkCheckout(root, memories));
	}

	return findings;
}

async function checkCheckout(root: string, memories: Memory[]): Promise<Finding[]> {
	const result = await readGitStates(root, memories.map(memory => realPath(memory.directory)), memories.flatMap(memory => pathsToCheck(memory)));
	if ('failure' in result) {
		return [{
			check: 'git-unavailable', severity: 'note', path: root, message: `Git could not say which notes it tracks here: ${result.failure}.`, fix: 'Run `git status` in that folder to see why.',
		}];
	}

	return memories.flatMap(memory => {
		const states = pathsToCheck(memory).map(file => result.states.get(file)!);
		return memory.scope === 'local' ? localFindings(root, memory, states) : projectFindings(root, memory, states);
	});
}

/** An empty local memory is judged by the MEMORY.md that it will get. Git does not look beyond a symlink. */
function pathsToCheck(memory: Memory): string[] {
	const folder = realPath(memory.directory);
	const files = memoryFiles(memory)
		.filter(file => file.problem === undefined)
		.map(file => path.join(realPath(path.dirname(file.path)), path.basename(file.path)))
		.filter(file => file.startsWith(folder + path.sep));
	return files.length === 0 && memory.scope === 'local' ? [path.join(folder, memoryIndexName)] : files;
}

function localFindings(root: string, {agent, directory}: Memory, states: GitState[]): Finding[] {
	const ignore = `\`**/.claude/agent-memory-local/\` to ${formatPath(path.join(root, '.gitignore'))}`;
	const tracked = states.filter(state => state.isTracked).length;
	if (tracked > 0) {
		return [{
			check: 'local-memory-tracked',
			severity: 'warning',
			path: directory,
			message: `Git tracks ${plural(tracked, 'file')} of the local memory of ${agent}, so notes meant for this machine go to everyone who pulls.`,
			fix: `Run \`git -C ${shellWord(root)} rm -r --cached -- ${shellWord(path.relative(root, realPath(directory)))}\`, and add ${ignore}.`,
		}];
	}

	return states.every(state => state.isIgnored)
		? []
		: [{
			check: 'local-memory-not-ignored',
			severity: 'warning',
			path: directory,
			message: `Git does not ignore the local memory of ${agent}, so the next \`git add -A\` takes in notes meant for this machine.`,
			fix: `Add ${ignore}.`,
		}];
}

function projectFindings(root: string, {agent, directory}: Memory, states: GitState[]): Finding[] {
	const pending = states.filter(state => !state.isCommitted && (state.isTracked || !state.isIgnored)).length;
	return pending === 0
		? []
		: [{
			check: 'project-memory-uncommitted',
			severity: 'note',
			path: directory,
			message: `The project memory of ${agent} has ${plural(pending, 'file')} not yet committed, which other clones and new worktrees will lack.`,
			fix: `Read the notes, then run \`git -C ${shellWord(root)} add -- ${shellWord(path.relative(root, realPath(directory)))}\` and commit.`,
		}];
}
