import {attempt} from '../../basics/errors.js';
import type {HookEvent} from '../../claude/launch/hook-input.js';
import {isInFuture} from '../../platform/clock.js';
import {
	processKey, parseSessionId, markHandled, type Journal,
} from '../restore/journal.js';
import {recordLaunch} from '../launch/launch-records.js';
import {checkLiveness, identifyProcess, readCommandLines, readTerminal} from '../../platform/processes.js';
import {describePanes} from '../tmux.js';

export function recordHookEvent(journal: Journal, event: HookEvent): void {
	// Claude Code's daemon keeps a background session's flags, and ends idle ones by itself.
	if (event.isBackground) {
		return;
	}

	if (event.type === 'start') {
		// A script that sends a session one prompt does not change how it is resumed.
		if (!event.isHeadless || event.isNew) {
			attempt(() => {
				const pane = event.pane === undefined || event.isHeadless ? undefined : describePanes().find(({id}) => id === event.pane);
				const commandLine = readCommandLines([event.pid]).get(event.pid);
				recordLaunch(journal, {...event, directory: event.launchDirectory, commandLine, tmuxSession: pane?.session, tmuxPlace: pane?.place});
			});
		}

		if (!event.isHeadless) {
			recordStart(journal, event);
		}
	} else if (!event.isHeadless) {
		recordEnd(journal, event, event.isDeliberate);
		closeLaunchRecord(journal, event);
	}
}

/** Notes when a launch ended. A later message in the transcript then shows that the hooks missed another launch. */
function closeLaunchRecord({flags}: Journal, {sessionId, pid}: HookEvent): void {
	const record = flags.read(sessionId);
	if (record?.pid === pid) {
		flags.write(sessionId, {...record, endedAt: Date.now()});
	}
}

function recordStart(journal: Journal, {sessionId, pid}: HookEvent): void {
	const identity = identifyProcess(pid);
	journal.processes.write(processKey(sessionId, pid), identity);
	// Earlier endings no longer count. This run's own start must still count: if the run is killed while idle, that is its only sign of life.
	markHandled(journal, sessionId, {at: identity.startedAt - 1});
	for (const key of journal.processes.keys().filter(key => parseSessionId(key) === sessionId)) {
		const earlier = journal.processes.read(key);
		if (earlier && checkLiveness(earlier) === 'dead') {
			journal.processes.remove(key);
		}
	}
}

function recordEnd(journal: Journal, {sessionId, pid}: HookEvent, isDeliberate: boolean): void {
	const key = processKey(sessionId, pid);
	if (isDeliberate) {
		markHandled(journal, sessionId, {isQuit: true});
		journal.processes.remove(key);
	} else {
		// If the clock has been set back since this run began, the record of its start would cover this ending too.
		if (isInFuture(journal.handled.read(sessionId)?.at)) {
			journal.handled.remove(sessionId);
		}

		const identity = journal.processes.read(key) ?? identifyProcess(pid);
		journal.processes.write(key, {...identity, endedAt: Date.now(), isHungUp: readTerminal(pid) === undefined});
	}
}
