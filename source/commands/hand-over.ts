import {exitCodes} from '../basics/errors.js';
import {journalOf, settle} from '../fleet/journal.js';
import {
	findClaude, launchFor, shellCommand, type ResumeRequest,
} from '../fleet/launch.js';
import {putBack} from '../fleet/pins.js';
import {runClaude} from '../fleet/run-claude.js';
import {ifPossible} from '../fleet/store.js';
import {profileOf} from '../fleet/status.js';
import {replayLines} from '../render/launch.js';
import {line} from '../render/text.js';
import type {Invocation} from './command.js';
import {note, printLines} from './output.js';

/** Gives the terminal to Claude Code, and returns its exit code. Deal with `obstacleTo` first. */
export async function handOver({profiles, isDemo}: Invocation, request: ResumeRequest): Promise<number> {
	const {session, fork} = request;
	const launch = launchFor(request);
	note(...replayLines(launch));
	if (isDemo) {
		note('In the demo nothing is launched. This would run:');
		await printLines([line(shellCommand(launch))]);
		return exitCodes.done;
	}

	// Before anything changes, so that a missing `claude` leaves the session as it was.
	findClaude();
	const profile = profileOf(profiles, session);
	putBack(profile, session);
	if (!fork) {
		ifPossible(() => {
			settle(journalOf(profile.dataDir), session.id);
		});
	}

	const first = launch.before && await runClaude({...launch, args: launch.before});
	const {exitCode} = first && first.exitCode !== exitCodes.done ? first : await runClaude(launch);
	return exitCode;
}

/** The command for a person to run. A swept session is put back first, or the command would not find it. */
export function commandToPaste({profiles, isDemo}: Invocation, request: ResumeRequest): string {
	if (!isDemo) {
		putBack(profileOf(profiles, request.session), request.session);
	}

	return shellCommand(launchFor(request));
}
