// Keeping one file that the sweep will delete: as a hard link, as a copy, or joined to an earlier file of the same name.
// Nothing is locked. A write is a rename, or puts bytes where any other writer would put the same ones, so a kill loses nothing.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {errorCode} from '../../basics/errors.js';
import {listFolder, makePrivateFolder, readBytes, statIfExists, withFile} from '../../basics/files.js';
import {beginsWith, compareKept, hasSameSizeAndTime, isSameFile, findOverlap, withFiles, type OpenFile} from '../../catalog/overlap.js';

const chunkBytes = 1024 * 1024;
const linkRefusalCodes = new Set<string | undefined>(['EXDEV', 'EPERM', 'ENOTSUP', 'EMLINK']);

/** A link, or a copy from another file system that needs nothing. This is the usual case, and takes two stats. */
export function isUpToDate(source: string, kept: string): boolean {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	return isSameFile(keptStats, sourceStats) || (keptStats !== undefined && sourceStats !== undefined && keptStats.dev !== sourceStats.dev && hasSameSizeAndTime(keptStats, sourceStats));
}

/** Makes the kept file hold all of the source, and all that it held before. */
export function keepFile(source: string, kept: string): void {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (!sourceStats || isSameFile(keptStats, sourceStats)) {
		return;
	}

	if (!keptStats || (!isAppendOnly(kept) && !hasSameSizeAndTime(keptStats, sourceStats))) {
		replaceFile(kept, temporary => linkOrCopy(source, temporary));
	} else if (isAppendOnly(kept) && !(mayRelink(keptStats, sourceStats) && tryRelink(source, kept)) && !hasSameSizeAndTime(keptStats, sourceStats)) {
		appendMissing(source, kept);
	}
}

/**
Gives the source a second name beside the kept file, where that is not itself a link to it.
This takes no space, and sees what is written between our last look and the sweep.
*/
export function linkAsPart(source: string, kept: string): void {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (keptStats && keptStats.dev === sourceStats?.dev && !isSameFile(keptStats, sourceStats) && isAppendOnly(kept) && !statIfExists(partPath(kept, sourceStats))) {
		tryLink(source, partPath(kept, sourceStats));
	}
}

/** The kept file that a part belongs to. Nothing for any other file. */
export function keptFileOfPart(file: string): string | undefined {
	return /^(.+)\.\d+\.part$/s.exec(file)?.[1];
}

export function isTemporary(file: string): boolean {
	return /\.\d+\.tmp$/.test(file);
}

/** Removes the temporary files among these whose writers were killed. */
export function removeAbandonedTemporaries(files: string[]): void {
	for (const file of files.filter(file => isTemporary(file))) {
		try {
			process.kill(Number(file.split('.').at(-2)), 0);
		} catch (error) {
			if (errorCode(error) !== 'EPERM') {
				fs.rmSync(file, {force: true});
			}
		}
	}
}

/** Never replaces a file. The mtime is made fresh, or the next sweep would take it again. */
export function putFileBack(kept: string, destination: string): void {
	const siblings = listFolder(path.dirname(destination)).map(name => path.join(path.dirname(destination), name));
	removeAbandonedTemporaries(siblings.filter(file => file.startsWith(`${destination}.`)));
	withTemporary(destination, temporary => {
		linkOrCopy(kept, temporary);
		fs.utimesSync(temporary, new Date(), new Date());
		try {
			fs.linkSync(temporary, destination);
		} catch (error) {
			if (errorCode(error) !== 'EEXIST') {
				throw error;
			}
		}
	});
}

/** Transcripts and saved output are text that only grows. The rest, such as a title, is rewritten, and the newest is right. */
export function isAppendOnly(file: string): boolean {
	return /(?:\.jsonl|\/tool-results\/[^/]+\.(?:txt|json))$/.test(file);
}

function partPath(kept: string, {ino}: fs.Stats): string {
	return `${kept}.${ino}.part`;
}

// Making a link wakes whoever watches the transcript, so it is not tried at every look, nor moved between two equal files.
function mayRelink(kept: fs.Stats, source: fs.Stats): boolean {
	return kept.dev === source.dev && (source.size > kept.size || (source.size === kept.size && kept.nlink === 1));
}

/** Makes the kept file a link again, if the source has all of it. */
function tryRelink(source: string, kept: string): boolean {
	return !compareKept(kept, source).hasMore && withTemporary(kept, temporary => {
		const isSuperset = tryLink(source, temporary) && beginsWith(temporary, kept);
		if (isSuperset) {
			fs.renameSync(temporary, kept);
			fs.rmSync(partPath(kept, fs.statSync(kept)), {force: true});
		}

		return isSuperset;
	});
}

function appendMissing(source: string, kept: string): void {
	withFiles(kept, source, (keptFile, sourceFile) => {
		const start = findOverlap(keptFile, sourceFile);
		if (start !== undefined && start + sourceFile.size <= keptFile.size) {
			return;
		}

		const stats = fs.fstatSync(keptFile.descriptor);
		// A file with a second name may be one of the user's transcripts, which we never write to.
		if (start !== undefined && stats.nlink === 1) {
			withWritable(kept, 'r+', descriptor => {
				if (isSameFile(stats, fs.fstatSync(descriptor))) {
					copyInto(descriptor, sourceFile, start, keptFile.size - start);
				}
			});
			return;
		}

		replaceFile(kept, temporary => withWritable(temporary, 'wx', descriptor => {
			const needsNewline = start === undefined && readBytes(keptFile.descriptor, keptFile.size - 1, 1).toString() !== '\n';
			copyInto(descriptor, keptFile, 0);
			if (needsNewline) {
				fs.writeSync(descriptor, '\n', keptFile.size);
			}

			copyInto(descriptor, sourceFile, start ?? keptFile.size + Number(needsNewline));
		}));
	});
}

/** Writes the source, from its byte `from` on, as it lies when it begins at `start`. The copy takes its mtime. */
function copyInto(descriptor: number, source: OpenFile, start: number, from = 0): void {
	const {atimeMs, mtimeMs} = fs.fstatSync(source.descriptor);
	for (let offset = from; offset < source.size;) {
		const chunk = readBytes(source.descriptor, offset, Math.min(chunkBytes, source.size - offset));
		if (chunk.length === 0) {
			break;
		}

		offset += fs.writeSync(descriptor, chunk, 0, chunk.length, start + offset);
	}

	fs.futimesSync(descriptor, atimeMs / 1000, mtimeMs / 1000);
}

function linkOrCopy(source: string, destination: string): void {
	if (!tryLink(source, destination)) {
		withFile(source, (descriptor, size) => withWritable(destination, 'wx', copy => copyInto(copy, {descriptor, size}, 0)));
	}
}

/** False where the file system cannot make one. */
function tryLink(source: string, destination: string): boolean {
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

// Flushed, since a rename or the removal of a part may follow, and must not reach the disk first.
function withWritable(file: string, flags: 'r+' | 'wx', write: (descriptor: number) => void): void {
	const descriptor = fs.openSync(file, flags, 0o600);
	try {
		write(descriptor);
		fs.fsyncSync(descriptor);
	} finally {
		fs.closeSync(descriptor);
	}
}

function replaceFile(file: string, make: (temporary: string) => void): void {
	withTemporary(file, temporary => {
		make(temporary);
		fs.renameSync(temporary, file);
	});
}

function withTemporary<Result>(file: string, use: (temporary: string) => Result): Result {
	const temporary = `${file}.${process.pid}.tmp`;
	makePrivateFolder(path.dirname(file));
	fs.rmSync(temporary, {force: true});
	try {
		return use(temporary);
	} finally {
		fs.rmSync(temporary, {force: true});
	}
}
