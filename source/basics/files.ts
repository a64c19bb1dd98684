import fs from 'node:fs';
import path from 'node:path';
import {attempt, errorCode} from './errors.js';
import {parseObject, type JsonObject} from './json.js';

export type OpenFile = {descriptor: number; size: number};

const defaultLimitBytes = 16 * 1024 * 1024;

// What Windows, some network file systems and a folder without read permission answer. The file is written all the same.
const cannotSyncFolders = new Set(['EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP', 'EACCES']);

/** Opens a regular file for reading. A plain open would wait for ever on a FIFO. */
export function openFile(file: string): OpenFile {
	const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
	const stats = fs.fstatSync(descriptor);
	if (!stats.isFile()) {
		fs.closeSync(descriptor);
		throw Object.assign(new Error('it is not a regular file'), {syscall: 'open', path: file});
	}

	return {descriptor, size: stats.size};
}

export function withFile<Result>(file: string, use: (descriptor: number, size: number) => Result): Result {
	const {descriptor, size} = openFile(file);
	try {
		return use(descriptor, size);
	} finally {
		fs.closeSync(descriptor);
	}
}

export function readBytes(descriptor: number, start: number, length: number): Buffer {
	const buffer = Buffer.allocUnsafe(length);
	return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, length, start));
}

/** Reads a small file's text, without its BOM. `describeError` can explain whatever this throws. */
export function readText(file: string, limitBytes = defaultLimitBytes): string {
	return withFile(file, (descriptor, size) => {
		if (size > limitBytes) {
			throw new Error(`it is larger than ${Math.round(limitBytes / 1024 / 1024)} MiB`);
		}

		return new TextDecoder().decode(readBytes(descriptor, 0, size));
	});
}

/** Reads a small JSON file. Returns undefined if it is missing, damaged or not an object. */
export function readObject(file: string): JsonObject | undefined {
	try {
		return parseObject(readText(file));
	} catch {
		return undefined;
	}
}

/** The names in a folder, or none if it cannot be listed. */
export function listFolder(folder: string): string[] {
	try {
		return fs.readdirSync(folder);
	} catch {
		return [];
	}
}

/** The paths of what a folder holds. `isWanted` is given each name. */
export function listPaths(folder: string, isWanted: (name: string) => boolean = () => true): string[] {
	return listFolder(folder).filter(name => isWanted(name)).map(name => path.join(folder, name));
}

/** Follows symlinks. Returns undefined if the path cannot be reached, for whatever reason. */
export function statIfExists(file: string): fs.Stats | undefined {
	try {
		return fs.statSync(file, {throwIfNoEntry: false});
	} catch {
		return undefined;
	}
}

/** Whether an absolute path leads to a directory. A path that was recorded on another system may be relative here, and then does not. */
export function isDirectory(directory: string | undefined): boolean {
	return directory !== undefined && path.isAbsolute(directory) && (statIfExists(directory)?.isDirectory() ?? false);
}

/** Resolves the symlinks in as much of the path as exists, so that the result is the same before and after the file is created. */
export function realPath(file: string): string {
	const absolute = path.resolve(file);
	try {
		return fs.realpathSync.native(absolute);
	} catch {
		const parent = path.dirname(absolute);
		return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
	}
}

/** Creates a folder and its parents, for the user alone. Node's `recursive` option is not used, because it reports a read-only file system as ENOENT. */
export function makePrivateFolder(folder: string): void {
	if (fs.existsSync(folder)) {
		return;
	}

	makePrivateFolder(path.dirname(folder));
	try {
		fs.mkdirSync(folder, {mode: 0o700});
	} catch (error) {
		if (errorCode(error) !== 'EEXIST') {
			throw error;
		}
	}

	syncFolder(path.dirname(folder));
}

/** Tells one file from every other, under any of its names. Windows' file ids have 64 bits, which a number would round. */
export function readFileId(file: string): string | undefined {
	const stats = attempt(() => fs.statSync(file, {bigint: true, throwIfNoEntry: false}));
	return stats && `${stats.dev}:${stats.ino}`;
}

/** Flushes a folder's list of names to the disk. Until then, a power cut can undo the creation or renaming of a file in it. */
export function syncFolder(folder: string): void {
	let descriptor: number | undefined;
	try {
		descriptor = fs.openSync(folder, 'r');
		fs.fsyncSync(descriptor);
	} catch (error) {
		if (!cannotSyncFolders.has(errorCode(error) ?? '')) {
			throw error;
		}
	} finally {
		if (descriptor !== undefined) {
			fs.closeSync(descriptor);
		}
	}
}
