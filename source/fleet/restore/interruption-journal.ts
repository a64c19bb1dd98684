// Which sessions are interrupted. Using Claude Code erases the evidence, so this combines what the rule finds now with what the journal recorded earlier.
import {attempt} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {minute} from '../../basics/time.js';
import type {Profile} from '../../config/profile.js';
import {isSwept} from '../../catalog/kept.js';
import type {SessionActivity} from '../../catalog/session.js';
import {readLastRecords} from '../../claude/records/last-records.js';
import {parseTmuxSession} from '../../claude/state/pid-files.js';
import {isInFuture} from '../../platform/clock.js';
import type {Interruption, SessionSource} from '../types.js';
import {
	evidenceStart, exitWindow, findInterruptions, shutdownWindow, type Clock, type SessionEvidence, type InterruptionVerdict,
} from './interruption-rule.js';
import {markHandled, openJournal, readShutdownTimes, shutdownTimesKey, type Journal, type RecordedInterruption} from './journal.js';
import {addLastRecords, gatherEvidence, isBelievable, type KnownProcess} from './evidence.js';

type Interruptions = {
	/** The sessions that the rule looked at. */
	recent: SessionActivity[];
	/** By session id. */
	interruptions: Map<string, Interruption>;
	/** Writes what is new into the journal. */
	record: () => void;
};

/** A resume touches its transcript. If that has not happened this long after we launched Claude Code, the launch failed. */
const launchTimeout = 2 * minute;

export function readInterruptions(profile: Profile, source: SessionSource, processes: KnownProcess[], clock: Clock): Interruptions {
	const {claudeDir} = profile;
	const journal = openJournal(profile.dataDir);
	const shutdownTimes = readShutdownTimes(journal, clock.now);
	const recent = source.modifiedSince(claudeDir, evidenceStart(source.modifiedTimes(claudeDir), clock, shutdownTimes));
	const evidence = gatherEvidence(recent.filter(session => !session.isPartial && !isSwept(session)), {claudeDir, processes, journal}, clock);
	const verdict = applyRule(evidence, recent, journal, clock);
	const signalled = new Set(evidence.filter(item => item.signal).map(item => item.id));
	const openInTerminal = new Set(processes.filter(({liveness, isHeadless}) => liveness === 'alive' && !isHeadless).map(({sessionId}) => sessionId));
	const recorded = journal.interrupted.keys().filter(id => !verdict.interruptions.has(id));
	const candidates = [...recent.filter(({id}) => verdict.interruptions.has(id)), ...recorded.length > 0 ? source.withIds(recorded) : []];

	const interruptions = new Map<string, Interruption>();
	const writes: Array<() => void> = [];
	let hasNewInterruption = false;
	// A teammate cannot rejoin its team, so there is nothing to restore.
	for (const session of candidates.filter(each => each.claudeDir === claudeDir && each.path !== undefined && each.teamMember === undefined)) {
		const {id} = session;
		const earlier = readRecorded(journal, session, verdict, clock);
		const fresh = findNewInterruption(session, verdict, earlier, processes);
		const interruption = fresh ?? earlier;
		if (!interruption) {
			continue;
		}

		const forget = () => {
			journal.interrupted.remove(id);
		};

		if (isHandled(journal, session, interruption.endedAt, signalled.has(id))) {
			writes.push(...earlier && earlier.modifiedAt !== session.modifiedAt ? [forget] : []);
		} else if (openInTerminal.has(id)) {
			writes.push(() => {
				markHandled(journal, id, {at: clock.now, modifiedAt: session.modifiedAt});
			});
		} else if (!verdict.interruptions.has(id) && isSuperseded(session, interruption, verdict)) {
			writes.push(forget);
		} else {
			const {reason, isCertain, endedAt, waitingFor, tmuxSession} = interruption;
			interruptions.set(id, {reason, isCertain, endedAt, waitingFor, tmuxSession});
			// A lone terminal that was closed since boot is offered for an hour only, so it stays out of the journal.
			const isLoneHangUp = !isCertain && reason === 'shutdown' && endedAt >= clock.bootedAt;
			if (fresh && !isLoneHangUp) {
				hasNewInterruption = true;
				writes.push(() => {
					journal.interrupted.write(id, fresh);
				});
			}
		}
	}

	// These times are stored even when nothing was interrupted. `LastShutdownTimes` says why.
	if (hasNewInterruption || verdict.shutdownTimes.previousBootEndedAt > shutdownTimes.previousBootEndedAt) {
		writes.push(() => {
			journal.shutdownTimes.write(shutdownTimesKey, verdict.shutdownTimes);
		});
	}

	return {
		recent,
		interruptions,
		record() {
			for (const write of writes.splice(0)) {
				attempt(write);
			}
		},
	};
}

/**
Whether an ending at `endedAt` needs no restoring, because the session was resumed, dismissed or quit at or after it.

On `/exit`, Claude Code runs our hook and writes to the transcript a moment later, so an ending just after a quit belongs to that quit.
That allowance is dropped if the hook saw a signal too: the session was then open twice, and one process was quit while the other was cut off.
*/
export function isHandled(journal: Journal, {id, modifiedAt = 0}: {id: string; modifiedAt?: number}, endedAt: number, wasSignalled = true): boolean {
	const handled = journal.handled.read(id);
	if (!handled || (handled.isLaunch && handled.modifiedAt === modifiedAt && Date.now() - handled.at > launchTimeout)) {
		return false;
	}

	// A restore with the clock a day ahead must not cover a real shutdown an hour later, either now or once that day has passed.
	const wasWrittenSince = handled.modifiedAt !== undefined && modifiedAt !== handled.modifiedAt;
	const wasClockSetBack = wasWrittenSince
		? isInFuture(handled.at, modifiedAt)
		: handled.modifiedAt === undefined && isInFuture(handled.at) && !isInFuture(endedAt);
	return !wasClockSetBack && endedAt <= handled.at + (handled.isQuit && !wasSignalled ? exitWindow : 0);
}

/** The interruption in the journal, as far as it is still believed. */
function readRecorded(journal: Journal, {id, modifiedAt}: SessionActivity, verdict: InterruptionVerdict, clock: Clock): RecordedInterruption | undefined {
	const recorded = journal.interrupted.read(id);
	if (!recorded || !isBelievable(recorded.endedAt, modifiedAt, clock)) {
		return undefined;
	}

	// Two sessions that were closed together looked like a shutdown, until the real one followed 20 s later.
	const lead = verdict.shutdownTimes.previousBootEndedAt - recorded.endedAt;
	const precededShutdown = verdict.interruptions.get(id)?.isCertain === false && lead > exitWindow && lead <= shutdownWindow;
	return recorded.reason === 'shutdown' && precededShutdown ? {...recorded, isCertain: false} : recorded;
}

/**
Runs the rule, opening only the transcripts that it picks to check their last records. A check can change the verdict, so it repeats:
if one of a pair turns out to be a copied file, the other no longer ended in a group, and an earlier group becomes the latest.
*/
function applyRule(evidence: SessionEvidence[], sessions: SessionActivity[], journal: Journal, clock: Clock): InterruptionVerdict {
	const shutdownTimes = readShutdownTimes(journal, clock.now);
	const unchecked = new Map(sessions.map(session => [session.id, session.path!]));
	for (;;) {
		const verdict = findInterruptions(evidence, clock, shutdownTimes);
		const picked = evidence.filter(({id}) => verdict.interruptions.has(id) && unchecked.has(id));
		if (picked.length === 0) {
			return verdict;
		}

		for (const item of picked) {
			addLastRecords(item, unchecked.get(item.id)!, journal);
			unchecked.delete(item.id);
		}
	}
}

/** The interruption that the rule found, if it is later or more certain than the one in the journal. */
function findNewInterruption(
	session: SessionActivity,
	verdict: InterruptionVerdict,
	earlier: RecordedInterruption | undefined,
	processes: KnownProcess[],
): RecordedInterruption | undefined {
	const found = verdict.interruptions.get(session.id);
	if (!found) {
		return undefined;
	}

	const isLater = !earlier || found.endedAt > earlier.endedAt;
	const isMoreCertain = found.isCertain && !earlier?.isCertain;
	if (!isLater && !isMoreCertain) {
		return undefined;
	}

	// If the file has changed since it was indexed, the verdict rests on stale facts.
	const stats = statIfExists(session.path!);
	if (!stats || Math.floor(stats.mtimeMs) !== session.modifiedAt) {
		return undefined;
	}

	// A killed process leaves its pid file as it last was, which shows what it was waiting for and where.
	const [last] = processes
		.filter(({sessionId, isHeadless}) => found.reason === 'killed' && sessionId === session.id && !isHeadless)
		.sort((a, b) => b.updatedAt - a.updatedAt);
	return {...found, waitingFor: last?.waitingFor, tmuxSession: parseTmuxSession(last?.tmux), modifiedAt: session.modifiedAt, size: stats.size};
}

/** Whether a recorded interruption no longer holds: the session was since resumed by hand, or later evidence shows a deliberate exit. */
function isSuperseded(session: SessionActivity, interruption: RecordedInterruption, verdict: InterruptionVerdict): boolean {
	if (session.modifiedAt === interruption.modifiedAt) {
		return interruption.reason === 'shutdown' && verdict.explained.has(session.id);
	}

	if (session.isPartial || session.isLastLaunchHeadless || statIfExists(session.path!)?.size === interruption.size) {
		return false;
	}

	const labelsStart = readLastRecords(session.path!)?.labelsStart ?? Number.POSITIVE_INFINITY;
	const hasGainedOnlyLabels = labelsStart <= interruption.size;
	return !hasGainedOnlyLabels;
}
