import process from 'node:process';
import tty from 'node:tty';
import {UserError, exitCodes} from '../../basics/errors.js';
import {readConfig} from '../../config/config.js';
import type {PickerOutcome} from '../../ui/app.js';
import type {PickerSettings} from '../../ui/pick.js';
import {commandHint} from '../arguments.js';
import type {Invocation} from '../command.js';
import {note} from '../output.js';
import {queryText} from '../query.js';

export async function run(invocation: Invocation): Promise<number> {
	const {profiles, flags, isDemo, passedOn} = invocation;
	const hint = commandHint(invocation);
	if (hint !== undefined) {
		note(hint);
	}

	if (!process.stdout.isTTY || flags.has('json')) {
		const list = await import('./list.js');
		return list.run(invocation);
	}

	if (!tty.isatty(0) || process.env.TERM === 'dumb') {
		throw new UserError('The picker needs a terminal that it can draw on and read keys from.', '`ccmuster list` and `ccmuster resume` work without one.');
	}

	const actWhileOpen: PickerSettings['actWhileOpen'] = async (outcome, app) => {
		const {launchAndStay} = await import('./stay.js');
		await launchAndStay(app, outcome, async () => act(invocation, outcome));
	};

	const shouldStay = flags.has('stay') || (readConfig().stay && !flags.has('no-stay'));
	const {pick} = await import('../../ui/pick.js');
	return act(invocation, await pick({
		profiles,
		query: queryText(invocation),
		isExact: flags.has('exact'),
		isDemo,
		shouldRefresh: !flags.has('no-refresh'),
		passedOn,
		actWhileOpen: shouldStay ? actWhileOpen : undefined,
	}));
}

/** Does what the user chose, with the terminal restored. Returns the exit code. */
async function act(invocation: Invocation, outcome: PickerOutcome): Promise<number> {
	const {passedOn} = invocation;
	switch (outcome.kind) {
		case 'resume': {
			const {handOver} = await import('../fleet/hand-over.js');
			return handOver(invocation, outcome.request);
		}

		case 'open': {
			const {openWindows} = await import('../fleet/open-windows.js');
			return openWindows(invocation, outcome.sessions, passedOn, outcome.layout);
		}

		case 'start': {
			const {startSession} = await import('../memory/start-session.js');
			return startSession(invocation, outcome.draft);
		}

		case 'jump': {
			const {jumpToPane} = await import('../../fleet/tmux.js');
			return jumpToPane(outcome.pane);
		}

		case 'demo': {
			const {enterDemo} = await import('../../demo/index.js');
			return run({...invocation, words: [], flags: new Map(), profiles: enterDemo(), isDemo: true});
		}

		case 'quit': {
			return exitCodes.cancelled;
		}
	}
}
