// Memory that was written where nothing loads it, or that went with a worktree.
import path from 'node:path';
import {listFolder, realPath, statIfExists} from '../../basics/files.js';
import {getOrAdd} from '../../basics/maps.js';
import {isInside} from '../../basics/paths.js';
import {formatPath, plural} from '../../basics/wording.js';
import {projectsFolder} from '../../claude/layout.js';
import {readInstructionLayers} from '../../claude/memory/instructions.js';
import {readMarkdown} from '../../claude/memory/markdown.js';
import {autoMemoryFolder} from '../../claude/memory/memory-folders.js';
import {memoryIndexName} from '../../claude/memory/notes.js';
import {baseName} from '../../claude/paths.js';
import {pathInMainCheckout} from '../../memory/copies.js';
import type {MemoryChange} from '../../memory/learned.js';
import {findLostChanges, mainMemoryFolder} from '../../memory/lost-notes.js';
import {memoryFiles} from '../../memory/memory.js';
import type {LaunchPlace} from '../../memory/places.js';
import type {CheckContext} from '../check.js';
import type {Finding} from '../finding.js';
import {listSome} from '../wording.js';

// Where in a project Claude puts what it means as memory: `MEMORY.md`, `memory/MEMORY.md` or `.claude/memory/reviewer/MEMORY.md`.
// One that lies deeper, as in `test/fixtures/`, is part of the work.
const meantAsMemory = /^(?:[\w.-]*(?:memor|claude)[\w-]*[\\/](?:[^\\/]+[\\/]){0,3})?MEMORY\.md$/;

export async function checkMisplaced(context: CheckContext): Promise<Finding[]> {
	const {agents, configReader} = context;
	const memories = agents.flatMap(({memory}) => memory ?? []);
	const findings = memories.flatMap(memory => memory.obstacle?.kind === 'misplaced' && memoryFiles(memory).length > 0
		? misplacedFinding(memory.memoryIndex?.path ?? memory.directory, memory.obstacle.to, memory)
		: []);
	const known = memories.flatMap(({directory, aliases}) => [directory, ...aliases]);
	for (const [file, place] of findCandidates(context)) {
		const isKnown = (spelling: string) => known.some(folder => isInside(spelling, folder));
		const isStray = statIfExists(file)?.isFile() && !isKnown(realPath(file)) && !isKnown(pathInMainCheckout(file));
		if (isStray && !await isUsedOnPurpose(context, file, place)) {
			const rightFolder = place.project && autoMemoryFolder(place.claudeDir, place.project, configReader.settingsAt(place));
			findings.push(misplacedFinding(file, rightFolder, place));
		}
	}

	return findings;
}

export function checkLostNotes({configReader, catalog, profiles}: CheckContext): Finding[] {
	const byFolder = new Map<string, MemoryChange[]>();
	for (const change of findLostChanges(configReader)) {
		getOrAdd(byFolder, mainMemoryFolder(change), () => []).push(change);
	}

	return [...byFolder].map(([folder, changes]) => {
		const {agent, project, location} = changes[0]!;
		const {claudeDir} = catalog.withIds([location.sessionId])[0] ?? profiles[0]!;
		const names = [...new Set(changes.map(change => path.basename(change.path)))];
		return {
			check: 'memory-stranded',
			severity: 'note',
			path: folder,
			message: `${agent} made ${plural(changes.length, 'change')} to its memory in a worktree that has been removed, and this one lacks `
				+ `${changes.length === 1 ? 'it' : 'them'}: ${listSome(names)}. Only the transcripts still hold the text.`,
			fix: `Run \`ccmuster learned agent:${path.basename(folder)}\` to read it, and copy here what is worth keeping.`,
			owner: {key: folder, label: `${agent} · ${baseName(project!)}`, claudeDir, directory: project, runs: 0},
		};
	});
}

/** Each MEMORY.md that lies beside a project's transcripts, or that a transcript shows being written in a likely wrong place. */
function findCandidates({profiles, catalog}: CheckContext): Map<string, LaunchPlace> {
	const candidates = new Map<string, LaunchPlace>();
	for (const {claudeDir} of profiles) {
		for (const name of listFolder(projectsFolder(claudeDir))) {
			candidates.set(path.join(projectsFolder(claudeDir), name, memoryIndexName), {claudeDir});
		}
	}

	const writes = catalog.edits('.md').filter(edit => path.basename(edit.path) === memoryIndexName);
	for (const {path: file, claudeDir, sessionId} of new Map(writes.map(edit => [edit.path, edit])).values()) {
		const {cwd, project} = catalog.withIds([sessionId])[0] ?? {};
		const isInProject = [cwd, project].some(directory => directory !== undefined && meantAsMemory.test(path.relative(directory, file)));
		if (isInProject || isInside(file, claudeDir)) {
			candidates.set(file, {claudeDir, cwd, project});
		}
	}

	return candidates;
}

/** A project may keep a MEMORY.md of its own, which its CLAUDE.md imports or tells Claude to read. */
async function isUsedOnPurpose({configReader}: CheckContext, file: string, place: LaunchPlace): Promise<boolean> {
	if (isInside(file, projectsFolder(place.claudeDir))) {
		return false;
	}

	const name = place.project === undefined || !isInside(file, place.project) ? formatPath(file) : path.relative(place.project, file);
	const layers = await readInstructionLayers(place.claudeDir, place.cwd, configReader.settingsAt(place));
	return layers.some(layer => layer.path === file || readMarkdown(layer.path).text.includes(name));
}

function misplacedFinding(file: string, rightFolder: string | undefined, {claudeDir, project}: LaunchPlace): Finding {
	return {
		check: 'memory-misplaced',
		severity: 'warning',
		path: file,
		message: 'This was written as memory, but Claude Code does not look for memory here, so no session is given it.',
		fix: `Move its notes and lines into ${rightFolder === undefined ? 'the `memory` folder beside the project’s transcripts' : formatPath(rightFolder)}, then delete it.`,
		cost: readMarkdown(file).text.split('\n').length,
		owner: project === undefined ? undefined : {key: rightFolder!, label: `Auto memory · ${baseName(project)}`, claudeDir, directory: project, runs: 0},
	};
}
