// Keeps one of Claude Code's files (the "source") safe from its clean-up: as a hard link, as a copy, or appended to an earlier file of the same name.
// Nothing is locked. Each write is either a rename, or puts the same bytes at the same offset as any other ccmuster would, so a kill loses nothing.
import fs from 'node:fs';
import path from 'node:path';
import {listPaths, readBytes, statIfExists, type OpenFile} from '../../basics/files.js';
import {copyBytes, linkOrCopy, placeNewFile, removeAbandonedTemporaries, renameOver, replaceFile, tryLink, withTemporary, withWritable} from '../../basics/safe-writes.js';
import {agreesAt, beginsWith, compareKept, findOverlap, hasSameSizeAndTime, isSameFile, withFiles} from '../../catalog/overlap.js';
import {findEditedRange} from './edits.js';

type NamedFile = OpenFile & {path: string};

/** See `findEditedRange` for `lastStart`. */
type EditTracking = {lastStart?: number};

/** Whether the kept file is a link to the source, or an unchanged copy from another file system. This usual case costs only two stats. */
export function isUpToDate(source: string, kept: string): boolean {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (!keptStats || !sourceStats) {
		return false;
	}

	return keptStats.dev === sourceStats.dev ? isSameFile(keptStats, sourceStats) : hasSameSizeAndTime(keptStats, sourceStats);
}

/** Makes the kept file hold all of the source. With `edits`, an edited source replaces its earlier text; without, all that was kept stays. */
export function keepFile(source: string, kept: string, edits?: EditTracking): void {
	const [keptStats, sourceStats] = [statIfExists(kept), statIfExists(source)];
	if (!sourceStats || isSameFile(keptStats, sourceStats)) {
		return;
	}

	if (!keptStats || (!isAppendOnly(kept) && !hasSameSizeAndTime(keptStats, sourceStats))) {
		replaceFile(kept, temporary => linkOrCopy(source, temporary));
	} else if (isAppendOnly(kept)) {
		const isRelinked = mayRelink(keptStats, sourceStats) && tryRelink(source, kept);
		if (!isRelinked && !hasSameSizeAndTime(keptStats, sourceStats)) {
			update(source, kept, edits);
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

/** Renaming a file keeps its inode and birth time. We use both, because a new file can be given a deleted one's inode. */
export function fileIdentity(file: string): string {
	const {ino = 0, birthtimeMs = 0} = statIfExists(file) ?? {};
	return `${ino}-${Math.floor(birthtimeMs)}`;
}

/** Returns a kept file to the Claude directory, unless a file is there already. It gets a fresh mtime, or the next clean-up would delete it again. */
export function putFileBack(kept: string, destination: string): void {
	const siblings = listPaths(path.dirname(destination));
	removeAbandonedTemporaries(siblings.filter(file => file.startsWith(`${destination}.`)));
	placeNewFile(destination, temporary => {
		linkOrCopy(kept, temporary);
		fs.utimesSync(temporary, new Date(), new Date());
	});
}

/** Claude Code appends to transcripts. It writes every other file whole, so the newest version of one is the one to keep. */
export function isAppendOnly(file: string): boolean {
	return file.endsWith('.jsonl');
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
			renameOver(temporary, kept);
			fs.rmSync(partPath(kept, fs.statSync(kept)), {force: true});
		}

		return isSuperset;
	});
}

/** Follows an edit of the source. Otherwise it appends what the kept file lacks: the new lines, or the whole source if the two do not overlap. */
function update(source: string, kept: string, edits: EditTracking | undefined): void {
	withTemporary(kept, temporary => {
		const isRewritten = withFiles(kept, source, (keptFile, sourceFile) => {
			const files = [{...keptFile, path: kept}, {...sourceFile, path: source}] as const;
			const range = appendOrFindRange(...files, edits);
			if (range) {
				writeSpliced(...files, range, temporary);
			}

			return range !== undefined;
		});
		// The files are closed by now, because Windows renames nothing over an open file.
		if (isRewritten) {
			renameOver(temporary, kept);
			fs.rmSync(partPath(kept, fs.statSync(kept)), {force: true});
		}
	});
}

/** Appends the source's new lines in place if it can. Otherwise it returns the byte range of the kept file that the whole source is to replace. */
function appendOrFindRange(kept: NamedFile, source: NamedFile, edits: EditTracking | undefined): [number, number] | undefined {
	// An edit may change a few bytes in the middle, which `findOverlap` does not look at.
	const found = findOverlap(kept, source);
	const start = found !== undefined && agreesAt(kept, source, found) ? found : undefined;
	const hasShrunk = start !== undefined && edits?.lastStart !== undefined && (start > edits.lastStart || start + source.size < kept.size);
	const edited = edits && (start === undefined || hasShrunk) ? findEditedRange(kept, source, edits.lastStart) : undefined;
	if (edited !== undefined || start === undefined) {
		return edited ?? [kept.size, kept.size];
	}

	if (start + source.size <= kept.size) {
		return undefined;
	}

	// We append in place only to our own copy. A file with a second link may be one of the user's transcripts, which we never write to.
	const stats = fs.fstatSync(kept.descriptor);
	if (stats.nlink !== 1) {
		return [start, kept.size];
	}

	withWritable(kept.path, 'r+', descriptor => {
		if (isSameFile(stats, fs.fstatSync(descriptor))) {
			copyBytes(source, [kept.size - start, source.size], descriptor, kept.size);
		}
	});
	return undefined;
}

/** Writes the kept file, with the whole source in place of a byte range, as `output`. */
function writeSpliced(kept: NamedFile, source: NamedFile, [start, end]: [number, number], output: string): void {
	if (start === 0 && end === kept.size) {
		linkOrCopy(source.path, output);
		return;
	}

	withWritable(output, 'wx', descriptor => {
		const sections = [[kept, 0, start], [source, 0, source.size], [kept, end, kept.size]] as const;
		let offset = 0;
		let isLineOpen = false;
		for (const [file, from, to] of sections.filter(([, from, to]) => to > from)) {
			// A line that was cut short must not swallow the first line of the next section.
			offset += isLineOpen ? fs.writeSync(descriptor, '\n', offset) : 0;
			offset += copyBytes(file, [from, to], descriptor, offset);
			isLineOpen = readBytes(file.descriptor, to - 1, 1).toString() !== '\n';
		}
	});
}
