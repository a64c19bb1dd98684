// A lock that dies with its holder. Each contender puts down its own ticket, and holds the lock if no other live one is there.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setTimeout} from 'node:timers/promises';
import {listFolder, readObject, writeAtomically} from '../basics/files.js';
import type {Profile} from '../config/profile.js';
import {checkLiveness, identifyProcess} from '../platform/processes.js';
import type {ProcessIdentity} from '../platform/system.js';

const longestRetryDelay = 100;

/** Gives the function that releases it, or nothing if another process held it all the while. */
export async function takeLock({dataDir}: Profile, name: string, timeout: number): Promise<(() => void) | undefined> {
	const ticket = path.join(dataDir, 'locks', `${name}.${process.pid}.json`);
	const release = () => {
		fs.rmSync(ticket, {force: true});
	};

	for (const deadline = Date.now() + timeout; Date.now() < deadline;) {
		writeAtomically(ticket, JSON.stringify(identifyProcess(process.pid)));
		if (!hasOtherLiveTicket(ticket, name)) {
			return release;
		}

		// Two that came together both step back, for different times.
		release();
		await setTimeout(Math.random() * longestRetryDelay);
	}

	return undefined;
}

function hasOtherLiveTicket(ticket: string, name: string): boolean {
	const folder = path.dirname(ticket);
	return listFolder(folder)
		.filter(file => file.startsWith(`${name}.`) && file.endsWith('.json') && file !== path.basename(ticket))
		.some(file => {
			const holder = readObject(path.join(folder, file)) as ProcessIdentity | undefined;
			const liveness = holder && checkLiveness(holder);
			if (liveness === 'dead') {
				fs.rmSync(path.join(folder, file), {force: true});
			}

			return liveness === 'alive';
		});
}
