// Where Claude Code keeps transcripts, in today's layout and the older ones.
import fs from 'node:fs';
import path from 'node:path';
import {isMissing, describeError} from '../basics/errors.js';
import {listFolder, readFileId, readObject, statIfExists} from '../basics/files.js';
import {asText, type JsonObject} from '../basics/json.js';
import {childPath} from '../basics/paths.js';

/** `run` is a subagent's transcript, and `output` a tool's output saved beside a session. */
export type FileRole = 'session' | 'run' | 'output' | 'history';

/** Only the fields that we use. Holding a whole `fs.Stats`, with its four Dates, for each of thousands of files slows garbage collection. */
export type FileStats = Pick<fs.Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>;

export type FoundFile = {
	path: string;
	role: FileRole;
	/** Missing for the history file. Also missing for a run from an old release, which lies beside the sessions and names its session only in its records. */
	sessionId?: string;
	stats: FileStats;
};

export type Skipped = {path: string; reason: string};

export type FileListing = {files: FoundFile[]; skipped: Skipped[]};

// How many folders deep to look for runs. The deepest known place is `subagents/workflows/<id>/`.
const runDepthLimit = 3;

/** The folder in which Claude Code keeps a folder of transcripts for each project. */
export function projectsFolder(claudeDir: string): string {
	return path.join(claudeDir, 'projects');
}

/** Every transcript under a folder laid out like `projects/`, with its runs and saved output. */
export function listTranscripts(projects: string): FileListing {
	const listing: FileListing = {files: [], skipped: []};
	for (const folder of listProjectFolders(projects, listing)) {
		for (const id of listProject(folder, listing)) {
			listSessionFolder(childPath(folder, id), id, listing);
		}
	}

	return listing;
}

/** Unlike `listTranscripts`, it does not walk every session's own folder. */
export function listSessionTranscripts(projects: string): FoundFile[] {
	const listing: FileListing = {files: [], skipped: []};
	for (const folder of listProjectFolders(projects)) {
		for (const name of listFolder(folder)) {
			const id = sessionFolder(name);
			if (id !== name && isSessionId(id) && !id.startsWith('agent-')) {
				addFile(childPath(folder, name), 'session', id, listing);
			}
		}
	}

	return listing.files;
}

/** The folders under `projects/`. A symlink to a folder that is listed anyway is left out, so that its sessions do not appear twice. */
export function listProjectFolders(projects: string, listing?: FileListing): string[] {
	const entries = readFolder(projects, listing ?? {files: [], skipped: []}).filter(entry => !entry.isFile());
	const seen = new Set<string>();
	const linksLast = entries.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()));
	return linksLast.flatMap(entry => {
		const folder = childPath(projects, entry.name);
		const identity = readFileId(folder) ?? folder;
		const isNew = !seen.has(identity);
		seen.add(identity);
		return isNew ? folder : [];
	});
}

/** The transcripts with this id, without listing the rest. Ids are lower case, unless `--session-id` gave one from macOS's `uuidgen`. */
export function findTranscripts(projects: string, id: string): string[] {
	const spellings = isSessionId(id) ? [...new Set([id.toLowerCase(), id, id.toUpperCase()])] : [];
	return listFolder(projects).flatMap(folder => {
		const candidates = spellings.map(name => path.join(projects, folder, `${name}.jsonl`));
		return candidates.find(file => statIfExists(file)?.isFile()) ?? [];
	});
}

/** The subagent runs in a session's folder. */
export function listRuns(transcript: string): string[] {
	const listing: FileListing = {files: [], skipped: []};
	listRunFolder(path.join(sessionFolder(transcript), 'subagents'), '', listing, 0);
	return listing.files.map(file => file.path);
}

/** The `<id>/` folder beside a transcript. */
export function sessionFolder(transcript: string): string {
	return transcript.endsWith('.jsonl') ? transcript.slice(0, -'.jsonl'.length) : transcript;
}

export function runId(run: string): string {
	return path.basename(run, '.jsonl').replace(/^agent-/, '');
}

export function readRunMeta(run: string): JsonObject {
	return readObject(run.replace(/\.jsonl$/, '.meta.json')) ?? {};
}

export function readRunDetails(run: string): {agent?: string; description?: string; callId?: string} {
	const meta = readRunMeta(run);
	// A teammate's `agentType` is only the name that it was given.
	return {agent: asText(meta.customAgentType) ?? asText(meta.agentType), description: asText(meta.description), callId: asText(meta.toolUseId)};
}

/** An id becomes a file name and an argument, so it may not look like a path or a flag. */
export function isSessionId(text: string): boolean {
	return /^\w[\w-]*$/.test(text);
}

export function isFullId(text: string): boolean {
	return /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}

export function addFile(file: string, role: FileRole, sessionId: string | undefined, listing: FileListing): void {
	try {
		const stats = fs.statSync(file);
		if (stats.isFile()) {
			const {ino, size, mtimeMs, ctimeMs} = stats;
			listing.files.push({path: file, role, sessionId, stats: {ino, size, mtimeMs, ctimeMs}});
		} else {
			listing.skipped.push({path: file, reason: 'it is not a regular file'});
		}
	} catch (error) {
		addSkipped(file, error, listing);
	}
}

/** Adds the transcripts in one project's folder, and gives the ids of the sessions that have a folder of their own there. */
export function listProject(folder: string, listing: FileListing): string[] {
	const ids: string[] = [];
	for (const entry of readFolder(folder, listing)) {
		const file = childPath(folder, entry.name);
		const id = sessionFolder(entry.name);
		if (id === entry.name) {
			if (!entry.isFile() && id !== 'memory') {
				ids.push(id);
			}
		} else if (id.startsWith('agent-')) {
			addFile(file, 'run', undefined, listing);
		} else if (isSessionId(id)) {
			addFile(file, 'session', id, listing);
		} else {
			listing.skipped.push({path: file, reason: 'its name is not a session id'});
		}
	}

	return ids;
}

export function listSessionFolder(folder: string, id: string, listing: FileListing): void {
	for (const {name} of readFolder(folder, listing)) {
		if (name === 'subagents') {
			listRunFolder(childPath(folder, name), id, listing, 0);
		} else if (name === 'tool-results') {
			for (const output of readFolder(childPath(folder, name), listing).filter(entry => /\.(?:txt|json)$/.test(entry.name))) {
				addFile(childPath(childPath(folder, name), output.name), 'output', id, listing);
			}
		}
	}
}

function listRunFolder(folder: string, id: string, listing: FileListing, depth: number): void {
	for (const entry of readFolder(folder, listing)) {
		if (/^agent-.*\.jsonl$/.test(entry.name)) {
			addFile(childPath(folder, entry.name), 'run', id, listing);
		} else if (entry.isDirectory() && depth < runDepthLimit) {
			listRunFolder(childPath(folder, entry.name), id, listing, depth + 1);
		}
	}
}

function readFolder(folder: string, listing: FileListing): fs.Dirent[] {
	try {
		return fs.readdirSync(folder, {withFileTypes: true});
	} catch (error) {
		addSkipped(folder, error, listing);
		return [];
	}
}

// A file that has gone since its folder was listed is not reported, because Claude Code moves and deletes files at any time.
function addSkipped(file: string, error: unknown, listing: FileListing): void {
	if (!isMissing(error)) {
		listing.skipped.push({path: file, reason: describeError(error)});
	}
}
