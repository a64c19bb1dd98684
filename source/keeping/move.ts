// Moves a project's sessions and auto memory to the folders that Claude Code looks in for its new directory.
// A session counts as moved only once its last step is done, so running the command again finishes what a kill left.
import fs from 'node:fs';
import path from 'node:path';
import {attempt} from '../basics/errors.js';
import {isDirectory, makePrivateFolder, realPath, statIfExists} from '../basics/files.js';
import {hashText} from '../basics/hash.js';
import {getOrAdd} from '../basics/maps.js';
import {withWritable} from '../basics/safe-writes.js';
import {liveTranscripts} from '../catalog/kept.js';
import {formerPaths, movesFolderName, readMoves, type FolderMove} from '../catalog/moves.js';
import {beginsWith, isSameFile} from '../catalog/overlap.js';
import {projectsFolder, sessionFolder} from '../claude/layout.js';
import {autoMemoryFolder, projectFolderNames} from '../claude/memory/memory-folders.js';
import {findProjectRoot, isHomeOrRoot, isWithin, projectFolderName, replaceRoot} from '../claude/paths.js';
import {relocationLine} from '../claude/records/session-marks.js';
import {listOldRuns} from '../claude/session-places.js';
import {refuseWindowsClaudeDir} from '../claude/windows-directory.js';
import type {Profile} from '../config/profile.js';
import {findSessionFiles, filterTranscripts, keepSession, type SessionFiles} from '../fleet/pins/kept-session.js';
import {syncPins} from '../fleet/pins/pins.js';
import {RecordStore} from '../fleet/record-store.js';
import {openJournal} from '../fleet/restore/journal.js';
import type {FleetSession} from '../fleet/types.js';
import {findCurrentTranscript, mapFilesUnder, missingNewline, removeEmptyFolders} from './files.js';
import {planMemoryTransfer, transferMemory, type MemoryTransfer} from './memory-transfer.js';

export type SessionMove = {
	session: FleetSession;
	cwd: string;
	/** `open` and `conflict` stay where they are. In a conflict, the new folder has a different transcript with the same id. */
	outcome: 'moved' | 'open' | 'conflict';
};

/** `directory` is where its project was. `isShared` means that another project, whose path gives the same folder name, uses this memory too. It is then copied. */
export type MemoryMove = MemoryTransfer & {source: string; directory: string; isShared: boolean};

/** `isRepeat` means that this same move has been made, or begun, before. */
export type MovePlan = FolderMove & {profile: Profile; sessions: SessionMove[]; memories: MemoryMove[]; isRepeat: boolean};

/** `sessions` are all those of the profile. */
export function planMove(profile: Profile, sessions: FleetSession[], move: FolderMove): MovePlan {
	const moves = sessions.flatMap((session): SessionMove | never[] => {
		const cwd = session.path === undefined ? undefined : findNewDirectory(session, move);
		if (cwd === undefined) {
			return [];
		}

		const outcome = hasConflict(profile, session, cwd) ? 'conflict' : 'moved';
		return {session, cwd, outcome: session.process ? 'open' : outcome};
	});
	if (moves.length > 0) {
		refuseWindowsClaudeDir(profile.claudeDir, 'the sessions would be filed under a Linux path');
	}

	const isRepeat = readMoves(profile).some(({from, to}) => from === move.from && to === move.to);
	return {...move, profile, sessions: moves, memories: planMemoryMoves(profile, sessions, move), isRepeat};
}

export function applyMove({profile, from, to, sessions, memories}: MovePlan, {mergesMemory}: {mergesMemory: boolean}): void {
	recordMove(profile, {from, to});
	for (const memory of memories.filter(({isMerge}) => mergesMemory || !isMerge)) {
		recordMove(profile, {from: memory.source, to: memory.destination});
		moveMemory(memory);
	}

	const moving = sessions.filter(({outcome}) => outcome === 'moved');
	const files = findSessionFiles(profile, moving.map(({session}) => session.id));
	const oldRuns = new Map<string, ReturnType<typeof listOldRuns>>();
	for (const {session, cwd} of moving) {
		const entries = files.get(session.id)!;
		const folders = new Set(entries.live.map(entry => path.dirname(entry)));
		const runs = [...folders].flatMap(folder => getOrAdd(oldRuns, folder, () => listOldRuns(folder)).get(session.id) ?? []);
		moveLaunchFlags(profile, session.id, {from, to});
		moveSession(profile, session, cwd, {...entries, live: [...runs, ...entries.live]});
	}

	for (const folder of [...oldRuns.keys(), ...memories.map(({source}) => path.dirname(source))]) {
		attempt(() => fs.rmdirSync(folder));
	}

	syncPins([profile]);
}

/**
Where a directory is after the move, if it moved. When a project moves into a subfolder of itself, what is there already stays.
So does a directory that is still in its old place and not in the new one. The home holds other projects, so only what has arrived counts there.
*/
function followMove(directory: string, {from, to}: FolderMove): string | undefined {
	const moved = isWithin(to, from) && isWithin(directory, to) ? undefined : replaceRoot(directory, from, to);
	return moved === undefined || (!isDirectory(moved) && (isDirectory(directory) || isHomeOrRoot(from))) ? undefined : moved;
}

function findNewDirectory({cwd, project}: FleetSession, move: FolderMove): string | undefined {
	const moved = cwd === undefined ? undefined : followMove(cwd, move);
	if (moved !== undefined || cwd === undefined || project === undefined || isDirectory(cwd) || isWithin(cwd, move.to)) {
		return moved;
	}

	// A worktree beside the project, such as `app.worktrees/x`, that is gone. It may have moved along; otherwise the project takes its sessions.
	const newProject = followMove(project, move);
	const beside = cwd.startsWith(project) && newProject !== undefined ? newProject + cwd.slice(project.length) : undefined;
	return beside !== undefined && statIfExists(beside) ? beside : newProject;
}

function hasConflict({claudeDir}: Profile, {id}: FleetSession, cwd: string): boolean {
	const existing = path.join(projectsFolder(claudeDir), projectFolderName(cwd), `${id}.jsonl`);
	return statIfExists(existing) !== undefined && liveTranscripts(claudeDir, id).some(other => !beginsWith(other, existing) && !beginsWith(existing, other));
}

function planMemoryMoves(profile: Profile, sessions: FleetSession[], move: FolderMove): MemoryMove[] {
	const {claudeDir} = profile;
	const projects = new Set(sessions.flatMap(({project}) => project ?? []));
	// An expired session still names the place that its project had before an earlier move.
	const formerPlaces = formerPaths(readMoves(profile), move.from).filter(place => !isDirectory(place));
	const staying = [...projects].filter(project => followMove(project, move) === undefined && !formerPlaces.some(place => isWithin(project, place)));
	const stayingFolders = new Set(staying.flatMap(project => projectFolderNames(project)));
	const memories = new Map<string, MemoryMove>();
	// The folder that moved may hold several projects. Those whose sessions have moved already are still named in the transcripts.
	for (const directory of new Set([move.from, ...projects, ...sessions.flatMap(({cwds}) => cwds)])) {
		const moved = followMove(directory, move);
		if (moved === undefined) {
			continue;
		}

		const source = autoMemoryFolder(claudeDir, directory, []);
		const destination = autoMemoryFolder(claudeDir, findProjectRoot(moved), []);
		const notes = mapFilesUnder(source);
		const isShared = stayingFolders.has(path.basename(path.dirname(source)));
		// The subfolder `app/docs` has the same folder name as the project `app-docs`, whose memory that is.
		const isAnothers = isShared && directory !== move.from && !projects.has(directory);
		if (notes.size > 0 && !isAnothers && !isSameFolder(source, destination) && !memories.has(source)) {
			memories.set(source, {...planMemoryTransfer(notes, destination, [...memories.values()]), source, directory, isShared});
		}
	}

	return [...memories.values()];
}

function recordMove({dataDir}: Profile, move: FolderMove): void {
	new RecordStore<FolderMove>(dataDir, movesFolderName, () => true).write(hashText(`${move.from}\0${move.to}`).toString(36), move);
}

/** Keeps a restriction such as `--settings ~/app/deny.json` in force when the session is next resumed. */
function moveLaunchFlags({dataDir}: Profile, id: string, move: FolderMove): void {
	const {flags} = openJournal(dataDir);
	const record = flags.read(id);
	const follow = (value: string) => path.isAbsolute(value) && !statIfExists(value) ? followMove(value, move) ?? value : value;
	if (record) {
		flags.write(id, {...record, kept: record.kept.map(flag => flag.map(value => follow(value)))});
	}
}

function moveMemory(memory: MemoryMove): void {
	const {source, destination, isShared} = memory;
	// Claude Code makes an empty memory folder at its first launch in the new place.
	removeEmptyFolders(destination);
	if (!isShared && !fs.existsSync(destination)) {
		makePrivateFolder(path.dirname(destination));
		fs.renameSync(source, destination);
		return;
	}

	transferMemory(memory);
	if (isShared) {
		return;
	}

	// A note goes only once its text is seen in the new place. A memory that is a link leads to files that the user keeps elsewhere, and those stay.
	const notes = mapFilesUnder(source);
	const unplaced = new Set(planMemoryTransfer(notes, destination).additions.map(({source}) => source));
	for (const file of fs.lstatSync(source).isSymbolicLink() ? [source] : notes.values()) {
		if (!unplaced.has(file) && !isLinkedTo(file, path.join(destination, path.relative(source, file)))) {
			fs.rmSync(file);
		}
	}

	removeEmptyFolders(source);
}

function moveSession(profile: Profile, session: FleetSession, cwd: string, {live, kept}: SessionFiles): void {
	// A session that only its pin still has moves inside our own folder.
	const isSwept = !live.some(entry => path.basename(entry) === `${session.id}.jsonl`);
	const folder = path.join(isSwept ? profile.keptDir : projectsFolder(profile.claudeDir), projectFolderName(cwd));
	const entries = isSwept ? kept : live;
	// Of two copies that differ, the first takes the new place and the other stays behind.
	const transcripts = filterTranscripts(entries).sort((a, b) => Number(b === session.path) - Number(a === session.path));
	makePrivateFolder(folder);
	for (const entry of [...entries.filter(entry => path.basename(entry) === session.id), ...transcripts]) {
		moveEntry(entry, path.join(folder, path.basename(entry)));
	}

	const moved = path.join(folder, `${session.id}.jsonl`);
	const keptPath = session.isKept && !isSwept ? keepSession(profile, session.id, findSessionFiles(profile, [session.id]).get(session.id)!) : undefined;
	appendRelocation(keptPath === undefined ? moved : findCurrentTranscript({...session, path: keptPath}), cwd);
}

/** A file that is there already is replaced only by one that begins with all of it. A file that differs otherwise stays in both places. */
function moveEntry(source: string, destination: string): void {
	if (isSameFolder(path.dirname(source), path.dirname(destination))) {
		return;
	}

	// Claude Code's picker does not list a link.
	if (isLinkedTo(source, destination)) {
		fs.unlinkSync(destination);
	}

	if (!fs.existsSync(destination)) {
		makePrivateFolder(path.dirname(destination));
		fs.renameSync(source, destination);
	} else if (isDirectory(source)) {
		for (const [name, file] of mapFilesUnder(source)) {
			moveEntry(file, path.join(destination, name));
		}

		removeEmptyFolders(source);
	} else if (beginsWith(destination, source)) {
		fs.rmSync(source);
	} else if (beginsWith(source, destination)) {
		fs.renameSync(source, destination);
	}
}

/** Two names may be one folder through a link, or a disk that ignores letter case. What looks like a second copy in it is then the only one. */
function isSameFolder(folder: string, other: string): boolean {
	return isSameFile(statIfExists(folder), statIfExists(other));
}

/** Whether `other` is only a way to `file`, and would lead nowhere without it. */
function isLinkedTo(file: string, other: string): boolean {
	return !fs.lstatSync(file).isSymbolicLink() && realPath(file) === realPath(other);
}

function appendRelocation(transcript: string, cwd: string): void {
	const {atimeMs, mtimeMs} = fs.statSync(transcript);
	const line = missingNewline(transcript) + relocationLine(path.basename(sessionFolder(transcript)), cwd);
	withWritable(transcript, 'a', descriptor => {
		fs.writeFileSync(descriptor, line);
		// The mtime is the session's expiry and its moment of exit. The half millisecond keeps rounding from changing the whole ones.
		fs.futimesSync(descriptor, atimeMs / 1000, (Math.floor(mtimeMs) + 0.5) / 1000);
	});
}
