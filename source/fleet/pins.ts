// A pin keeps a session's transcript and folder outside Claude Code's sweep.
import fs from 'node:fs';
import path from 'node:path';
import {UserError} from '../basics/errors.js';
import {statOf} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import type {Session} from '../catalog/session.js';
import {findTranscripts, sessionFolder} from '../claude/layout.js';
import {
	isCovered, isSameFile, keepFile, pairFiles, putFileBack,
} from './kept-files.js';
import {servicesOf} from './services.js';
import {Store, ifPossible} from './store.js';

export type Pin = {isAlwaysRestored: boolean};

export function pinsOf({dataDir}: Profile): Store<Pin> {
	return new Store(dataDir, 'pins', ({isAlwaysRestored}) => typeof isAlwaysRestored === 'boolean');
}

/** `isCopy` says that no link could be made, so what is kept is only as new as the last refresh. */
export function pin(profile: Profile, session: Session, isAlwaysRestored = false): {keptPath: string; isCopy: boolean} {
	if (session.path === undefined) {
		throw new UserError('This session has expired, so there is no transcript left to keep.', 'Pin a session before Claude Code’s clean-up reaches it.');
	}

	const pins = pinsOf(profile);
	pins.protect(session.id);
	const keptPath = session.isKept ? session.path : keep(profile, session.path, findTranscripts(profile.keptDir, session.id)[0]);
	pins.write(session.id, {isAlwaysRestored});
	return {keptPath, isCopy: !isSameFile(session.path, keptPath)};
}

/** Deletes what was kept. Ask `holdsOnlyCopy` first. */
export function unpin(profile: Profile, id: string): void {
	if (servicesOf(profile).keys().includes(id)) {
		throw new UserError('A service supervises this session, and needs it pinned.', `Run \`ccmuster service remove ${id}\` first.`);
	}

	pinsOf(profile).remove(id);
	for (const kept of findTranscripts(profile.keptDir, id)) {
		fs.rmSync(sessionFolder(kept), {recursive: true, force: true});
		fs.rmSync(kept, {force: true});
	}
}

/** Whether unpinning would lose any of the conversation: its transcript was swept, or no longer begins as it did. */
export function holdsOnlyCopy(profile: Profile, id: string): boolean {
	const live = findTranscripts(projectsOf(profile), id);
	return findTranscripts(profile.keptDir, id).some(kept => !live.some(file => pairFiles(kept, file).every(([ours, theirs]) => isCovered(theirs, ours))));
}

/** Takes in new subagent runs, moves and, for copies, new lines. What cannot be done now is tried again next time. */
export function syncPins(profiles: Profile[]): void {
	for (const profile of profiles) {
		for (const id of pinsOf(profile).keys()) {
			ifPossible(() => {
				const [kept] = findTranscripts(profile.keptDir, id);
				const live = liveTranscript(profile, id, kept);
				if (live !== undefined) {
					keep(profile, live, kept);
				}
			});
		}
	}
}

/** Returns a swept session to where Claude Code looks for it. */
export function putBack(profile: Profile, session: Session): void {
	if (session.isKept && findTranscripts(projectsOf(profile), session.id).length === 0) {
		for (const [kept, destination] of pairFiles(session.path!, inFolder(projectsOf(profile), session.path!))) {
			putFileBack(kept, destination);
		}
	}
}

function keep(profile: Profile, live: string, earlier: string | undefined): string {
	let kept = inFolder(profile.keptDir, live);
	if (earlier !== undefined && earlier !== kept) {
		// The session moved to another project's folder. A different transcript with its id moves nothing.
		kept = isCovered(live, earlier) ? move(earlier, kept) : earlier;
	}

	for (const [source, destination] of pairFiles(live, kept)) {
		keepFile(source, destination);
	}

	return kept;
}

function move(from: string, to: string): string {
	fs.mkdirSync(path.dirname(to), {recursive: true, mode: 0o700});
	if (statOf(sessionFolder(from))) {
		fs.renameSync(sessionFolder(from), sessionFolder(to));
	}

	fs.renameSync(from, to);
	return to;
}

function liveTranscript(profile: Profile, id: string, kept: string | undefined): string | undefined {
	const usual = kept === undefined ? undefined : inFolder(projectsOf(profile), kept);
	return usual !== undefined && statOf(usual) ? usual : findTranscripts(projectsOf(profile), id)[0];
}

/** The transcript's `<folder>/<id>.jsonl` under another root. */
function inFolder(root: string, transcript: string): string {
	return path.join(root, path.basename(path.dirname(transcript)), path.basename(transcript));
}

function projectsOf({claudeDir}: Profile): string {
	return path.join(claudeDir, 'projects');
}
