// Decides where each session of an archive goes on this machine, and what becomes of it. Nothing is written here.
import {createHash} from 'node:crypto';
import os from 'node:os';
import path from 'node:path';
import {UserError} from '../../basics/errors.js';
import {isDirectory, realPath, statIfExists} from '../../basics/files.js';
import {getOrAdd} from '../../basics/maps.js';
import {readSession} from '../../catalog/load-session.js';
import type {Session} from '../../catalog/session.js';
import {projectsFolder, sessionFolder} from '../../claude/layout.js';
import {autoMemoryFolder} from '../../claude/memory/memory-folders.js';
import {baseName, findProjectRoot, isWithin, projectFolderName, replaceRoot} from '../../claude/paths.js';
import {readFirstMessage} from '../../claude/records/session-marks.js';
import {parsePlanSlug, plansFolder} from '../../claude/session-places.js';
import {readSettings} from '../../claude/state/settings.js';
import {refuseWindowsClaudeDir} from '../../claude/windows-directory.js';
import type {Profile} from '../../config/profile.js';
import {liveProcesses, readProcesses} from '../../fleet/restore/evidence.js';
import {summarizeTail} from '../../fleet/restore/transcript-tail.js';
import {summarize} from '../../transcript/summarize.js';
import {getDirectory} from '../../transcript/summary.js';
import {otherVersionPath} from '../files.js';
import {planMemoryTransfer, type MemoryTransfer} from '../memory-transfer.js';
import {findPlace, forkSlug, isRunEntry} from './entry-places.js';
import {fromPortablePath, type Manifest, type PackedSession, type PortablePath} from './manifest.js';
import {createRewriter, type Substitution, type Rewriter} from './path-rewriter.js';
import type {StagedArchive} from './read.js';
import {compareTranscripts, type TranscriptComparison} from './transcript-merge.js';

/** `forked` went on at both ends, so the archive's side becomes a session of its own. `open` is behind, but in use here. */
export type UnpackOutcome = 'added' | 'updated' | 'unchanged' | 'forked' | 'open';

export type SessionUnpack = {
	packed: PackedSession;
	/** Its id here. It differs from the packed one for a fork. */
	id: string;
	cwd: string;
	outcome: UnpackOutcome;
	/** The staged files, by their entry names after `sessions/<id>/`. */
	files: Map<string, string>;
	rewrite: Rewriter;
	/** The session of that id that is here already, and how the two compare. */
	existing?: {session: Session; comparison: TranscriptComparison};
};

export type UnpackPlan = {
	profile: Profile;
	host: string;
	projects: Array<{from: string; to: string}>;
	sessions: SessionUnpack[];
	memories: MemoryUnpack[];
};

/** `loadedInstead` is the folder that the project's own settings name, if the notes do not go there. */
type MemoryUnpack = MemoryTransfer & {loadedInstead?: string};

type PlanContext = {profile: Profile; manifest: Manifest; openIds: Set<string>; changedProject: Set<string>};

/** `cwd` says where the archive's one project is here. */
export function planUnpack(profile: Profile, {manifest, files}: StagedArchive, cwd?: string): UnpackPlan {
	refuseWindowsClaudeDir(profile.claudeDir, 'the sessions would be given Linux paths');
	if (cwd !== undefined && manifest.projects.length > 1) {
		throw new UserError(`--cwd names one project, and this archive has ${manifest.projects.length}.`, 'Leave it out, and afterwards use `ccmuster move` for each that lands in the wrong place.');
	}

	const filesByOwner = groupByOwner(files);
	const local = new Map(manifest.sessions.map(({id}) => [id, findLocalSession(profile, id)]));
	const incoming = manifest.sessions.map((packed): Incoming => ({packed, files: filesByOwner.get(`sessions/${packed.id}`)!}));
	const changedProject = new Set(incoming.filter(each => hasChangedProject(manifest, each, local.get(each.packed.id))).map(({packed}) => packed.id));
	const projects = manifest.projects.map((project, index) => {
		const members = manifest.sessions.filter(packed => packed.project === index && !changedProject.has(packed.id));
		const known = members.map(({id}) => local.get(id)?.project).find(place => isDirectory(place));
		return {from: fromPortablePath(project.path), to: cwd ?? known ?? guessProject(manifest, project.path)};
	});
	const context = {profile, manifest, changedProject, openIds: new Set(liveProcesses(readProcesses(profile.claudeDir)).keys())};
	const sessions = incoming.map(({packed, files}) => {
		const {from, to} = projects[packed.project]!;
		const target = {id: packed.id, project: to, cwd: replaceRoot(fromPortablePath(packed.cwd), from, to) ?? to};
		return planSession(context, {packed, files}, target, local.get(packed.id));
	});

	const memories: MemoryUnpack[] = [];
	for (const [index, {to}] of projects.entries()) {
		const notes = new Map([...filesByOwner.get(`memory/${index}`) ?? []].map(([name, file]) => [path.normalize(name), file]));
		const findFolder = (settingsOf?: string) => autoMemoryFolder(profile.claudeDir, findProjectRoot(to), readSettings(profile.claudeDir, settingsOf));
		// A project's settings may name any folder. They are followed only when the user chose the project, and not the archive.
		const [destination, loaded] = [findFolder(cwd), findFolder(isDirectory(to) ? to : undefined)];
		memories.push(...notes.size > 0 ? [{...planMemoryTransfer(notes, destination, memories), loadedInstead: loaded === destination ? undefined : loaded}] : []);
	}

	return {profile, host: manifest.host, projects, sessions, memories};
}

type Incoming = Pick<SessionUnpack, 'packed' | 'files'>;
type Target = {id: string; project: string; cwd: string};

function planSession(context: PlanContext, incoming: Incoming, wanted: Target, session: Session | undefined): SessionUnpack {
	// A session that is here already stays where it is, unless the other end has taken it to another project.
	const target = !session || context.changedProject.has(incoming.packed.id) ? wanted : {...wanted, project: session.project ?? wanted.project, cwd: session.cwd ?? wanted.cwd};
	const {id, cwd} = target;
	const rewrite = createSessionRewriter(context, incoming, target, session);
	if (!session) {
		return {...incoming, id, cwd, rewrite, outcome: id === incoming.packed.id ? 'added' : 'forked'};
	}

	const comparison = compareTranscripts(session.path!, incoming.files.get('transcript.jsonl')!, rewrite);
	if (comparison.kind === 'diverged') {
		// The same parting always gives the same id, so a later archive brings the fork up to date instead of making another.
		const forkId = deriveId(`${id} ${comparison.firstNewId}`);
		return planSession(context, incoming, {...target, id: forkId}, findLocalSession(context.profile, forkId));
	}

	const isBehind = comparison.kind === 'behind' || hasRunThatWentOn(context.profile, {...incoming, id, rewrite}, session);
	const whenBehind = context.openIds.has(id) ? 'open' : 'updated';
	return {...incoming, id, cwd, rewrite, outcome: isBehind ? whenBehind : 'unchanged', existing: {session, comparison}};
}

/**
A subagent in the background goes on without adding to its session's own transcript.
Only a run that outlasted the session's last message counts. What an earlier one lacks here, the user has cut out.
*/
function hasRunThatWentOn(profile: Profile, unpack: Omit<SessionUnpack, 'cwd' | 'outcome'>, session: Session): boolean {
	const {files, rewrite} = unpack;
	const lastActiveAt = (transcript: string) => summarize(transcript).lastActiveAt ?? 0;
	const runs = [...files].filter(([name, staged]) => isRunEntry(name) && hasNewTurns(staged, findPlace(profile, unpack, session.path!, name), rewrite));
	return runs.length > 0 && Math.max(...runs.map(([, staged]) => lastActiveAt(staged))) > lastActiveAt(files.get('transcript.jsonl')!);
}

/** A run that went on at both ends is kept beside the one here, and is new only until then. */
function hasNewTurns(staged: string, place: string, rewrite: Rewriter): boolean {
	const kind = statIfExists(place) ? compareTranscripts(place, staged, rewrite).kind : 'behind';
	return kind === 'behind' || (kind === 'diverged' && !statIfExists(otherVersionPath(place, staged)));
}

function createSessionRewriter({profile, manifest}: PlanContext, {packed, files}: Incoming, {id, project, cwd}: Target, session: Session | undefined): Rewriter {
	const projects = projectsFolder(profile.claudeDir);
	const folder = session && !session.isKept ? sessionFolder(session.path!) : path.join(projects, projectFolderName(cwd), id);
	const {path: packedProject, formerPaths} = manifest.projects[packed.project]!;
	const oldProjects = [...formerPaths, packedProject].map(names => fromPortablePath(names));
	const plans = id === packed.id ? [] : [...files.keys()].filter(name => name.startsWith('plans/')).map(name => name.slice('plans/'.length));
	const slugs = plans.map(name => parsePlanSlug(name));
	const inClaudeDir = (names: string[], to: string) => manifest.claudeDirs.map((root): Substitution => [fromPortablePath([...root, ...names]), to]);
	// Of two replacements for one path, the later wins.
	return createRewriter([
		...oldProjects.map((old): Substitution => [old, project]),
		[fromPortablePath(manifest.home), os.homedir()],
		...inClaudeDir([], profile.claudeDir),
		...oldProjects.flatMap(old => inClaudeDir(['projects', projectFolderName(old)], path.join(projects, projectFolderName(project)))),
		...packed.folders.flatMap(name => inClaudeDir(['projects', name, packed.id], folder)),
		...slugs.flatMap(slug => inClaudeDir(['plans', `${slug}.md`], path.join(plansFolder(profile.claudeDir), `${forkSlug(slug, id)}.md`))),
		[fromPortablePath(packedProject), project],
		[fromPortablePath(packed.cwd), cwd],
	], [
		[`"sessionId":"${packed.id}"`, `"sessionId":"${id}"`],
		...slugs.map((slug): Substitution => [`"slug":"${slug}"`, `"slug":"${forkSlug(slug, id)}"`]),
	]);
}

/** Whether `/cd` at the other end took the session to another project that is on this machine too, while the copy here is still where it began. */
function hasChangedProject(manifest: Manifest, {packed, files}: Incoming, session: Session | undefined): boolean {
	const beganIn = (transcript: string, places: string[]) => {
		const first = readFirstMessage(transcript)?.cwd;
		return first === undefined || places.some(place => isWithin(first, place));
	};

	const {path: project, formerPaths} = manifest.projects[packed.project]!;
	return session?.project !== undefined
		&& !beganIn(files.get('transcript.jsonl')!, [packed.cwd, project, ...formerPaths].map(names => fromPortablePath(names)))
		&& beganIn(session.path!, [session.project])
		&& isDirectory(guessProject(manifest, project));
}

/** The same place under this home if that exists, else the same path if that does. Failing both, where it would most likely be cloned. */
function guessProject({home}: Manifest, project: PortablePath): string {
	const original = fromPortablePath(project);
	const underHome = replaceRoot(original, fromPortablePath(home), os.homedir());
	const existing = [underHome, original].find(place => isDirectory(place));
	return realPath(existing ?? underHome ?? (path.isAbsolute(original) ? original : path.join(os.homedir(), baseName(original))));
}

/** Only its place is needed, so a transcript is read from its end until that names the directory of its folder. */
function findLocalSession(profile: Profile, id: string): Session | undefined {
	const readSummary = (transcript: string) => {
		const folder = path.basename(path.dirname(transcript));
		return summarizeTail(transcript, id, summary => summary.entries > 0 && projectFolderName(getDirectory(summary, folder) ?? '') === folder);
	};

	return readSession([profile], id, {readSummary});
}

function groupByOwner(files: Map<string, string>): Map<string, Map<string, string>> {
	const groups = new Map<string, Map<string, string>>();
	for (const [name, file] of files) {
		const owner = name.split('/', 2).join('/');
		getOrAdd(groups, owner, () => new Map<string, string>()).set(name.slice(owner.length + 1), file);
	}

	return groups;
}

/** An id in the shape of a random UUID, which is what Claude Code accepts. */
function deriveId(seed: string): string {
	return createHash('sha256').update(seed).digest('hex').replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}
