// The rows of `--json`. Scripts depend on these names.
import type {Finding} from '../../doctor/finding.js';
import type {Agent} from '../../memory/agents.js';
import type {AgentDetail} from '../../memory/detail.js';
import type {GivenFile, RunKnowledge} from '../../memory/run-knowledge.js';
import type {MemoryChange} from '../../memory/learned.js';
import {agentRow} from '../../memory/row.js';
import {type DeletedFile, type StaleLine} from '../../memory/stale-line.js';
import type {MemoryMatch} from '../../search/memory-text.js';
import type {MemoryResult} from '../../search/memory.js';
import {isoTime} from '../text/format.js';

export function agentJson(agent: Agent, notes: AgentDetail['notes']) {
	const {name, scope, place, memory, definition, runs} = agent;
	const {status} = agentRow(agent);
	return {
		agent: name,
		scope,
		project: place.project,
		directory: memory?.directory,
		copyOf: memory?.copyOf,
		definition: definition?.path,
		definitionSource: definition?.source,
		definitionLoaded: definition?.isUsed,
		...cutOffJson(agent),
		changedAt: isoTime(memory?.changedAt),
		runs: runs.length,
		problem: status?.isFault ? status.text : undefined,
		notes: notes.map(({path, title, writers, reads, lastReadAt}) => ({
			path, title, writtenBy: writers.map(writer => writer.sessionId), reads, lastReadAt: isoTime(lastReadAt),
		})),
	};
}

export function agentDetailJson(agent: Agent, {notes, memoryIndex, tools, layers, runs, staleLines}: AgentDetail) {
	return {
		...agentJson(agent, notes),
		index: memoryIndex && {path: memoryIndex.path, text: memoryIndex.text, writtenBy: memoryIndex.writers?.map(writer => writer.sessionId)},
		staleLines: staleLines.map(({path, line, deletedFiles}) => ({path, line, deletedFiles: deletedFilesJson(deletedFiles)})),
		tools: tools && {listed: tools.listed, addedByMemory: tools.added, denied: tools.denied},
		layers: layers.map(({path, source, lines, characters, onlyFor, problem}) => ({
			path, source, lines, characters, onlyFor, problem,
		})),
		recentRuns: runs.map(({sessionId, path, title, at, saved}) => ({
			sessionId, path, title, lastActiveAt: isoTime(at), saved,
		})),
	};
}

export function runKnowledgeJson(knowledge: RunKnowledge) {
	const {name, agent, directory, run, runId, given, givenAtStart, memoryIndex, instructions, notesRead, notesWritten} = knowledge;
	const changed = instructions.filter(file => file.since?.hunks.length !== 0);
	return {
		agent: name,
		scope: agent?.scope,
		project: agent?.project,
		directory,
		session: run.sessionId,
		run: runId,
		lastActiveAt: isoTime(run.at),
		given,
		givenAtStart,
		since: given && {index: memoryIndex && sinceJson(memoryIndex), instructions: changed.map(file => sinceJson(file))},
		staleIndex: knowledge.isMemoryStale,
		notesRead: notesRead.map(note => note.name),
		notesWritten: notesWritten.map(note => note.name),
	};
}

export function changeJson(change: MemoryChange) {
	const {agent, scope, project, path, time, location, at, kind, added, removed, isChangedByHand: changedByHand, isDeleted: deleted} = change;
	return {
		agent, scope, project, path, time: isoTime(time), session: location.sessionId, at, kind, added, removed, changedByHand, deleted,
	};
}

export function matchJson({path, line, snippet, injected, isPastCutOff, deletedFiles}: MemoryMatch & Partial<StaleLine>) {
	return {
		path, line, snippet: snippet.text, synonyms: snippet.synonyms ?? [], injected, pastCutOff: isPastCutOff, ...deletedFiles && {deletedFiles: deletedFilesJson(deletedFiles)},
	};
}

export function findingJson({check, severity, path, line, message, fix, details}: Finding) {
	return {
		check, severity, path, line, message, fix, ...details && {details},
	};
}

function deletedFilesJson(files: DeletedFile[]) {
	return files.map(({name, at, renamedTo}) => ({name, time: isoTime(at), renamedTo}));
}

/** A row of `search`: one a memory, at its best line. */
export function memoryResultJson({row, matches, isNear, missing}: MemoryResult) {
	return {
		type: 'memory', agent: row.name, scope: row.scope, project: row.project, ...matchJson(matches[0]!), match: isNear ? 'near' : 'exact', missing,
	};
}

function sinceJson({path, since, isGone}: GivenFile) {
	return {path, added: since?.added, removed: since?.removed, deleted: isGone};
}

function cutOffJson({memory, obstacle}: Agent) {
	if (!memory || (memory.problem ?? memory.memoryIndex?.problem) !== undefined) {
		return {lines: undefined, lastInjectedLine: undefined, truncated: false, usage: undefined};
	}

	const {lines = 0, lastInjectedLine = 0, isTruncated = false, usage = 0} = memory.memoryIndex?.cutOff ?? {};
	return {lines, lastInjectedLine: obstacle ? 0 : lastInjectedLine, truncated: isTruncated, usage};
}
