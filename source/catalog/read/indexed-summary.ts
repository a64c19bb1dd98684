// Reads a summary from the index as it is, for callers that must neither build the index nor wait for it.
import {statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import type {Summary} from '../../transcript/summary.js';
import {Database, DatabaseError} from '../database.js';
import {indexFile} from '../index-file.js';
import {getFileIdentity} from '../write/plan.js';

/** Gives undefined unless the transcript was indexed to its end and has not changed since. */
export function indexedSummary(profile: Profile, transcript: string): Summary | undefined {
	const file = indexFile(profile);
	const stats = statIfExists(transcript);
	if (!stats || !statIfExists(file)) {
		return undefined;
	}

	let database: Database | undefined;
	try {
		database = new Database(file);
		const {stamp, size} = getFileIdentity(stats);
		return database.json('SELECT json FROM files JOIN summaries ON file = id WHERE path = ? AND stamp = ? AND size = ?', transcript, stamp, size);
	} catch (error) {
		if (error instanceof DatabaseError) {
			return undefined;
		}

		throw error;
	} finally {
		database?.close();
	}
}
