// The folders that `ccmuster move` was told have moved. Transcripts keep the old paths, so a file's history is also looked up under those.
import path from 'node:path';
import {listFolder, readObject} from '../basics/files.js';
import {replaceRoot} from '../claude/paths.js';
import type {Profile} from '../config/profile.js';

/** A project's directory, or an auto memory's folder. */
export type FolderMove = {from: string; to: string};

/** The folder of these records, in a profile's data folder. */
export const movesFolderName = 'moves';

export function readMoves({dataDir}: Profile): FolderMove[] {
	const folder = path.join(dataDir, movesFolderName);
	return listFolder(folder).filter(name => name.endsWith('.json')).flatMap(name => {
		const {version, from, to} = readObject(path.join(folder, name)) ?? {};
		return version === 1 && typeof from === 'string' && typeof to === 'string' ? {from, to} : [];
	});
}

/** Every path that a file or folder has had before, over any number of moves. */
export function formerPaths(moves: FolderMove[], current: string): string[] {
	const paths = new Set([current]);
	// A chain cannot be longer than the list, even for a folder that was moved into itself or back again.
	for (let remaining = moves.length, size = 0; remaining > 0 && size < paths.size; remaining--) {
		size = paths.size;
		for (const former of [...paths].flatMap(known => moves.flatMap(({from, to}) => replaceRoot(known, to, from) ?? []))) {
			paths.add(former);
		}
	}

	return [...paths].slice(1);
}
