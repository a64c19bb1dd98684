import type {Profile} from '../basics/profile.js';
import type {Session} from '../catalog/session.js';
import {expiryIn} from './expiry.js';
import {interruptionsOf} from './interrupted.js';
import {pinsOf} from './pins.js';
import {bootTime} from './processes.js';
import {servicesOf} from './services.js';
import {liveProcesses, readProcesses} from './traces.js';
import type {FleetSession, SessionState} from './types.js';

/** What is true of each session right now, in the same order. Give it every session: it records interruptions in the journal. */
export function describeFleet(profiles: Profile[], sessions: Session[], now = Date.now()): FleetSession[] {
	return describe(profiles, sessions, now, true);
}

/** The same without recording, for a list that may be incomplete or stale, such as during a first index. */
export function peekAtFleet(profiles: Profile[], sessions: Session[], now = Date.now()): FleetSession[] {
	return describe(profiles, sessions, now, false);
}

export function profileOf(profiles: Profile[], {claudeDir}: Session): Profile {
	return profiles.find(profile => profile.claudeDir === claudeDir)!;
}

function describe(profiles: Profile[], sessions: Session[], now: number, shouldRecord: boolean): FleetSession[] {
	const describers = new Map(profiles.map(profile =>
		[profile.claudeDir, describerFor(profile, sessions.filter(({claudeDir}) => claudeDir === profile.claudeDir), now, shouldRecord)]));
	return sessions.map(session => describers.get(session.claudeDir)!(session));
}

function describerFor(profile: Profile, sessions: Session[], now: number, shouldRecord: boolean): (session: Session) => FleetSession {
	const processes = readProcesses(profile.claudeDir);
	const live = liveProcesses(processes);
	const interruptions = interruptionsOf(profile, sessions, {processes, clock: {now, bootedAt: bootTime()}, shouldRecord});
	const store = pinsOf(profile);
	const pins = new Map(store.keys().map(id => [id, store.read(id)]));
	const supervised = new Set(servicesOf(profile).keys());
	const expiryOf = expiryIn(profile.claudeDir);
	return session => {
		const {id} = session;
		const process = live.get(id);
		const isPinned = pins.has(id);
		const isSupervised = supervised.has(id);
		const interruption = process ?? isSupervised ? undefined : interruptions.get(id);
		const atRest: SessionState = session.path === undefined ? 'expired' : (interruption ? 'interrupted' : 'closed');
		return {
			// On Node 20 a literal that begins with a spread gets a hidden class of its own, which is ten times slower.
			path: undefined,
			...session,
			state: process ? 'running' : atRest,
			process,
			interruption,
			isPinned,
			isAlwaysRestored: pins.get(id)?.isAlwaysRestored ?? false,
			isSupervised,
			expiresAt: isPinned || session.isKept ? undefined : expiryOf(session),
		};
	};
}
