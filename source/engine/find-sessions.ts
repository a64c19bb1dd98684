import {loadSession} from '../catalog/load-session.js';
import {indexedSummary} from '../catalog/read/indexed-summary.js';
import type {Session} from '../catalog/session.js';
import {isFullId} from '../claude/layout.js';
import type {Profile} from '../config/profile.js';
import {summarize} from '../transcript/summarize.js';
import {serializeError} from './failure.js';
import type {EngineOptions, WorkerEvent} from './protocol.js';
import type {Workspace} from './workspace.js';

/** The sessions that a command's argument names. No indexer runs beside a command, so this refreshes. A full id needs only its own transcript. */
export async function findSessions(workspace: Workspace, reference: string, options: EngineOptions, onEvent: (event: WorkerEvent) => void): Promise<Session[]> {
	if (isFullId(reference)) {
		const readSummary = (transcript: string, profile: Profile) => indexedSummary(profile, transcript) ?? summarize(transcript);
		return [await loadSession(options.profiles, reference, {readSummary}) ?? []].flat();
	}

	return workspace.use(async () => {
		const writeError = options.shouldRefresh && await workspace.refresh({onProgress: progress => onEvent({kind: 'progress', progress})});
		if (writeError) {
			onEvent({kind: 'failed', failure: serializeError(writeError)});
		}

		return workspace.searcher.findByReference(reference);
	});
}
