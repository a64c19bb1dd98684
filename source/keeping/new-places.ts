// Proposes where a project went, from evidence. It needs no index, and looks no further than the old place's neighbours and the home's own folders.
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {isDirectory, listFolder, listPaths, realPath} from '../basics/files.js';
import {readMoves} from '../catalog/moves.js';
import type {Session} from '../catalog/session.js';
import {projectsFolder} from '../claude/layout.js';
import {baseName, findProjectRoot, isHomeOrRoot, isWithin, replaceRoot} from '../claude/paths.js';
import {readFirstMessage, readStartingCommits} from '../claude/records/session-marks.js';
import {resolveProfile} from '../config/profile.js';
import {runGit} from '../platform/git.js';

type PlaceEvidence = 'recorded-move' | 'later-directory' | 'same-repository' | 'same-name';

/** `evidence` is strongest first. */
type NewPlace = {directory: string; evidence: PlaceEvidence[]};

/** A project whose directory is gone, with its sessions, newest first. */
type GoneProject = {directory: string; sessions: Session[]};

const weights: Record<PlaceEvidence, number> = {'recorded-move': 8, 'later-directory': 4, 'same-repository': 2, 'same-name': 1};

const phrases: Record<PlaceEvidence, string> = {
	'recorded-move': 'you moved it there',
	'later-directory': 'a session went on there',
	'same-repository': 'the same repository',
	'same-name': 'the same name',
};

const mostNeighbours = 200;

// A look into these makes macOS ask the user for permission.
const askedForOnMac = new Set(['Desktop', 'Documents', 'Downloads']);

const sessionsSampled = 3;

// A seven-digit hash may turn up in an unrelated repository by chance. Two do not.
const commitsNeeded = 2;

export function describeEvidence({evidence}: NewPlace): string {
	return evidence.map(kind => phrases[kind]).join(', ');
}

/** The likely new places of each project, best first. Several projects are taken at once, so that git runs only once in each candidate. */
export async function findNewPlaces(claudeDir: string, projects: GoneProject[]): Promise<NewPlace[][]> {
	if (projects.length === 0) {
		return [];
	}

	const known = [...listKnownProjects(claudeDir), findProjectRoot(process.cwd())];
	const moves = readMoves(resolveProfile(claudeDir));
	const leads = projects.map(project => {
		const later = listLaterProjects(project);
		const recorded = moves.flatMap(({from, to}) => replaceRoot(project.directory, from, to) ?? []);
		const candidates = [...new Set([...recorded, ...later, ...known, ...listNeighbours(project.directory)])].filter(directory => isDirectory(directory) && !isHomeOrRoot(directory));
		return {project, recorded, later, candidates, commits: readCommits(project)};
	});
	const allCommits = leads.flatMap(({commits}) => commits);
	const commitsIn = new Map<string, Set<string>>();
	for (const directory of new Set(leads.flatMap(({candidates, commits}) => commits.length > 0 ? candidates : []))) {
		commitsIn.set(directory, await findCommitsIn(directory, allCommits));
	}

	// A package such as `shop/packages/billing` went wherever `shop` did, and is not the project `billing`.
	const isPartOfAnother = ({directory}: GoneProject) => projects.some(other => other.directory !== directory && isWithin(directory, other.directory));
	return leads.map(({project, recorded, later, candidates, commits}) => candidates.map(directory => {
		const shared = commits.filter(commit => commitsIn.get(directory)?.has(commit));
		const holds: Record<PlaceEvidence, boolean> = {
			'recorded-move': recorded.includes(directory),
			'later-directory': later.includes(directory),
			'same-repository': shared.length > 0 && shared.length >= Math.min(commitsNeeded, commits.length),
			'same-name': path.basename(directory) === baseName(project.directory) && !isPartOfAnother(project),
		};
		return {directory, evidence: (Object.keys(holds) as PlaceEvidence[]).filter(kind => holds[kind])};
	}).filter(place => score(place) > 0).sort((a, b) => score(b) - score(a)));
}

/** The nearest folder above that still exists, unless that is the root. */
export function findExistingParent(directory: string): string | undefined {
	const parent = path.dirname(directory);
	if (parent === path.dirname(parent)) {
		return undefined;
	}

	return isDirectory(parent) ? parent : findExistingParent(parent);
}

function score({evidence}: NewPlace): number {
	return evidence.reduce((sum, kind) => sum + weights[kind], 0);
}

/** The projects that sessions started in, from one transcript in each of Claude Code's folders. */
function listKnownProjects(claudeDir: string): string[] {
	return listPaths(projectsFolder(claudeDir)).flatMap(folder => {
		const transcript = listFolder(folder).find(name => name.endsWith('.jsonl'));
		const cwd = transcript && readFirstMessage(path.join(folder, transcript))?.cwd;
		return isDirectory(cwd) ? findProjectRoot(cwd!) : [];
	});
}

/** Where sessions were last, if that is outside the project. A folder above the project is more likely a `cd ..` than its new place. */
function listLaterProjects({directory, sessions}: GoneProject): string[] {
	return sessions.flatMap(({cwds}) => {
		const lastInside = cwds.findLastIndex(cwd => isWithin(cwd, directory));
		const later = cwds.slice(lastInside + 1).find(cwd => isDirectory(cwd));
		const project = later === undefined ? undefined : findProjectRoot(later);
		return project === undefined || isWithin(directory, project) ? [] : project;
	});
}

/** The folders beside the old place, for a project that was renamed. For one that was filed away, a namesake in each of those and of the home's folders. */
function listNeighbours(directory: string): string[] {
	const listVisible = (folder: string) => listPaths(realPath(folder), name => !name.startsWith('.')).slice(0, mostNeighbours);
	const parent = findExistingParent(directory);
	const siblings = parent === undefined ? [] : listVisible(parent);
	const inHome = listVisible(os.homedir()).filter(folder => !askedForOnMac.has(path.basename(folder)));
	return [...siblings, ...[...siblings, os.homedir(), ...inHome].map(folder => path.join(realPath(folder), baseName(directory)))];
}

function readCommits({sessions}: GoneProject): string[] {
	const sample = sessions.filter(session => session.path !== undefined).slice(0, sessionsSampled);
	const commits = sample.flatMap(session => [...session.commits ?? [], ...readStartingCommits(session.path!)]);
	return [...new Set(commits)].filter(commit => /^[\da-f]{7,}$/.test(commit));
}

async function findCommitsIn(directory: string, commits: string[]): Promise<Set<string>> {
	if (!isDirectory(path.join(directory, '.git'))) {
		return new Set();
	}

	const {stdout} = await runGit(directory, ['--git-dir', '.git', 'cat-file', '--batch-check'], `${commits.join('\n')}\n`);
	const answers = stdout.split('\n');
	return new Set(commits.filter((_, index) => answers[index]?.includes(' commit ')));
}
