// Gathers what the page of an agent, or of one of its files, shows. The results are plain data, so they can be sent to the picker.
import path from 'node:path';
import {effectiveTools, type AgentTools} from '../claude/memory/agent-definition.js';
import {findCutOff, type CutOff} from '../claude/memory/cut-off.js';
import {readInstructionLayers, type InstructionLayer} from '../claude/memory/instructions.js';
import {readMarkdown, type MarkdownFile, type NumberedLine} from '../claude/memory/markdown.js';
import {autoMemoryFolder} from '../claude/memory/memory-folders.js';
import {memoryIndexName} from '../claude/memory/notes.js';
import {findProjectRoot} from '../claude/paths.js';
import type {Agent} from './agents.js';
import {listDifferingFiles} from './copies.js';
import type {KnownDefinition} from './definitions.js';
import {findStaleLines} from './deleted-files.js';
import {diffTexts, type Difference} from './difference.js';
import {findOffSwitch} from './find.js';
import {memoryFiles, readModifiedTime, type Memory} from './memory.js';
import {
	describeNotes, findIndexLines, resolveLinks, type Note, type ResolvedLink,
} from './notes.js';
import type {LaunchPlace} from './places.js';
import {agentRow, type AgentRow} from './row.js';
import type {AgentRun} from './runs.js';
import type {ConfigReader} from './config-reader.js';
import type {StaleLine} from './stale-line.js';
import {Provenance, type NoteUse, type NoteWriter} from './writers.js';

export type FilePage = MarkdownFile & {
	modifiedAt?: number;
	links: ResolvedLink[];
	/** Only for MEMORY.md. */
	cutOff?: CutOff;
	/** Only for a file that is part of the memory. */
	writers?: NoteWriter[];
	/** Only for a note. Agents are given MEMORY.md without reading it. */
	use?: NoteUse;
	/** Only for a note: its lines in MEMORY.md. */
	indexLines?: Array<NumberedLine & {path: string}>;
	staleLines?: StaleLine[];
};

export type AgentDetail = {
	row: AgentRow;
	directory?: string;
	/** Why that folder cannot be listed. */
	problem?: string;
	definition?: KnownDefinition;
	tools?: AgentTools;
	memoryIndex?: FilePage;
	notes: Array<Note & NoteUse & {writers: NoteWriter[]}>;
	/** The lines of any of its files that name a file which git has deleted. */
	staleLines: StaleLine[];
	/** The other worktrees that hold the same copy. */
	worktrees: string[];
	/** For a worktree's copy: how each file differs from the main checkout's. */
	differences: Array<{path: string; name: string; difference: Difference}>;
	layers: InstructionLayer[];
	/** The directory for which the layers were worked out. */
	layersFor?: string;
	/** The latest few runs, each with the number of memory files that it wrote. */
	runs: Array<AgentRun & {saved: number}>;
};

const recentRunLimit = 10;

export async function describeAgent(configReader: ConfigReader, agent: Agent, provenance = new Provenance(configReader.sources)): Promise<AgentDetail> {
	const {memory, definition} = agent;
	const saved = memory && provenance.savedByTranscript(memory);
	const place = {claudeDir: agent.place.claudeDir, cwd: agent.place.cwd ?? agent.runs[0]?.cwd};
	const staleLines = memory ? await findStaleLines(memory) : [];
	return {
		row: agentRow(agent),
		directory: memory?.directory,
		problem: memory?.problem,
		definition,
		tools: definition && !definition.skipped ? effectiveTools(definition, agent.obstacle?.kind !== 'off') : undefined,
		memoryIndex: memory?.memoryIndex && describeMemoryFile(memory, memory.memoryIndex, provenance, staleLines),
		notes: memory ? notesWithWriters(memory, provenance) : [],
		staleLines,
		worktrees: memory?.worktrees ?? [],
		differences: memory ? compareWithMainCheckout(memory) : [],
		layers: definition?.skipped ? [] : await readSharedLayers(configReader, agent, place),
		layersFor: place.cwd,
		runs: agent.runs.slice(0, recentRunLimit).map(run => ({...run, saved: saved?.get(run.path)?.size ?? 0})),
	};
}

/** Describes a file of the memory, or any other that the agent's page links to, such as its definition. */
export async function describeFile(configReader: ConfigReader, {memory}: Pick<Agent, 'memory'>, file: string): Promise<FilePage> {
	const own = memory && memoryFiles(memory).find(candidate => candidate.path === file);
	if (own) {
		return describeMemoryFile(memory, own, new Provenance(configReader.sources), await findStaleLines(memory, [own]));
	}

	const other = readMarkdown(file);
	return {...other, modifiedAt: readModifiedTime(other), links: resolveLinks(memory, other)};
}

export function notesWithWriters(memory: Memory, provenance: Provenance): AgentDetail['notes'] {
	const files = new Map(memory.notes.map(file => [file.path, file]));
	return describeNotes(memory).map(note => ({
		...note, ...provenance.findUse(memory, note.path), writers: provenance.findWriters(memory, files.get(note.path)!),
	}));
}

function compareWithMainCheckout(memory: Memory): AgentDetail['differences'] {
	const files = memory.differsFrom ? listDifferingFiles(memory.differsFrom, memory) : [];
	return files.map(({name, inMain = '', inCopy = ''}) => ({name, path: path.join(memory.directory, name), difference: diffTexts(inMain, inCopy)}));
}

function describeMemoryFile(memory: Memory, file: MarkdownFile, provenance: Provenance, staleLines: StaleLine[]): FilePage {
	// For MEMORY.md, the spread copies `cutOff` too.
	return {
		...file,
		modifiedAt: readModifiedTime(file),
		links: resolveLinks(memory, file),
		writers: provenance.findWriters(memory, file),
		use: file === memory.memoryIndex ? undefined : provenance.findUse(memory, file.path),
		indexLines: findIndexLines(memory, file).map(row => ({...row, path: memory.memoryIndex!.path})),
		staleLines: staleLines.filter(stale => stale.path === file.path),
	};
}

/** The instructions that the agent would be given today, besides its own MEMORY.md. */
export async function readSharedLayers(configReader: ConfigReader, {definition, scope}: Agent, place: LaunchPlace): Promise<InstructionLayer[]> {
	const layers = await readInstructionLayers(place.claudeDir, place.cwd, configReader.settingsAt(place));
	if (definition?.omitsInstructions) {
		return layers.filter(layer => layer.source === 'managed');
	}

	// A subagent also gets the project's auto memory.
	return scope === 'auto' || place.cwd === undefined || findOffSwitch(configReader, place)
		? layers
		: [...layers, ...autoMemoryLayer(configReader, place, place.cwd)];
}

function autoMemoryLayer(configReader: ConfigReader, place: LaunchPlace, cwd: string): InstructionLayer[] {
	const folder = autoMemoryFolder(place.claudeDir, findProjectRoot(cwd), configReader.settingsAt(place));
	const file = readMarkdown(path.join(folder, memoryIndexName));
	const {injected} = findCutOff(file.text, true);
	return injected.characters === 0 ? [] : [{path: file.path, source: 'auto', depth: 0, ...injected}];
}
