// The last answer of `status`, with all that it rests on. While none of that has changed, it is given again without loading the rest of the program.
import fs from 'node:fs';
import path from 'node:path';
import {makePrivateFolder, readObject, statIfExists} from '../../basics/files.js';
import {attempt} from '../../basics/errors.js';
import {minute} from '../../basics/time.js';
import type {Profile} from '../../config/profile.js';
import {isAlive} from '../../platform/processes.js';
import type {FleetCounts} from './counts.js';
import {isAnyInView} from './tmux-clients.js';

export type Counted = {
	counts: FleetCounts;
	/** When the counting began. */
	at: number;
	/** The counts stand until one of these files or folders changes, one of these processes ends, or one of these tmux places comes into view. */
	paths: string[];
	pids: number[];
	unseenPlaces: string[];
};

const fileName = 'status.json';
const lifetime = minute;
// A file's time comes from a clock that ticks every few milliseconds.
const clockTick = 20;

export function readSavedCounts(profile: Profile): FleetCounts | undefined {
	return attempt(() => {
		const {counts, at, paths, times, pids, unseenPlaces} = readCacheFile(profile, fileName) as Counted & {times: number[]};
		const age = Date.now() - at;
		const isUnchanged = age >= 0 && age < lifetime && paths.every((file, index) => readTime(file) === times[index]);
		return isUnchanged && pids.every(pid => isAlive(pid)) && !isAnyInView(unseenPlaces) ? counts : undefined;
	});
}

export function saveCounts(profile: Profile, counted: Counted): void {
	const times = counted.paths.map(file => readTime(file));
	const hasChangedMeanwhile = times.some(time => time > counted.at - clockTick && time < Date.now() + clockTick);
	if (!hasChangedMeanwhile) {
		writeCacheFile(profile, fileName, {...counted, times});
	}
}

export function readCacheFile({cacheDir}: Profile, name: string): unknown {
	return readObject(path.join(cacheDir, name));
}

/** A file that is torn does not parse, and one that cannot be written only costs time. */
export function writeCacheFile({cacheDir}: Profile, name: string, value: unknown): void {
	attempt(() => {
		makePrivateFolder(cacheDir);
		fs.writeFileSync(path.join(cacheDir, name), JSON.stringify(value), {mode: 0o600});
	});
}

function readTime(file: string): number {
	return statIfExists(file)?.ctimeMs ?? 0;
}
