// A session's state in words, the same in rows, briefings and JSON.
import type {FailureKind} from '../../claude/records/entry.js';
import {expiryWarning} from '../../fleet/pins/expiry.js';
import type {FleetSession, LiveProcess, Wait} from '../../fleet/types.js';
import {formatAge} from '../text/format.js';
import {span, styles, type Span} from '../text/line.js';

export const failureWords: Record<FailureKind, string> = {
	'api-error': 'API error', 'rate-limit': 'rate limit', 'max-turns': 'max turns', budget: 'over budget',
};

/** The unanswered call or question, in one line. */
export function pendingText({pending}: FleetSession): string | undefined {
	if (!pending) {
		return undefined;
	}

	const call = pending.tool === 'AskUserQuestion' ? pending.text : [pending.tool, pending.text].filter(Boolean).join(': ');
	return pending.teammate === undefined ? call : `${call} (${pending.teammate})`;
}

/** The marks on a row, the most pressing first. */
export function sessionBadges(session: FleetSession, now: number): Span[] {
	const {state, process, interruption, isPinned, pinTrouble, expiresAt, kind, tag, isHidden, isArchived} = session;
	const isExpiring = expiresAt !== undefined && expiresAt - now < expiryWarning && state !== 'running';
	return [
		session.wait ? waitBadge(session.wait, now) : process && processBadge(process),
		interruption && span(interruption.isCertain ? '◆ interrupted' : '◆ interrupted?', styles.warning),
		pinTrouble && span(`pin is ${pinTrouble}`, styles.warning),
		state === 'expired' && span('expired', styles.faint),
		...outcomeBadges(session),
		isExpiring && span(formatAge(expiresAt - now) === 'now' ? 'expires now' : `expires in ${formatAge(expiresAt - now)}`, styles.warning),
		isPinned && !pinTrouble && span('pinned', {colour: 'blue'}),
		tag ? span(`#${tag}`, styles.accent) : undefined,
		teamBadge(session),
		(isHidden || isArchived) && span(isHidden ? 'hidden' : 'archived', styles.faint),
		kind !== 'interactive' && span(kind, styles.faint),
	].filter(badge => badge !== undefined && badge !== false);
}

function processBadge({status}: LiveProcess): Span {
	return status === 'busy' ? span('● busy', styles.good) : span('○ idle', styles.faint);
}

function waitBadge({since}: Wait, now: number): Span {
	const age = formatAge(now - (since ?? now));
	return span(age === 'now' ? '▲ waiting' : `▲ waiting ${age}`, styles.attention);
}

/** Marks a failure on any session. Denied calls and a cut-off turn are marked only on headless runs, since in a terminal the user saw them. */
function outcomeBadges({ending, failure, denied, isLastRunHeadless, process, isPartial}: FleetSession): Array<Span | false> {
	const isUnwatched = isLastRunHeadless && !process && !isPartial;
	return [
		ending === 'failed' && span(failure === undefined ? '✗ failed' : `✗ failed: ${failureWords[failure]}`, styles.bad),
		ending === 'cut-off' && isUnwatched && span('✗ cut off', styles.bad),
		isUnwatched && Boolean(denied) && span(`! ${denied} denied`, styles.warning),
	];
}

function teamBadge({team}: FleetSession): Span | undefined {
	return team && span(team.member === undefined ? 'team lead' : `teammate ${team.member}`, styles.faint);
}
