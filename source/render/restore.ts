import type {Reopening} from '../fleet/reopen.js';
import {certainOnes, restoreReason} from '../fleet/restore.js';
import type {FleetSession} from '../fleet/types.js';
import {
	formatAgo, formatPath, isoTime, shortId,
} from './format.js';
import {replayLines} from './launch.js';
import {indent, truncate, wrap} from './layout.js';
import {
	dotted, line, span, styles, type Line,
} from './text.js';

export type ChecklistItem = {key: string; label: Line; detail: Line; isTicked: boolean};

/** Keyed by session id. The uncertain ones, and those past the limit, are unticked. */
export function checklistItems(candidates: FleetSession[], now: number, limit?: number): ChecklistItem[] {
	const ticked = new Set(certainOnes(candidates, limit));
	return candidates.map(session => ({
		key: session.id, label: line(session.title), detail: dotted(reasonLine(session, now), place(session)), isTicked: ticked.has(session),
	}));
}

export function candidateLines(candidates: FleetSession[], now: number, width: number): Line[] {
	return candidates.flatMap(session => [
		line(span(shortId(session.id), styles.faint), '  ', span(session.title, styles.strong)),
		line(' '.repeat(10), dotted(reasonLine(session, now), place(session))),
	]).map(row => truncate(row, width));
}

export function candidateJson(session: FleetSession) {
	const {reason, isCertain} = restoreReason(session);
	return {
		id: session.id, name: session.name, title: session.title, cwd: session.cwd, reason, certain: isCertain, endedAt: isoTime(session.interruption?.endedAt),
	};
}

export function reopeningLines({session, outcome, launch, problem}: Reopening, width: number): Line[] {
	const verdict = {opened: span('✓ opened ', styles.good), 'already-open': span('○ already open ', styles.faint), failed: span('✗ failed ', styles.bad)}[outcome];
	const details = [...problem === undefined ? [] : [line(`${problem[0]!.toUpperCase()}${problem.slice(1)}.`)], ...launch ? replayLines(launch) : []];
	return [
		truncate(line(verdict, dotted(span(session.title, styles.strong), place(session))), width),
		...indent(details.flatMap(detail => wrap(detail, width - 2)), line('  ')),
	];
}

function reasonLine(session: FleetSession, now: number): Line {
	const {reason, isCertain} = restoreReason(session);
	if (reason === 'pinned') {
		return line('pinned to restore');
	}

	const text = `${reason === 'killed' ? 'killed' : 'shut down'} ${formatAgo(session.interruption!.endedAt, now)}`;
	return line(isCertain ? text : span(`perhaps ${text}`, styles.warning));
}

function place({cwd}: FleetSession): Line {
	return line(cwd !== undefined && span(formatPath(cwd), styles.faint));
}
