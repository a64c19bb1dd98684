// Keeps all the files of one session, wherever Claude Code has moved them and whichever of them its clean-up has deleted.
import fs from 'node:fs';
import path from 'node:path';
import {attempt} from '../../basics/errors.js';
import {listFolder, makePrivateFolder, statIfExists, syncFolder, withFile} from '../../basics/files.js';
import {childPath} from '../../basics/paths.js';
import {isTemporary, removeAbandonedTemporaries} from '../../basics/safe-writes.js';
import type {Profile} from '../../config/profile.js';
import {counterpartPath, listFilesUnder} from '../../catalog/kept.js';
import {beginsWith, compareKept, isSameFile} from '../../catalog/overlap.js';
import {listProjectFolders, projectsFolder, sessionFolder} from '../../claude/layout.js';
import {isAppendOnly, isUpToDate, keepFile, keptFileOfPart, linkAsPart, putFileBack} from './kept-files.js';
import {SyncLog} from './sync-log.js';

/** The transcripts, `<id>/` folders and parts that bear a session's id: `live` in Claude Code's `projects/`, and `kept` in our own folder. */
export type SessionFiles = {live: string[]; kept: string[]};

type FilePair = [source: string, kept: string];

/** Finds the files of several sessions, listing each folder only once. */
export function findSessionFiles(profile: Profile, ids: string[]): Map<string, SessionFiles> {
	const found = new Map<string, SessionFiles>(ids.map(id => [id, {live: [], kept: []}]));
	for (const [side, root] of [['live', projectsFolder(profile.claudeDir)], ['kept', profile.keptDir]] as const) {
		for (const entry of listEntries(root)) {
			found.get(parseEntryId(entry))?.[side].push(entry);
		}
	}

	return found;
}

/** Removes the half-written copies that a killed ccmuster left, including those of sessions that are no longer pinned. */
export function removeAbandonedCopies({keptDir}: Profile): void {
	removeAbandonedTemporaries(listEntries(keptDir));
}

/** Brings a session's kept files up to date, and returns the kept transcript. If one file fails, the others are still kept before it throws. */
export function keepSession(profile: Profile, id: string, entries: SessionFiles): string | undefined {
	const transcript = moveKeptFiles(profile, entries);
	if (transcript === undefined) {
		return undefined;
	}

	const allPairs = pairWithKept(entries, transcript);
	const pairs = withoutLesserCopies(allPairs);
	const lesserPairs = allPairs.filter(pair => !pairs.includes(pair));
	const keptFiles = expandFolders(entries.kept.map(entry => path.join(path.dirname(transcript), path.basename(entry))));
	removeAbandonedTemporaries(keptFiles);
	for (const [source, kept] of pairs.filter(([source, kept]) => isAppendOnly(kept) && !isUpToDate(source, kept))) {
		attempt(() => linkAsPart(source, kept));
	}

	// A part whose source was deleted holds older lines than any new file of the same name, so it is appended first. Then it can be removed.
	const parts = pairParts(keptFiles).filter(([part, kept]) => !isPartLive(part, pairs.filter(pair => pair[1] === kept)));
	// Of two copies that differ, each would look like an edit of the other.
	const mayFollowEdits = new Set(pairs.map(([, kept]) => kept)).size === pairs.length;
	const log = new SyncLog(profile, id);
	const keep = mayFollowEdits ? (source: string, kept: string) => log.keep(source, kept, findShorterCopies([source, kept], lesserPairs)) : keepFile;
	const failures = new Map<string, unknown>();
	for (const pair of [...parts, ...pairs]) {
		const [source, kept] = pair;
		try {
			if (!failures.has(kept)) {
				keep(source, kept);
				if (parts.includes(pair)) {
					fs.rmSync(source, {force: true});
				}
			}
		} catch (error) {
			failures.set(kept, error);
		}
	}

	log.save(new Set(pairs.map(([, kept]) => kept)));
	if (failures.size > 0) {
		throw [...failures.values()][0];
	}

	return transcript;
}

/** Waits until the kept files, and the folders that lead to them, are on the disk. */
export function flushKeptFiles({dataDir}: Profile, {kept}: SessionFiles): void {
	const folders = new Set<string>();
	for (const file of expandFolders(kept)) {
		// Windows cannot flush a file that is open only for reading. There the write-back that follows anyway has to do.
		attempt(() => withFile(file, descriptor => fs.fsyncSync(descriptor)));
		for (let folder = path.dirname(file); folder.length >= dataDir.length; folder = path.dirname(folder)) {
			folders.add(folder);
		}
	}

	for (const folder of folders) {
		syncFolder(folder);
	}
}

/** The files that hold something which the kept files lack. They may be Claude Code's own, or our parts. */
export function findUnkeptFiles(entries: SessionFiles): string[] {
	const transcript = filterTranscripts(entries.kept)[0] ?? '';
	return [...pairParts(expandFolders(entries.kept)), ...pairWithKept(entries, transcript)]
		.filter(([source, kept]) => transcript === '' || !compareKept(kept, source).isWhole)
		.map(([source]) => source);
}

/** Whether we have a hard link to one of Claude Code's files, as the kept file or as a part. */
export function isLinked(file: string, {kept}: SessionFiles): boolean {
	const stats = statIfExists(file);
	return expandFolders(kept).some(keptFiles => isSameFile(statIfExists(keptFiles), stats));
}

/** Whether the kept files hold anything that Claude Code's files no longer do. */
export function hasKeptOnlyContent({live, kept}: SessionFiles): boolean {
	return kept.some(entry => expandFolders([entry]).filter(file => !isTemporary(file)).some(file => {
		const name = path.relative(path.dirname(entry), keptFileOfPart(file) ?? file);
		const counterparts = live.map(other => path.join(path.dirname(other), name));
		return !counterparts.some(other => statIfExists(other) && beginsWith(other, file));
	}));
}

/** Returns the files that were cleaned up to where Claude Code looks for them. The transcript comes last, so that after a kill the next try does it all again. */
export function putSessionBack(profile: Profile, {live}: SessionFiles, transcript: string): void {
	const destination = filterTranscripts(live).at(-1) ?? underRoot(projectsFolder(profile.claudeDir), transcript);
	for (const file of listSessionFiles(transcript).filter(file => !isTemporary(file) && keptFileOfPart(file) === undefined)) {
		const place = counterpartPath(file, transcript, destination);
		if (!statIfExists(place)) {
			putFileBack(file, place);
		}
	}
}

/** The transcripts among these entries that exist, oldest first. */
export function filterTranscripts(entries: string[]): string[] {
	return oldestFirst(entries.filter(entry => entry.endsWith('.jsonl') && statIfExists(entry)?.isFile()));
}

export function listLiveFiles({live}: SessionFiles): string[] {
	return listTranscriptPaths(live).flatMap(transcript => listSessionFiles(transcript));
}

/** Moves the kept files to the project folder that the session is now in, and returns the kept transcript's path. This also finishes a move that was killed. */
function moveKeptFiles(profile: Profile, {live, kept}: SessionFiles): string | undefined {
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

/** The paths of the transcripts, oldest first. An `<id>/` folder whose transcript is gone counts as one, and comes before the others. */
function listTranscriptPaths(entries: string[]): string[] {
	const transcripts = filterTranscripts(entries);
	const folders = entries.filter(entry => isSessionFolder(entry));
	return [...folders.map(folder => `${folder}.jsonl`).filter(place => !transcripts.includes(place)), ...transcripts];
}

function pairWithKept({live}: SessionFiles, kept: string): FilePair[] {
	const pairs = listTranscriptPaths(live).flatMap(transcript => listSessionFiles(transcript)
		.filter(file => !isTemporary(file))
		.map((file): FilePair => [file, counterpartPath(file, transcript, kept)]));
	// A session may lie in two project folders. Two append-only files can be joined, but of any other two only the newer session's is kept.
	const newest = new Map(pairs.map(([source, destination]) => [destination, source]));
	return pairs.filter(([source, destination]) => isAppendOnly(destination) || newest.get(destination) === source);
}

/** Leaves out a file that adds nothing to its copy in another project folder, because that copy begins with all of it. */
function withoutLesserCopies(pairs: FilePair[]): FilePair[] {
	const copiesByKept = new Map<string, string[]>();
	for (const [source, kept] of pairs) {
		const copies = (copiesByKept.get(kept) ?? []).filter(copy => !attempt(() => beginsWith(source, copy)));
		copiesByKept.set(kept, copies.some(copy => attempt(() => beginsWith(copy, source))) ? copies : [...copies, source]);
	}

	return pairs.filter(([source, kept]) => copiesByKept.get(kept)!.includes(source));
}

function findShorterCopies([source, kept]: FilePair, others: FilePair[]): string[] {
	const sizeOf = (file: string) => statIfExists(file)?.size ?? 0;
	return others.filter(([copy, destination]) => destination === kept && sizeOf(copy) < sizeOf(source)).map(([copy]) => copy);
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
	// The auto memory is no session's folder, even beside a transcript that the user saved as `memory.jsonl`.
	return listProjectFolders(root).flatMap(folder => listFolder(folder).filter(name => name !== 'memory').map(name => childPath(folder, name)));
}

// The id is the entry's name up to its first dot, as in `<id>.jsonl.42.part`.
function parseEntryId(entry: string): string {
	const start = entry.lastIndexOf(path.sep) + 1;
	const dot = entry.indexOf('.', start);
	return entry.slice(start, dot === -1 ? undefined : dot);
}

function isSessionFolder(entry: string): boolean {
	return parseEntryId(entry) === path.basename(entry);
}

function oldestFirst(files: string[]): string[] {
	return files.sort((a, b) => (statIfExists(a)?.mtimeMs ?? 0) - (statIfExists(b)?.mtimeMs ?? 0));
}

/** The same `<folder>/<id>.jsonl` under another root. */
function underRoot(root: string, transcript: string): string {
	return path.join(root, path.basename(path.dirname(transcript)), path.basename(transcript));
}
