// Decides whether a session needs the user, and why. It reads nothing.
import type {Session} from '../../catalog/session.js';
import type {PidFile} from '../../claude/state/pid-files.js';
import type {Need, Wait} from '../types.js';

type NeedEvidence = {
	wait?: Wait;
	/** Of the live process that has the session open. */
	pidFile?: Pick<PidFile, 'status' | 'isTurnOver' | 'isHeadless' | 'promptedAt'>;
	/** When it was restored, if it had been cut off in mid-turn. */
	restoredAt?: number;
	/** A turn that ended before this is not news: the user has opened the session since, or had never run ccmuster. */
	unseenFrom: number;
};

/** The need as it would be had the user seen and dismissed nothing. */
export function findNeed(session: Session, {wait, pidFile, restoredAt, unseenFrom}: NeedEvidence): Need | undefined {
	const {turnEndedAt, teamMember} = session;
	// A teammate reports to its lead, and its permission prompts are shown in the lead's terminal.
	if (teamMember !== undefined) {
		return undefined;
	}

	if (wait && pidFile?.status === 'waiting') {
		return {kind: wait.for === 'permission' ? 'permission' : 'answer', since: wait.since, isDismissible: false};
	}

	// Any other wait is a background job whose reply asked something.
	if (wait) {
		return {kind: 'answer', since: turnEndedAt ?? wait.since, isDismissible: true};
	}

	if (!pidFile?.isTurnOver || pidFile.isHeadless) {
		return undefined;
	}

	// The pid file is ahead of the index. Without this, an old question would come back for a moment at the end of a quick turn.
	const isPromptedAfter = (time: number) => (pidFile.promptedAt ?? 0) > time;
	if (restoredAt !== undefined && !isPromptedAfter(restoredAt) && (turnEndedAt ?? 0) < restoredAt) {
		return {kind: 'unfinished', since: restoredAt, isDismissible: true};
	}

	if (turnEndedAt === undefined || isPromptedAfter(turnEndedAt)) {
		return undefined;
	}

	const kind = classifyEndedTurn(session);
	return kind !== 'unseen' || turnEndedAt > unseenFrom ? {kind, since: turnEndedAt, isDismissible: true} : undefined;
}

function classifyEndedTurn({ending, lastQuestion}: Session): Need['kind'] {
	if (ending === 'failed') {
		return 'failed';
	}

	return lastQuestion === undefined ? 'unseen' : 'answer';
}
