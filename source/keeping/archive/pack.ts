// Gathers the files of some sessions, and streams them as an archive.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {Readable} from 'node:stream';
import {pipeline} from 'node:stream/promises';
import zlib from 'node:zlib';
import tar from 'tar-stream';
import {UserError} from '../../basics/errors.js';
import {openFile, statIfExists} from '../../basics/files.js';
import {getOrAdd} from '../../basics/maps.js';
import {liveTranscripts} from '../../catalog/kept.js';
import {formerPaths, readMoves} from '../../catalog/moves.js';
import type {Session} from '../../catalog/session.js';
import {findTranscripts, sessionFolder} from '../../claude/layout.js';
import {autoMemoryFolder} from '../../claude/memory/memory-folders.js';
import {projectFolderName} from '../../claude/paths.js';
import {listOldRuns, listPlans, sessionStateFolders} from '../../claude/session-places.js';
import {readSettings} from '../../claude/state/settings.js';
import {refuseWindowsClaudeDir} from '../../claude/windows-directory.js';
import type {Profile} from '../../config/profile.js';
import {keptFileOfPart} from '../../fleet/pins/kept-files.js';
import {findProfile} from '../../fleet/status/fleet.js';
import {withCurrentName} from '../../fleet/status/labels.js';
import {mapFilesUnder} from '../files.js';
import {
	formatName, formatVersion, isAllowedEntry, isWithinLimits, limitsInWords, manifestLimits, manifestName, toPortablePath, type Manifest, type PackedSession,
} from './manifest.js';

export type PackPlan = {
	manifest: Manifest;
	/** The file on this machine for each entry. */
	sources: Map<string, string>;
	/** The auto memories that it takes. */
	memoryFolders: string[];
	/** Files of a kind, or with a name, that `unpack` would refuse. */
	leftOut: string[];
};

type Entry = [name: string, file: string];

// Transcripts repeat themselves so much that the quickest level comes close to the default.
const compressionLevel = 1;

/** Every session must have a transcript and a directory. */
export function planPack(profiles: Profile[], sessions: Session[], {withMemory}: {withMemory: boolean}): PackPlan {
	const projects = [...new Map(sessions.map(session => [session.project!, findProfile(profiles, session)]))];
	for (const [, {claudeDir}] of projects) {
		refuseWindowsClaudeDir(claudeDir, 'the archive would name WSL’s paths, and its sessions name Windows’');
	}

	const oldRuns = new Map<string, ReturnType<typeof listOldRuns>>();
	const memoryFolders = withMemory ? projects.map(([project, {claudeDir}]) => autoMemoryFolder(claudeDir, project, readSettings(claudeDir, project))) : [];
	const entries = [
		...sessions.flatMap(session => listSessionEntries(findProfile(profiles, session), session, oldRuns)),
		...memoryFolders.flatMap((folder, index) => entriesUnder(`memory/${index}`, folder)),
	];
	const sources = new Map(entries.filter(([name]) => isAllowedEntry(name)));
	const manifest: Manifest = {
		format: formatName,
		version: formatVersion,
		host: os.hostname(),
		home: toPortablePath(os.homedir()),
		claudeDirs: [...new Set(projects.flatMap(([, {claudeDir, spelling}]) => [claudeDir, spelling]))].map(directory => toPortablePath(directory)),
		projects: projects.map(([project, profile]) => ({
			path: toPortablePath(project),
			formerPaths: formerPaths(readMoves(profile), project).map(former => toPortablePath(former)),
		})),
		sessions: sessions.map(session => toPackedSession(findProfile(profiles, session), session, projects.findIndex(([project]) => project === session.project))),
		files: [...sources].map(([name, file]) => ({name, size: statIfExists(file)?.size ?? 0})),
	};
	if (!isWithinLimits(manifest.files)) {
		throw new UserError(`These sessions are over an archive’s limit of ${limitsInWords}.`, 'Pack them into several archives.');
	}

	const isLock = (name: string) => name.endsWith('.lock');
	return {manifest, sources, memoryFolders, leftOut: entries.filter(([name]) => !sources.has(name) && !isLock(name)).map(([, file]) => file)};
}

/** The archive's bytes. The stream fails, and so never ends as a valid archive, if a file cannot be read. */
export async function * streamArchive(plan: PackPlan): AsyncGenerator<Buffer> {
	const archive = tar.pack();
	const gzip = zlib.createGzip({level: compressionLevel, chunkSize: 256 * 1024});
	Promise.all([pipeline(archive, gzip), addEntries(archive, plan)]).catch((error: unknown) => gzip.destroy(error as Error));
	yield * gzip as AsyncIterable<Buffer>;
}

async function addEntries(archive: tar.Pack, {manifest, sources}: PackPlan): Promise<void> {
	archive.entry({name: manifestName, mode: 0o600}, `${JSON.stringify(manifest, undefined, '\t')}\n`);
	for (const {name, size} of manifest.files) {
		const file = sources.get(name)!;
		const {descriptor, size: sizeNow} = openFile(file);
		const {mtime} = fs.fstatSync(descriptor);
		fs.closeSync(descriptor);
		// An open session's transcript may have grown, and is packed as far as it was listed.
		if (sizeNow < size || (sizeNow > size && !name.endsWith('.jsonl'))) {
			throw new UserError(`${file} changed while it was being packed.`, 'Run this again, or close its session first.');
		}

		const content = size === 0 ? Readable.from([]) : fs.createReadStream(file, {end: size - 1, highWaterMark: 256 * 1024});
		await pipeline(content, archive.entry({name, size, mtime, mode: 0o600}));
	}

	archive.finalize();
}

function listSessionEntries(profile: Profile, {id, path: transcript}: Session, oldRuns: Map<string, ReturnType<typeof listOldRuns>>): Entry[] {
	const {claudeDir, keptDir} = profile;
	const root = `sessions/${id}`;
	const live = liveTranscripts(claudeDir, id);
	// Of two entries with one name the later is packed, so the folder of the transcript that is read comes last.
	const copies = [...findTranscripts(keptDir, id), ...live, transcript!];
	const runs = live.map(copy => path.dirname(copy)).flatMap(folder => getOrAdd(oldRuns, folder, () => listOldRuns(folder)).get(id) ?? []);
	return [
		[`${root}/transcript.jsonl`, transcript!],
		...[...new Set(copies.reverse())].reverse().flatMap(copy => entriesUnder(`${root}/folder`, sessionFolder(copy))),
		...runs.map((run): Entry => [`${root}/runs/${path.basename(run)}`, run]),
		...listPlans(claudeDir, transcript!).map((plan): Entry => [`${root}/plans/${path.basename(plan)}`, plan]),
		...Object.entries(sessionStateFolders(claudeDir, id)).flatMap(([kind, folder]) => entriesUnder(`${root}/${kind}`, folder)),
	];
}

function entriesUnder(root: string, folder: string): Entry[] {
	return [...mapFilesUnder(folder)]
		.filter(([, file]) => keptFileOfPart(file) === undefined)
		.map(([name, file]) => [[root, ...name.split(path.sep)].join('/'), file]);
}

function toPackedSession(profile: Profile, session: Session, project: number): PackedSession {
	const {name, title, isRenamed} = withCurrentName(profile, session);
	const directories = [session.cwd!, ...formerPaths(readMoves(profile), session.cwd!), ...session.cwds];
	return {
		id: session.id,
		title: title.slice(0, manifestLimits.nameLength),
		project,
		cwd: toPortablePath(session.cwd!),
		folders: [...new Set([path.basename(path.dirname(session.path!)), ...directories.map(directory => projectFolderName(directory))])].slice(0, manifestLimits.folders),
		recordedName: session.name?.slice(0, manifestLimits.nameLength),
		ourName: isRenamed ? name : undefined,
	};
}
