// What a power cut took from the transcripts. Claude Code does not sync them, so the last 30 s or so may never have reached the disk.
import {minute} from '../../basics/time.js';
import {readSession} from '../../catalog/load-session.js';
import {listSessionTranscripts, projectsFolder} from '../../claude/layout.js';
import type {Profile} from '../../config/profile.js';
import {isInFuture} from '../../platform/clock.js';
import {system} from '../../platform/current.js';
import {openJournal, readShutdownTimes} from './journal.js';
import {endsInZeroBytes} from './transcript-tail.js';

/** `message` is a whole sentence. */
type PowerCutLoss = {path: string; message: string};

/** Only transcripts written this close to the end of the previous boot can have lost anything. */
const lossWindow = 2 * minute;

export function findPowerCutLosses(profile: Profile): PowerCutLoss[] {
	const bootedAt = system.readBootTime();
	// With the clock behind, the previous boot's files are dated in the future.
	const files = listSessionTranscripts(projectsFolder(profile.claudeDir)).filter(({stats}) => stats.mtimeMs < bootedAt || isInFuture(stats.mtimeMs));
	let endedAt = readShutdownTimes(openJournal(profile.dataDir)).previousBootEndedAt;
	for (const {stats} of files) {
		endedAt = Math.max(endedAt, stats.mtimeMs);
	}

	return files.filter(({stats}) => stats.mtimeMs > endedAt - lossWindow).flatMap(({path, stats, sessionId = ''}) => {
		if (stats.size > 0 && !endsInZeroBytes(path)) {
			return [];
		}

		const title = readSession([profile], sessionId)?.title;
		const message = title === undefined
			? `A new session (${sessionId.slice(0, 8)}) was lost: the machine went down before its transcript reached the disk.`
			: `The last turn of “${title}” was lost: the machine went down before it reached the disk.`;
		return {path, message};
	});
}
