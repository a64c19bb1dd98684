// Finds the folders in which anything has changed. An append does not touch a folder's mtime, so it takes one stat a transcript.
import path from 'node:path';
import {hashText} from '../../basics/hash.js';
import {childPath, isInside} from '../../basics/paths.js';
import {
	addFile, listProject, listProjectFolders, listSessionFolder, listTranscripts, projectsFolder, type FileListing, type FoundFile, type Skipped,
} from '../../claude/layout.js';
import {readPidFiles} from '../../claude/state/pid-files.js';
import {withKeptFiles} from '../kept.js';
import type {IndexStore} from '../index-store.js';

/** A digest changes whenever any file in the folder does. A folder that has gone has none. */
export type FolderDigest = {path: string; digest?: number; skipped: Skipped[]};

type Comparison = {
	/** The paths at and beneath which the index must be compared with `files`. */
	compared: string[];
	files: FoundFile[];
	changed: FolderDigest[];
};

/** A project's folder. `unlisted` names the sessions whose own folders, of runs and saved output, have not been listed yet. */
type ProjectListing = {path: string; listing: FileListing; unlisted: string[]};

// Runs and saved output change only while their session is open, so the folders of this many latest sessions are always listed.
const latestSessions = 20;

const digestLimit = (2 ** 45) - 55;

export function changedFolders({profile, database}: IndexStore, isThorough: boolean): Comparison {
	const {claudeDir, keptDir} = profile;
	const history = path.join(claudeDir, 'history.jsonl');
	const top: FileListing = {files: [], skipped: []};
	const projects = listProjectFolders(projectsFolder(claudeDir), top).map(folder => listProjectTop(folder));
	addFile(history, 'history', undefined, top);

	const kept = listTranscripts(keptDir);
	const keptIds = new Set(kept.files.map(({sessionId}) => sessionId));
	const watched = new Set([...keptIds, ...latestIds(projects), ...readPidFiles(claudeDir).map(({sessionId}) => sessionId)]);
	for (const project of projects.filter(({unlisted}) => unlisted.length > 0)) {
		const ids = new Set(project.listing.files.map(({sessionId}) => sessionId));
		listSessionFolders(project, id => watched.has(id) || !ids.has(id));
	}

	const stored = new Map(database.list<[string, number]>('SELECT json_array(path, digest) AS json FROM folders'));
	const folders = [...projects, {path: history, listing: top}, {path: keptDir, listing: kept}]
		.map(({path, listing}) => ({path, digest: computeDigest(listing), skipped: listing.skipped}));
	const present = new Set(folders.map(({path}) => path));
	const indexed = isThorough || folders.some(({path, digest}) => stored.get(path) !== digest) ? indexedFolders({profile, database}) : [];
	const gone = [...new Set([...stored.keys(), ...indexed])].filter(folder => !present.has(folder));
	const changed: FolderDigest[] = [...folders.filter(({path, digest}) => stored.get(path) !== digest), ...gone.map(path => ({path, skipped: []}))];

	// A file that could not be read is tried again, though it has not changed.
	const unread = database.list<string>('SELECT json_quote(path) AS json FROM files WHERE problem IS NOT NULL');
	if (!isThorough && changed.length === 0 && unread.length === 0) {
		return {compared: [], files: [], changed};
	}

	// A pin's kept file counts only if the live transcript is gone or shorter, so projects with pinned sessions are always compared too.
	const chosen = projects.filter(project => isThorough
		|| changed.some(({path}) => path === project.path)
		|| unread.some(file => isInside(file, project.path))
		|| project.listing.files.some(({sessionId}) => keptIds.has(sessionId)));
	for (const project of chosen) {
		listSessionFolders(project, () => true);
	}

	const live = {files: [...top.files, ...chosen.flatMap(({listing}) => listing.files)], skipped: []};
	return {compared: [history, keptDir, ...gone, ...chosen.map(({path}) => path)], files: withKeptFiles(profile, live).files, changed};
}

function listProjectTop(folder: string): ProjectListing {
	const listing: FileListing = {files: [], skipped: []};
	return {path: folder, listing, unlisted: listProject(folder, listing)};
}

function listSessionFolders(project: ProjectListing, isWanted: (id: string) => boolean): void {
	for (const id of project.unlisted.filter(id => isWanted(id))) {
		listSessionFolder(childPath(project.path, id), id, project.listing);
	}

	project.unlisted = project.unlisted.filter(id => !isWanted(id));
}

function latestIds(projects: ProjectListing[]): Array<string | undefined> {
	const times: number[] = [];
	for (const {listing} of projects) {
		for (let index = 0; index < listing.files.length; index++) {
			times.push(listing.files[index]!.stats.mtimeMs);
		}
	}

	// Files that a wrong clock has dated in the future must not take the places of the latest.
	const now = Date.now();
	const since = new Float64Array(times).filter(time => time <= now).sort().at(-latestSessions) ?? 0;
	return projects.flatMap(({listing}) => listing.files.filter(({stats}) => stats.mtimeMs >= since)).map(({sessionId}) => sessionId);
}

/** The project folders that have files in the index. After a kill, one may have files and no digest. */
function indexedFolders({profile, database}: Pick<IndexStore, 'profile' | 'database'>): string[] {
	const projects = projectsFolder(profile.claudeDir) + path.sep;
	const folders: string[] = [];
	const next = (after: string) => database.json<string>('SELECT json_quote(path) AS json FROM files WHERE path > ? ORDER BY path LIMIT 1', after);
	// A folder's name followed by the character after the separator sorts just past every file in that folder.
	const afterSeparator = String.fromCharCode(path.sep.charCodeAt(0) + 1);
	for (let file = next(projects); file?.startsWith(projects); file = next(folders.at(-1)! + afterSeparator)) {
		folders.push(file.slice(0, file.indexOf(path.sep, projects.length)));
	}

	return folders;
}

// Any change to a file, a new name included, moves its ctime. The result is a whole number, which SQLite hands back exactly.
function computeDigest({files, skipped}: FileListing): number {
	let digest = hashText(JSON.stringify(skipped)) % digestLimit;
	for (let index = 0; index < files.length; index++) {
		const {ino, size, ctimeMs} = files[index]!.stats;
		digest = ((digest * 61) + (ino % digestLimit) + (size * 7) + Math.round(ctimeMs * 1000)) % digestLimit;
	}

	return digest;
}
