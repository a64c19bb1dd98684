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
	/** None when only the note's own `originSessionId` names it. */
	writes: number;
	/** Of its last write. */
	at?: number;
	/** Absent once the transcript is deleted. */
	spot?: TranscriptLocation;
};

/** Within the transcripts that are still kept. */
export type NoteUse = {reads: number; lastReadAt?: number; lastRead?: TranscriptLocation};

export class Provenance {
	private readonly sessions = new Map<string, Session | undefined>();
	private readonly edits: Map<string, IndexedEdit[]>;
	private reads: Map<string, IndexedEdit[]> | undefined;

	constructor(private readonly sources: MemorySources) {
		this.edits = this.byFile(sources.catalog.edits('.md'));
	}

	/** In the order of their first writes. */
	findWriters(memory: MemoryFolder, file: MarkdownFile): NoteWriter[] {
		const writers = new Map<string, NoteWriter>();
		const stamped = noteFields(file.text).originSessionId;
		if (stamped !== undefined) {
			const session = this.loadSession(stamped);
			const spot = session?.path === undefined ? undefined : {sessionId: stamped, path: session.path};
			writers.set(stamped, {sessionId: stamped, title: session?.title, writes: 0, spot});
		}

		for (const edit of callsOf(this.edits, spellingsOf(memory, file.path))) {
			const sessionId = edit.origin ?? edit.sessionId;
			writers.set(sessionId, {
				sessionId,
				title: this.loadSession(sessionId)?.title,
				writes: (writers.get(sessionId)?.writes ?? 0) + 1,
				at: edit.timestamp,
				spot: spotOf(edit),
			});
		}

		return [...writers.values()];
	}

	findUse(memory: MemoryFolder, file: string): NoteUse {
		const reads = this.readsOfPaths(spellingsOf(memory, file));
		const last = reads.at(-1);
		return {reads: reads.length, lastReadAt: last?.timestamp, lastRead: last && spotOf(last)};
	}

	/** Oldest first. */
	readsOfPaths(files: string[]): IndexedEdit[] {
		this.reads ??= this.byFile(this.sources.catalog.reads());
		return callsOf(this.reads, files);
	}

	/** The writes of each file in a memory, those since deleted included, oldest first. */
	editsIn(memory: MemoryFolder): Map<string, IndexedEdit[]> {
		const folders = [memory.directory, ...memory.aliases].map(folder => `${comparable(folder)}/`);
		const files = new Set<string>();
		for (const file of this.edits.keys()) {
			const folder = folders.find(folder => file.startsWith(folder));
			if (folder !== undefined) {
				files.add(path.join(memory.directory, file.slice(folder.length)));
			}
		}

		return new Map([...files].map(file => [file, callsOf(this.edits, spellingsOf(memory, file))]));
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

	private byFile(calls: IndexedEdit[]): Map<string, IndexedEdit[]> {
		const byFile = new Map<string, IndexedEdit[]>();
		for (const call of this.originals(calls.filter(({path}) => path.endsWith('.md')))) {
			getOrAdd(byFile, comparable(call.path), () => []).push(call);
		}

		return byFile;
	}

	/** A fork holds a copy of every call made before it. */
	private originals(edits: IndexedEdit[]): IndexedEdit[] {
		const copies = new Map<string, IndexedEdit[]>();
		for (const edit of edits) {
			getOrAdd(copies, `${edit.callId}\0${edit.path}`, () => []).push(edit);
		}

		const lastActive = (edit: IndexedEdit) => this.loadSession(edit.sessionId)?.lastActiveAt ?? 0;
		return [...copies.values()].map(group => group.sort((a, b) => this.copyLikelihood(a) - this.copyLikelihood(b) || lastActive(a) - lastActive(b))[0]!);
	}

	/** An old fork does not say whose calls it copied, but its file is younger than they are. */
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
function spellingsOf({directory, aliases}: MemoryFolder, file: string): string[] {
	return [directory, ...aliases].map(folder => path.join(folder, path.relative(directory, file)));
}

function callsOf(byFile: Map<string, IndexedEdit[]>, files: string[]): IndexedEdit[] {
	return [...new Set(files.map(file => comparable(file)))].flatMap(file => byFile.get(file) ?? [])
		.sort((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0));
}

function spotOf({sessionId, transcript, start}: IndexedEdit): TranscriptLocation {
	return {sessionId, path: transcript, start};
}

function comparable(file: string): string {
	return comparablePath(path.normalize(file));
}
