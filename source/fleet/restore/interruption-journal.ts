// Joins what the rule finds today with what the journal saw before the traces were erased.
import {statIfExists} from '../../basics/files.js';
import type {Profile} from '../../config/profile.js';
import {isSwept} from '../../catalog/kept.js';
import type {SessionActivity} from '../../catalog/session.js';
import {readLastRecords} from '../../claude/records/last-records.js';
import {parseTmuxSession} from '../../claude/state/pid-files.js';
import {
	evidenceStart, exitWindow, findInterruptions, type Clock, type SessionEvidence, type InterruptionVerdict,
} from './interruption-rule.js';
import {
	openJournal, shutdownTimesKey, markHandled, type Journal, type RecordedInterruption,
} from './journal.js';
import {ignoreErrors} from '../record-store.js';
import {addLastRecords, gatherEvidence, type KnownProcess} from './evidence.js';
import type {Interruption, SessionSource} from '../types.js';

type Interruptions = {
	/** The sessions that the rule looked at. */
	recent: SessionActivity[];
	/** By session id. */
	interruptions: Map<string, Interruption>;
	/** Writes what is new into the journal. */
	record: () => void;
};

export function readInterruptions(profile: Profile, source: SessionSource, processes: KnownProcess[], clock: Clock): Interruptions {
	const {claudeDir} = profile;
	const journal = openJournal(profile.dataDir);
	const landmarks = journal.landmarks.read(shutdownTimesKey);
	const recent = source.modifiedSince(claudeDir, evidenceStart(source.modifiedTimes(claudeDir), clock, landmarks));
	const traces = gatherEvidence(claudeDir, recent.filter(session => !session.isPartial && !isSwept(session)), processes, journal);
	const verdict = judge(traces, recent, journal, clock);
	const signalled = new Set(traces.filter(trace => trace.signal).map(trace => trace.id));
	const openByHand = new Set(processes.filter(({liveness, isHeadless}) => liveness === 'alive' && !isHeadless).map(({sessionId}) => sessionId));
	const recorded = journal.interrupted.keys().filter(id => !verdict.interruptions.has(id));
	const suspects = [...recent.filter(({id}) => verdict.interruptions.has(id)), ...recorded.length > 0 ? source.withIds(recorded) : []];

	const interruptions = new Map<string, Interruption>();
	const writes: Array<() => void> = [];
	let hasNews = false;
	// A teammate cannot rejoin its team, so there is nothing to restore.
	for (const session of suspects.filter(each => each.claudeDir === claudeDir && each.path !== undefined && each.teamMember === undefined)) {
		const {id} = session;
		const earlier = journal.interrupted.read(id);
		const fresh = freshSighting(session, verdict, earlier, processes);
		const sighting = fresh ?? earlier;
		if (!sighting || isHandled(journal, id, sighting.endedAt, signalled.has(id))) {
			continue;
		}

		if (openByHand.has(id)) {
			writes.push(() => {
				markHandled(journal, id, {at: clock.now});
			});
		} else if (!verdict.interruptions.has(id) && isOvertaken(session, sighting, verdict)) {
			writes.push(() => {
				journal.interrupted.remove(id);
			});
		} else {
			const {reason, isCertain, endedAt, waitingFor, tmuxSession} = sighting;
			interruptions.set(id, {reason, isCertain, endedAt, waitingFor, tmuxSession});
			// A terminal closed by itself since boot is only offered for a while.
			if (fresh && (fresh.isCertain || fresh.reason === 'killed' || fresh.endedAt < clock.bootedAt)) {
				hasNews = true;
				writes.push(() => {
					journal.interrupted.write(id, fresh);
				});
			}
		}
	}

	// Even with nothing interrupted: once the previous boot's last session is resumed, older endings would seem to close it.
	if (hasNews || verdict.landmarks.previousBootEndedAt > (landmarks?.previousBootEndedAt ?? 0)) {
		writes.push(() => {
			journal.landmarks.write(shutdownTimesKey, verdict.landmarks);
		});
	}

	return {
		recent,
		interruptions,
		record() {
			for (const write of writes.splice(0)) {
				ignoreErrors(write);
			}
		},
	};
}

/** A quit's last write may follow its hook, unless the hook also saw another process on the session signalled. */
export function isHandled(journal: Journal, id: string, endedAt: number, wasSignalled = true): boolean {
	const settlement = journal.settled.read(id);
	return settlement !== undefined && endedAt <= settlement.at + (settlement.isQuit && !wasSignalled ? exitWindow : 0);
}

/** Only the transcripts that the rule picks are opened to check their last records. Each check may change what it picks. */
function judge(traces: SessionEvidence[], sessions: SessionActivity[], journal: Journal, clock: Clock): InterruptionVerdict {
	const landmarks = journal.landmarks.read(shutdownTimesKey);
	const unchecked = new Map(sessions.map(session => [session.id, session.path!]));
	for (;;) {
		const verdict = findInterruptions(traces, clock, landmarks);
		const picked = traces.filter(({id}) => verdict.interruptions.has(id) && unchecked.has(id));
		if (picked.length === 0) {
			return verdict;
		}

		for (const trace of picked) {
			addLastRecords(trace, unchecked.get(trace.id)!, journal);
			unchecked.delete(trace.id);
		}
	}
}

/** What the rule found, if it is news. Facts from an index that lags behind the file prove nothing. */
function freshSighting(session: SessionActivity, verdict: InterruptionVerdict, earlier: RecordedInterruption | undefined, processes: KnownProcess[]): RecordedInterruption | undefined {
	const found = verdict.interruptions.get(session.id);
	if (!found || (earlier && found.endedAt <= earlier.endedAt && (earlier.isCertain || !found.isCertain))) {
		return undefined;
	}

	const stats = statIfExists(session.path!);
	if (!stats || Math.floor(stats.mtimeMs) !== session.modifiedAt) {
		return undefined;
	}

	// A kill freezes the pid file.
	const [last] = processes
		.filter(({sessionId, isHeadless}) => found.reason === 'killed' && sessionId === session.id && !isHeadless)
		.sort((a, b) => b.updatedAt - a.updatedAt);
	return {...found, waitingFor: last?.waitingFor, tmuxSession: parseTmuxSession(last?.tmux), modifiedAt: session.modifiedAt, size: stats.size};
}

/** Whether it was since resumed by hand, or was first seen on evidence that turned out to be incomplete. */
function isOvertaken(session: SessionActivity, sighting: RecordedInterruption, verdict: InterruptionVerdict): boolean {
	if (session.modifiedAt === sighting.modifiedAt) {
		return sighting.reason === 'shutdown' && verdict.explained.has(session.id);
	}

	if (session.isPartial || session.isLastRunHeadless || statIfExists(session.path!)?.size === sighting.size) {
		return false;
	}

	return (readLastRecords(session.path!)?.labelsStart ?? Number.POSITIVE_INFINITY) > sighting.size;
}
