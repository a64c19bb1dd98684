// What the dialog for a missing directory offers, at the terminal and in the picker alike.
import path from 'node:path';
import process from 'node:process';
import {attempt} from '../basics/errors.js';
import {isDirectory, listFolder, readText, realPath} from '../basics/files.js';
import {resolveTypedPath} from '../basics/paths.js';
import {formatPath} from '../basics/wording.js';
import type {FolderMove} from '../catalog/moves.js';
import type {Session} from '../catalog/session.js';
import {autoMemoryFolder} from '../claude/memory/memory-folders.js';
import {findProjectRoot, isHomeOrRoot, isWithin, replaceRoot} from '../claude/paths.js';
import {readSettings} from '../claude/state/settings.js';
import {shellWords} from '../platform/shell.js';
import {mapFilesUnder} from './files.js';
import {describeEvidence, findExistingParent, findNewPlaces} from './new-places.js';

export type ResumePlace = {
	directory: string;
	reason: string;
	/** There is evidence for it, so it may be the default. The others merely exist. */
	isLikely: boolean;
};

/** The likely places first. */
export async function listResumePlaces(session: Session): Promise<ResumePlace[]> {
	const {cwd, project} = session;
	const places: ResumePlace[] = [];
	if (isDirectory(project)) {
		places.push({directory: project!, reason: describeMainCheckout(project!, session.branch), isLikely: true});
	} else if (cwd !== undefined && project !== undefined) {
		const [found = []] = await findNewPlaces(session.claudeDir, [{directory: project, sessions: [session]}]);
		for (const place of found) {
			const subfolder = replaceRoot(cwd, project, place.directory);
			places.push({directory: isDirectory(subfolder) ? subfolder! : place.directory, reason: describeEvidence(place), isLikely: true});
		}
	}

	const parent = cwd === undefined ? undefined : findExistingParent(cwd);
	places.push(
		...session.cwds.filter(directory => isDirectory(directory)).slice(0, 3).map(directory => ({directory, reason: 'it also worked there', isLikely: false})),
		...parent === undefined ? [] : [{directory: parent, reason: 'the folder above it', isLikely: false}],
		{directory: process.cwd(), reason: 'the current directory', isLikely: false},
	);
	return places.filter(({directory}, index) => places.findIndex(other => other.directory === directory) === index);
}

/** The move that choosing this directory suggests, if the session's whole project is gone. The home, a folder above it or an unlikely place suggests none. */
export function findImpliedMove({cwd, project}: Session, directory: string, places: ResumePlace[] = []): FolderMove | undefined {
	const isUnlikely = places.some(place => place.directory === directory && !place.isLikely);
	if (cwd === undefined || project === undefined || isDirectory(project) || isUnlikely) {
		return undefined;
	}

	const chosen = realPath(directory);
	const subfolder = replaceRoot(cwd, project, path.sep) ?? path.sep;
	const to = subfolder !== path.sep && chosen.endsWith(subfolder) ? chosen.slice(0, -subfolder.length) : chosen;
	return to === '' || isHomeOrRoot(to) || isWithin(project, to) ? undefined : {from: project, to};
}

export function moveCommand({from, to}: FolderMove): string {
	return shellWords(['ccmuster', 'move', from, to]);
}

/** A warning, if the session has an auto memory that Claude Code will not load in this other directory. */
export function describeMemoryLeftBehind(session: Session, directory: string): string | undefined {
	const {claudeDir, project, cwd} = session;
	if (project === undefined) {
		return undefined;
	}

	const own = autoMemoryFolder(claudeDir, project, readSettings(claudeDir, cwd));
	const loaded = autoMemoryFolder(claudeDir, findProjectRoot(directory), readSettings(claudeDir, directory));
	if (realPath(own) === realPath(loaded) || mapFilesUnder(own).size === 0) {
		return undefined;
	}

	const move = findImpliedMove(session, directory);
	const advice = move ? ` If the project has moved, \`${moveCommand(move)}\` brings it along.` : '';
	return `The auto memory of ${formatPath(project)} stays behind, and is not loaded in ${formatPath(directory)}.${advice}`;
}

/** The directories that begin with what was typed, spelt as it was typed and ending in a separator. */
export function completeDirectory(typed: string): string[] {
	const folder = typed.slice(0, Math.max(typed.lastIndexOf('/'), typed.lastIndexOf(path.sep)) + 1);
	const start = typed.slice(folder.length);
	const parent = resolveTypedPath(folder);
	return listFolder(parent)
		.filter(name => name.startsWith(start) && (start !== '' || !name.startsWith('.')) && isDirectory(path.join(parent, name)))
		.sort()
		.map(name => folder + name + path.sep);
}

/** After a worktree is removed, the main checkout is usually on another branch, and lacks the session's work. */
function describeMainCheckout(project: string, branch: string | undefined): string {
	const head = attempt(() => readText(path.join(project, '.git', 'HEAD')));
	const current = /^ref: refs\/heads\/(.+)/.exec(head ?? '')?.[1];
	if (head === undefined || branch === undefined || branch === 'HEAD' || current === branch) {
		return 'its project';
	}

	return `the main checkout, on ${current === undefined ? 'no branch' : `branch ${current}`} and not ${branch}`;
}
