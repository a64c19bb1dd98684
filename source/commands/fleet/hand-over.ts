import {exitCodes, attempt} from '../../basics/errors.js';
import {statIfExists} from '../../basics/files.js';
import {findClaude} from '../../fleet/launch/claude-program.js';
import {planLaunch, shellCommand, type Launch, type ResumeRequest} from '../../fleet/launch/launch.js';
import {snapshotRecords, openJournal, markReopened} from '../../fleet/restore/journal.js';
import {putBack, syncPins} from '../../fleet/pins/pins.js';
import {runClaude, type ClaudeExit} from '../../fleet/launch/run-claude.js';
import {findProfile} from '../../fleet/status/fleet.js';
import {describeMemoryLeftBehind} from '../../keeping/resume-places.js';
import {withStaleMemoryCheck} from '../../memory/stale-memory.js';
import {resumeWarningLines} from '../../render/sessions/briefing.js';
import {replayLines} from '../../render/sessions/launch.js';
import {line} from '../../render/text/line.js';
import type {Invocation} from '../command.js';
import {warnBeforeCleanUp} from '../keeping/clean-up-warning.js';
import {note, printLines, warn} from '../output.js';

/** Gives the terminal to Claude Code, and returns its exit code. The caller has already dealt with `findResumeObstacle`. */
export async function handOver(invocation: Invocation, request: ResumeRequest): Promise<number> {
	const {profiles, isDemo} = invocation;
	const {session, fork} = request;
	await warnBeforeLaunch(invocation, request, {mayAsk: true});
	const launch = launchIn(invocation, request);
	note(...resumeWarningLines(await withStaleMemoryCheck(session)), ...replayLines(launch));
	if (isDemo) {
		note('In the demo nothing is launched. This would run:');
		await printLines([line(shellCommand(launch))]);
		return exitCodes.done;
	}

	// This throws if `claude` is not installed. It comes first, so that a cleaned-up session is not put back for a launch that cannot happen.
	findClaude(launch.program);
	const profile = findProfile(profiles, session);
	putBack(profile, session);
	const journal = openJournal(profile.dataDir);
	const rollBack = snapshotRecords(journal, session.id);
	const readSize = () => session.path && statIfExists(session.path)?.size;
	const sizeBefore = readSize();
	if (!fork) {
		attempt(() => {
			markReopened(journal, session);
		});
	}

	let exit: ClaudeExit | undefined;
	try {
		exit = await runClaude(launch);
		return exit.exitCode;
	} finally {
		// A pin that is a copy would otherwise lack the turns of this launch until the next refresh.
		syncPins([profile]);
		// If Claude Code failed without writing anything, as with a mistyped flag, the session was not resumed, and `restore` should still offer it.
		const hasFailed = exit?.exitCode !== exitCodes.done && !exit?.wasSignalled;
		if (!fork && hasFailed && readSize() === sizeBefore) {
			attempt(rollBack);
		}
	}
}

/** Says what this launch would leave behind or set off. */
export async function warnBeforeLaunch(invocation: Invocation, {session, cwd, fork}: ResumeRequest, options: {mayAsk: boolean}): Promise<void> {
	const leftBehind = cwd === undefined ? undefined : describeMemoryLeftBehind(session, cwd);
	if (leftBehind !== undefined) {
		warn(leftBehind);
	}

	// A fork only reads its parent, which therefore stays as old as it was.
	await warnBeforeCleanUp(invocation, [{claudeDir: session.claudeDir, cwd: cwd ?? session.cwd, id: fork ? undefined : session.id}], options);
}

/** The command for a person to run. A pinned session that was cleaned up is put back first, or the command would not find it. */
export function commandToPaste(invocation: Invocation, request: ResumeRequest): string {
	if (!invocation.isDemo) {
		putBack(findProfile(invocation.profiles, request.session), request.session);
	}

	return shellCommand(launchIn(invocation, request));
}

export function launchIn({profiles}: Invocation, request: ResumeRequest): Launch {
	return planLaunch({...request, claudeDir: findProfile(profiles, request.session).spelling});
}
