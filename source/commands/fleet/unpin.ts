import {UserError, cancelledError, exitCodes} from '../../basics/errors.js';
import {isSwept} from '../../catalog/kept.js';
import {holdsOnlyCopy, pinStore, unpin} from '../../fleet/pins/pins.js';
import {findProfile} from '../../fleet/status/fleet.js';
import type {Invocation} from '../command.js';
import {findSession} from '../find-session.js';
import {canAsk} from '../output.js';
import {printOutcome, confirm} from './answer.js';

export async function run(invocation: Invocation): Promise<number> {
	const session = await findSession(invocation, invocation.words.join(' '));
	const profile = findProfile(invocation.profiles, session);
	if (!pinStore(profile).keys().includes(session.id) && !session.isKept) {
		throw new UserError(`“${session.title}” is not pinned.`, 'List the pins with `ccmuster list is:pinned`.', exitCodes.nothingFound);
	}

	const isOnlyCopy = holdsOnlyCopy(profile, session.id);
	if (isOnlyCopy && !invocation.flags.has('force')) {
		const message = `The pin holds the only copy of ${isSwept(session) ? '' : 'a part of '}“${session.title}”.`;
		if (!canAsk()) {
			throw new UserError(message, 'Add --force to delete it for good.');
		}

		if (!await confirm(`${message} Delete it for good?`)) {
			throw cancelledError();
		}
	}

	unpin(profile, session.id);
	const sentence = `Unpinned “${session.title}”${isOnlyCopy ? ', and deleted what was kept' : ''}.`;
	return printOutcome(invocation, {id: session.id, pinned: false, deleted: isOnlyCopy}, sentence);
}
