// `service run`, `service list` and `service remove`.
import {UserError, exitCodes} from '../../basics/errors.js';
import {formatPath} from '../../basics/wording.js';
import type {Profile} from '../../config/profile.js';
import {holdsOnlyCopy, unpin} from '../../fleet/pins/pins.js';
import {scheduleOfOlderUnit} from '../../fleet/services/schedule.js';
import {restoreKey, serviceStore} from '../../fleet/services/services.js';
import {findProfile} from '../../fleet/status/fleet.js';
import {defaultRetryDelay, maximumRetries, supervise} from '../../fleet/services/supervise.js';
import {listUnits, removeUnit} from '../../fleet/services/install.js';
import {unitName} from '../../fleet/services/unit-plans.js';
import {serviceJson} from '../../render/json/service.js';
import {formatDuration} from '../../render/text/format.js';
import {replayLines} from '../../render/sessions/launch.js';
import {serviceLines} from '../../render/sessions/services.js';
import type {Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {
	note, outputWidth, printJson, printLines, warn,
} from '../output.js';
import {printOutcome} from './answer.js';
import {flagDuration, getSupervision} from './service-flags.js';

export async function runSupervised(invocation: Invocation, reference: string): Promise<number> {
	const firstDelay = flagDuration(invocation, 'retry-delay', '0s') ?? defaultRetryDelay;
	const every = flagDuration(invocation, 'every', '1m');
	const {profile, key} = await findService(invocation, reference);
	const recorded = invocation.flags.has('prompt') ? undefined : serviceStore(profile).read(key)?.supervision;
	const supervision = recorded ?? getSupervision(invocation);
	if (invocation.isDemo) {
		return printOutcome(invocation, {id: key, prompt: supervision.prompt}, `In the demo nothing is launched. This would send “${supervision.prompt}” to ${key}.`);
	}

	return supervise(profile, key, supervision, {
		firstDelay,
		schedule: every === undefined ? scheduleOfOlderUnit(profile, key, unitName(profile, key)) : {every},
		onLaunch(launch) {
			note(...replayLines(launch));
		},
		onRetry(exitCode, delay, retry) {
			note(`Claude Code ended with exit code ${exitCode}. Retry ${retry} of ${maximumRetries} in ${formatDuration(delay)}.`);
		},
	});
}

export async function list({profiles, flags}: Invocation): Promise<number> {
	for (const {path, reason} of profiles.flatMap(profile => serviceStore(profile).problems())) {
		warn(`${path} was passed over: ${reason}.`);
	}

	const byProfile = await Promise.all(profiles.map(async profile => listUnits(profile)));
	const units = byProfile.flat();
	if (units.length === 0) {
		note('No services. `ccmuster service install` restores at login, and `ccmuster service add` supervises a session.');
		return exitCodes.nothingFound;
	}

	await (flags.has('json') ? printJson(units.map(unit => serviceJson(unit))) : printLines(units.flatMap(unit => serviceLines(unit, outputWidth()))));
	return exitCodes.done;
}

export async function remove(invocation: Invocation, reference: string): Promise<number> {
	const {profile, key} = reference === ''
		? {profile: findOwningProfile(invocation, restoreKey) ?? invocation.profiles[0]!, key: restoreKey}
		: await findService(invocation, reference);
	const service = await removeUnit(profile, key);
	if (!service) {
		throw new UserError(key === restoreKey ? 'No unit restores at login.' : 'No service supervises this session.', 'See `ccmuster service list`.', exitCodes.nothingFound);
	}

	const isUnpinned = (service.ownsPin ?? false) && !holdsOnlyCopy(profile, key);
	if (isUnpinned) {
		unpin(profile, key);
	}

	return printOutcome(
		invocation,
		{id: service.supervision && key, files: service.files, unpinned: isUnpinned},
		...service.files.map(file => `Removed ${formatPath(file)}`),
		key !== restoreKey && `“${service.title}” ${isUnpinned ? 'is no longer pinned' : 'stays pinned'}.`,
	);
}

/** A service's own key comes first, so that one whose session has gone can still be named. */
async function findService(invocation: Invocation, reference: string): Promise<{profile: Profile; key: string}> {
	// A session may be called “restore”, which is also the key of the login unit.
	const owner = reference === restoreKey ? undefined : findOwningProfile(invocation, reference);
	if (owner) {
		return {profile: owner, key: reference};
	}

	const session = await findSession(invocation, reference);
	return {profile: findProfile(invocation.profiles, session), key: session.id};
}

function findOwningProfile({profiles}: Invocation, key: string): Profile | undefined {
	return profiles.find(profile => serviceStore(profile).keys().includes(key));
}
