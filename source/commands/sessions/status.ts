// `status` runs every few seconds in a status bar, so it opens no index and reads only the ends of a few transcripts.
import {exitCodes} from '../../basics/errors.js';
import {readSession} from '../../catalog/load-session.js';
import type {Session} from '../../catalog/session.js';
import {readJobs} from '../../claude/state/jobs.js';
import {readPidFiles} from '../../claude/state/pid-files.js';
import type {Profile} from '../../config/profile.js';
import {readAllTails} from '../../fleet/restore/scan-without-index.js';
import {summarizeTail} from '../../fleet/restore/transcript-tail.js';
import {countFleet, countedStates} from '../../fleet/status/counts.js';
import {inMemorySource, readFleet} from '../../fleet/status/fleet.js';
import {fleetSummary} from '../../render/sessions/status-words.js';
import type {Summary} from '../../transcript/summary.js';
import type {Invocation} from '../command.js';
import {printJson, printLines} from '../output.js';

export async function run({profiles, flags}: Invocation): Promise<number> {
	const recent = new Map(Array.from(await readAllTails(profiles), session => [session.id, session]));
	const open = profiles.flatMap(profile => readOpenSessions(profile)).map(session => ({...session, lastInput: recent.get(session.id)?.lastInput}));
	const source = inMemorySource([...new Map([...recent, ...open.map(session => [session.id, session] as const)]).values()]);
	const fleet = readFleet(profiles, source);
	fleet.recordSeen();
	const counts = countFleet(source.withIds(countedStates.flatMap(state => fleet.idsThatAre(state))).map(session => fleet.describe(session)));
	const summary = fleetSummary(counts);
	await (flags.has('json') ? printJson([counts]) : printLines(summary.length > 0 ? [summary] : []));
	return exitCodes.done;
}

/** The sessions that have a pid file or are blocked jobs, however old, each read back as far as its last reply. */
function readOpenSessions(profile: Profile): Session[] {
	const {claudeDir} = profile;
	const ids = new Set([...readPidFiles(claudeDir), ...readJobs(claudeDir).filter(({isBlocked}) => isBlocked)].map(({sessionId}) => sessionId));
	const showsLastTurn = ({ending}: Summary) => ending !== undefined;
	return [...ids].flatMap(id => readSession([profile], id, {readSummary: file => summarizeTail(file, id, showsLastTurn), findProject: directory => directory}) ?? []);
}
