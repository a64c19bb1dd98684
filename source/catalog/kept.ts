// Which of the files that pins keep stand for a session, beside or in place of Claude Code's own.
import fs from 'node:fs';
import path from 'node:path';
import {isSystemError} from '../basics/errors.js';
import {statIfExists} from '../basics/files.js';
import {childPath} from '../basics/paths.js';
import type {Profile} from '../config/profile.js';
import {findTranscripts, listTranscripts, projectsFolder, sessionFolder, type FileListing, type FoundFile} from '../claude/layout.js';
import {compareKept} from './overlap.js';

type SessionPlace = {id: string; claudeDir: string; path?: string; isKept: boolean};

/** The files to index. `live` has every transcript, and the whole folder of each session that has kept files. */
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

/** Those in the Claude directory, unless the one that a pin keeps holds more. */
export function findSessionTranscripts(profile: Profile, id: string): string[] {
	const live = liveTranscripts(profile.claudeDir, id);
	const kept = findTranscripts(profile.keptDir, id).filter(transcript => prefersKept(transcript, live));
	return kept.length > 0 ? kept : live;
}

/** Whether only its pin still has a transcript of the session. */
export function isSwept({id, claudeDir, isKept}: SessionPlace): boolean {
	return isKept && liveTranscripts(claudeDir, id).length === 0;
}

/**
What to give `claude --resume`. By its id, a session that was swept while open would come back without its earlier turns.
Claude Code also takes a transcript's path, and appends to that file, so its own need not be changed.
*/
export function findResumeTarget({id, claudeDir, path: transcript, isKept}: SessionPlace): string {
	return isKept && liveTranscripts(claudeDir, id).some(live => compareKept(transcript!, live).hasMore) ? transcript! : id;
}

export function liveTranscripts(claudeDir: string, id: string): string[] {
	return findTranscripts(projectsFolder(claudeDir), id);
}

/** The paths of the files in a folder, at any depth. It asks about no file by itself, since this precedes every search. */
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

/** The place beside another transcript of a session's transcript or of a file in its folder. */
export function counterpartPath(file: string, transcript: string, other: string): string {
	return sessionFolder(other) + file.slice(sessionFolder(transcript).length);
}

/** Runs and saved output are found beside the transcript that is read, so the kept one is also chosen for their sake. */
function prefersKept(kept: string, live: string[]): boolean {
	try {
		return live.every(transcript => {
			const {isWhole, hasMore, isJoined} = compareKept(kept, transcript);
			return hasMore ? isJoined : isWhole && hasMoreInFolder(kept, transcript);
		});
	} catch (error) {
		// The index reports a file that cannot be read.
		if (isSystemError(error)) {
			return false;
		}

		throw error;
	}
}

function hasMoreInFolder(kept: string, live: string): boolean {
	return listFilesUnder(sessionFolder(kept)).some(file => /\.(?:jsonl?|txt)$/.test(file) && compareKept(file, counterpartPath(file, kept, live)).hasMore);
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
