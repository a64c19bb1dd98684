// Keeping one file that the sweep will delete: as a hard link, as a copy, or joined to an earlier file of the same name.
// Nothing is locked. A write is a rename, or puts bytes where any other writer would put the same ones, so a kill loses nothing.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {errorCode} from '../../basics/errors.js';
import {listFolder, makePrivateFolder, readBytes, statIfExists, withFile} from '../../basics/files.js';
import {beginsWith, compareKept, isCurrent, isSameFile, findOverlap, withFiles, type OpenFile} from '../../catalog/overlap.js';

const chunkBytes = 1024 * 1024;
const linkRefusals = new Set<string | undefined>(['EXDEV', 'EPERM', 'ENOTSUP', 'EMLINK']);

/** A link, or a copy from another file system that needs nothing. This is the usual case, and takes two stats. */
export function isUpToDate(source: string, kept: string): boolean {
	const [ours, theirs] = [statIfExists(kept), statIfExists(source)];
	return isSameFile(ours, theirs) || (ours !== undefined && theirs !== undefined && ours.dev !== theirs.dev && isCurrent(ours, theirs));
}

/** Makes the kept file hold all of the source, and all that it held before. */
export function keepFile(source: string, kept: string): void {
	const [ours, theirs] = [statIfExists(kept), statIfExists(source)];
	if (!theirs || isSameFile(ours, theirs)) {
		return;
	}

	if (!ours || (!isJoinable(kept) && !isCurrent(ours, theirs))) {
		replace(kept, temporary => duplicate(source, temporary));
	} else if (isJoinable(kept) && !(mayRelink(ours, theirs) && relink(source, kept)) && !isCurrent(ours, theirs)) {
		extend(source, kept);
	}
}

/**
Gives the source a second name beside the kept file, where that is not itself a link to it.
This takes no space, and sees what is written between our last look and the sweep.
*/
export function holdPart(source: string, kept: string): void {
	const [ours, theirs] = [statIfExists(kept), statIfExists(source)];
	if (ours && ours.dev === theirs?.dev && !isSameFile(ours, theirs) && isJoinable(kept) && !statIfExists(partPath(kept, theirs))) {
		link(source, partPath(kept, theirs));
	}
}

/** The kept file that a part belongs to. Nothing for any other file. */
export function ownerOfPart(file: string): string | undefined {
	return /^(.+)\.\d+\.part$/s.exec(file)?.[1];
}

export function isTemporary(file: string): boolean {
	return /\.\d+\.tmp$/.test(file);
}

/** Removes the temporary files among these whose writers were killed. */
export function removeLeftovers(files: string[]): void {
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
	const beside = listFolder(path.dirname(destination)).map(name => path.join(path.dirname(destination), name));
	removeLeftovers(beside.filter(file => file.startsWith(`${destination}.`)));
	withTemporary(destination, temporary => {
		duplicate(kept, temporary);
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
export function isJoinable(file: string): boolean {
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
function relink(source: string, kept: string): boolean {
	return !compareKept(kept, source).hasMore && withTemporary(kept, temporary => {
		const isCovered = link(source, temporary) && beginsWith(temporary, kept);
		if (isCovered) {
			fs.renameSync(temporary, kept);
			fs.rmSync(partPath(kept, fs.statSync(kept)), {force: true});
		}

		return isCovered;
	});
}

function extend(source: string, kept: string): void {
	withFiles(kept, source, (ours, theirs) => {
		const start = findOverlap(ours, theirs);
		if (start !== undefined && start + theirs.size <= ours.size) {
			return;
		}

		const stats = fs.fstatSync(ours.descriptor);
		// A file with a second name may be one of the user's transcripts, which we never write to.
		if (start !== undefined && stats.nlink === 1) {
			withWritable(kept, 'r+', descriptor => {
				if (isSameFile(stats, fs.fstatSync(descriptor))) {
					copyInto(descriptor, theirs, start, ours.size - start);
				}
			});
			return;
		}

		replace(kept, temporary => withWritable(temporary, 'wx', descriptor => {
			const isCutShort = start === undefined && readBytes(ours.descriptor, ours.size - 1, 1).toString() !== '\n';
			copyInto(descriptor, ours, 0);
			if (isCutShort) {
				fs.writeSync(descriptor, '\n', ours.size);
			}

			copyInto(descriptor, theirs, start ?? ours.size + Number(isCutShort));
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

function duplicate(source: string, destination: string): void {
	if (!link(source, destination)) {
		withFile(source, (descriptor, size) => withWritable(destination, 'wx', copy => copyInto(copy, {descriptor, size}, 0)));
	}
}

/** False where the file system cannot make one. */
function link(source: string, destination: string): boolean {
	try {
		fs.linkSync(fs.realpathSync(source), destination);
		return true;
	} catch (error) {
		if (linkRefusals.has(errorCode(error))) {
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

function replace(file: string, make: (temporary: string) => void): void {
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
