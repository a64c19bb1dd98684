// Counts the fleet for `status`. It opens no index, and reads only the ends of the open sessions' transcripts.
// Finding the interrupted sessions takes hundreds of transcripts, so that part is kept until a session ends.
import path from 'node:path';
import {listPaths, statIfExists} from '../../basics/files.js';
import {minute} from '../../basics/time.js';
import {readSession} from '../../catalog/load-session.js';
import type {Session} from '../../catalog/session.js';
import {listSessionTranscripts, projectsFolder} from '../../claude/layout.js';
import {jobsFolder, readJobs} from '../../claude/state/jobs.js';
import type {Profile} from '../../config/profile.js';
import {system} from '../../platform/current.js';
import {isAlive} from '../../platform/processes.js';
import type {Summary} from '../../transcript/summary.js';
import {readProcesses, type KnownProcess} from '../restore/evidence.js';
import {openJournal} from '../restore/journal.js';
import {readAllTails} from '../restore/scan-without-index.js';
import {summarizeTail} from '../restore/transcript-tail.js';
import {serviceStore} from '../services/services.js';
import type {FleetSession} from '../types.js';
import {countFleet} from './counts.js';
import {inMemorySource, readFleet, type Fleet, type FleetState} from './fleet.js';
import {openLabels} from './labels.js';
import {readCacheFile, writeCacheFile, type Counted} from './saved-counts.js';
import {seenStore} from './seen.js';

/** `teammates` are running, but have no pid file to be found by. */
type Scan = {at: number; fingerprint: string; interrupted: number; teammates: string[]};

const fileName = 'status-scan.json';

// An interruption can also lapse with time alone.
const interruptionLifetime = 10 * minute;

export async function countFromFiles(profile: Profile): Promise<Counted> {
	const at = Date.now();
	const {claudeDir} = profile;
	const processes = readProcesses(claudeDir);
	const {interrupted, teammates} = readScan(profile, processes) ?? await scan(profile, processes);
	const alive = processes.filter(({liveness}) => liveness === 'alive');
	const ids = new Set([...[...alive, ...readJobs(claudeDir).filter(({isBlocked}) => isBlocked)].map(({sessionId}) => sessionId), ...teammates]);
	const tails = [...ids].flatMap(id => readLastTurn(profile, id) ?? []);
	const fleet = readFleet([profile], inMemorySource(tails));
	fleet.recordSeen();
	const sessions = tails.map(session => fleet.describe(session));
	const withContents = (folder: string) => [folder, ...listPaths(folder)];
	return {
		counts: {...countFleet(sessions), interrupted},
		at,
		paths: [
			...[path.join(claudeDir, 'sessions'), projectsFolder(claudeDir)].flatMap(folder => withContents(folder)),
			...withContents(jobsFolder(claudeDir)).flatMap(folder => [folder, path.join(folder, 'state.json')]),
			...[...listStores(profile), seenStore(profile), openJournal(profile.dataDir).reopened].map(({folder}) => folder),
			// What a busy session writes changes no count until its pid file says that the turn is over.
			...sessions.flatMap(({id, path}) => alive.some(({sessionId, isTurnOver}) => sessionId === id && !isTurnOver) ? [] : path ?? []),
		],
		pids: sessions.flatMap(({process}) => process && isAlive(process.pid) ? process.pid : []),
		unseenPlaces: sessions.flatMap(({need, process}) => need?.kind === 'unseen' ? process?.tmux ?? [] : []),
	};
}

function readLastTurn(profile: Profile, id: string): Session | undefined {
	const showsLastTurn = ({ending}: Summary) => ending !== undefined;
	return readSession([profile], id, {readSummary: file => summarizeTail(file, id, showsLastTurn), findProject: directory => directory});
}

function readScan(profile: Profile, processes: KnownProcess[]): Scan | undefined {
	const stored = readCacheFile(profile, fileName) as Scan | undefined;
	if (!stored || !Array.isArray(stored.teammates) || !Number.isInteger(stored.interrupted)) {
		return undefined;
	}

	const age = Date.now() - stored.at;
	const isRecent = stored.at > system.readBootTime() && age >= 0 && (stored.interrupted === 0 || age < interruptionLifetime);
	return isRecent && stored.fingerprint === getFingerprint(profile, processes, stored.teammates) ? stored : undefined;
}

async function scan(profile: Profile, processes: KnownProcess[]): Promise<Scan> {
	// This is taken first, so that a session which ends during the scan causes another.
	const before = getFingerprint(profile, processes, []);
	const tails = await readAllTails([profile]);
	const fleet = readFleet([profile], inMemorySource(tails));
	const teammates = describeThoseThatAre('running', fleet, tails).flatMap(({id, teamMember}) => teamMember === undefined ? [] : id);
	const result = {
		at: Date.now(),
		fingerprint: teammates.length > 0 ? getFingerprint(profile, processes, teammates) : before,
		interrupted: countFleet(describeThoseThatAre('interrupted', fleet, tails)).interrupted,
		teammates,
	};
	writeCacheFile(profile, fileName, result);
	return result;
}

function describeThoseThatAre(state: FleetState, fleet: Fleet, sessions: Session[]): FleetSession[] {
	return inMemorySource(sessions).withIds(fleet.idsThatAre(state)).map(session => fleet.describe(session));
}

/** It changes when a session ends, or an ended one is resumed, dismissed or hidden. The turns of open sessions leave it as it is. */
function getFingerprint(profile: Profile, processes: KnownProcess[], teammates: string[]): string {
	const open = new Set([...processes.filter(({liveness}) => liveness === 'alive').map(({sessionId}) => sessionId), ...teammates]);
	const closed = listSessionTranscripts(projectsFolder(profile.claudeDir)).filter(({sessionId}) => !open.has(sessionId!));
	return JSON.stringify([
		closed.length,
		closed.reduce((sum, {stats}) => sum + (Math.floor(stats.mtimeMs) % (2 ** 32)), 0),
		processes.filter(({liveness}) => liveness !== 'alive').map(({pid}) => pid),
		listStores(profile).map(({folder}) => statIfExists(folder)?.mtimeMs),
	]);
}

/** Our own records that decide whether a session counts as interrupted. */
function listStores(profile: Profile): Array<{folder: string}> {
	const {interrupted, handled} = openJournal(profile.dataDir);
	return [interrupted, handled, openLabels(profile).hidden, serviceStore(profile)];
}
