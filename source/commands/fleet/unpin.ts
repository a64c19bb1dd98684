import {UserError, exitCodes} from '../../basics/errors.js';
import {isSwept} from '../../catalog/kept.js';
import {holdsOnlyCopy, pinsOf, unpin} from '../../fleet/pins/pins.js';
import {profileOf} from '../../fleet/status/fleet.js';
import type {Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {canAsk} from '../output.js';
import {answer, confirm} from './answer.js';

export async function run(invocation: Invocation): Promise<number> {
	const session = await findSession(invocation, invocation.words.join(' '));
	const profile = profileOf(invocation.profiles, session);
	if (!pinsOf(profile).keys().includes(session.id) && !session.isKept) {
		throw new UserError(`“${session.title}” is not pinned.`, 'List the pins with `ccmuster list is:pinned`.', exitCodes.nothingFound);
	}

	const isOnlyCopy = holdsOnlyCopy(profile, session.id);
	if (isOnlyCopy && !invocation.flags.has('force')) {
		const message = `The pin holds the only copy of ${isSwept(session) ? '' : 'a part of '}“${session.title}”.`;
		if (!canAsk()) {
			throw new UserError(message, 'Add --force to delete it for good.');
		}

		if (!await confirm(`${message} Delete it for good?`)) {
			throw new UserError('Cancelled.', '', exitCodes.cancelled);
		}
	}

	unpin(profile, session.id);
	return answer(invocation, {id: session.id, pinned: false, deleted: isOnlyCopy}, `Unpinned “${session.title}”${isOnlyCopy ? ', and deleted what was kept' : ''}.`);
}
