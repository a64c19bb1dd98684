// The fleet straight from the files, for commands that must not wait for the index.
import {attempt} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {readSession, readSessionFile} from '../../catalog/load-session.js';
import type {Profile} from '../../config/profile.js';
import {day} from '../../basics/time.js';
import {historyPages} from '../../catalog/history.js';
import {deduplicateSessions, type Session} from '../../catalog/session.js';
import {readJob} from '../../claude/state/jobs.js';
import {listSessionTranscripts, projectsFolder, type FoundFile} from '../../claude/layout.js';
import {system} from '../../platform/current.js';
import {pinStore} from '../pins/pins.js';
import {
	describeSessions, findProfile, readFleet, inMemorySource,
} from '../status/fleet.js';
import type {FleetSession} from '../types.js';
import {isHandled} from './interruption-journal.js';
import {
	evidenceStart, groupGap, maximumAge, recentSampleSize,
} from './interruption-rule.js';
import {openJournal, readShutdownTimes, parseSessionId} from './journal.js';
import {restoreCandidates} from './candidates.js';
import {summarizeTail} from './transcript-tail.js';
import {readProcesses} from './evidence.js';

// A missing exit record means a kill only if that release of Claude Code writes one. This many transcripts are searched for an example.
const sameReleaseSampleSize = 20;

// The hook writes before a session has a transcript, so an orphaned record is given time.
const orphanLifetime = 30 * day;

/** What `restore` would offer. It reads only the transcripts that the rule looks at, and agrees with the index. */
export async function scanRestoreCandidates(profiles: Profile[], passedOn: string[] = []): Promise<FleetSession[]> {
	const tails = await readAllTails(profiles);
	const fleet = readFleet(profiles, inMemorySource(tails));
	fleet.record();
	const wanted = new Set([...fleet.idsThatAre('interrupted'), ...fleet.idsThatAre('pinned')]);
	const candidates = restoreCandidates(tails.filter(({id}) => wanted.has(id)).map(tail => fleet.describe(tail)));
	// Names, schedules and teams show only in the whole transcript.
	const whole = new Map(candidates.map(({id}) => [id, readSession(profiles, id)]));
	const informed = readFleet(profiles, inMemorySource(tails.map(tail => whole.get(tail.id) ?? tail)));
	return restoreCandidates(candidates.map(tail =>
		({...informed.describe(whole.get(tail.id) ?? tail), state: tail.state, interruption: tail.interruption})), passedOn);
}

/** What resuming one session must know. The other sessions are read only if the launch could erase evidence of their interruption. */
export async function scanForResume(profiles: Profile[], session: Session): Promise<FleetSession> {
	// Only the whole rule can say whether a background session needs starting again.
	const isNeeded = readJob(session.claudeDir, session.id) !== undefined || wouldEraseEvidence(findProfile(profiles, session), session);
	return isNeeded ? scanSession(profiles, session) : describeSessions(profiles, [session])[0]!;
}

/** One session's state. The others' interruptions are recorded on the way, since a launch erases the evidence for them. */
export async function scanSession(profiles: Profile[], session: Session): Promise<FleetSession> {
	const tails = await readAllTails(profiles);
	const {lastInput} = tails.find(({id}) => id === session.id) ?? session;
	const fleet = readFleet(profiles, inMemorySource([{...session, lastInput}, ...tails.filter(({id}) => id !== session.id)]));
	fleet.record();
	return fleet.describe(session);
}

/**
Whether resuming this session could hide another's interruption. A launch clears dead pid files, and changes its own transcript's mtime
and ending: if two sessions were shut down together and one is resumed, the other would seem to have ended alone.
*/
function wouldEraseEvidence(profile: Profile, {id, modifiedAt = 0, exitedCleanly, version}: Session): boolean {
	const journal = openJournal(profile.dataDir);
	const distance = ({stats}: FoundFile) => Math.abs(Math.floor(stats.mtimeMs) - modifiedAt);
	const neighbours = listSessionTranscripts(projectsFolder(profile.claudeDir))
		.filter(({sessionId}) => sessionId !== id)
		.sort((a, b) => distance(a) - distance(b));
	const hasUnhandledKill = readProcesses(profile.claudeDir)
		.some(({liveness, isHeadless, sessionId, updatedAt}) => liveness === 'dead' && !isHeadless && !isHandled(journal, {id: sessionId}, updatedAt));
	const mayCloseBoot = modifiedAt < system.readBootTime() && modifiedAt > readShutdownTimes(journal).previousBootEndedAt;
	const isInGroup = neighbours.length > 0 && distance(neighbours[0]!) <= groupGap;
	const showsExitRecord = (file: FoundFile) => readSessionTail(profile, file).some(other => other.exitedCleanly && other.version === version);
	return hasUnhandledKill || mayCloseBoot || isInGroup || (exitedCleanly && !neighbours.slice(0, sameReleaseSampleSize).some(file => showsExitRecord(file)));
}

/** The recent sessions, each as its last lines tell it. */
export async function readAllTails(profiles: Profile[]): Promise<Session[]> {
	const tails = await Promise.all(profiles.map(async profile => withLastInputs(profile, readProfileTails(profile))));
	return deduplicateSessions(tails.flat());
}

function readProfileTails(profile: Profile): Session[] {
	const journal = openJournal(profile.dataDir);
	const shutdownTimes = readShutdownTimes(journal);
	const clock = {now: Date.now(), bootedAt: system.readBootTime()};
	const named = new Set([...journal.interrupted.keys(), ...pinStore(profile).keys()]);
	const allKept = listSessionTranscripts(profile.keptDir);
	const keptById = new Map(allKept.map(file => [file.sessionId, file]));
	// A session that was resumed from its kept transcript goes on in that file, and ends there.
	const live = listSessionTranscripts(projectsFolder(profile.claudeDir))
		.map(file => (keptById.get(file.sessionId)?.stats.mtimeMs ?? 0) > file.stats.mtimeMs + 1 ? keptById.get(file.sessionId)! : file)
		.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
	const liveIds = new Set(live.map(({sessionId}) => sessionId));
	const kept = allKept.filter(({sessionId}) => !liveIds.has(sessionId));

	// Newest first. How far back the rule looks is known once the recent sample and the last session before boot are read.
	const tails: Session[] = [];
	let start: number | undefined;
	for (const file of live) {
		if (file.stats.mtimeMs >= (start ?? 0) || named.has(file.sessionId!)) {
			tails.push(...readSessionTail(profile, file));
		}

		if (start === undefined && tails.length >= recentSampleSize && tails.at(-1)!.modifiedAt! < Math.max(clock.bootedAt, clock.now - maximumAge)) {
			start = evidenceStart(tails.map(({modifiedAt}) => modifiedAt!), clock, shutdownTimes);
		}
	}

	forgetOrphans(profile, new Set([...live, ...kept].map(({sessionId}) => sessionId)));
	return [...tails, ...kept.flatMap(file => readSessionTail(profile, file))];
}

function readSessionTail(profile: Profile, {path, sessionId, stats}: FoundFile): Session[] {
	const readSummary = () => summarizeTail(path, sessionId);
	return [readSessionFile(profile, path, {readSummary, findProject: directory => directory, mtimeMs: stats.mtimeMs}) ?? []].flat();
}

async function withLastInputs(profile: Profile, tails: Session[]): Promise<Session[]> {
	const lastInputs = new Map<string, Session['lastInput']>();
	for await (const {rows} of historyPages(profile)) {
		for (const {sessionId, text, timestamp} of rows) {
			lastInputs.set(sessionId, {text, timestamp});
		}
	}

	return tails.map(session => ({...session, lastInput: lastInputs.get(session.id)}));
}

/** Deletes old journal records of sessions whose transcripts have gone. */
function forgetOrphans({dataDir}: Profile, ids: Set<string | undefined>): void {
	const {interrupted, handled, reopened, processes, flags} = openJournal(dataDir);
	// No transcripts at all more likely means a folder that is not mounted.
	for (const store of ids.size > 0 ? [interrupted, handled, reopened, processes, flags] : []) {
		for (const key of store.keys().filter(key => !ids.has(parseSessionId(key)))) {
			if (Date.now() - (statIfExists(store.pathOf(key))?.mtimeMs ?? 0) > orphanLifetime) {
				attempt(() => {
					store.remove(key);
				});
			}
		}
	}
}
