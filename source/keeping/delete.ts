// Removes a session from every place where Claude Code or ccmuster left its text.
// A record marks the deletion as begun. The transcript goes after all that only it can point to, so running the command again finishes what a kill left.
import fs from 'node:fs';
import path from 'node:path';
import {errorCode} from '../basics/errors.js';
import {isDirectory, listFolder, listPaths, realPath, statIfExists} from '../basics/files.js';
import {replaceFile, withWritable} from '../basics/safe-writes.js';
import {dropIndex, indexFile} from '../catalog/index-file.js';
import type {Session} from '../catalog/session.js';
import {projectsFolder} from '../claude/layout.js';
import {readPlanSlugs} from '../claude/records/session-marks.js';
import {listNamedAfter, listOldRuns, listPlans, listTeamFolders, parsePlanSlug, plansFolder} from '../claude/session-places.js';
import {historyPath, removeFromHistory, removeFromRoster, removeFromSessionsIndex, splitHistory} from '../claude/state/history-edit.js';
import {readPidFiles} from '../claude/state/pid-files.js';
import {ownTeamName} from '../claude/state/teams.js';
import {refuseWindowsClaudeDir} from '../claude/windows-directory.js';
import type {Profile} from '../config/profile.js';
import {listMarks} from '../fleet/pins/behind-marks.js';
import {filterTranscripts, findSessionFiles} from '../fleet/pins/kept-session.js';
import {pinStore} from '../fleet/pins/pins.js';
import {RecordStore} from '../fleet/record-store.js';
import {removeLeftoversIn, stagingFolder} from './files.js';

export type Deletion = {
	profile: Profile;
	id: string;
	/** Claude Code's files and folders, and those that a pin keeps, in the order of their removal. */
	files: string[];
	/** Its rows in the history, and the long pastes that only they use. */
	prompts: number;
	pastes: string[];
	/** Plans that another session, such as a fork, uses too. They stay. */
	sharedPlans: string[];
	/** What the links among `files` lead to. The user keeps that elsewhere, so it stays. */
	linkTargets: string[];
};

export type UnfinishedDeletion = {id: string; reference?: string};

/** The deletions that were begun and not finished, by session id. `reference` is what the user called the session. */
function deletionStore({dataDir}: Profile): RecordStore<{reference: string}> {
	return new RecordStore(dataDir, 'deleting', () => true);
}

/** The deletions that were killed after the transcript went. While a session has one, it can be found as usual, and may have been used or renamed since. */
export function listUnfinishedDeletions(profiles: Profile[]): UnfinishedDeletion[] {
	return profiles.flatMap(profile => {
		const store = deletionStore(profile);
		return [...findSessionFiles(profile, store.keys())]
			.filter(([, {live, kept}]) => filterTranscripts([...live, ...kept]).length === 0)
			.map(([id]) => ({id, reference: store.read(id)?.reference}));
	});
}

/** `others` are the sessions that stay, and `relatives` those of them that may use its plans from another folder. It needs only the id, so it also finds what a killed deletion left. */
export function planDeletion(profile: Profile, id: string, others: Session[], relatives: Session[]): Deletion {
	const {claudeDir} = profile;
	refuseWindowsClaudeDir(claudeDir, 'Windows’ temporary files, index and pins would keep the session’s text');
	const {live, kept} = findSessionFiles(profile, [id]).get(id)!;
	const transcripts = filterTranscripts([...live, ...kept]);
	const folders = new Set(transcripts.map(transcript => path.basename(path.dirname(transcript))));
	const plans = [...new Set(transcripts.flatMap(transcript => listPlans(claudeDir, transcript)))];
	const neighbours = others.filter(other => folders.has(path.basename(path.dirname(other.path ?? ''))));
	// Most neighbours are relatives too, and each transcript is read whole.
	const possibleSharers = new Set(plans.length > 0 ? [...relatives, ...neighbours].flatMap(other => other.path ?? []) : []);
	const usedSlugs = new Set([...possibleSharers].flatMap(transcript => [...readPlanSlugs(transcript)]));
	const sharedPlans = plans.filter(plan => usedSlugs.has(parsePlanSlug(path.basename(plan))));
	const files = [
		...plans.filter(plan => !sharedPlans.includes(plan)),
		...listNamedAfter(claudeDir, id),
		...others.some(other => ownTeamName(other.id) === ownTeamName(id)) ? [] : listTeamFolders(claudeDir, id),
		// A killed process leaves its pid file, which has the session's name.
		...readPidFiles(claudeDir).filter(({sessionId}) => sessionId === id).map(({pid}) => path.join(claudeDir, 'sessions', `${pid}.json`)),
		...[...folders].flatMap(folder => listOldRuns(path.join(projectsFolder(claudeDir), folder)).get(id) ?? []),
		...[...kept, ...live].filter(entry => !transcripts.includes(entry)),
		...transcripts,
	];
	const {prompts, pastes} = splitHistory(claudeDir, id);
	const linkTargets = files.filter(file => fs.lstatSync(file, {throwIfNoEntry: false})?.isSymbolicLink() && statIfExists(file)).map(link => realPath(link));
	return {profile, id, files, prompts, pastes, sharedPlans, linkTargets: linkTargets.filter(target => !files.includes(target))};
}

/** `references` has what the user called each session, by its id. */
export async function applyDeletions(deletions: Deletion[], references: Map<string, string>): Promise<void> {
	for (const {profile, id} of deletions) {
		deletionStore(profile).write(id, {reference: references.get(id)!});
	}

	for (const deletion of deletions) {
		await removeSession(deletion);
	}

	for (const profile of new Set(deletions.map(({profile}) => profile))) {
		clearCache(profile);
	}

	for (const {profile, id} of deletions) {
		deletionStore(profile).remove(id);
	}
}

async function removeSession({profile, id, files}: Deletion): Promise<void> {
	const {claudeDir} = profile;
	// The pin goes first, or another ccmuster's refresh would keep the files again.
	remove(pinStore(profile).pathOf(id));
	// A killed `delete` or `unpack` may have left a copy of the history, a plan or an archive.
	removeLeftoversIn([path.dirname(realPath(historyPath(claudeDir)))], 'history.jsonl.');
	removeLeftoversIn([plansFolder(claudeDir), stagingFolder(profile)]);
	await removeFromHistory(claudeDir, id, (file, parts) => replaceFile(file, temporary => withWritable(temporary, 'wx', descriptor => {
		fs.fchmodSync(descriptor, fs.statSync(file).mode);
		fs.writeFileSync(descriptor, Buffer.concat(parts));
	})));
	removeFromRoster(claudeDir, id);
	for (const folder of listPaths(projectsFolder(claudeDir))) {
		removeFromSessionsIndex(folder, id);
	}

	for (const file of [...files, ...listMarks(profile).get(id) ?? [], ...listOwnRecords(profile, profile.dataDir, id)]) {
		remove(file);
	}
}

/** Each of our records about a session, such as its name, is a file that is named after the session's id. */
function listOwnRecords(profile: Profile, folder: string, id: string): string[] {
	return listFolder(folder).flatMap(name => {
		const entry = path.join(folder, name);
		if (name.startsWith(`${id}.`)) {
			return entry;
		}

		const isSkipped = name.endsWith('.json') || entry === profile.keptDir || entry === deletionStore(profile).folder;
		return isSkipped || !isDirectory(entry) ? [] : listOwnRecords(profile, entry, id);
	});
}

/** Deleting rows would leave their words in the database's free pages and its log. So every index goes, those of other releases too. */
function clearCache(profile: Profile): void {
	dropIndex(indexFile(profile));
	const fresh = path.basename(indexFile(profile));
	for (const file of listPaths(profile.cacheDir, name => !name.startsWith(fresh))) {
		try {
			remove(file);
		} catch (error) {
			if (errorCode(error) !== 'EBUSY') {
				throw error;
			}

			// Windows removes no database that a process has opened, even this one, but lets it be emptied. The -shm file holds no text.
			if (!file.endsWith('-shm')) {
				fs.truncateSync(file);
			}
		}
	}
}

function remove(file: string): void {
	fs.rmSync(file, {recursive: true, force: true});
}
