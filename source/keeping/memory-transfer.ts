// Adds the notes of one auto memory to another's folder. No note is ever overwritten or edited.
import fs from 'node:fs';
import path from 'node:path';
import {statIfExists} from '../basics/files.js';
import {placeNewFile, removeAbandonedTemporaries, withWritable} from '../basics/safe-writes.js';
import {listFilesUnder} from '../catalog/kept.js';
import {hasSameContent, mapFilesUnder, otherVersionPath} from './files.js';

export type MemoryTransfer = {
	destination: string;
	/** The files that the destination lacks. One whose name is taken by another text goes beside that, and `isRenamed`. */
	additions: Array<{source: string; target: string; isRenamed: boolean}>;
	/** Each side has something that the other lacks, so the user has to ask for this. A transfer that was killed half-way is no merge. */
	isMerge: boolean;
};

/** `incoming` has the notes by their paths inside a memory. */
export function planMemoryTransfer(incoming: Map<string, string>, destination: string): MemoryTransfer {
	const additions = [...incoming].flatMap(([name, source]) => {
		const place = path.join(destination, name);
		const isRenamed = statIfExists(place) !== undefined && !hasSameContent(place, source);
		const target = isRenamed ? otherVersionPath(place, source) : place;
		return hasSameContent(target, source) ? [] : {source, target, isRenamed};
	});
	const hasOwnNotes = additions.some(({isRenamed}) => isRenamed) || [...mapFilesUnder(destination).keys()].some(name => !incoming.has(name));
	return {destination, additions, isMerge: hasOwnNotes && additions.length > 0};
}

export function transferMemory({destination, additions}: MemoryTransfer): void {
	// A killed transfer may have left a temporary file beside a note that it did place, and that is no longer among the additions.
	removeAbandonedTemporaries(listFilesUnder(destination));
	for (const {source, target} of additions) {
		placeNewFile(target, temporary => withWritable(temporary, 'wx', descriptor => {
			fs.writeFileSync(descriptor, fs.readFileSync(source));
			// Claude Code tells the model how old a note is, by its mtime.
			const {atime, mtime} = fs.statSync(source);
			fs.futimesSync(descriptor, atime, mtime);
		}));
	}
}
