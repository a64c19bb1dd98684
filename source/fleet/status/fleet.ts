// The current state of each session: running, interrupted, pinned and so on. Reading it writes nothing; only `record` does.
import {attempt} from '../../basics/errors.js';
import type {Profile} from '../../config/profile.js';
import {isSwept} from '../../catalog/kept.js';
import type {Session} from '../../catalog/session.js';
import type {ProcessStatus, WaitingFor} from '../../claude/state/pid-files.js';
import {listTaskLists, readTasks, type Task} from '../../claude/state/tasks.js';
import {ownTeamName} from '../../claude/state/teams.js';
import {system} from '../../platform/current.js';
import {getInheritedCost} from '../../transcript/cost.js';
import {firingSchedules} from '../../transcript/summary.js';
import {createExpiryReader} from '../pins/expiry.js';
import {readInterruptions} from '../restore/interruption-journal.js';
import {recordLiveLaunches} from '../launch/launch-records.js';
import {createPinProblemFinder, pinStore} from '../pins/pins.js';
import {serviceStore} from '../services/services.js';
import {liveProcesses, readProcesses} from '../restore/evidence.js';
import type {
	FleetSession, SessionSource, SessionState, Team,
} from '../types.js';
import {Teams} from './teams.js';
import {findWaits, readBlockedJobs} from './waits.js';
import {Needs} from './needs.js';
import {isArchived, openLabels, getCurrentName} from './labels.js';

export type FleetState = ProcessStatus | 'needs-you' | 'running' | 'interrupted' | 'pinned' | 'hidden';

export type Fleet = {
	/** The names that the user gave here, by session id. */
	names: Map<string, string>;
	describe(session: Session): FleetSession;
	/** The ids of the sessions in a state. An id may have no transcript yet, as when Claude Code is open and has had no prompt. */
	idsThatAre(state: FleetState): string[];
	/** Saves interruptions and launch flags in the journal. Call it only when the source is up to date, or stale facts are saved. */
	record(): void;
	/** The part of `record` that saves which finished turns the user has in view. */
	recordSeen(): void;
};

export function readFleet(profiles: Profile[], source: SessionSource, now = Date.now()): Fleet {
	const byDirectory = new Map(profiles.map(profile => [profile.claudeDir, readProfile(profile, source, now)]));
	const fleets = [...byDirectory.values()];
	return {
		describe: session => byDirectory.get(session.claudeDir)!.describe(session),
		idsThatAre: state => [...new Set(fleets.flatMap(fleet => fleet.idsThatAre(state)))],
		names: new Map(fleets.flatMap(({names}) => [...names])),
		record() {
			for (const fleet of fleets) {
				fleet.record();
			}
		},
		recordSeen() {
			for (const fleet of fleets) {
				fleet.recordSeen();
			}
		},
	};
}

/** A source for sessions that are all in memory. */
export function inMemorySource(sessions: Session[]): SessionSource {
	const onDisk = (claudeDir: string) => sessions.filter(session =>
		session.claudeDir === claudeDir && session.modifiedAt !== undefined && !isSwept(session));
	return {
		modifiedTimes: claudeDir => onDisk(claudeDir).map(({modifiedAt}) => modifiedAt!),
		modifiedSince: (claudeDir, time) => onDisk(claudeDir).filter(({modifiedAt}) => modifiedAt! >= time),
		withIds(ids) {
			const wanted = new Set(ids);
			return sessions.filter(({id}) => wanted.has(id));
		},
	};
}

/** Describes sessions that are all in memory, in the same order. */
export function describeSessions(profiles: Profile[], sessions: Session[], now = Date.now()): FleetSession[] {
	const fleet = readFleet(profiles, inMemorySource(sessions), now);
	return sessions.map(session => fleet.describe(session));
}

export function findProfile(profiles: Profile[], {claudeDir}: Session): Profile {
	return profiles.find(profile => profile.claudeDir === claudeDir)!;
}

function readProfile(profile: Profile, source: SessionSource, now: number): Fleet {
	const {claudeDir} = profile;
	const processes = readProcesses(claudeDir);
	const {recent, interruptions, record} = readInterruptions(profile, source, processes, {now, bootedAt: system.readBootTime()});
	const withPidFiles = liveProcesses(processes);
	const teams = new Teams(claudeDir, recent, withPidFiles);
	const live = new Map([...teams.running(), ...withPidFiles]);
	const blockedJobs = readBlockedJobs(claudeDir, source, live);
	const waits = findWaits(live, blockedJobs);
	const needs = new Needs(profile, {source, pidFiles: processes, live, waits, now});
	const pins = pinStore(profile);
	const pinned = new Set(pins.keys());
	const findPinProblem = createPinProblemFinder(profile);
	const supervised = new Set(serviceStore(profile).keys());
	const labels = openLabels(profile);
	const hidden = new Set(labels.hidden.keys());
	const {names, outdated} = readNames(profile, source);
	const taskLists = listTaskLists(claudeDir);
	const getExpiry = createExpiryReader(claudeDir);
	const getInterruption = (id: string) => live.has(id) || supervised.has(id) ? undefined : interruptions.get(id);

	function findPending(session: Session, waitingFor: WaitingFor | undefined): FleetSession['pending'] {
		const question = blockedJobs.get(session.id)?.question;
		if (question !== undefined) {
			return {tool: 'AskUserQuestion', text: question};
		}

		return waitingFor === 'permission' ? teams.callAwaitingPermission(session) : session.pending;
	}

	function describe(session: Session): FleetSession {
		const {id} = session;
		const process = live.get(id);
		const wait = waits.get(id);
		const interruption = getInterruption(id);
		const stateWithoutProcess: SessionState = session.path === undefined ? 'expired' : (interruption ? 'interrupted' : 'closed');
		const team = teams.findTeam(session);
		return {
			// On Node 20 a literal that begins with a spread gets a hidden class of its own, which is ten times slower.
			path: undefined,
			...session,
			name: names.get(id) ?? session.name,
			title: names.get(id) ?? session.title,
			state: process ? 'running' : stateWithoutProcess,
			process: process && wait ? {...process, status: 'waiting', waitingFor: wait.for} : process,
			wait,
			need: needs.of(session),
			interruption,
			pending: findPending(session, (process ?? interruption)?.waitingFor),
			schedules: session.schedules && firingSchedules(session, now),
			inheritedCost: session.forkOf === undefined ? undefined : getInheritedCost(session, source.withIds([session.forkOf])[0]),
			tasks: readSessionTasks(session, team, taskLists),
			team,
			isRenamed: names.has(id),
			isHidden: hidden.has(id),
			isArchived: isArchived(session),
			isPinned: pinned.has(id),
			pinTrouble: pinned.has(id) ? findPinProblem(id) : undefined,
			isAlwaysRestored: pinned.has(id) && (pins.read(id)?.isAlwaysRestored ?? false),
			isSupervised: supervised.has(id),
			expiresAt: pinned.has(id) || session.isKept ? undefined : getExpiry(session),
		};
	}

	return {
		describe,
		names,
		idsThatAre(state) {
			if (state === 'pinned' || state === 'hidden') {
				return [...state === 'pinned' ? pinned : hidden];
			}

			if (state === 'waiting' || state === 'needs-you') {
				return state === 'waiting' ? [...waits.keys()] : needs.ids();
			}

			return state === 'interrupted'
				? [...interruptions.keys()].filter(id => getInterruption(id))
				: [...live].filter(([id, {status}]) => state === 'running' || (status === state && !waits.has(id))).map(([id]) => id);
		},
		recordSeen: () => needs.record(),
		record() {
			record();
			needs.record();
			recordLiveLaunches(profile.dataDir, processes);
			for (const id of outdated) {
				attempt(() => {
					labels.names.remove(id);
				});
			}
		},
	};
}

/** A session's task list, or else its to-dos. A teammate gets only the team's tasks that it owns. */
function readSessionTasks({id, claudeDir, todos = []}: Session, team: Team | undefined, taskLists: Set<string>): Task[] {
	const lists = [team?.name ?? ownTeamName(id), id].filter(list => taskLists.has(list));
	const tasks = lists.flatMap(list => readTasks(claudeDir, list)).filter(({owner}) => team?.member === undefined || owner === team.member);
	return tasks.length > 0 ? tasks : todos;
}

/** The names given with `rename` that still apply, and the ids of the sessions for which Claude Code has since recorded a name. */
function readNames(profile: Profile, source: SessionSource): {names: Map<string, string>; outdated: string[]} {
	const store = openLabels(profile).names;
	const ids = store.keys();
	const names = new Map<string, string>();
	const outdated: string[] = [];
	for (const session of ids.length > 0 ? source.withIds(ids) : []) {
		const rename = store.read(session.id);
		// While a transcript is only partly indexed, its newest name may not have been read yet, so ours is not judged outdated.
		const name = session.name === undefined || session.isPartial ? rename?.name : getCurrentName(rename, session);
		if (name === undefined) {
			outdated.push(session.id);
		} else {
			names.set(session.id, name);
		}
	}

	return {names, outdated};
}
