// Decides when a pinned session is read from its kept files, instead of Claude Code's own ("live") files or as well as them.
import fs from 'node:fs';
import path from 'node:path';
import {isSystemError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {childPath} from '../basics/paths.js';
import type {Profile} from '../config/profile.js';
import {findTranscripts, listTranscripts, projectsFolder, sessionFolder, type FileListing, type FoundFile} from '../claude/layout.js';
import {compareKept} from './overlap.js';

type SessionPlace = {id: string; claudeDir: string; path?: string; isKept: boolean};

/** Merges the kept files into a listing of files to index. `live` must have every transcript, and the whole folder of each session that has kept files. */
export function withKeptFiles(profile: Profile, live: FileListing): FileListing {
	const kept = listTranscripts(profile.keptDir);
	const replaced = new Set<FoundFile>();
	const added: FoundFile[] = [];
	const liveFiles = groupBySession(live.files, new Set(kept.files.map(file => file.sessionId)));
	for (const [id, keptFiles] of groupBySession(kept.files)) {
		const ownLiveFiles = liveFiles.get(id) ?? [];
		const isKeptChosen = transcriptPaths(keptFiles).some(transcript => prefersKept(transcript, transcriptPaths(ownLiveFiles)));
		const chosenNames = new Set((isKeptChosen ? keptFiles : ownLiveFiles).map(file => nameInSession(file)));
		added.push(...keptFiles.filter(file => isKeptChosen || !chosenNames.has(nameInSession(file))));
		for (const file of ownLiveFiles.filter(file => isKeptChosen && chosenNames.has(nameInSession(file)))) {
			replaced.add(file);
		}
	}

	return {files: [...live.files.filter(file => !replaced.has(file)), ...added], skipped: [...live.skipped, ...kept.skipped]};
}

/** A session's transcripts in the Claude directory, or its kept transcript if that holds more. */
export function findSessionTranscripts(profile: Profile, id: string): string[] {
	const live = liveTranscripts(profile.claudeDir, id);
	const kept = findTranscripts(profile.keptDir, id).filter(transcript => prefersKept(transcript, live));
	return kept.length > 0 ? kept : live;
}

/** Whether Claude Code's clean-up has deleted the session's transcript, so that only its pin has one. */
export function isSwept({id, claudeDir, isKept}: SessionPlace): boolean {
	return isKept && liveTranscripts(claudeDir, id).length === 0;
}

/**
The argument for `claude --resume`: the id, or the kept transcript's path if that has turns which Claude Code's file lacks.
That happens when a session is cleaned up while open and goes on in a new file. Given a path, Claude Code reads and appends to that file.
*/
export function findResumeTarget({id, claudeDir, path: transcript, isKept}: SessionPlace): string {
	return isKept && liveTranscripts(claudeDir, id).some(live => compareKept(transcript!, live).hasMore) ? transcript! : id;
}

export function liveTranscripts(claudeDir: string, id: string): string[] {
	return findTranscripts(projectsFolder(claudeDir), id);
}

/** The paths of the files in a folder, at any depth. It avoids a stat for each file, because it runs before every search. */
export function listFilesUnder(folder: string): string[] {
	const entries = statIfExists(folder)?.isDirectory() ? fs.readdirSync(folder, {withFileTypes: true}) : [];
	return entries.flatMap(entry => {
		const file = childPath(folder, entry.name);
		if (entry.isDirectory()) {
			return listFilesUnder(file);
		}

		return entry.isFile() || statIfExists(file)?.isFile() ? file : [];
	});
}

/** Where a file of `transcript`'s session belongs beside `other`. For example, `a/<id>/x.txt` beside `b/<id>.jsonl` is `b/<id>/x.txt`. */
export function counterpartPath(file: string, transcript: string, other: string): string {
	return sessionFolder(other) + file.slice(sessionFolder(transcript).length);
}

/**
Whether to read the kept transcript instead of the live ones: it has all that they have, and more.
Subagent runs and saved output are looked for beside the transcript that is read, so having more of those counts too.
*/
function prefersKept(kept: string, live: string[]): boolean {
	try {
		return live.every(transcript => {
			const {isWhole, hasMore, isJoined} = compareKept(kept, transcript);
			return hasMore ? isJoined : isWhole && hasMoreInFolder(kept, transcript);
		});
	} catch (error) {
		// An unreadable file is left for the indexer to report.
		if (isSystemError(error)) {
			return false;
		}

		throw error;
	}
}

function hasMoreInFolder(kept: string, live: string): boolean {
	return listFilesUnder(sessionFolder(kept))
		.filter(file => /\.(?:jsonl?|txt)$/.test(file))
		.some(file => compareKept(file, counterpartPath(file, kept, live)).hasMore);
}

function groupBySession(files: FoundFile[], only?: Set<string | undefined>): Map<string | undefined, FoundFile[]> {
	const groups = new Map<string | undefined, FoundFile[]>();
	for (const file of files.filter(({sessionId}) => only?.has(sessionId) ?? true)) {
		const group = groups.get(file.sessionId) ?? [];
		group.push(file);
		groups.set(file.sessionId, group);
	}

	return groups;
}

function transcriptPaths(files: FoundFile[]): string[] {
	return files.filter(({role}) => role === 'session').map(file => file.path);
}

function nameInSession({path: file, sessionId}: FoundFile): string {
	return file.slice(file.lastIndexOf(path.sep + sessionId));
}
