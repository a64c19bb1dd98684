// Keeping all the files of one session, wherever Claude Code has moved them and whichever of them it has swept.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, makePrivateFolder, statIfExists} from '../../basics/files.js';
import {childPath} from '../../basics/paths.js';
import type {Profile} from '../../config/profile.js';
import {counterpartPath, listFilesUnder, liveTranscripts} from '../../catalog/kept.js';
import {beginsWith, compareKept, isSameFile} from '../../catalog/overlap.js';
import {projectsFolder, sessionFolder} from '../../claude/layout.js';
import {linkAsPart, isAppendOnly, isTemporary, isUpToDate, keepFile, keptFileOfPart, putFileBack, removeAbandonedTemporaries} from './kept-files.js';
import {ignoreErrors} from '../record-store.js';

/** What lies under a session's id in the projects' folders, on each side: transcripts, `<id>/` folders and parts. */
export type SessionFiles = {live: string[]; kept: string[]};

type FilePair = [source: string, kept: string];

/** Lists each folder once, however many sessions are asked about. */
export function findSessionFiles(profile: Profile, ids: string[]): Map<string, SessionFiles> {
	const found = new Map<string, SessionFiles>(ids.map(id => [id, {live: [], kept: []}]));
	for (const [side, root] of [['live', projectsFolder(profile.claudeDir)], ['kept', profile.keptDir]] as const) {
		for (const entry of listEntries(root)) {
			found.get(parseSessionId(entry))?.[side].push(entry);
		}
	}

	return found;
}

/** Looks for the transcript only where it last was, if it is still there. That is cheap enough to do for each row. */
export function findSessionFilesQuickly(profile: Profile, id: string): SessionFiles {
	const kept = listEntries(profile.keptDir).filter(entry => parseSessionId(entry) === id);
	const atLastPlace = filterTranscripts(filterTranscripts(kept).map(transcript => underRoot(projectsFolder(profile.claudeDir), transcript)));
	return {kept, live: atLastPlace.length > 0 ? atLastPlace : liveTranscripts(profile.claudeDir, id)};
}

/** Also those of sessions that are no longer pinned. */
export function removeAbandonedCopies({keptDir}: Profile): void {
	removeAbandonedTemporaries(listEntries(keptDir));
}

/** Gives the kept transcript. It keeps as much as it can before it throws. */
export function keepSession(profile: Profile, entries: SessionFiles): string | undefined {
	const transcript = followMove(profile, entries);
	if (transcript === undefined) {
		return undefined;
	}

	const pairs = pairWithKept(entries, transcript);
	const keptFiles = expandFolders(entries.kept.map(entry => path.join(path.dirname(transcript), path.basename(entry))));
	removeAbandonedTemporaries(keptFiles);
	const changed = pairs.filter(([source, kept]) => !isUpToDate(source, kept));
	for (const [source, kept] of changed) {
		ignoreErrors(() => linkAsPart(source, kept));
	}

	// What was written to a swept file comes before whatever has taken its name. Once that is taken in, its part can go.
	const parts = pairParts(keptFiles).filter(([part, kept]) => !isPartLive(part, pairs.filter(pair => pair[1] === kept)));
	const failures = new Map<string, unknown>();
	for (const pair of [...parts, ...changed]) {
		const [source, kept] = pair;
		try {
			if (!failures.has(kept)) {
				keepFile(source, kept);
				if (parts.includes(pair)) {
					fs.rmSync(source, {force: true});
				}
			}
		} catch (error) {
			failures.set(kept, error);
		}
	}

	if (failures.size > 0) {
		throw [...failures.values()][0];
	}

	return transcript;
}

/** The files, of Claude Code's or parts of ours, that hold something which the kept ones lack. */
export function findUnkeptFiles(entries: SessionFiles): string[] {
	const transcript = filterTranscripts(entries.kept)[0] ?? '';
	return [...pairParts(expandFolders(entries.kept)), ...pairWithKept(entries, transcript)]
		.filter(([source, kept]) => transcript === '' || !compareKept(kept, source).isWhole)
		.map(([source]) => source);
}

/** Whether the file has a second name among ours, as the kept file or as a part. */
export function isLinked(file: string, {kept}: SessionFiles): boolean {
	const stats = statIfExists(file);
	return expandFolders(kept).some(keptFiles => isSameFile(statIfExists(keptFiles), stats));
}

/** Whether any kept byte is in none of Claude Code's files. */
export function hasKeptOnlyContent({live, kept}: SessionFiles): boolean {
	return kept.some(entry => expandFolders([entry]).filter(file => !isTemporary(file)).some(file => {
		const name = path.relative(path.dirname(entry), keptFileOfPart(file) ?? file);
		const counterparts = live.map(other => path.join(path.dirname(other), name));
		return !counterparts.some(other => statIfExists(other) && beginsWith(other, file));
	}));
}

/** Returns whatever was swept to where Claude Code looks for it. The transcript comes last, so a kill is mended by the next try. */
export function putSessionBack(profile: Profile, {live}: SessionFiles, transcript: string): void {
	const destination = filterTranscripts(live).at(-1) ?? underRoot(projectsFolder(profile.claudeDir), transcript);
	for (const file of listSessionFiles(transcript).filter(file => !isTemporary(file) && keptFileOfPart(file) === undefined)) {
		const place = counterpartPath(file, transcript, destination);
		if (!statIfExists(place)) {
			putFileBack(file, place);
		}
	}
}

/** Oldest first. */
export function filterTranscripts(entries: string[]): string[] {
	return oldestFirst(entries.filter(entry => entry.endsWith('.jsonl') && statIfExists(entry)?.isFile()));
}

export function listLiveFiles({live}: SessionFiles): string[] {
	return listTranscriptPaths(live).flatMap(transcript => listSessionFiles(transcript));
}

/** Moves what is kept to the folder that the session is now in, which also finishes a move that was cut short. */
function followMove(profile: Profile, {live, kept}: SessionFiles): string | undefined {
	const newest = filterTranscripts(live).at(-1) ?? filterTranscripts(kept).at(-1);
	const transcript = newest && underRoot(profile.keptDir, newest);
	for (const entry of transcript === undefined ? [] : kept) {
		const place = path.join(path.dirname(transcript!), path.basename(entry));
		if (place !== entry && !statIfExists(place)) {
			makePrivateFolder(path.dirname(place));
			fs.renameSync(entry, place);
		}
	}

	return transcript;
}

/** The transcripts, after the places of those that have left only their folder. */
function listTranscriptPaths(entries: string[]): string[] {
	const transcripts = filterTranscripts(entries);
	const folders = entries.filter(entry => isSessionFolder(entry));
	return [...folders.map(folder => `${folder}.jsonl`).filter(place => !transcripts.includes(place)), ...transcripts];
}

function pairWithKept({live}: SessionFiles, kept: string): FilePair[] {
	const pairs = listTranscriptPaths(live).flatMap(transcript => listSessionFiles(transcript)
		.filter(file => !isTemporary(file))
		.map((file): FilePair => [file, counterpartPath(file, transcript, kept)]));
	// A session may lie in two folders. Of two files that cannot be joined, the newer session's is kept.
	const newest = new Map(pairs.map(([source, destination]) => [destination, source]));
	return pairs.filter(([source, destination]) => isAppendOnly(destination) || newest.get(destination) === source);
}

function pairParts(files: string[]): FilePair[] {
	return oldestFirst(files.filter(file => keptFileOfPart(file) !== undefined)).map(part => [part, keptFileOfPart(part)!]);
}

function isPartLive(part: string, pairs: FilePair[]): boolean {
	return pairs.some(([source]) => isSameFile(statIfExists(source), statIfExists(part)));
}

function expandFolders(entries: string[]): string[] {
	return entries.flatMap(entry => isSessionFolder(entry) ? listFilesUnder(entry) : entry);
}

function listSessionFiles(transcript: string): string[] {
	return [...listFilesUnder(sessionFolder(transcript)), ...statIfExists(transcript) ? [transcript] : []];
}

function listEntries(root: string): string[] {
	return listFolder(root).flatMap(folder => listFolder(childPath(root, folder)).map(name => childPath(childPath(root, folder), name)));
}

// An id holds no dot.
function parseSessionId(entry: string): string {
	const start = entry.lastIndexOf('/') + 1;
	const dot = entry.indexOf('.', start);
	return entry.slice(start, dot === -1 ? undefined : dot);
}

function isSessionFolder(entry: string): boolean {
	return parseSessionId(entry) === path.basename(entry);
}

function oldestFirst(files: string[]): string[] {
	return files.sort((a, b) => (statIfExists(a)?.mtimeMs ?? 0) - (statIfExists(b)?.mtimeMs ?? 0));
}

/** The transcript's `<folder>/<id>.jsonl` under another root. */
function underRoot(root: string, transcript: string): string {
	return path.join(root, path.basename(path.dirname(transcript)), path.basename(transcript));
}
