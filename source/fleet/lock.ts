// A lock between processes that is released when its holder dies.
// Each process writes a ticket file with its own identity, and holds the lock if no other running process has a ticket.
import fs from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {setTimeout} from 'node:timers/promises';
import {listFolder, readObject} from '../basics/files.js';
import {writeAtomically} from '../basics/safe-writes.js';
import type {Profile} from '../config/profile.js';
import {checkLiveness, identifyProcess} from '../platform/processes.js';
import type {ProcessIdentity} from '../platform/system.js';

const longestRetryDelay = 100;

/** Returns the function that releases the lock, or nothing if another process held it for all of `timeout` milliseconds. */
export async function takeLock({dataDir}: Profile, name: string, timeout: number): Promise<(() => void) | undefined> {
	const ticket = path.join(dataDir, 'locks', `${name}.${process.pid}.json`);
	const release = () => {
		fs.rmSync(ticket, {force: true});
	};

	// The wall clock may be set back while we wait, as it often is just after boot.
	for (const deadline = performance.now() + timeout; performance.now() < deadline;) {
		writeAtomically(ticket, JSON.stringify(identifyProcess(process.pid)));
		if (!hasOtherLiveTicket(ticket, name)) {
			return release;
		}

		// Two processes that wrote their tickets at once each see the other's. Both withdraw, and a random delay lets one of them win next time.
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
