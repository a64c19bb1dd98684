// Every change to a memory that a transcript shows. It is read from the transcripts when asked for, and is plain data.
import path from 'node:path';
import {isSystemError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {isInside} from '../basics/paths.js';
import type {IndexedEdit} from '../catalog/catalog.js';
import {readFirstContext, withoutWarning} from '../claude/records/run-context.js';
import {readMarkdown} from '../claude/memory/markdown.js';
import {noteCallAt} from '../claude/records/note-calls.js';
import {memoryIndexName} from '../claude/memory/notes.js';
import {formatAddress} from '../transcript/address.js';
import {findMemories} from './find.js';
import {
	mainAgent, getSubfolder, type MemoryFolder, type MemoryScope,
} from './memory.js';
import {replay, type FileEvent, type ReplayedChange} from './replay.js';
import {subagentId} from './runs.js';
import type {ConfigReader} from './config-reader.js';
import {Provenance, type TranscriptLocation} from './writers.js';

/** Whose memory it is. `key` is its folder, which is what `describeAgent` takes while the memory is there. */
export type MemoryOwner = {key: string; agent: string; scope: MemoryScope; project?: string; cwd?: string};

export type MemoryChange = MemoryOwner & ReplayedChange & {
	path: string;
	time?: number;
	/** Where the call that made it is. */
	location: TranscriptLocation;
	/** The address of that call, as `show --around` takes it. */
	at: string;
	sessionTitle?: string;
	isDeleted: boolean;
};

type WrittenFile = {owner: MemoryOwner; path: string; edits: IndexedEdit[]};

/** Newest first. No transcript is opened for a file unless `isWanted` accepts one of its writes. */
export function findChanges(configReader: ConfigReader, isWanted: (write: MemoryOwner & {time?: number}) => boolean = () => true): MemoryChange[] {
	const provenance = new Provenance(configReader.sources);
	return writtenFiles(findMemories(configReader, {keepsCopies: true}), provenance)
		.filter(({owner, edits}) => edits.some(edit => isWanted({...owner, time: edit.timestamp})))
		.flatMap(file => readFileChanges(file, provenance))
		.filter(change => isWanted(change))
		.sort((a, b) => (b.time ?? 0) - (a.time ?? 0) || (b.location.start ?? 0) - (a.location.start ?? 0));
}

function writtenFiles(memories: MemoryFolder[], provenance: Provenance): WrittenFile[] {
	const files = memories.flatMap(memory => [...provenance.editsIn(memory)].map(([file, edits]): WrittenFile => ({
		owner: {key: memory.directory, agent: memory.agent, scope: memory.scope, project: memory.project, cwd: getSubfolder(memory)}, path: file, edits,
	})));
	const known = new Set(files.flatMap(({edits}) => edits));
	const others = provenance.editsByFile().filter(([edit]) => !known.has(edit!)).flatMap(edits => {
		const owner = ownerByPath(edits[0]!, provenance);
		return owner ? [{owner, path: edits[0]!.path, edits}] : [];
	});
	// Memories that link to one folder share its files.
	return [...new Map(files.map(file => [file.edits[0], file])).values(), ...others];
}

/** The owner of a memory that no longer exists, told from its path. An isolated agent's memory goes with its worktree, for example. */
function ownerByPath({path: file, claudeDir, sessionId}: IndexedEdit, provenance: Provenance): MemoryOwner | undefined {
	const pattern = /^(.*)[\\/](?:agent-memory(-local)?[\\/]([\w-]+)|projects[\\/][^\\/]+[\\/]memory)(?=[\\/])/s;
	const [key, base = '', local, agent] = pattern.exec(file) ?? [];
	if (key === undefined || (base !== claudeDir && path.basename(base) !== '.claude')) {
		return undefined;
	}

	const {project, cwds = []} = provenance.loadSession(sessionId) ?? {};
	if (agent === undefined) {
		return {key, agent: mainAgent, scope: 'auto', project};
	}

	// A `.claude` folder outside the session's directories is the user's own, at the path that it had before it was moved.
	const isInProject = base !== claudeDir && [project, ...cwds].some(directory => directory !== undefined && isInside(base, directory));
	return local !== undefined || isInProject ? {key, agent, scope: local ? 'local' : 'project', project} : {key, agent, scope: 'user'};
}

function readFileChanges(file: WrittenFile, provenance: Provenance): MemoryChange[] {
	const {owner, edits} = file;
	const calls = new Map(edits.flatMap(edit => callAt(edit).map(call => [call, edit] as const)));
	const isIndex = file.path === path.join(owner.key, memoryIndexName);
	// A subagent's results do not record the text that an edit changed. Its earlier Read of the file, or its system prompt, does.
	const withoutOriginal = new Set([...calls].filter(([call]) => call.original === undefined).map(([, edit]) => edit.transcript));
	const observations = [
		...provenance.readsOfPaths(edits.map(edit => edit.path)).filter(read => withoutOriginal.has(read.transcript)).flatMap(read => callAt(read)),
		...isIndex ? [...withoutOriginal].flatMap(transcript => givenIndex(transcript, edits)) : [],
	];
	const today = readMarkdown(file.path);
	const events = [...observations, ...calls.keys()].sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
	events.push({kind: 'seen', original: today.problem === undefined ? today.text : undefined});
	const steps = replay(events, owner.scope === 'auto' && !isIndex);
	const isDeleted = !statIfExists(file.path);
	return [...calls].flatMap(([call, {sessionId, transcript, start, timestamp}]) => {
		const step = steps.get(call);
		const at = formatAddress({run: subagentId(transcript), start});
		const place = {path: file.path, time: timestamp, location: {sessionId, path: transcript, start}, at};
		return step?.hunks.length ? [{...owner, ...step, ...place, sessionTitle: provenance.loadSession(sessionId)?.title, isDeleted}] : [];
	});
}

function callAt({transcript, start, callId}: IndexedEdit): FileEvent[] {
	return unlessGone(() => [noteCallAt(transcript, start, callId) ?? []].flat());
}

/** `MEMORY.md` as a run's system prompt held it, unless it was cut off there and so is not the whole file. */
function givenIndex(transcript: string, edits: IndexedEdit[]): FileEvent[] {
	return unlessGone(() => {
		const {prompt, time} = readFirstContext(transcript) ?? {};
		const {directory, index} = prompt?.memory ?? {};
		const isThisFile = edits.some(edit => path.dirname(edit.path) === directory);
		return isThisFile && index !== undefined && withoutWarning(index) === index ? [{kind: 'seen', original: `${index}\n`, time}] : [];
	});
}

/** Claude Code may have swept a transcript since it was indexed. */
function unlessGone(read: () => FileEvent[]): FileEvent[] {
	try {
		return read();
	} catch (error) {
		if (isSystemError(error)) {
			return [];
		}

		throw error;
	}
}
