// Keeps one of Claude Code's files (the "source") safe from its clean-up: as a hard link, as a copy, or appended to an earlier file of the same name.
// Nothing is locked. Each write is either a rename, or puts the same bytes at the same offset as any other ccmuster would, so a kill loses nothing.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {errorCode} from '../../basics/errors.js';
import {listFolder, makePrivateFolder, readBytes, statIfExists, withFile} from '../../basics/files.js';
import {beginsWith, compareKept, hasSameSizeAndTime, isSameFile, findOverlap, withFiles, type OpenFile} from '../../catalog/overlap.js';

const chunkBytes = 1024 * 1024;
const linkRefusalCodes = new Set<string | undefined>(['EXDEV', 'EPERM', 'ENOTSUP', 'EMLINK']);

/** Whether the kept file is a link to the source, or an unchanged copy from another file system. This usual case costs only two stats. */
export function isUpToDate(source: string, kept: string): boolean {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (!keptStats || !sourceStats) {
		return false;
	}

	return keptStats.dev === sourceStats.dev ? isSameFile(keptStats, sourceStats) : hasSameSizeAndTime(keptStats, sourceStats);
}

/** Makes the kept file hold all of the source, and all that it held before. */
export function keepFile(source: string, kept: string): void {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (!sourceStats || isSameFile(keptStats, sourceStats)) {
		return;
	}

	if (!keptStats || (!isAppendOnly(kept) && !hasSameSizeAndTime(keptStats, sourceStats))) {
		replaceFile(kept, temporary => linkOrCopy(source, temporary));
	} else if (isAppendOnly(kept)) {
		const isRelinked = mayRelink(keptStats, sourceStats) && tryRelink(source, kept);
		if (!isRelinked && !hasSameSizeAndTime(keptStats, sourceStats)) {
			appendMissing(source, kept);
		}
	}
}

/**
Links the source beside the kept file, as `<kept>.<inode>.part`, when the kept file cannot be a link to it.
For example, a session is cleaned up while it is open and goes on in a new file. The kept file then holds both halves, so it is a copy.
The part takes no space, and catches the lines that are written between our last refresh and the next clean-up.
*/
export function linkAsPart(source: string, kept: string): void {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (keptStats && keptStats.dev === sourceStats?.dev && !isSameFile(keptStats, sourceStats) && isAppendOnly(kept) && !statIfExists(partPath(kept, sourceStats))) {
		tryLink(source, partPath(kept, sourceStats));
	}
}

/** The kept file that a `.part` file belongs to, or nothing if this is not a part. */
export function keptFileOfPart(file: string): string | undefined {
	return /^(.+)\.\d+\.part$/s.exec(file)?.[1];
}

export function isTemporary(file: string): boolean {
	return /\.\d+\.tmp$/.test(file);
}

/** Removes those temporary files whose writer, the pid in the name, is no longer running. */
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

/** Returns a kept file to the Claude directory, unless a file is there already. It gets a fresh mtime, or the next clean-up would delete it again. */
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

/** Claude Code only appends to transcripts and saved tool output. It rewrites other files, such as a run's metadata, so their newest version is the one to keep. */
export function isAppendOnly(file: string): boolean {
	return /(?:\.jsonl|\/tool-results\/[^/]+\.(?:txt|json))$/.test(file);
}

function partPath(kept: string, {ino}: fs.Stats): string {
	return `${kept}.${ino}.part`;
}

// Making a link wakes every file watcher on the transcript, our own included, so it is tried only when it would gain something.
// For example, with a session in two folders, the link would otherwise move between the two equal files at every refresh.
function mayRelink(kept: fs.Stats, source: fs.Stats): boolean {
	return kept.dev === source.dev && (source.size > kept.size || (source.size === kept.size && kept.nlink === 1));
}

/** Replaces the kept file with a link to the source, if the source begins with all of it. Returns whether it did. */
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

/** Appends to the kept file what it lacks of the source: the new lines, or the whole source if the two do not overlap. */
function appendMissing(source: string, kept: string): void {
	withFiles(kept, source, (keptFile, sourceFile) => {
		const start = findOverlap(keptFile, sourceFile);
		if (start !== undefined && start + sourceFile.size <= keptFile.size) {
			return;
		}

		const stats = fs.fstatSync(keptFile.descriptor);
		// We append in place only to our own copy. A file with a second link may be one of the user's transcripts, which we never write to.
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

/** Copies the source's bytes from `from` onward, placing its byte 0 at offset `start` of the copy. The copy is given the source's mtime. */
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

/** Makes a hard link. Returns false where the file system cannot, as between two of them. */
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

// The file is flushed before it is closed. Otherwise a power cut could keep the rename or removal that follows, and lose the data.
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
