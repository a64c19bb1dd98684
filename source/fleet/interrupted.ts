// Joins what the rule finds today with what the journal saw before the traces were erased.
import {statOf} from '../basics/files.js';
import type {Profile} from '../basics/profile.js';
import type {Session} from '../catalog/session.js';
import {
	evidenceStart, exitWindow, findInterruptions, type Clock, type Verdict,
} from './interruption.js';
import {
	journalOf, landmarksKey, settle, type Journal, type Sighting,
} from './journal.js';
import {ifPossible} from './store.js';
import {gatherTraces, type KnownProcess} from './traces.js';
import type {Interruption} from './types.js';

type Circumstances = {processes: KnownProcess[]; clock: Clock; shouldRecord: boolean};

/** By session id. `sessions` are those of this profile. */
export function interruptionsOf(profile: Profile, sessions: Session[], {processes, clock, shouldRecord}: Circumstances): Map<string, Interruption> {
	const journal = journalOf(profile.dataDir);
	const record = shouldRecord ? ifPossible : () => undefined;
	const landmarks = journal.landmarks.read(landmarksKey);
	const onDisk = sessions.filter(session => session.modifiedAt !== undefined && !session.isKept && !session.isPartial);
	const start = evidenceStart(onDisk.map(session => session.modifiedAt!), clock, landmarks);
	const traces = gatherTraces(profile.claudeDir, onDisk.filter(session => session.modifiedAt! >= start), processes, journal);
	const verdict = findInterruptions(traces, clock, landmarks);
	const signalled = new Set(traces.filter(trace => trace.signal).map(trace => trace.id));
	const openByHand = new Set(processes.filter(({liveness, isHeadless}) => liveness === 'alive' && !isHeadless).map(({sessionId}) => sessionId));
	const recorded = new Set(journal.interrupted.keys());

	const interruptions = new Map<string, Interruption>();
	let hasNews = false;
	for (const session of sessions.filter(({id, path}) => path !== undefined && (recorded.has(id) || verdict.interruptions.has(id)))) {
		const {id} = session;
		const earlier = journal.interrupted.read(id);
		const fresh = freshSighting(session, verdict, earlier);
		const sighting = fresh ?? earlier;
		if (!sighting || isSettled(journal, id, sighting.endedAt, signalled.has(id))) {
			continue;
		}

		if (openByHand.has(id)) {
			record(() => {
				settle(journal, id);
			});
		} else if (!verdict.interruptions.has(id) && isOvertaken(session, sighting, verdict)) {
			record(() => {
				journal.interrupted.remove(id);
			});
		} else {
			interruptions.set(id, {reason: sighting.reason, isCertain: sighting.isCertain, endedAt: sighting.endedAt});
			// A terminal closed by itself since boot is only offered for a while.
			if (fresh && (fresh.isCertain || fresh.reason === 'killed' || fresh.endedAt < clock.bootedAt)) {
				hasNews = true;
				record(() => {
					journal.interrupted.write(id, fresh);
				});
			}
		}
	}

	// Even with nothing interrupted: once the previous boot's last session is resumed, older endings would seem to close it.
	if (hasNews || verdict.landmarks.previousBootEndedAt > (landmarks?.previousBootEndedAt ?? 0)) {
		record(() => {
			journal.landmarks.write(landmarksKey, verdict.landmarks);
		});
	}

	return interruptions;
}

/** A quit's last write may follow its hook, unless the hook also saw another process on the session signalled. */
export function isSettled(journal: Journal, id: string, endedAt: number, wasSignalled = true): boolean {
	const settlement = journal.settled.read(id);
	return settlement !== undefined && endedAt <= settlement.at + (settlement.isQuit && !wasSignalled ? exitWindow : 0);
}

/** What the rule found, if it is news. Facts from an index that lags behind the file prove nothing. */
function freshSighting(session: Session, verdict: Verdict, earlier: Sighting | undefined): Sighting | undefined {
	const found = verdict.interruptions.get(session.id);
	if (!found || (earlier && found.endedAt <= earlier.endedAt && (earlier.isCertain || !found.isCertain))) {
		return undefined;
	}

	const stats = statOf(session.path!);
	return stats && Math.floor(stats.mtimeMs) === session.modifiedAt ? {...found, modifiedAt: session.modifiedAt, size: stats.size} : undefined;
}

/** Whether it was since resumed by hand, or was first seen on evidence that turned out to be incomplete. */
function isOvertaken(session: Session, sighting: Sighting, verdict: Verdict): boolean {
	if (session.modifiedAt === sighting.modifiedAt) {
		return sighting.reason === 'shutdown' && verdict.explained.has(session.id);
	}

	return !session.isPartial && !session.isLastRunHeadless && statOf(session.path!)?.size !== sighting.size;
}
