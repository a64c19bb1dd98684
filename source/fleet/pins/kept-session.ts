// Keeping all the files of one session, wherever Claude Code has moved them and whichever of them it has swept.
import fs from 'node:fs';
import path from 'node:path';
import {listFolder, makePrivateFolder, statIfExists} from '../../basics/files.js';
import {childPath} from '../../basics/paths.js';
import type {Profile} from '../../config/profile.js';
import {counterpartPath, listFilesUnder, liveTranscripts} from '../../catalog/kept.js';
import {beginsWith, compareKept, isSameFile} from '../../catalog/overlap.js';
import {projectsFolder, sessionFolder} from '../../claude/layout.js';
import {holdPart, isJoinable, isTemporary, isUpToDate, keepFile, ownerOfPart, putFileBack, removeLeftovers} from './kept-files.js';
import {ignoreErrors} from '../record-store.js';

/** What lies under a session's id in the projects' folders, on each side: transcripts, `<id>/` folders and parts. */
export type SessionFiles = {live: string[]; kept: string[]};

type Pair = [source: string, kept: string];

/** Lists each folder once, however many sessions are asked about. */
export function findSessionFiles(profile: Profile, ids: string[]): Map<string, SessionFiles> {
	const found = new Map<string, SessionFiles>(ids.map(id => [id, {live: [], kept: []}]));
	for (const [side, root] of [['live', projectsFolder(profile.claudeDir)], ['kept', profile.keptDir]] as const) {
		for (const entry of entriesUnder(root)) {
			found.get(idOf(entry))?.[side].push(entry);
		}
	}

	return found;
}

/** Looks for the transcript only where it last was, if it is still there. That is cheap enough to do for each row. */
export function findSessionFilesQuickly(profile: Profile, id: string): SessionFiles {
	const kept = entriesUnder(profile.keptDir).filter(entry => idOf(entry) === id);
	const usual = transcriptsAmong(transcriptsAmong(kept).map(transcript => inFolder(projectsFolder(profile.claudeDir), transcript)));
	return {kept, live: usual.length > 0 ? usual : liveTranscripts(profile.claudeDir, id)};
}

/** Also those of sessions that are no longer pinned. */
export function removeKilledCopies({keptDir}: Profile): void {
	removeLeftovers(entriesUnder(keptDir));
}

/** Gives the kept transcript. It keeps as much as it can before it throws. */
export function keepSession(profile: Profile, entries: SessionFiles): string | undefined {
	const transcript = gather(profile, entries);
	if (transcript === undefined) {
		return undefined;
	}

	const pairs = pairsOf(entries, transcript);
	const ours = keptFilesOf(entries.kept.map(entry => path.join(path.dirname(transcript), path.basename(entry))));
	removeLeftovers(ours);
	const changed = pairs.filter(([source, kept]) => !isUpToDate(source, kept));
	for (const [source, kept] of changed) {
		ignoreErrors(() => holdPart(source, kept));
	}

	// What was written to a swept file comes before whatever has taken its name. Once that is taken in, its part can go.
	const parts = partsAmong(ours).filter(([part, kept]) => !hasSource(part, pairs.filter(pair => pair[1] === kept)));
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
export function unkeptFiles(entries: SessionFiles): string[] {
	const transcript = transcriptsAmong(entries.kept)[0] ?? '';
	return [...partsAmong(keptFilesOf(entries.kept)), ...pairsOf(entries, transcript)]
		.filter(([source, kept]) => transcript === '' || !compareKept(kept, source).isWhole)
		.map(([source]) => source);
}

/** Whether the file has a second name among ours, as the kept file or as a part. */
export function isLinked(file: string, {kept}: SessionFiles): boolean {
	const stats = statIfExists(file);
	return keptFilesOf(kept).some(ours => isSameFile(statIfExists(ours), stats));
}

/** Whether any kept byte is in none of Claude Code's files. */
export function holdsMore({live, kept}: SessionFiles): boolean {
	return kept.some(entry => keptFilesOf([entry]).filter(file => !isTemporary(file)).some(file => {
		const name = path.relative(path.dirname(entry), ownerOfPart(file) ?? file);
		const theirs = live.map(other => path.join(path.dirname(other), name));
		return !theirs.some(other => statIfExists(other) && beginsWith(other, file));
	}));
}

/** Returns whatever was swept to where Claude Code looks for it. The transcript comes last, so a kill is mended by the next try. */
export function putSessionBack(profile: Profile, {live}: SessionFiles, transcript: string): void {
	const destination = transcriptsAmong(live).at(-1) ?? inFolder(projectsFolder(profile.claudeDir), transcript);
	for (const file of filesOf(transcript).filter(file => !isTemporary(file) && ownerOfPart(file) === undefined)) {
		const place = counterpartPath(file, transcript, destination);
		if (!statIfExists(place)) {
			putFileBack(file, place);
		}
	}
}

/** Oldest first. */
export function transcriptsAmong(entries: string[]): string[] {
	return oldestFirst(entries.filter(entry => entry.endsWith('.jsonl') && statIfExists(entry)?.isFile()));
}

export function listLiveFiles({live}: SessionFiles): string[] {
	return placesAmong(live).flatMap(transcript => filesOf(transcript));
}

/** Moves what is kept to the folder that the session is now in, which also finishes a move that was cut short. */
function gather(profile: Profile, {live, kept}: SessionFiles): string | undefined {
	const newest = transcriptsAmong(live).at(-1) ?? transcriptsAmong(kept).at(-1);
	const transcript = newest && inFolder(profile.keptDir, newest);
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
function placesAmong(entries: string[]): string[] {
	const transcripts = transcriptsAmong(entries);
	const folders = entries.filter(entry => isFolder(entry));
	return [...folders.map(folder => `${folder}.jsonl`).filter(place => !transcripts.includes(place)), ...transcripts];
}

function pairsOf({live}: SessionFiles, kept: string): Pair[] {
	const pairs = placesAmong(live).flatMap(transcript => filesOf(transcript)
		.filter(file => !isTemporary(file))
		.map((file): Pair => [file, counterpartPath(file, transcript, kept)]));
	// A session may lie in two folders. Of two files that cannot be joined, the newer session's is kept.
	const newest = new Map(pairs.map(([source, destination]) => [destination, source]));
	return pairs.filter(([source, destination]) => isJoinable(destination) || newest.get(destination) === source);
}

function partsAmong(files: string[]): Pair[] {
	return oldestFirst(files.filter(file => ownerOfPart(file) !== undefined)).map(part => [part, ownerOfPart(part)!]);
}

function hasSource(part: string, pairs: Pair[]): boolean {
	return pairs.some(([source]) => isSameFile(statIfExists(source), statIfExists(part)));
}

function keptFilesOf(entries: string[]): string[] {
	return entries.flatMap(entry => isFolder(entry) ? listFilesUnder(entry) : entry);
}

function filesOf(transcript: string): string[] {
	return [...listFilesUnder(sessionFolder(transcript)), ...statIfExists(transcript) ? [transcript] : []];
}

function entriesUnder(root: string): string[] {
	return listFolder(root).flatMap(folder => listFolder(childPath(root, folder)).map(name => childPath(childPath(root, folder), name)));
}

// An id holds no dot.
function idOf(entry: string): string {
	const start = entry.lastIndexOf('/') + 1;
	const dot = entry.indexOf('.', start);
	return entry.slice(start, dot === -1 ? undefined : dot);
}

function isFolder(entry: string): boolean {
	return idOf(entry) === path.basename(entry);
}

function oldestFirst(files: string[]): string[] {
	return files.sort((a, b) => (statIfExists(a)?.mtimeMs ?? 0) - (statIfExists(b)?.mtimeMs ?? 0));
}

/** The transcript's `<folder>/<id>.jsonl` under another root. */
function inFolder(root: string, transcript: string): string {
	return path.join(root, path.basename(path.dirname(transcript)), path.basename(transcript));
}
