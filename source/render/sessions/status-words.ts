// A session's state in words, the same in rows, briefings and JSON.
import type {FailureKind} from '../../claude/records/entry.js';
import {expiryWarning} from '../../fleet/pins/expiry.js';
import type {FleetSession, Need} from '../../fleet/types.js';
import {pathInside} from '../../claude/paths.js';
import type {WaitingFor} from '../../claude/state/pid-files.js';
import {formatAge} from '../text/format.js';
import {span, styles, type Span} from '../text/line.js';

export const failureWords: Record<FailureKind, string> = {
	'api-error': 'API error', 'rate-limit': 'rate limit', 'max-turns': 'max turns', budget: 'over budget',
};

const waitWords: Record<WaitingFor, string> = {permission: 'A permission prompt is open', question: 'A question is open', dialog: 'A dialog is open'};

// A failure has its own mark, which closed sessions get too.
const needBadges: Partial<Record<Need['kind'], string>> = {answer: '▲ asks you', unfinished: '▲ unfinished', unseen: '▲ finished'};

const minSentenceLength = 20;

/** The unanswered call or question, in one line. */
export function pendingText({pending}: FleetSession): string | undefined {
	if (!pending) {
		return undefined;
	}

	const call = pending.tool === 'AskUserQuestion' ? pending.text : [pending.tool, pending.text].filter(Boolean).join(': ');
	return pending.teammate === undefined ? call : `${call} (${pending.teammate})`;
}

/** The same for a row, where a file inside the session's directory goes by its relative path. */
export function shortPendingText(session: FleetSession): string | undefined {
	const {pending, cwd} = session;
	return pendingText({...session, pending: pending && {...pending, text: pathInside(pending.text, cwd) ?? pending.text}});
}

/** Why a session waits or needs the user, in Claude's own words where there are any. */
export function needText(session: FleetSession): string | undefined {
	const {wait, need, failure, lastQuestion} = session;
	if (wait) {
		return (wait.for === 'dialog' ? undefined : shortPendingText(session)) ?? waitWords[wait.for];
	}

	switch (need?.kind) {
		case 'answer': {
			return lastQuestion;
		}

		case 'failed': {
			return `Its last turn failed${failure === undefined ? '' : `: ${failureWords[failure]}`}`;
		}

		case 'unfinished': {
			return session.pending ? `Restored in mid-turn, at ${shortPendingText(session)!}` : 'Restored in mid-turn, and waiting for you';
		}

		case 'unseen': {
			return lastSentence(session) ?? 'It has finished its turn';
		}

		// A permission always comes with a wait.
		case 'permission':
		case undefined: {
			return undefined;
		}
	}
}

/** The end of Claude's last reply. A very short sentence, such as “All green.”, keeps the one before it. */
export function lastSentence({lastReply}: FleetSession): string | undefined {
	const sentences = lastReply?.trim().split(/(?<=[.!?])\s+|(?<=[。！？])(?=\S)|\n+/);
	return sentences?.slice(sentences.at(-1)!.length < minSentenceLength ? -2 : -1).join(' ');
}

/** The marks on a row, the most pressing first. */
export function sessionBadges(session: FleetSession, now: number): Span[] {
	const {state, interruption, isPinned, pinTrouble, expiresAt, kind, tag, isHidden, isArchived} = session;
	const isExpiring = expiresAt !== undefined && expiresAt - now < expiryWarning && state !== 'running';
	return [
		activityBadge(session),
		interruption && span(interruption.isCertain ? '◆ interrupted' : '◆ interrupted?', styles.warning),
		pinTrouble && span(`pin is ${pinTrouble}`, styles.warning),
		state === 'expired' && span('expired', styles.faint),
		...outcomeBadges(session),
		isExpiring && span(formatAge(expiresAt - now) === 'now' ? 'expires now' : `expires in ${formatAge(expiresAt - now)}`, styles.warning),
		isPinned && !pinTrouble && span('pinned', styles.faint),
		tag ? span(`#${tag}`, styles.accent) : undefined,
		teamBadge(session),
		(isHidden || isArchived) && span(isHidden ? 'hidden' : 'archived', styles.faint),
		kind !== 'interactive' && span(kind, styles.faint),
	].filter(badge => badge !== undefined && badge !== false);
}

function activityBadge({wait, need, process}: FleetSession): Span | undefined {
	if (wait ?? need) {
		const text = wait ? '▲ waiting' : needBadges[need!.kind];
		return text === undefined ? undefined : span(text, styles.attention);
	}

	return process && (process.status === 'busy' ? span('● busy', styles.good) : span('○ idle', styles.faint));
}

/** Marks a failure on any session. Denied calls and a cut-off turn are marked only on headless runs, since in a terminal the user saw them. */
function outcomeBadges({ending, failure, denied, isLastLaunchHeadless, process, isPartial}: FleetSession): Array<Span | false> {
	const isUnwatched = isLastLaunchHeadless && !process && !isPartial;
	return [
		ending === 'failed' && span(failure === undefined ? '✗ failed' : `✗ failed: ${failureWords[failure]}`, styles.bad),
		ending === 'cut-off' && isUnwatched && span('✗ cut off', styles.bad),
		isUnwatched && Boolean(denied) && span(`! ${denied} denied`, styles.warning),
	];
}

function teamBadge({team}: FleetSession): Span | undefined {
	return team && span(team.member === undefined ? 'team lead' : `teammate ${team.member}`, styles.faint);
}
