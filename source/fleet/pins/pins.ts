// A pin keeps a session's transcript and folder in our data folder, where Claude Code's clean-up does not reach.
import fs from 'node:fs';
import path from 'node:path';
import {UserError, isSystemError, describeError} from '../../basics/errors.js';
import {listFolder, statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import type {Session} from '../../catalog/session.js';
import {serviceStore} from '../services/services.js';
import {RecordStore, ignoreErrors} from '../record-store.js';
import type {PinProblem} from '../types.js';
import {
	filterTranscripts, findSessionFiles, findSessionFilesQuickly, findUnkeptFiles, hasKeptOnlyContent, isLinked,
	keepSession, listLiveFiles, putSessionBack, removeAbandonedCopies, type SessionFiles,
} from './kept-session.js';

type Pin = {isAlwaysRestored: boolean};

type PinResult = {
	keptPath: string;
	/** No hard link could be made, so what is kept is only as new as the last refresh. */
	isCopy: boolean;
	/** A part of the session was lost before this. Pinning again accepts the loss, so this is the last time that it is reported. */
	wasIncomplete: boolean;
};

export function pinStore({dataDir}: Profile): RecordStore<Pin> {
	return new RecordStore(dataDir, 'pins', ({isAlwaysRestored}) => typeof isAlwaysRestored === 'boolean');
}

export function pin(profile: Profile, session: Session, isAlwaysRestored = false): PinResult {
	const pins = pinStore(profile);
	pins.protect(session.id);
	const keptPath = keepOrExplain(profile, session);
	if (keptPath === undefined) {
		throw new UserError('This session has expired, so there is no transcript left to keep.', 'Pin a session before Claude Code’s clean-up reaches it.');
	}

	pins.write(session.id, {isAlwaysRestored});
	const marks = listMarks(profile, session.id);
	removeAll(marks);
	const files = findFiles(profile, session.id);
	const isCopy = filterTranscripts(files.live).some(transcript => !isLinked(transcript, files));
	return {keptPath, isCopy, wasIncomplete: marks.length > 0};
}

/** Removes the pin and deletes the kept files. Callers check `holdsOnlyCopy` first, and ask the user. */
export function unpin(profile: Profile, id: string): void {
	if (serviceStore(profile).keys().includes(id)) {
		throw new UserError('A service supervises this session, and needs it pinned.', `Run \`ccmuster service remove ${id}\` first.`);
	}

	pinStore(profile).remove(id);
	removeKept(profile, id);
}

/** Whether unpinning would lose any of the conversation, its runs or its saved output. */
export function holdsOnlyCopy(profile: Profile, id: string): boolean {
	return hasKeptOnlyContent(findFiles(profile, id));
}

/** Brings every pin up to date with new files, moves and new lines. A failure shows in `findPinProblem`, and is tried again at the next refresh. */
export function syncPins(profiles: Profile[]): void {
	for (const profile of profiles) {
		ignoreErrors(() => removeAbandonedCopies(profile));
		const ids = pinStore(profile).keys();
		for (const [id, entries] of ids.length > 0 ? findSessionFiles(profile, ids) : []) {
			ignoreErrors(() => keepAndMark(profile, id, entries));
		}
	}
}

/** `behind` means that something is not kept yet, and `incomplete` that it was deleted before it could be. */
export function findPinProblem(profile: Profile, id: string): PinProblem | undefined {
	try {
		const marks = listMarks(profile, id);
		const entries = marks.length > 0 ? findFiles(profile, id) : findSessionFilesQuickly(profile, id);
		const liveMarks = marks.length > 0 ? listLiveFiles(entries).map(file => markPath(profile, id, file)) : [];
		if (marks.some(mark => !liveMarks.includes(mark)) || filterTranscripts([...entries.live, ...entries.kept]).length === 0) {
			return 'incomplete';
		}

		return findUnkeptFiles(entries).length > 0 ? 'behind' : undefined;
	} catch (error) {
		if (isSystemError(error)) {
			return 'behind';
		}

		throw error;
	}
}

/** Returns the files of a pinned session that were cleaned up to where Claude Code looks for them. */
export function putBack(profile: Profile, session: Session): void {
	const entries = findFiles(profile, session.id);
	const keepAndPutBack = () => putSessionBack(profile, entries, keepSession(profile, entries)!);
	if (filterTranscripts(entries.kept).length === 0) {
		return;
	}

	// While the transcript is still there, the session can be resumed even if its saved output cannot be put back.
	if (filterTranscripts(entries.live).length > 0) {
		ignoreErrors(keepAndPutBack);
	} else {
		keepAndPutBack();
	}
}

/** Keeps a session, and leaves a `.behind` mark for each file that could be neither copied nor linked. A mark whose file is later gone shows a loss. */
function keepAndMark(profile: Profile, id: string, entries: SessionFiles): string | undefined {
	let unkept: string[] = [];
	try {
		return keepSession(profile, entries);
	} catch (error) {
		const current = findFiles(profile, id);
		unkept = findUnkeptFiles(current).filter(file => !isLinked(file, current));
		throw error;
	} finally {
		updateMarks(profile, id, entries, unkept);
	}
}

function updateMarks(profile: Profile, id: string, entries: SessionFiles, unkept: string[]): void {
	const marks = listMarks(profile, id);
	const neededMarks = unkept.map(file => markPath(profile, id, file));
	for (const mark of neededMarks.filter(mark => !marks.includes(mark))) {
		// A mark is an empty file, so that even a full disk has room for it.
		ignoreErrors(() => fs.writeFileSync(mark, '', {mode: 0o600}));
	}

	const liveMarks = marks.length > 0 ? listLiveFiles(entries).map(file => markPath(profile, id, file)) : [];
	removeAll(liveMarks.filter(mark => !neededMarks.includes(mark)));
}

// Renaming a file keeps its inode and birth time. A mark names both, because a new file can be given a deleted one's inode.
function markPath(profile: Profile, id: string, file: string): string {
	const {ino = 0, birthtimeMs = 0} = statIfExists(file) ?? {};
	return path.join(pinStore(profile).folder, `${id}.${ino}-${Math.floor(birthtimeMs)}.behind`);
}

function listMarks(profile: Profile, id: string): string[] {
	const {folder} = pinStore(profile);
	return listFolder(folder).filter(name => name.startsWith(`${id}.`) && name.endsWith('.behind')).map(name => path.join(folder, name));
}

function keepOrExplain(profile: Profile, {id, title}: Session): string | undefined {
	const entries = findFiles(profile, id);
	const isNew = !pinStore(profile).read(id) && entries.kept.length === 0;
	try {
		return keepAndMark(profile, id, entries);
	} catch (error) {
		if (isNew) {
			removeKept(profile, id);
		}

		throw isSystemError(error)
			? new UserError(`“${title}” could not be kept whole in ${profile.keptDir}: ${describeError(error)}.`, 'Mend that, then pin it again.')
			: error;
	}
}

function removeKept(profile: Profile, id: string): void {
	removeAll([...findFiles(profile, id).kept, ...listMarks(profile, id)]);
}

function findFiles(profile: Profile, id: string): SessionFiles {
	return findSessionFiles(profile, [id]).get(id)!;
}

function removeAll(files: string[]): void {
	for (const file of files) {
		fs.rmSync(file, {recursive: true, force: true});
	}
}
