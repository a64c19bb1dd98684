// Who wrote and read each note, from the successful calls in the transcripts.
import path from 'node:path';
import {statIfExists} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import type {IndexedEdit} from '../catalog/catalog.js';
import type {Session} from '../catalog/session.js';
import type {MarkdownFile} from '../claude/memory/markdown.js';
import {noteFields} from '../claude/memory/notes.js';
import {comparablePath} from '../claude/paths.js';
import type {MemoryFolder} from './memory.js';
import type {MemorySources} from './places.js';

/** A place in a session's transcript, or in that of one of its runs. */
export type TranscriptLocation = {sessionId: string; path: string; start?: number};

export type NoteWriter = {
	sessionId: string;
	title?: string;
	/** 0 when only the note's `originSessionId` names this session. */
	writes: number;
	/** The time of the session's last write. */
	at?: number;
	/** The last write. Absent once the transcript is deleted. */
	location?: TranscriptLocation;
};

/** How often a note was read, within the transcripts that are still kept. */
export type NoteUse = {reads: number; lastReadAt?: number; lastRead?: TranscriptLocation};

export class Provenance {
	private readonly sessions = new Map<string, Session | undefined>();
	private readonly edits: Map<string, IndexedEdit[]>;
	private reads: Map<string, IndexedEdit[]> | undefined;

	constructor(private readonly sources: MemorySources) {
		this.edits = this.groupByFile(sources.catalog.edits('.md'));
	}

	/** The sessions that wrote a file, in the order of their first writes. */
	findWriters(memory: MemoryFolder, file: MarkdownFile): NoteWriter[] {
		const writers = new Map<string, NoteWriter>();
		const {originSessionId} = noteFields(file.text);
		if (originSessionId !== undefined) {
			const session = this.loadSession(originSessionId);
			const location = session?.path === undefined ? undefined : {sessionId: originSessionId, path: session.path};
			writers.set(originSessionId, {sessionId: originSessionId, title: session?.title, writes: 0, location});
		}

		for (const edit of findCalls(this.edits, equivalentPaths(memory, file.path))) {
			const sessionId = edit.origin ?? edit.sessionId;
			writers.set(sessionId, {
				sessionId,
				title: this.loadSession(sessionId)?.title,
				writes: (writers.get(sessionId)?.writes ?? 0) + 1,
				at: edit.timestamp,
				location: callLocation(edit),
			});
		}

		return [...writers.values()];
	}

	findUse(memory: MemoryFolder, file: string): NoteUse {
		const reads = this.readsOfPaths(equivalentPaths(memory, file));
		const last = reads.at(-1);
		return {reads: reads.length, lastReadAt: last?.timestamp, lastRead: last && callLocation(last)};
	}

	/** The calls that read any of the files, oldest first. */
	readsOfPaths(files: string[]): IndexedEdit[] {
		this.reads ??= this.groupByFile(this.sources.catalog.reads());
		return findCalls(this.reads, files);
	}

	/** The writes of each file in a memory, those since deleted included, oldest first. */
	editsIn(memory: MemoryFolder): Map<string, IndexedEdit[]> {
		const folders = [memory.directory, ...memory.aliases].map(folder => `${pathKey(folder)}/`);
		const files = new Set<string>();
		for (const [key, [edit]] of this.edits) {
			const folder = folders.find(folder => key.startsWith(folder));
			if (folder !== undefined) {
				// The key of a Windows path is in lower case, so the names are taken from the path as it was recorded.
				const depth = key.slice(folder.length).split('/').length;
				files.add(path.join(memory.directory, ...path.normalize(edit!.path).normalize('NFC').split(/[\\/]/).slice(-depth)));
			}
		}

		return new Map([...files].map(file => [file, findCalls(this.edits, equivalentPaths(memory, file))]));
	}

	/** The writes of every Markdown file, in a memory or not. */
	editsByFile(): IndexedEdit[][] {
		return [...this.edits.values()];
	}

	/** The files that each transcript wrote in a memory. */
	savedByTranscript(memory: MemoryFolder): Map<string, Set<string>> {
		const saved = new Map<string, Set<string>>();
		for (const [file, edits] of this.editsIn(memory)) {
			for (const edit of edits) {
				getOrAdd(saved, edit.transcript, () => new Set()).add(file);
			}
		}

		return saved;
	}

	loadSession(id: string): Session | undefined {
		return getOrAdd(this.sessions, id, () => this.sources.catalog.withIds([id])[0]);
	}

	private groupByFile(calls: IndexedEdit[]): Map<string, IndexedEdit[]> {
		const byFile = new Map<string, IndexedEdit[]>();
		for (const call of this.withoutForkCopies(calls.filter(({path}) => path.endsWith('.md')))) {
			getOrAdd(byFile, pathKey(call.path), () => []).push(call);
		}

		return byFile;
	}

	/** A forked session holds a copy of every call made before the fork. This keeps one of each, from the session that most likely made it. */
	private withoutForkCopies(edits: IndexedEdit[]): IndexedEdit[] {
		const copies = new Map<string, IndexedEdit[]>();
		for (const edit of edits) {
			getOrAdd(copies, `${edit.callId}\0${edit.path}`, () => []).push(edit);
		}

		const lastActive = (edit: IndexedEdit) => this.loadSession(edit.sessionId)?.lastActiveAt ?? 0;
		const originalFirst = (a: IndexedEdit, b: IndexedEdit) => this.copyLikelihood(a) - this.copyLikelihood(b) || lastActive(a) - lastActive(b);
		return [...copies.values()].map(group => group.sort(originalFirst)[0]!);
	}

	/**
	How strongly the evidence says that a call is a fork's copy. Old releases do not record whose calls a fork copied,
	but a call made on Monday, in a transcript created on Tuesday, must be a copy.
	*/
	private copyLikelihood({origin, sessionId, transcript, timestamp = 0}: IndexedEdit): number {
		if (origin !== undefined && origin !== sessionId) {
			return 4;
		}

		const isYounger = (statIfExists(transcript)?.birthtimeMs ?? 0) > timestamp;
		return (this.loadSession(sessionId)?.forkOf === undefined ? 0 : 2) + Number(isYounger);
	}
}

export function lastWriter(writers: NoteWriter[]): NoteWriter | undefined {
	return writers.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0)).at(-1);
}

/** The paths by which a call may have reached a file of the memory. */
function equivalentPaths({directory, aliases}: MemoryFolder, file: string): string[] {
	return [directory, ...aliases].map(folder => path.join(folder, path.relative(directory, file)));
}

function findCalls(byFile: Map<string, IndexedEdit[]>, files: string[]): IndexedEdit[] {
	return [...new Set(files.map(file => pathKey(file)))].flatMap(file => byFile.get(file) ?? [])
		.sort((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0));
}

function callLocation({sessionId, transcript, start}: IndexedEdit): TranscriptLocation {
	return {sessionId, path: transcript, start};
}

function pathKey(file: string): string {
	return comparablePath(path.normalize(file));
}
