import {formatPath, plural} from '../../basics/wording.js';
import type {Reopening} from '../../fleet/restore/reopen.js';
import {certainCandidates, restoreReason} from '../../fleet/restore/candidates.js';
import type {FleetSession} from '../../fleet/types.js';
import {formatAgo, shortId} from '../text/format.js';
import {indent, truncate, wrap} from '../text/layout.js';
import {
	dotted, line, span, styles, type Line,
} from '../text/line.js';
import {briefingLines} from './briefing.js';

export type ChecklistItem = {key: string; label: Line; detail: Line; briefing: Line[]; isTicked: boolean};

const idWidth = 10;

/** Keyed by session id. The uncertain ones, those without a directory and those past the limit are unticked. */
export function checklistItems(candidates: FleetSession[], now: number, limit?: number): ChecklistItem[] {
	const ticked = new Set(certainCandidates(candidates, limit));
	return candidates.map(session => ({
		key: session.id,
		label: line(session.title),
		detail: dotted(reasonLine(session, now), cautions(session), place(session)),
		briefing: briefingLines(session, {now}),
		isTicked: ticked.has(session),
	}));
}

export function candidateLines(candidates: FleetSession[], now: number, width: number): Line[] {
	return candidates.flatMap(session => indent([
		truncate(line(span(session.title, styles.strong)), width - idWidth),
		truncate(dotted(reasonLine(session, now), place(session)), width - idWidth),
		...briefingLines(session, {now, width: width - idWidth}),
	], line(span(shortId(session.id).padEnd(idWidth), styles.faint))));
}

/** A problem that several sessions in a row share, such as a terminal's refusal, is given once, after the last of them. */
export function reopeningLines(reopenings: Reopening[], width: number): Line[] {
	const verdicts = {
		opened: span('✓ opened ', styles.good), 'already-open': span('○ already open ', styles.faint), failed: span('✗ failed ', styles.bad),
	};
	return reopenings.flatMap(({session, outcome, problem}, index) => {
		const sentence = problem?.replace(/^(?:its|the|access) /, word => word[0]!.toUpperCase() + word.slice(1));
		const isRepeated = problem === reopenings[index + 1]?.problem;
		return [
			truncate(line(verdicts[outcome], dotted(span(session.title, styles.strong), place(session))), width),
			...sentence === undefined || isRepeated ? [] : indent(wrap(line(`${sentence}.`), width - 2), line('  ')),
		];
	});
}

function reasonLine(session: FleetSession, now: number): Line {
	const {interruption, isAlwaysRestored} = session;
	const {reason, isCertain} = restoreReason(session);
	if (reason === 'pinned') {
		return line(isAlwaysRestored && 'pinned to restore');
	}

	const text = `${reason === 'killed' ? 'killed, last active' : 'shut down'} ${formatAgo(interruption!.endedAt, now)}`;
	return line(isCertain ? text : span(`perhaps ${text}`, styles.warning));
}

/** What the briefing warns of, short enough to be seen on every item at once. */
function cautions({schedules = [], resumePlan, interruption, ending}: FleetSession): Line {
	return dotted(...[
		interruption && ending === 'cut-off' && 'cut off mid-turn',
		resumePlan?.isDirectoryGone && 'directory is gone',
		schedules.length > 0 && `${plural(schedules.length, 'schedule')} will fire`,
		resumePlan?.withheld.length && `without ${resumePlan.withheld.join(', ')}`,
	].map(text => typeof text === 'string' && span(text, styles.warning)));
}

function place({cwd}: FleetSession): Line {
	return line(cwd !== undefined && span(formatPath(cwd), styles.faint));
}
