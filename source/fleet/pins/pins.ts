// A pin keeps a session's transcript and folder outside Claude Code's sweep.
import fs from 'node:fs';
import path from 'node:path';
import {UserError, isSystemError, describeError} from '../../basics/errors.js';
import {listFolder, statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import type {Session} from '../../catalog/session.js';
import {
	findSessionFiles, hasKeptOnlyContent, isLinked, keepSession, listLiveFiles, putSessionBack, removeAbandonedCopies, filterTranscripts, findUnkeptFiles, findSessionFilesQuickly,
	type SessionFiles,
} from './kept-session.js';
import {serviceStore} from '../services/services.js';
import {RecordStore, ignoreErrors} from '../record-store.js';
import type {PinProblem} from '../types.js';

type Pin = {isAlwaysRestored: boolean};

export function pinStore({dataDir}: Profile): RecordStore<Pin> {
	return new RecordStore(dataDir, 'pins', ({isAlwaysRestored}) => typeof isAlwaysRestored === 'boolean');
}

/**
`isCopy` says that no link could be made, so what is kept is only as new as the last refresh.
`wasIncomplete` is the last report of a loss, since pinning again accepts it.
*/
export function pin(profile: Profile, session: Session, isAlwaysRestored = false): {keptPath: string; isCopy: boolean; wasIncomplete: boolean} {
	const pins = pinStore(profile);
	pins.protect(session.id);
	const keptPath = keepOrExplain(profile, session);
	if (keptPath === undefined) {
		throw new UserError('This session has expired, so there is no transcript left to keep.', 'Pin a session before Claude Code’s clean-up reaches it.');
	}

	pins.write(session.id, {isAlwaysRestored});
	const marks = listMarks(profile, session.id);
	removeAll(marks);
	const after = findFiles(profile, session.id);
	return {keptPath, isCopy: filterTranscripts(after.live).some(file => !isLinked(file, after)), wasIncomplete: marks.length > 0};
}

/** Deletes what was kept. Ask `holdsOnlyCopy` first. */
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

/** Takes in new files, moves and, for copies, new lines. What cannot be done now shows as trouble, and is tried again next time. */
export function syncPins(profiles: Profile[]): void {
	for (const profile of profiles) {
		ignoreErrors(() => removeAbandonedCopies(profile));
		const ids = pinStore(profile).keys();
		for (const [id, entries] of ids.length > 0 ? findSessionFiles(profile, ids) : []) {
			ignoreErrors(() => keepAndMark(profile, id, entries));
		}
	}
}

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

/** Returns what was swept of a session to where Claude Code looks for it. */
export function putBack(profile: Profile, session: Session): void {
	const entries = findFiles(profile, session.id);
	const keepAndPutBack = () => putSessionBack(profile, entries, keepSession(profile, entries)!);
	if (filterTranscripts(entries.kept).length === 0) {
		return;
	}

	// Saved output that cannot be put back is no reason not to resume.
	if (filterTranscripts(entries.live).length > 0) {
		ignoreErrors(keepAndPutBack);
	} else {
		keepAndPutBack();
	}
}

/** A file that could be neither copied nor linked is marked, so that its loss is known once it is swept. */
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
		// It is empty, so that even a full disk has room for it.
		ignoreErrors(() => fs.writeFileSync(mark, '', {mode: 0o600}));
	}

	const liveMarks = marks.length > 0 ? listLiveFiles(entries).map(file => markPath(profile, id, file)) : [];
	removeAll(liveMarks.filter(mark => !neededMarks.includes(mark)));
}

// A move leaves both as they were. The time tells the file from a later one that is given its inode.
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
