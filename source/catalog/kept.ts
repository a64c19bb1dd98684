// Which of the files that pins keep stand for a session, beside or in place of Claude Code's own.
import path from 'node:path';
import type {Profile} from '../basics/profile.js';
import {findTranscripts, listTranscripts, type Listing} from '../claude/layout.js';

/** The files to index. `live` has every transcript, and the whole folder of each session that has kept files. */
export function withKeptFiles(profile: Profile, live: Listing): Listing {
	const kept = listTranscripts(profile.keptDir);
	const liveIds = new Set(live.files.filter(file => file.role === 'session').map(file => file.sessionId));
	return {
		files: [...live.files, ...kept.files.filter(file => !liveIds.has(file.sessionId))],
		skipped: [...live.skipped, ...kept.skipped],
	};
}

/** Those in the Claude directory, or else the one that a pin kept. */
export function transcriptsOf(profile: Profile, id: string): string[] {
	const live = findTranscripts(path.join(profile.claudeDir, 'projects'), id);
	return live.length > 0 ? live : findTranscripts(profile.keptDir, id);
}
