// Names and hiding are records of our own, since a write to a transcript would reset its expiry and look like an exit.
import path from 'node:path';
import {readObject, statOf} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import type {Session} from '../catalog/session.js';
import {sessionFolder} from '../claude/layout.js';
import {Store} from './store.js';

/** `replaces` is the name that the transcript held at the time. Ours lapses once Claude Code records another. */
type Rename = {name: string; replaces?: string};

export function labelsOf({dataDir}: Profile) {
	return {
		names: new Store<Rename>(dataDir, 'names', ({name, replaces = ''}) => typeof name === 'string' && typeof replaces === 'string'),
		hidden: new Store<{at: number}>(dataDir, 'hidden', ({at}) => Number.isFinite(at)),
	};
}

/** Our name for a session, given the name in its transcript. */
export function ourName(rename: Rename | undefined, recordedName: string | undefined): string | undefined {
	return rename?.replaces === recordedName ? rename?.name : undefined;
}

/** The sessions under the names that the user gave them here, for finding one by its name. */
export function withOurNames(profiles: Profile[], sessions: Session[]): Session[] {
	const renames = new Map(profiles.map(profile => labelsOf(profile).names).flatMap(names => names.keys().map(id => [id, names.read(id)])));
	return sessions.map(session => {
		const name = ourName(renames.get(session.id), session.name);
		return name === undefined ? session : {...session, name, title: name};
	});
}

/** Without a name it takes ours away. Gives our earlier name, which undoes this when passed back. */
export function rename(profile: Profile, session: Session, name: string | undefined): string | undefined {
	const {names} = labelsOf(profile);
	const earlier = names.read(session.id);
	// The session may come with our name already in place of the transcript's.
	const recordedName = earlier && session.name === earlier.name ? earlier.replaces : session.name;
	const tidied = name?.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim() ?? '';
	if (tidied === '' || tidied === recordedName) {
		names.remove(session.id);
	} else {
		names.write(session.id, {name: tidied, replaces: recordedName});
	}

	return ourName(earlier, recordedName);
}

/** Gives whether it was hidden before, which undoes this when passed back. */
export function setHidden(profile: Profile, id: string, isHidden: boolean): boolean {
	const {hidden} = labelsOf(profile);
	const wasHidden = hidden.read(id) !== undefined;
	if (!isHidden) {
		hidden.remove(id);
	} else if (!wasHidden) {
		hidden.write(id, {at: Date.now()});
	}

	return wasHidden;
}

/** Whether it was archived through Claude Code's SDK. */
export function isArchived({path: transcript}: Session): boolean {
	const file = transcript === undefined ? undefined : sessionFolder(transcript) + path.sep + 'archived.json';
	return file !== undefined && statOf(file) !== undefined && readObject(file)?.archived === true;
}
