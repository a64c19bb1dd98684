import {formatPath} from '../../basics/wording.js';
import {findResumeTarget} from '../../catalog/kept.js';
import {pin, pinStore} from '../../fleet/pins/pins.js';
import {whyNeverRestored} from '../../fleet/restore/candidates.js';
import {serviceStore} from '../../fleet/services/services.js';
import {describeSessions, findProfile} from '../../fleet/status/fleet.js';
import type {Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {warn} from '../output.js';
import {printOutcome} from './answer.js';

export async function run(invocation: Invocation): Promise<number> {
	const {flags} = invocation;
	const session = await findSession(invocation, invocation.words.join(' '));
	const profile = findProfile(invocation.profiles, session);
	const wasAlwaysRestored = pinStore(profile).read(session.id)?.isAlwaysRestored ?? false;
	const isAlwaysRestored = !flags.has('no-restore') && (flags.has('restore') || wasAlwaysRestored);
	const {keptPath, isCopy, wasIncomplete} = pin(profile, session, isAlwaysRestored);
	const service = serviceStore(profile).read(session.id);
	// Removing a service removes the pin that it made. The user has now asked for this pin, so it must stay.
	if (service?.ownsPin) {
		serviceStore(profile).write(session.id, {...service, ownsPin: false});
	}

	if (wasIncomplete) {
		warn('Claude Code’s clean-up took a part of this session before it could be kept, so some of it may be missing.');
	}

	const whyNotRestored = isAlwaysRestored ? whyNeverRestored(describeSessions([profile], [session])[0]!) : undefined;
	const isJoined = findResumeTarget({...session, path: keptPath, isKept: true}) !== session.id;
	return printOutcome(
		invocation,
		{
			id: session.id, pinned: true, restore: isAlwaysRestored, path: keptPath, copied: isCopy,
		},
		`Pinned “${session.title}”. Claude Code’s clean-up can no longer take it.`,
		isAlwaysRestored && (whyNotRestored === undefined ? 'Every restore reopens it.' : `Restore leaves it closed, because it ${whyNotRestored}.`),
		isJoined && 'Claude Code’s own transcript lacks some of its turns. `ccmuster resume` brings back all of them.',
		isCopy && `No hard link can be made in ${formatPath(profile.keptDir)}, so it holds a copy, which is brought up to date whenever ccmuster runs.`,
	);
}
