// With --stay, what the user chose is opened while the picker keeps running.
import process from 'node:process';
import {exitCodes} from '../../basics/errors.js';
import {findProfile} from '../../fleet/status/fleet.js';
import {canOpenBeside, openBeside} from '../../fleet/terminals/open-beside.js';
import {jumpToPane} from '../../fleet/tmux.js';
import type {App, PickerOutcome} from '../../ui/app.js';
import {ask} from '../output.js';
import {reportError} from '../report-error.js';

/** `actInTerminal` does what the picker would have done on its way out, and returns the exit code. */
export async function launchAndStay(app: App, outcome: PickerOutcome, actInTerminal: () => Promise<number>): Promise<void> {
	const {isDemo, profiles, terminal} = app.host;
	if (outcome.kind === 'jump' && process.env.TMUX) {
		jumpToPane(outcome.pane);
	} else if (outcome.kind === 'resume' && !isDemo && canOpenBeside()) {
		const {session} = outcome.request;
		app.say(`Opening “${session.title}”…`);
		const {where} = await openBeside(findProfile(profiles, session), outcome.request);
		app.say(`Opened “${session.title}” in ${where}.`);
	} else {
		await terminal.lend(async () => {
			const exitCode = await actInTerminal().catch(reportError);
			// The list is about to cover what was printed: an error, or the commands that the user has to run.
			if (exitCode !== exitCodes.done || isDemo || (outcome.kind === 'open' && !process.env.TMUX)) {
				await ask('Press Enter to go back to the list.');
			}
		});
	}

	await app.refresh();
}
