// A pin keeps a session's transcript and folder in our data folder, where Claude Code's clean-up does not reach.
import fs from 'node:fs';
import {describeError, attempt, isSystemError, UserError} from '../../basics/errors.js';
import type {Profile} from '../../config/profile.js';
import {findResumeTarget} from '../../catalog/kept.js';
import type {Session} from '../../catalog/session.js';
import {serviceStore} from '../services/services.js';
import {RecordStore} from '../record-store.js';
import type {PinProblem} from '../types.js';
import {addMark, filterMarks, listMarks} from './behind-marks.js';
import {
	filterTranscripts, findSessionFiles, findUnkeptFiles, flushKeptFiles, hasKeptOnlyContent, isLinked,
	keepSession, listLiveFiles, putSessionBack, removeAbandonedCopies, type SessionFiles,
} from './kept-session.js';
import {syncLogStore} from './sync-log.js';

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

	const files = findFiles(profile, session.id);
	flushKeptFiles(profile, files);
	pins.write(session.id, {isAlwaysRestored});
	const marks = findMarks(profile, session.id);
	removeAll(marks);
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

/** Brings every pin up to date with new files, moves and new lines. A failure shows in `createPinProblemFinder`, and is tried again at the next refresh. */
export function syncPins(profiles: Profile[]): void {
	for (const profile of profiles) {
		attempt(() => removeAbandonedCopies(profile));
		const ids = pinStore(profile).keys();
		if (ids.length > 0) {
			const marks = listMarks(profile);
			for (const [id, entries] of findSessionFiles(profile, ids)) {
				attempt(() => keepAndMark(profile, id, entries, marks.get(id) ?? []));
			}
		}
	}
}

/**
Returns a function that gives the problem of a pinned session. It lists the folders once, at its first call, however many pins it is asked about.
`behind` means that something is not kept yet, and `incomplete` that it was deleted before it could be.
*/
export function createPinProblemFinder(profile: Profile): (id: string) => PinProblem | undefined {
	let files: Map<string, SessionFiles> | undefined;
	let marks: Map<string, string[]> | undefined;
	return id => {
		files ??= findSessionFiles(profile, pinStore(profile).keys());
		marks ??= listMarks(profile);
		const entries = files.get(id);
		return entries && findProblem(entries, marks.get(id) ?? []);
	};
}

/** Returns the files of a pinned session that were cleaned up to where Claude Code looks for them. */
export function putBack(profile: Profile, session: Session): void {
	const {id} = session;
	const entries = findFiles(profile, id);
	if (filterTranscripts(entries.kept).length === 0) {
		return;
	}

	const keepAndPutBack = () => putSessionBack(profile, entries, keepSession(profile, id, entries)!);
	// While the transcript is still there, the session can be resumed even if its saved output cannot be put back.
	if (filterTranscripts(entries.live).length > 0) {
		attempt(keepAndPutBack);
	} else {
		keepAndPutBack();
	}

	attempt(() => {
		// Claude Code may be about to append to the kept file itself. Those turns must never be taken for ones that the user cut off the live file.
		if (findResumeTarget(session) !== id) {
			syncLogStore(profile).remove(id);
		}

		keepSession(profile, id, findFiles(profile, id));
	});
}

function findProblem(entries: SessionFiles, marks: string[]): PinProblem | undefined {
	try {
		const isMarkedFileGone = marks.length > 0 && filterMarks(marks, listLiveFiles(entries)).length < marks.length;
		if (isMarkedFileGone || filterTranscripts([...entries.live, ...entries.kept]).length === 0) {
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

/** Keeps a session, marks each file that could be neither copied nor linked, and removes the marks of those that have caught up. */
function keepAndMark(profile: Profile, id: string, entries: SessionFiles, marks: string[]): string | undefined {
	let unkept: string[] = [];
	try {
		return keepSession(profile, id, entries);
	} catch (error) {
		const current = findFiles(profile, id);
		unkept = findUnkeptFiles(current).filter(file => !isLinked(file, current));
		for (const file of unkept) {
			addMark(profile, id, file);
		}

		throw error;
	} finally {
		if (marks.length > 0) {
			removeAll(filterMarks(marks, listLiveFiles(entries).filter(file => !unkept.includes(file))));
		}
	}
}

function findMarks(profile: Profile, id: string): string[] {
	return listMarks(profile).get(id) ?? [];
}

function keepOrExplain(profile: Profile, {id, title}: Session): string | undefined {
	const entries = findFiles(profile, id);
	const isNew = !pinStore(profile).read(id) && entries.kept.length === 0;
	try {
		return keepAndMark(profile, id, entries, findMarks(profile, id));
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
	removeAll([...findFiles(profile, id).kept, ...findMarks(profile, id), syncLogStore(profile).pathOf(id)]);
}

function findFiles(profile: Profile, id: string): SessionFiles {
	return findSessionFiles(profile, [id]).get(id)!;
}

function removeAll(files: string[]): void {
	for (const file of files) {
		fs.rmSync(file, {recursive: true, force: true});
	}
}
