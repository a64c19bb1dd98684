// Adds the notes of one auto memory to another's folder. No note is ever overwritten or edited.
import fs from 'node:fs';
import path from 'node:path';
import {statIfExists} from '../basics/files.js';
import {placeNewFile, removeAbandonedTemporaries, withWritable} from '../basics/safe-writes.js';
import {listFilesUnder} from '../catalog/kept.js';
import {hasSameContent, mapFilesUnder, otherVersionPath} from './files.js';

export type MemoryTransfer = {
	/** The notes that come, by their paths inside a memory. */
	incoming: Map<string, string>;
	destination: string;
	/** The files that the destination lacks. One whose name is taken by another text goes beside that, and `isRenamed`. */
	additions: Array<{source: string; target: string; isRenamed: boolean}>;
	/** Each side has something that the other lacks, so the user has to ask for this. A transfer that was killed half-way is no merge. */
	isMerge: boolean;
};

/** `earlier` are the transfers that the same command makes first. Following one of them into its folder is a merge too. */
export function planMemoryTransfer(incoming: Map<string, string>, destination: string, earlier: MemoryTransfer[] = []): MemoryTransfer {
	const additions = [...incoming].flatMap(([name, source]) => {
		const place = path.join(destination, name);
		const isRenamed = statIfExists(place) !== undefined && !hasSameContent(place, source);
		const target = isRenamed ? otherVersionPath(place, source) : place;
		return hasSameContent(target, source) ? [] : {source, target, isRenamed};
	});
	const hasOwnNotes = additions.some(({isRenamed}) => isRenamed) || [...mapFilesUnder(destination).keys()].some(name => !incoming.has(name));
	const isSecond = earlier.some(other => other.destination === destination && other.additions.length > 0);
	return {incoming, destination, additions, isMerge: (hasOwnNotes || isSecond) && additions.length > 0};
}

export function transferMemory({incoming, destination}: MemoryTransfer): void {
	// A killed transfer may have left a temporary file beside a note that it did place, and that is no longer among the additions.
	removeAbandonedTemporaries(listFilesUnder(destination));
	// The plan is made again, because an earlier transfer may have taken some of the names.
	for (const {source, target} of planMemoryTransfer(incoming, destination).additions) {
		placeNewFile(target, temporary => withWritable(temporary, 'wx', descriptor => {
			fs.writeFileSync(descriptor, fs.readFileSync(source));
			// Claude Code tells the model how old a note is, by its mtime.
			const {atime, mtime} = fs.statSync(source);
			fs.futimesSync(descriptor, atime, mtime);
		}));
	}
}
