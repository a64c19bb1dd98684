// Who wrote and read each note, from the successful calls in the transcripts.
import path from 'node:path';
import {statOf} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import type {Edit} from '../catalog/catalog.js';
import type {Session} from '../catalog/session.js';
import type {MarkdownFile} from '../claude/memory/markdown.js';
import {noteFields} from '../claude/memory/notes.js';
import {comparablePath} from '../claude/paths.js';
import type {MemoryFolder} from './memory.js';
import type {Sources} from './places.js';

/** A place in a session's transcript, or in that of one of its runs. */
export type TranscriptSpot = {sessionId: string; path: string; start?: number};

export type Writer = {
	sessionId: string;
	title?: string;
	/** None when only the note's own `originSessionId` names it. */
	writes: number;
	/** Of its last write. */
	at?: number;
	/** Absent once the transcript is deleted. */
	spot?: TranscriptSpot;
};

/** Within the transcripts that are still kept. */
export type NoteUse = {reads: number; lastReadAt?: number; lastRead?: TranscriptSpot};

export class Provenance {
	private readonly sessions = new Map<string, Session | undefined>();
	private readonly edits: Map<string, Edit[]>;
	private reads: Map<string, Edit[]> | undefined;

	constructor(private readonly sources: Sources) {
		this.edits = this.byFile(sources.catalog.edits('.md'));
	}

	/** In the order of their first writes. */
	writersOf(memory: MemoryFolder, file: MarkdownFile): Writer[] {
		const writers = new Map<string, Writer>();
		const stamped = noteFields(file.text).originSessionId;
		if (stamped !== undefined) {
			const session = this.sessionOf(stamped);
			const spot = session?.path === undefined ? undefined : {sessionId: stamped, path: session.path};
			writers.set(stamped, {sessionId: stamped, title: session?.title, writes: 0, spot});
		}

		for (const edit of callsOf(this.edits, spellingsOf(memory, file.path))) {
			const sessionId = edit.origin ?? edit.sessionId;
			writers.set(sessionId, {
				sessionId,
				title: this.sessionOf(sessionId)?.title,
				writes: (writers.get(sessionId)?.writes ?? 0) + 1,
				at: edit.timestamp,
				spot: spotOf(edit),
			});
		}

		return [...writers.values()];
	}

	useOf(memory: MemoryFolder, file: string): NoteUse {
		const reads = this.readsOfPaths(spellingsOf(memory, file));
		const last = reads.at(-1);
		return {reads: reads.length, lastReadAt: last?.timestamp, lastRead: last && spotOf(last)};
	}

	/** Oldest first. */
	readsOfPaths(files: string[]): Edit[] {
		this.reads ??= this.byFile(this.sources.catalog.reads());
		return callsOf(this.reads, files);
	}

	/** The writes of each file in a memory, those since deleted included, oldest first. */
	editsIn(memory: MemoryFolder): Map<string, Edit[]> {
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
	editsByFile(): Edit[][] {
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

	sessionOf(id: string): Session | undefined {
		return getOrAdd(this.sessions, id, () => this.sources.catalog.withIds([id])[0]);
	}

	private byFile(calls: Edit[]): Map<string, Edit[]> {
		const byFile = new Map<string, Edit[]>();
		for (const call of this.originals(calls.filter(({path}) => path.endsWith('.md')))) {
			getOrAdd(byFile, comparable(call.path), () => []).push(call);
		}

		return byFile;
	}

	/** A fork holds a copy of every call made before it. */
	private originals(edits: Edit[]): Edit[] {
		const copies = new Map<string, Edit[]>();
		for (const edit of edits) {
			getOrAdd(copies, `${edit.callId}\0${edit.path}`, () => []).push(edit);
		}

		const lastActive = (edit: Edit) => this.sessionOf(edit.sessionId)?.lastActiveAt ?? 0;
		return [...copies.values()].map(group => group.sort((a, b) => this.doubt(a) - this.doubt(b) || lastActive(a) - lastActive(b))[0]!);
	}

	/** An old fork does not say whose calls it copied, but its file is younger than they are. */
	private doubt({origin, sessionId, transcript, timestamp = 0}: Edit): number {
		if (origin !== undefined && origin !== sessionId) {
			return 4;
		}

		const isYounger = (statOf(transcript)?.birthtimeMs ?? 0) > timestamp;
		return (this.sessionOf(sessionId)?.forkOf === undefined ? 0 : 2) + Number(isYounger);
	}
}

export function lastWriter(writers: Writer[]): Writer | undefined {
	return writers.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0)).at(-1);
}

/** The paths by which a call may have reached a file of the memory. */
function spellingsOf({directory, aliases}: MemoryFolder, file: string): string[] {
	return [directory, ...aliases].map(folder => path.join(folder, path.relative(directory, file)));
}

function callsOf(byFile: Map<string, Edit[]>, files: string[]): Edit[] {
	return [...new Set(files.map(file => comparable(file)))].flatMap(file => byFile.get(file) ?? [])
		.sort((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0));
}

function spotOf({sessionId, transcript, start}: Edit): TranscriptSpot {
	return {sessionId, path: transcript, start};
}

function comparable(file: string): string {
	return comparablePath(path.normalize(file));
}
