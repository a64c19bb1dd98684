// What git knows of some files. `git status` and `git diff` would run the filters that a repository's config names, so contents are compared here, by hash.
import {createHash} from 'node:crypto';
import path from 'node:path';
import {readBytes, statIfExists, withFile} from '../basics/files.js';
import {second} from '../basics/time.js';
import {readMarkdown} from '../claude/memory/markdown.js';
import {runGit, runGitSync} from '../platform/git.js';

export type GitState = {isTracked: boolean; isIgnored: boolean; isCommitted: boolean};

type GitStates = {states: Map<string, GitState>} | {failure: string};

/** The last thing that happened to a path that is no longer tracked. Paths are relative to the checkout's root, with `/`, which also ends a folder's. */
export type Removal = {at: number; renamedTo?: string};

export type FileHistory = {
	/** Newest first. */
	removals: Map<string, Removal>;
	/** The number of the commit that removed each of those paths. Its time would not do, since a rebase gives many commits the same one. */
	removedIn: Map<string, number>;
	/** The paths that are still there. It is absent when the history was too long to read to its start. */
	tracked?: Set<string>;
};

const commitLimit = 5000;

/** `files` are real paths inside the checkout, below `folders`. They need not exist. */
export async function readGitStates(root: string, folders: string[], files: string[]): Promise<GitStates> {
	const relative = (file: string) => path.relative(root, file).replaceAll(path.sep, '/');
	const pathspecs = folders.map(folder => `./${relative(folder)}`);
	const [tracked, committed, ignored] = await Promise.all([
		readRows(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...pathspecs]),
		// This fails before the first commit, when indeed nothing is committed.
		readRows(root, ['--literal-pathspecs', 'ls-tree', '-r', '-z', 'HEAD', '--', ...pathspecs]),
		readRows(root, ['check-ignore', '-z', '--stdin', '--no-index'], files.map(file => `./${relative(file)}\0`).join('')),
	]);
	// For check-ignore, 1 means that nothing is ignored.
	const failure = tracked.failure ?? (ignored.exitCode === 1 ? undefined : ignored.failure);
	if (failure !== undefined) {
		return {failure};
	}

	const hashes = new Map(committed.rows.map(row => [row.slice(row.indexOf('\t') + 1), row.split(/\s/)[2]]));
	const [trackedFiles, ignoredFiles] = [new Set(tracked.rows), new Set(ignored.rows)];
	return {
		states: new Map(files.map(file => [file, {
			isTracked: trackedFiles.has(relative(file)),
			isIgnored: ignoredFiles.has(`./${relative(file)}`),
			isCommitted: hashes.has(relative(file)) && isBlob(file, hashes.get(relative(file))!),
		}])),
	};
}

/** Which files the current branch has deleted or renamed. Nothing if git cannot tell. */
export async function readFileHistory(root: string): Promise<FileHistory | undefined> {
	const log = async (renames: string) => readRows(root, [
		'log', `--max-count=${commitLimit}`, '--format=%ct', '--name-status', '-z', '--root', renames, '--no-ext-diff', '--no-textconv',
	]);
	// To see that a file was edited as it moved, git needs its old content, which a partial clone lacks. Exact renames need only hashes.
	const first = await log('--find-renames');
	const {rows, failure} = first.failure === undefined ? first : await log('--find-renames=100%');
	return failure === undefined ? parseFileHistory(rows) : undefined;
}

/** The texts of the files in a worktree's folder, as of the last commit that it shares with the main checkout. None if git cannot tell. */
export function readMergeBaseFiles(folder: string): Map<string, string> {
	// Searching finds memories synchronously. Neither command reads more history than the two branches have apart.
	const commit = runGitSync(folder, ['merge-base', 'HEAD', 'main-worktree/HEAD']).trim();
	const plainOutput = ['--no-color', '--no-line-number', '--no-column', '--no-full-name', '--no-textconv', '--no-recurse-submodules'];
	const output = commit && runGitSync(folder, ['grep', '-z', '-I', ...plainOutput, '-e', '', commit, '--']);
	const texts = new Map<string, string>();
	// Each line of each file is printed as `<commit>:<path>\0<line>`.
	for (const [, name, row] of output.matchAll(/[\da-f]+:([^\0]+)\0\uFEFF?([^\n]*\n)/g)) {
		const file = path.join(folder, name!);
		texts.set(file, (texts.get(file) ?? '') + row!);
	}

	return texts;
}

/** A value that changes whenever HEAD moves, taken from its reflog without running git. In a worktree, `.git` is a file that names the real folder. */
export function readHeadStamp(root: string): string | undefined {
	const dotGit = path.join(root, '.git');
	const linked = statIfExists(dotGit)?.isFile() ? /^gitdir: (.+)$/m.exec(readMarkdown(dotGit).text)?.[1] : undefined;
	const reflog = statIfExists(path.resolve(root, linked ?? dotGit, 'logs', 'HEAD'));
	return reflog && `${reflog.size} ${reflog.mtimeMs}`;
}

/** Newest first, each commit's time is followed by its files: `D`, `a.ts`, or `R90`, `old.ts`, `new.ts`. */
function parseFileHistory(fields: string[]): FileHistory {
	const removals = new Map<string, Removal>();
	const tracked = new Set<string>();
	const filledFolders = new Set<string>();
	const removedIn = new Map<string, number>();
	const isKnown = (file: string) => removals.has(file) || tracked.has(file);
	let [at, commits] = [0, 0];
	for (let position = 0; position < fields.length;) {
		const status = fields[position++]!.trim();
		if (/^\d/.test(status)) {
			at = Number(status) * second;
			commits++;
			continue;
		}

		const file = fields[position++]!;
		const renamedTo = status.startsWith('R') ? fields[position++] : undefined;
		const added = status === 'A' ? file : renamedTo;
		if ((status === 'D' || renamedTo !== undefined) && !isKnown(file)) {
			removals.set(file, {at, renamedTo});
			removedIn.set(file, commits);
		}

		if (added !== undefined && !isKnown(added)) {
			tracked.add(added);
			filledFolders.add(`${commits} ${path.posix.dirname(added)}`);
		}
	}

	// A file that gave way to a folder in one commit, as `mail.rs` to `mail/`, has been renamed.
	for (const [file, removal] of removals) {
		const {dir, name} = path.posix.parse(file);
		const folder = path.posix.join(dir, name);
		removal.renamedTo ??= folder !== file && filledFolders.has(`${removedIn.get(file)!} ${folder}`) ? `${folder}/` : undefined;
	}

	return {removals, removedIn, tracked: commits < commitLimit ? tracked : undefined};
}

/** For a command that is given `-z`. */
async function readRows(root: string, args: string[], input?: string): Promise<{rows: string[]; exitCode?: number; failure?: string}> {
	const {stdout, ...outcome} = await runGit(root, args, input);
	return {rows: stdout.split('\0').filter(Boolean), ...outcome};
}

/** The hashes that git may have given a content: with SHA-1 or SHA-256, and as it is or with LF endings. */
function blobHashes(bytes: Buffer): string[] {
	const contents = [bytes, Buffer.from(bytes.toString().replaceAll('\r\n', '\n'))];
	return contents.flatMap(content => ['sha1', 'sha256'].map(algorithm => createHash(algorithm).update(`blob ${content.length}\0`).update(content).digest('hex')));
}

function isBlob(file: string, hash: string): boolean {
	try {
		return blobHashes(withFile(file, (descriptor, size) => readBytes(descriptor, 0, size))).includes(hash);
	} catch {
		return false;
	}
}
