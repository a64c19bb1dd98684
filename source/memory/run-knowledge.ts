// Reads from a run's transcript which memory and instructions it was given, and compares those with today's files.
import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {isSystemError} from '../basics/errors.js';
import {realPath, statIfExists} from '../basics/files.js';
import type {Session} from '../catalog/session.js';
import {findCutOff} from '../claude/memory/cut-off.js';
import {
	readRunContexts, withoutWarning, type RunContext, type RunContexts, type InstructionFile,
} from '../claude/records/run-context.js';
import {readMarkdown, visibleLines} from '../claude/memory/markdown.js';
import {noteCalls, type NoteCall} from '../claude/records/note-calls.js';
import {memoryIndexName} from '../claude/memory/notes.js';
import {comparablePath} from '../claude/paths.js';
import type {Agent} from './agents.js';
import {readSharedLayers} from './detail.js';
import {diffTexts, normalizeText, type Difference} from './difference.js';
import {mainAgent} from './memory.js';
import {agentRow, type AgentRow} from './row.js';
import {subagentId, type AgentRun} from './runs.js';
import type {ConfigReader} from './config-reader.js';
import type {TranscriptLocation} from './writers.js';

/** A file as a run was given it. `since` is the diff from that text to what a run would be given today. */
export type GivenFile = {
	path: string;
	/** Absent for a file that is given today, and was not then. */
	content?: string;
	isNested?: boolean;
	isGone: boolean;
	/** Absent when today's file cannot be read. */
	since?: Difference;
};

/** `name` is its path in the memory's folder, and `location` the last call that read or wrote it. */
export type UsedNote = {name: string; path: string; location: TranscriptLocation; isGone: boolean};

/** This is printed as JSON. `index` is the text of MEMORY.md: empty for an empty memory, and absent if none was given or recorded. */
type GivenText = {index?: string; instructions: Array<{path: string; content: string}>};

export type RunKnowledge = {
	name: string;
	run: AgentRun;
	/** For a subagent, the id that `show --run` takes. */
	runId?: string;
	/** Absent for an agent with no definition or memory on disk, such as a built-in one. */
	agent?: AgentRow;
	directory?: string;
	/** What the run was last given. Absent when the transcript does not record that. */
	given?: GivenText;
	/** Present when a resume, a compaction or a nested file has changed what the run was given. */
	givenAtStart?: GivenText;
	/** False if the transcript holds the instruction files but not the system prompt. */
	isMemoryRecorded: boolean;
	memoryIndex?: GivenFile;
	instructions: GivenFile[];
	isMemoryStale: boolean;
	notesRead: UsedNote[];
	notesWritten: UsedNote[];
};

export async function describeRun(configReader: ConfigReader, agents: Agent[], run: AgentRun): Promise<RunKnowledge> {
	const given = readRunContexts(run.path);
	const recorded = given && findGivenMemory(given.latest, run)?.directory;
	const agent = findRunAgent(agents, run, recorded);
	const folders = [agent?.memory?.directory, recorded, ...agent?.memory?.aliases ?? []].filter(folder => folder !== undefined);
	const calls = [...noteCalls(run.path)];
	const knowledge: RunKnowledge = {
		name: run.agent ?? mainAgent,
		run,
		runId: subagentId(run.path),
		agent: agent && agentRow(agent),
		directory: folders[0],
		isMemoryRecorded: false,
		instructions: [],
		isMemoryStale: false,
		notesRead: listUsedNotes(calls.filter(call => call.kind === 'read'), folders, run),
		notesWritten: listUsedNotes(calls.filter(call => call.kind !== 'read'), folders, run),
	};
	if (!given) {
		return knowledge;
	}

	const isMain = run.agent === undefined;
	const [atStart, latest] = [givenText(given.first, run), givenText(given.latest, run)];
	const memoryIndex = compareMemoryIndex(folders[0], latest.index, isMain);
	const files = given.latest.instructions.filter(file => !(isMain && file.isAutoIndex));
	return {
		...knowledge,
		given: latest,
		givenAtStart: isDeepStrictEqual(atStart, latest) ? undefined : atStart,
		isMemoryRecorded: isMain || given.latest.prompt !== undefined,
		memoryIndex,
		instructions: [...files.map(file => compareInstructions(file)), ...agent ? await findNewInstructions(configReader, agent, run, files) : []],
		isMemoryStale: keepsFirstMemory(run, given) && hasChangesByOthers(memoryIndex?.since, calls),
	};
}

/** Whether a resume would go on with a MEMORY.md that others have changed since. Only the transcript and that file are read. */
export function hasStaleMemory({agent, path: transcript}: Pick<Session, 'agent' | 'path'>): boolean {
	if (agent === undefined || transcript === undefined) {
		return false;
	}

	try {
		const given = readRunContexts(transcript);
		const {directory, index} = given?.latest.prompt?.memory ?? {};
		const since = given && keepsFirstMemory({agent, path: transcript}, given) ? compareMemoryIndex(directory, index, false)?.since : undefined;
		return Boolean(since?.hunks.length) && hasChangesByOthers(since, [...noteCalls(transcript)]);
	} catch (error) {
		// A warning must not stand in the way of the resume, which will say what is wrong with the file.
		if (isSystemError(error)) {
			return false;
		}

		throw error;
	}
}

/** Prefers the agent whose memory folder the transcript names, because the definition may have changed its scope since the run. */
function findRunAgent(agents: Agent[], run: AgentRun, directory: string | undefined): Agent | undefined {
	const holder = agents.find(({memory}) => memory && [memory.directory, ...memory.aliases].includes(directory ?? ''));
	return holder ?? agents.find(({runs}) => runs.some(other => other.path === run.path && other.agent === run.agent));
}

function findGivenMemory({prompt, instructions}: RunContext, run: AgentRun): {directory: string; index: string} | undefined {
	if (run.agent !== undefined) {
		return prompt?.memory;
	}

	const file = instructions.find(({isAutoIndex}) => isAutoIndex);
	return file && {directory: path.dirname(file.path), index: file.content};
}

function givenText(context: RunContext, run: AgentRun): GivenText {
	return {
		// A transcript records nothing of an empty auto memory.
		index: findGivenMemory(context, run)?.index ?? (run.agent === undefined ? '' : undefined),
		instructions: context.instructions.map(({path, content}) => ({path, content})),
	};
}

function compareMemoryIndex(directory: string | undefined, content: string | undefined, isAutoMemory: boolean): GivenFile | undefined {
	return directory === undefined || content === undefined
		? undefined
		: compareWithToday({path: path.join(directory, memoryIndexName), content}, text => injectedText(text, isAutoMemory));
}

function compareInstructions({path, content, isNested, isAutoIndex}: InstructionFile): GivenFile {
	return compareWithToday({path, content, isNested}, text => isAutoIndex ? injectedText(text, true) : visibleText(text));
}

function compareWithToday(file: Pick<GivenFile, 'path' | 'content' | 'isNested'>, asGiven: (text: string) => string): GivenFile {
	const today = readMarkdown(file.path);
	const isGone = !statIfExists(file.path);
	const isKnown = isGone || today.problem === undefined;
	return {...file, isGone, since: isKnown ? diffTexts(withoutWarning(file.content ?? ''), asGiven(today.text)) : undefined};
}

function injectedText(text: string, isAutoMemory: boolean): string {
	return (isAutoMemory ? visibleText(text) : text).trim().slice(0, findCutOff(text, isAutoMemory).injected.characters);
}

function visibleText(text: string): string {
	return visibleLines(text).map(row => row.text).join('\n');
}

/** The files that the agent would get today in the same directory, and did not then. */
async function findNewInstructions(configReader: ConfigReader, agent: Agent, run: AgentRun, given: InstructionFile[]): Promise<GivenFile[]> {
	const known = new Set(given.map(file => comparablePath(realPath(file.path))));
	const layers = await readSharedLayers(configReader, agent, {claudeDir: run.claudeDir, cwd: run.startedIn});
	return layers
		.filter(({path, problem, onlyFor, characters}) => (problem ?? onlyFor) === undefined && characters > 0 && path.endsWith('.md'))
		.filter(layer => !known.has(comparablePath(realPath(layer.path))))
		.map(({path, source}) => compareWithToday({path}, text => source === 'auto' ? injectedText(text, true) : visibleText(text)));
}

/** A session started with `--agent` keeps its first MEMORY.md until it is compacted. Auto memory is read again on resume. */
function keepsFirstMemory(run: Pick<AgentRun, 'agent' | 'path'>, {isCompacted}: RunContexts): boolean {
	return run.agent !== undefined && subagentId(run.path) === undefined && !isCompacted;
}

/** Whether the diff holds a line that the session did not write or remove itself. It already knows of its own changes. */
function hasChangesByOthers(since: Difference | undefined, calls: NoteCall[]): boolean {
	const writes = calls.filter(call => path.basename(call.path) === memoryIndexName);
	const replacements = writes.flatMap(call => call.kind === 'edit' ? call.replacements : []);
	const rewritten = writes.findLast(call => call.kind === 'write')?.content;
	// An edit may replace whole lines, or a part of one.
	const overlaps = (text: string, row: string) => text.includes(row) || (text !== '' && row.includes(text));
	const isOwnAddition = (row: string) => replacements.some(({after}) => overlaps(normalizeText(after), row)) || rewritten?.includes(row) === true;
	const isOwnRemoval = (row: string) => replacements.some(({before}) => overlaps(normalizeText(before), row)) || rewritten?.includes(row) === false;
	const {added = [], removed = []} = since ?? {};
	return added.some(row => row !== '' && !isOwnAddition(row)) || removed.some(row => row !== '' && !isOwnRemoval(row));
}

function listUsedNotes(calls: NoteCall[], folders: string[], run: AgentRun): UsedNote[] {
	const notes = new Map<string, UsedNote>();
	const prefixes = folders.map(folder => `${comparablePath(folder)}/`);
	for (const {path: written, start} of calls) {
		const file = path.normalize(written).normalize('NFC');
		const folder = prefixes.find(folder => comparablePath(file).startsWith(folder));
		if (folder !== undefined) {
			const name = file.slice(folder.length);
			const today = path.join(folders[0]!, name);
			notes.set(name, {name, path: today, location: {sessionId: run.sessionId, path: run.path, start}, isGone: !statIfExists(today)});
		}
	}

	return [...notes.values()];
}
