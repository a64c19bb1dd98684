// What the user has seen or dismissed. Claude Code does not record that anyone looked at a session, so we do.
import {attempt} from '../../basics/errors.js';
import type {Profile} from '../../config/profile.js';
import {isInFuture} from '../../platform/clock.js';
import {RecordStore} from '../record-store.js';
import type {Need} from '../types.js';

/** `since` names the need that the mark is for. It is compared only for equality, so a wrong clock cannot silence a later one. */
type SeenMark = {since: number; isDismissed: boolean};

const firstRunKey = 'first-run';

export function seenStore({dataDir}: Profile) {
	return new RecordStore<SeenMark>(dataDir, 'seen', ({since, isDismissed}) => Number.isFinite(since) && typeof isDismissed === 'boolean');
}

/** Whether a need has left the list. Seeing a session settles only its finished turn: a question still needs its answer. */
export function isSettled(profile: Profile, id: string, {kind, since = 0, isDismissible}: Need): boolean {
	const mark = isDismissible ? seenStore(profile).read(id) : undefined;
	return mark?.since === since && (mark.isDismissed || kind === 'unseen');
}

export function markSeen(profile: Profile, id: string, need: Need | undefined): void {
	if (need?.kind === 'unseen') {
		attempt(() => {
			seenStore(profile).write(id, {since: need.since ?? 0, isDismissed: false});
		});
	}
}

export function setDismissed(profile: Profile, id: string, need: Need, isDismissed: boolean): void {
	if (isDismissed) {
		seenStore(profile).write(id, {since: need.since ?? 0, isDismissed});
	} else {
		seenStore(profile).remove(id);
	}
}

/** When ccmuster first looked at this profile's sessions. Until that is recorded, it is now. */
export function readFirstRun(profile: Profile, now: number): {at: number; record: () => void} {
	const store = seenStore(profile);
	const stored = store.read(firstRunKey)?.since;
	const at = stored === undefined || isInFuture(stored, now) ? now : stored;
	return {
		at,
		record() {
			if (at !== stored) {
				attempt(() => {
					store.write(firstRunKey, {since: at, isDismissed: false});
				});
			}
		},
	};
}
