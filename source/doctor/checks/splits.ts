// Project and local memory lives where the agent starts, so each subfolder and worktree begins a new one.
import path from 'node:path';
import {getOrAdd} from '../../basics/maps.js';
import {formatPath} from '../../basics/wording.js';
import {findCheckout} from '../../claude/paths.js';
import {searchedFiles} from '../../memory/copies.js';
import {memoryFiles, type Memory} from '../../memory/memory.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';

export function checkSplits({agents}: CheckContext): Finding[] {
	const groups = new Map<string, Memory[]>();
	for (const {memory, definition} of agents) {
		if (memory?.scope === 'project' || memory?.scope === 'local') {
			// A package with a definition of its own has an agent of its own.
			const owner = definition?.place.cwd !== undefined && definition.place.cwd !== findCheckout(definition.place.cwd)?.root ? definition.place.cwd : memory.project;
			getOrAdd(groups, [owner, memory.scope, path.basename(memory.directory)].join('\0'), () => []).push(memory);
		}
	}

	return [...groups.values()].flatMap(group => {
		const [home, ...others] = group.sort((a, b) => Number(b.cwds[0] === b.project) - Number(a.cwds[0] === a.project) || a.directory.length - b.directory.length) as [Memory, ...Memory[]];
		return others.filter(other => other.obstacle?.kind !== 'symlink' && !isCheckedOutCopy(other, home)).map(stray => splitFinding(stray, home));
	});
}

function splitFinding(stray: Memory, home: Memory): Finding {
	const [strayPlace, homeFolder] = [formatPath(stray.cwds[0]!), formatPath(home.directory)];
	const isTrackedCopy = stray.scope === 'project' && stray.differsFrom !== undefined;
	return {
		check: 'memory-split',
		severity: 'warning',
		path: stray.directory,
		message: isTrackedCopy
			? `${stray.agent} has learned things in the worktree ${strayPlace} that the main checkout lacks. They are lost if it is removed unmerged.`
			: `The memory of ${stray.agent} is split. Started in ${strayPlace}, it gets this folder and sees nothing of ${homeFolder}, and the other way round.`,
		fix: isTrackedCopy
			? `Commit and merge them with the branch, or copy only what is new to ${homeFolder}. Leave this folder in place.`
			: `Merge its notes and their lines in MEMORY.md into that folder, and delete this one. Then start Claude Code in ${formatPath(home.cwds[0]!)}, or use \`memory: user\`.`,
	};
}

/** A worktree starts with whatever is committed, which is no split until it adds something. */
function isCheckedOutCopy(memory: Memory, home: Memory): boolean {
	const checkout = findCheckout(memory.cwds[0]!);
	const known = new Set(memoryFiles(home).flatMap(file => file.text.split('\n')));
	const files = searchedFiles(memory);
	return checkout?.root !== checkout?.mainRoot && files.length > 0 && files.every(file => file.text.split('\n').every(row => row === '' || known.has(row)));
}
