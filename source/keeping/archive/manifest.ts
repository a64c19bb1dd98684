// The format of an archive: a gzipped tar whose first entry, `manifest.json`, lists all the others.
// Paths in the manifest are lists of names, and entry names are valid on every system, so an archive can go between Windows and the others.
import {z} from 'zod';
import {UserError} from '../../basics/errors.js';
import {isSessionId} from '../../claude/layout.js';
import {isWindowsPath} from '../../claude/paths.js';

export const manifestName = 'manifest.json';
export const formatName = 'ccmuster-sessions';
export const formatVersion = 1;

export const limits = {bytes: 16 * (2 ** 30), files: 200_000, manifestBytes: 48 * (2 ** 20)};
export const limitsInWords = '16 GiB of content in 200,000 files';

// What may follow `sessions/<id>/`, by its first part. `folder` is the `<id>/` folder beside the transcript, and `runs` are those of old releases.
const sessionEntries: Record<string, RegExp> = {
	'transcript.jsonl': /^$/,
	folder: /^(?:(?:subagents|tool-results|workflows)(?:\/[^./][^/]*)+|custom-title\.json|archived\.json)$/,
	runs: /^agent-[^/]+\.jsonl$/,
	tasks: /^(?:\d+\.json|\.highwatermark)$/,
	'team-tasks': /^(?:\d+\.json|\.highwatermark)$/,
	plans: /^\w[\w.-]*\.md$/,
	'file-history': /^\w[\w@.-]*$/,
};

/** The first name is the root: empty for `/`, or a drive such as `C:`. A Windows share begins with two empty names. */
const portablePath = z.array(z.string().max(1024).refine(name => name !== '.' && name !== '..' && !/[\0/]/.test(name))).min(1).max(200);

/** `pack` cuts a session's fields to these, or `unpack` would refuse the archive. */
export const manifestLimits = {nameLength: 1000, folders: 200};

const manifestSchema = z.object({
	format: z.literal(formatName),
	version: z.literal(formatVersion),
	host: z.string().max(255),
	home: portablePath,
	/** The Claude directories, each as the user spelt it and as its real path. */
	claudeDirs: z.array(portablePath).max(100),
	/** `formerPaths` are where it was before a `move`. */
	projects: z.array(z.object({path: portablePath, formerPaths: z.array(portablePath).max(100)})),
	sessions: z.array(z.object({
		// In a project's folder, `memory` and `agent-…` are not sessions.
		id: z.string().max(100).refine(id => isSessionId(id) && isPortableName(id) && !/^(?:memory$|agent-)/i.test(id)),
		title: z.string().max(manifestLimits.nameLength),
		/** An index into `projects`. */
		project: z.int().nonnegative(),
		cwd: portablePath,
		/** The folders under `projects/` that it has been in. Its transcript names its saved output by them. */
		folders: z.array(z.string().max(255)).max(manifestLimits.folders),
		/** The name in its transcript, and one given with `ccmuster rename` that Claude Code has not been told yet. */
		recordedName: z.string().max(manifestLimits.nameLength).optional(),
		ourName: z.string().max(200).optional(),
	})),
	files: z.array(z.object({name: z.string().max(1024), size: z.int().nonnegative()})),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type PackedSession = Manifest['sessions'][number];
export type PortablePath = z.infer<typeof portablePath>;

export function toPortablePath(file: string): PortablePath {
	const names = file.split(isWindowsPath(file) ? /[\\/]/ : '/');
	return names.length > 1 && names.at(-1) === '' ? names.slice(0, -1) : names;
}

/** The path as it was spelt on the machine that packed it. */
export function fromPortablePath(names: PortablePath): string {
	const separator = /^[a-z]:$/i.test(names[0]!) || (names[0] === '' && names[1] === '') ? '\\' : '/';
	return names.length === 1 ? names[0]! + separator : names.join(separator);
}

/** Whether `pack` may write an entry of this name, and `unpack` may take it. Settings, hooks and whatever leads out of a folder are not among them. */
export function isAllowedEntry(name: string): boolean {
	const parts = name.split('/');
	const [area, , kind = '', ...rest] = parts;
	if (!parts.every(part => isPortableName(part))) {
		return false;
	}

	return area === 'memory'
		? name.endsWith('.md') && parts.length > 2 && !parts.some(part => part.startsWith('.'))
		: area === 'sessions' && Object.hasOwn(sessionEntries, kind) && sessionEntries[kind]!.test(rest.join('/'));
}

export function isWithinLimits(files: Manifest['files']): boolean {
	return files.length <= limits.files && totalBytes(files) <= limits.bytes;
}

export function totalBytes(files: Manifest['files']): number {
	return files.reduce((sum, {size}) => sum + size, 0);
}

/** Throws an error whose message fits after "It was refused:". */
export function parseManifest(value: Record<string, unknown> | undefined): Manifest {
	if (value?.format !== formatName) {
		throw new Error('`ccmuster pack` did not write it');
	}

	if (typeof value.version === 'number' && value.version > formatVersion) {
		throw new UserError(`A newer ccmuster wrote this archive (format ${value.version}).`, 'Upgrade ccmuster here.');
	}

	const {data: manifest, error} = manifestSchema.safeParse(value);
	if (!manifest) {
		throw new Error(`its manifest is damaged at “${error.issues[0]!.path.join('.')}”`);
	}

	checkContents(manifest);
	return manifest;
}

function checkContents({files, sessions, projects}: Manifest): void {
	if (!isWithinLimits(files)) {
		throw new Error(`it is over the limit of ${limitsInWords}`);
	}

	const owners = new Set([...sessions.map(({id}) => `sessions/${id}`), ...projects.map((_, index) => `memory/${index}`)]);
	const stranger = files.find(({name}) => !isAllowedEntry(name) || !owners.has(name.split('/', 2).join('/')));
	if (stranger) {
		throw new Error(`it holds “${stranger.name}”, which is not a file of a session or a note`);
	}

	const names = new Set(files.map(({name}) => name));
	const isFolderToo = (name: string) => name.split('/').some((_, index, parts) => names.has(parts.slice(0, index).join('/')));
	const isComplete = sessions.every(({id, project}) => names.has(`sessions/${id}/transcript.jsonl`) && project < projects.length);
	const ids = new Set(sessions.map(({id}) => id.toLowerCase()));
	if (!isComplete || names.size < files.length || ids.size < sessions.length || files.some(({name}) => isFolderToo(name))) {
		throw new Error('its manifest contradicts itself');
	}
}

/** Windows is the strictest: it has reserved characters and device names, and drops a final dot or space. That rule also excludes `..`. */
function isPortableName(name: string): boolean {
	return /^[^\p{Cc}"*/:<>?\\|]+$/u.test(name) && Buffer.byteLength(name) <= 220 && !/[ .]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i.test(name);
}
