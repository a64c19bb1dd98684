// How Claude Code names a project's folder, and which project a directory belongs to.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {readText, realPath, statIfExists} from '../basics/files.js';
import {toLocalPath, toWindowsPath} from '../platform/wsl.js';

const folderNameLimit = 200;

/** The folder under `projects/` for a directory. It cannot be decoded: `a-b`, `a_b` and `a/b` share one. */
export function projectFolderName(directory: string): string {
	const name = directory.replaceAll(/[^a-zA-Z\d]/g, '-');
	if (name.length <= folderNameLimit) {
		return name;
	}

	let hash = 0;
	for (let index = 0; index < directory.length; index++) {
		hash = Math.imul((hash * 31) + directory.charCodeAt(index), 1);
	}

	return `${name.slice(0, folderNameLimit)}-${Math.abs(hash).toString(36)}`;
}

/** Whether `folder` is the name that Claude Code gives to `directory`. Long names are compared without their hash, which has differed between releases. */
export function encodesTo(directory: string, folder: string): boolean {
	const prefix = (name: string) => name.slice(0, folderNameLimit).toLowerCase();
	return [directory, directory.normalize('NFC'), directory.normalize('NFD')].some(form => prefix(projectFolderName(form)) === prefix(folder));
}

export function isWindowsPath(file: string): boolean {
	return /^(?:[a-z]:[\\/]|\\\\)/i.test(file);
}

/** A path in a form that is only for comparing: accents are composed, and a path on a Windows drive has lower case and forward slashes. */
export function comparablePath(file: string): string {
	const composed = (toWindowsPath(file) ?? file).normalize('NFC');
	return isWindowsPath(composed) ? composed.toLowerCase().replaceAll('\\', '/') : composed;
}

/** A file's path relative to a directory, if it is inside that. Both may have been recorded on Windows. */
export function pathInside(file: string, directory: string | undefined): string | undefined {
	const [local, start] = [toLocalPath(file), directory && toLocalPath(directory)];
	// Windows ignores case, and an editor records `c:\` where a terminal records `C:\`.
	const begins = start !== undefined && (isWindowsPath(file) ? local.toLowerCase().startsWith(start.toLowerCase()) : local.startsWith(start));
	const rest = begins ? local.slice(start.length) : '';
	return /^[\\/]./.test(rest) ? rest.slice(1) : undefined;
}

/** Where a path is if `from`, or the folder that it lies in, becomes `to`. Nothing for any other path. Either side may be a Windows path. */
export function replaceRoot(file: string, from: string, to: string): string | undefined {
	const split = (text: string) => text.split(isWindowsPath(text) ? /[\\/]/ : '/').filter((name, index) => index === 0 || name !== '');
	return isWithin(file, from) ? (isWindowsPath(to) ? path.win32 : path.posix).join(to, ...split(file).slice(split(from).length)) : undefined;
}

/** Whether a path is `folder` or lies in it. Both may have been recorded on Windows. */
export function isWithin(file: string, folder: string): boolean {
	return `${comparablePath(file)}/`.startsWith(comparablePath(folder).replace(/\/?$/, '/'));
}

/** The last part of a path that may have been recorded on Windows. */
export function baseName(file: string): string {
	return (isWindowsPath(file) ? path.win32 : path.posix).basename(file) || file;
}

type Checkout = {
	/** The top of the working copy that holds the directory. */
	root: string;
	/** The top of the main checkout. It differs from `root` only in a linked worktree. */
	mainRoot: string;
};

/** The git checkout that holds a directory. It reads `.git` itself, because running git for every directory would cost more than the rest of a search. */
export function findCheckout(directory: string): Checkout | undefined {
	for (let root = directory; ; root = path.dirname(root)) {
		const stats = statIfExists(path.join(root, '.git'));
		if (stats) {
			return {root, mainRoot: (stats.isFile() ? readMainRoot(root) : undefined) ?? root};
		}

		if (root === path.dirname(root)) {
			return undefined;
		}
	}
}

/** The project of a directory: the main checkout's git root, or else the directory itself. Subfolders and worktrees, even removed ones, belong to that root. */
export function findProjectRoot(directory: string): string {
	const outsideWorktree = directory.replace(/[\\/]\.claude[\\/]worktrees[\\/].*$/s, '');
	if (!path.isAbsolute(outsideWorktree) || !fs.existsSync(outsideWorktree)) {
		return findProjectOfRemoved(outsideWorktree);
	}

	const real = realPath(outsideWorktree);
	return findCheckout(real)?.mainRoot ?? real;
}

/** Whether a real path is `/` or the home directory. A home may be a repository of dotfiles, and must not count as the project of everything under it. */
export function isHomeOrRoot(directory: string): boolean {
	return directory === path.parse(directory).root || directory === realPath(os.homedir());
}

// A removed worktree has no `.git` file left to read, so it is recognised by the usual layouts: `repo/.worktrees/x` and `repo.worktrees/x`.
function findProjectOfRemoved(directory: string): string {
	const isProject = (root: string | undefined): root is string => root !== undefined && !isHomeOrRoot(realPath(root));
	const worktreeOwner = /^(.+?)[\\/]?\.worktrees[\\/]/s.exec(directory)?.[1];
	const place = isProject(worktreeOwner) ? worktreeOwner : directory;
	const root = path.isAbsolute(place) ? findCheckout(place)?.mainRoot : undefined;
	return isProject(root) ? realPath(root) : place;
}

function readMainRoot(worktree: string): string | undefined {
	try {
		const gitDirectory = /^gitdir: (.+)$/m.exec(readText(path.join(worktree, '.git')))?.[1] ?? '';
		const [, mainRoot] = /^(.+)[\\/]\.git[\\/]worktrees[\\/][^\\/]+$/.exec(path.resolve(worktree, toLocalPath(gitDirectory.trim()))) ?? [];
		return mainRoot && realPath(mainRoot);
	} catch {
		return undefined;
	}
}
