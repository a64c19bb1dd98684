// Who wrote each note, from the successful Write and Edit calls in the transcripts.
import path from 'node:path';
import {statOf} from '../basics/files.js';
import {getOrAdd} from '../basics/maps.js';
import type {Edit} from '../catalog/catalog.js';
import type {Session} from '../catalog/session.js';
import type {MarkdownFile} from '../claude/markdown.js';
import {noteFields} from '../claude/notes.js';
import {comparablePath} from '../claude/paths.js';
import type {Memory} from './memory.js';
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

export class Provenance {
	private readonly sessions: Map<string, Session>;
	private readonly edits = new Map<string, Edit[]>();

	constructor({catalog}: Sources) {
		this.sessions = new Map(catalog.sessions().map(session => [session.id, session]));
		for (const edit of this.originals(catalog.edits('.md'))) {
			getOrAdd(this.edits, comparable(edit.path), () => []).push(edit);
		}
	}

	/** In the order of their first writes. */
	writersOf(memory: Memory, file: MarkdownFile): Writer[] {
		const writers = new Map<string, Writer>();
		const stamped = noteFields(file.text).originSessionId;
		if (stamped !== undefined) {
			const session = this.sessions.get(stamped);
			const spot = session?.path === undefined ? undefined : {sessionId: stamped, path: session.path};
			writers.set(stamped, {sessionId: stamped, title: session?.title, writes: 0, spot});
		}

		for (const edit of this.editsOf(memory, file)) {
			const sessionId = edit.origin ?? edit.sessionId;
			writers.set(sessionId, {
				sessionId,
				title: this.sessions.get(sessionId)?.title,
				writes: (writers.get(sessionId)?.writes ?? 0) + 1,
				at: edit.timestamp,
				spot: {sessionId: edit.sessionId, path: edit.transcript, start: edit.start},
			});
		}

		return [...writers.values()];
	}

	/** The files that each transcript wrote in a memory, those since deleted included. */
	savedByTranscript(memory: Memory): Map<string, Set<string>> {
		const folders = [memory.directory, ...memory.aliases].map(folder => `${comparable(folder)}/`);
		const saved = new Map<string, Set<string>>();
		for (const [file, edits] of this.edits) {
			for (const edit of folders.some(folder => file.startsWith(folder)) ? edits : []) {
				getOrAdd(saved, edit.transcript, () => new Set()).add(file);
			}
		}

		return saved;
	}

	private editsOf({directory, aliases}: Memory, file: MarkdownFile): Edit[] {
		const name = path.relative(directory, file.path);
		return [directory, ...aliases].flatMap(folder => this.edits.get(comparable(path.join(folder, name))) ?? []).sort((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0));
	}

	/** A fork holds a copy of every call made before it. */
	private originals(edits: Edit[]): Edit[] {
		const copies = new Map<string, Edit[]>();
		for (const edit of edits) {
			getOrAdd(copies, `${edit.callId}\0${edit.path}`, () => []).push(edit);
		}

		const lastActive = (edit: Edit) => this.sessions.get(edit.sessionId)?.lastActiveAt ?? 0;
		return [...copies.values()].map(group => group.sort((a, b) => this.doubt(a) - this.doubt(b) || lastActive(a) - lastActive(b))[0]!);
	}

	/** An old fork does not say whose calls it copied, but its file is younger than they are. */
	private doubt({origin, sessionId, transcript, timestamp = 0}: Edit): number {
		if (origin !== undefined && origin !== sessionId) {
			return 4;
		}

		const isYounger = (statOf(transcript)?.birthtimeMs ?? 0) > timestamp;
		return (this.sessions.get(sessionId)?.forkOf === undefined ? 0 : 2) + Number(isYounger);
	}
}

export function lastWriter(writers: Writer[]): Writer | undefined {
	return writers.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0)).at(-1);
}

function comparable(file: string): string {
	return comparablePath(path.normalize(file));
}
