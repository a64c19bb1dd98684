// Second names for files that the sweep will delete: hard links, or copies where links cannot be made.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {errorCode} from '../basics/errors.js';
import {readBytes, statOf, withFile} from '../basics/files.js';
import {sessionFolder} from '../claude/layout.js';

const chunkBytes = 1024 * 1024;
const linkRefusals = new Set<string | undefined>(['EXDEV', 'EPERM', 'ENOTSUP', 'EMLINK']);

/** Each file of a session, paired with its place beside another transcript. The transcript comes last. */
export function pairFiles(transcript: string, counterpart: string): Array<[from: string, to: string]> {
	const folder = sessionFolder(transcript);
	const names = statOf(folder)?.isDirectory() ? fs.readdirSync(folder, {recursive: true, encoding: 'utf8'}) : [];
	return [
		...names
			.filter(name => statOf(path.join(folder, name))?.isFile())
			.map((name): [string, string] => [path.join(folder, name), path.join(sessionFolder(counterpart), name)]),
		[transcript, counterpart],
	];
}

/** Brings the kept file up to date, unless that would lose any of its bytes. */
export function keepFile(source: string, kept: string): void {
	if (!statOf(kept) || (!isCurrent(source, kept) && beginsWith(source, kept))) {
		withDuplicate(source, kept, temporary => {
			fs.renameSync(temporary, kept);
		});
	}
}

/** Never replaces a file. The mtime is made fresh, or the next sweep would take it again. */
export function putFileBack(kept: string, destination: string): void {
	withDuplicate(kept, destination, temporary => {
		try {
			fs.linkSync(temporary, destination);
			fs.utimesSync(destination, new Date(), new Date());
		} catch (error) {
			if (errorCode(error) !== 'EEXIST') {
				throw error;
			}
		}
	});
}

/** Whether every byte of the kept file is also in the source. */
export function isCovered(source: string, kept: string): boolean {
	return statOf(source) !== undefined && (isCurrent(source, kept) || beginsWith(source, kept));
}

export function isSameFile(first: string, second: string): boolean {
	const [a, b] = [statOf(first), statOf(second)];
	return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

// True of a link, and of a copy of a file that has not changed: a copy is given its source's mtime.
function isCurrent(source: string, kept: string): boolean {
	const [a, b] = [fs.statSync(source), fs.statSync(kept)];
	return a.size === b.size && Math.abs(a.mtimeMs - b.mtimeMs) < 0.01;
}

function beginsWith(file: string, start: string): boolean {
	return withFile(file, (whole, wholeSize) => withFile(start, (part, size) => {
		let isSame = size <= wholeSize;
		for (let offset = 0; isSame && offset < size; offset += chunkBytes) {
			const length = Math.min(chunkBytes, size - offset);
			isSame = readBytes(whole, offset, length).equals(readBytes(part, offset, length));
		}

		return isSame;
	}));
}

/** Under a temporary name beside the destination, so that a kill leaves no half of a file under the real one. */
function withDuplicate(source: string, destination: string, place: (temporary: string) => void): void {
	const temporary = `${destination}.${process.pid}.tmp`;
	fs.mkdirSync(path.dirname(destination), {recursive: true, mode: 0o700});
	try {
		duplicate(fs.realpathSync(source), temporary);
		place(temporary);
	} finally {
		fs.rmSync(temporary, {force: true});
	}
}

function duplicate(source: string, destination: string): void {
	try {
		fs.linkSync(source, destination);
	} catch (error) {
		if (!linkRefusals.has(errorCode(error))) {
			throw error;
		}

		const {atimeMs, mtimeMs} = fs.statSync(source);
		fs.copyFileSync(source, destination, fs.constants.COPYFILE_FICLONE);
		fs.utimesSync(destination, atimeMs / 1000, mtimeMs / 1000);
	}
}
