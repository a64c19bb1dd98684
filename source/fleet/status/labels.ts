// Renaming and hiding sessions. Both are stored in our data folder, since a write to a transcript would reset its expiry and look like an exit.
import path from 'node:path';
import {UserError} from '../../basics/errors.js';
import {readObject, statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import type {Session} from '../../catalog/session.js';
import {sessionFolder} from '../../claude/layout.js';
import {plural} from '../../basics/wording.js';
import {RecordStore} from '../record-store.js';

const maxNameLength = 200;

/** `replaces` is the name that the transcript held at the time. Our name stops applying once Claude Code records another. */
type Rename = {name: string; replaces?: string};

export function openLabels({dataDir}: Profile) {
	return {
		names: new RecordStore<Rename>(dataDir, 'names', ({name, replaces = ''}) => typeof name === 'string' && typeof replaces === 'string'),
		hidden: new RecordStore<{at: number}>(dataDir, 'hidden', ({at}) => Number.isFinite(at)),
	};
}

/** When `isRenamed` is set, `name` is already ours and not the transcript's, as in a `FleetSession`. */
type NamedSession = Session & {isRenamed?: boolean};

/** The name that `rename` gave a session, unless Claude Code has recorded another since. */
export function getCurrentName(rename: Rename | undefined, {name, isRenamed = false}: NamedSession): string | undefined {
	return isRenamed || rename?.replaces === name ? rename?.name : undefined;
}

export function withCurrentName(profile: Profile, session: NamedSession): NamedSession {
	const name = getCurrentName(openLabels(profile).names.read(session.id), session);
	return name === undefined ? session : {...session, name, title: name, isRenamed: true};
}

/** A typed name as it is stored: on one line. Throws if it is too long. */
export function normalizeName(typed: string): string {
	const name = typed.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim();
	if (name.length > maxNameLength) {
		throw new UserError(`A name may have ${maxNameLength} characters, and this one has ${name.length}.`, '');
	}

	return name;
}

/** Names a session, or removes our name if `name` is empty. Returns our previous name: pass that back to undo. */
export function rename(profile: Profile, session: NamedSession, name = ''): string | undefined {
	const {names} = openLabels(profile);
	const previous = names.read(session.id);
	const recordedName = previous && session.isRenamed ? previous.replaces : session.name;
	if (name === '' || name === recordedName) {
		names.remove(session.id);
	} else {
		names.write(session.id, {name, replaces: recordedName});
	}

	return getCurrentName(previous, session);
}

/** A warning for when several sessions answer to one name. */
export function describeNameClash(name: string, sessionsWithName: number): string | undefined {
	const others = plural(sessionsWithName - 1, 'other session has', 'other sessions have');
	return sessionsWithName > 1 ? `${others} the name “${name}”, so commands will need an id to tell them apart.` : undefined;
}

/** Hides or unhides a session. Returns whether it was hidden before: pass that back to undo. */
export function setHidden(profile: Profile, id: string, isHidden: boolean): boolean {
	const {hidden} = openLabels(profile);
	const wasHidden = hidden.read(id) !== undefined;
	if (!isHidden) {
		hidden.remove(id);
	} else if (!wasHidden) {
		hidden.write(id, {at: Date.now()});
	}

	return wasHidden;
}

/** Whether a session was archived through Claude Code's SDK. */
export function isArchived({path: transcript}: Session): boolean {
	const file = transcript === undefined ? undefined : sessionFolder(transcript) + path.sep + 'archived.json';
	return file !== undefined && statIfExists(file) !== undefined && readObject(file)?.archived === true;
}
