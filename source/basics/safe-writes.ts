// Ways to write, link and copy a file such that a kill at any moment leaves the old file or the new one, and never a part.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {errorCode} from './errors.js';
import {makePrivateFolder, readBytes, syncFolder, withFile, type OpenFile} from './files.js';

type Chunk = string | Uint8Array;

const chunkBytes = 1024 * 1024;
const linkRefusalCodes = new Set<string | undefined>(['EXDEV', 'EPERM', 'ENOTSUP', 'EMLINK']);

/** How the name of a file that `writeNewFile` is still writing begins. */
export const temporaryPrefix = '.ccmuster-';

/** Replaces a file's text. Once this returns, a power cut cannot undo it. */
export function writeAtomically(file: string, content: string, mode = 0o600): void {
	replaceFile(file, temporary => fs.writeFileSync(temporary, content, {mode, flush: true}));
	syncFolder(path.dirname(file));
}

/** `make` writes the temporary file that then takes the file's place. */
export function replaceFile(file: string, make: (temporary: string) => void): void {
	withTemporary(file, temporary => {
		make(temporary);
		renameOver(temporary, file);
	});
}

/** Like `replaceFile`, but leaves alone a file that is there, even one that appeared a moment ago. Returns whether it placed the new one. */
export function placeNewFile(file: string, make: (temporary: string) => void): boolean {
	return withTemporary(file, temporary => {
		make(temporary);
		return claimName(temporary, file);
	});
}

/** Streams into a new file at a place that the user chose. If anything has that name, this throws EEXIST and replaces nothing. */
export async function writeNewFile(file: string, content: Iterable<Chunk> | AsyncIterable<Chunk>): Promise<void> {
	const folder = path.dirname(file);
	const temporary = path.join(folder, `${temporaryPrefix}${process.hrtime.bigint()}.${process.pid}.tmp`);
	const handle = await fs.promises.open(temporary, 'wx', 0o600);
	try {
		try {
			await fs.promises.writeFile(handle, content);
			await handle.sync();
		} finally {
			await handle.close();
		}

		if (!claimName(temporary, file)) {
			throw Object.assign(new Error('it already exists'), {code: 'EEXIST', syscall: 'link', path: file});
		}
	} finally {
		fs.rmSync(temporary, {force: true});
	}

	syncFolder(folder);
}

/** Whether anything has this name. Unlike `existsSync`, it counts a dangling symlink. */
export function isNameTaken(file: string): boolean {
	return fs.lstatSync(file, {throwIfNoEntry: false}) !== undefined;
}

/** A rename would replace a file of that name, while a hard link fails. The file systems of USB sticks have no hard links. */
function claimName(temporary: string, file: string): boolean {
	try {
		fs.linkSync(temporary, file);
	} catch {
		if (isNameTaken(file)) {
			return false;
		}

		fs.renameSync(temporary, file);
	}

	return true;
}

/** A rename that may replace a file. Windows refuses that for as long as another program, such as a virus scanner, has either open, so it tries for a second. */
export function renameOver(from: string, to: string, attempts = 20): void {
	try {
		fs.renameSync(from, to);
	} catch (error) {
		if (attempts === 1 || !['EPERM', 'EBUSY'].includes(errorCode(error) ?? '')) {
			throw error;
		}

		Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
		renameOver(from, to, attempts - 1);
	}
}

export function withTemporary<Result>(file: string, use: (temporary: string) => Result): Result {
	const temporary = `${file}.${process.pid}.tmp`;
	makePrivateFolder(path.dirname(file));
	fs.rmSync(temporary, {force: true});
	try {
		return use(temporary);
	} finally {
		fs.rmSync(temporary, {force: true});
	}
}

export function isTemporary(file: string): boolean {
	return /\.\d+\.tmp$/.test(file);
}

/** Removes those temporary files and folders whose writer, the pid in the name, is no longer running. */
export function removeAbandonedTemporaries(files: string[]): void {
	for (const file of files.filter(file => isTemporary(file))) {
		try {
			process.kill(Number(file.split('.').at(-2)), 0);
		} catch (error) {
			if (errorCode(error) !== 'EPERM') {
				fs.rmSync(file, {recursive: true, force: true});
			}
		}
	}
}

export function linkOrCopy(source: string, destination: string): void {
	if (!tryLink(source, destination)) {
		withFile(source, (descriptor, size) => withWritable(destination, 'wx', copy => copyBytes({descriptor, size}, [0, size], copy, 0)));
	}
}

/** Makes a hard link. Returns false where the file system cannot, as between two of them. */
export function tryLink(source: string, destination: string): boolean {
	try {
		fs.linkSync(fs.realpathSync(source), destination);
		return true;
	} catch (error) {
		if (linkRefusalCodes.has(errorCode(error))) {
			return false;
		}

		throw error;
	}
}

/** Copies a byte range to `offset` of another file, which is given the source's mtime. Returns the number of bytes. */
export function copyBytes(source: OpenFile, [from, to]: [number, number], descriptor: number, offset: number): number {
	const {atimeMs, mtimeMs} = fs.fstatSync(source.descriptor);
	let copied = 0;
	while (from + copied < to) {
		const chunk = readBytes(source.descriptor, from + copied, Math.min(chunkBytes, to - from - copied));
		if (chunk.length === 0) {
			break;
		}

		copied += fs.writeSync(descriptor, chunk, 0, chunk.length, offset + copied);
	}

	fs.futimesSync(descriptor, atimeMs / 1000, mtimeMs / 1000);
	return copied;
}

/** The file is flushed before it is closed. Otherwise a power cut could keep the rename or removal that follows, and lose the data. */
export function withWritable(file: string, flags: 'r+' | 'wx' | 'a', write: (descriptor: number) => void): void {
	const descriptor = fs.openSync(file, flags, 0o600);
	try {
		write(descriptor);
		fs.fsyncSync(descriptor);
	} finally {
		fs.closeSync(descriptor);
	}
}
