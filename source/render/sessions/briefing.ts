// Where a session stands and what resuming it will do. The preview, the checklist and `restore` all show these lines.
import {minute} from '../../basics/time.js';
import {plural} from '../../basics/wording.js';
import type {Task} from '../../claude/state/tasks.js';
import type {FleetSession} from '../../fleet/types.js';
import {resumeProblems} from '../conversation/resume-problems.js';
import {formatCompact, formatDuration, shortId} from '../text/format.js';
import {indent, truncate, wrap} from '../text/layout.js';
import {
	dotted, line, span, styles, type Line, type Style,
} from '../text/line.js';
import {replayLines} from './launch.js';
import {failureWords, shortPendingText} from './status-words.js';

/** One labelled line. A warning is never cut short. `position` is set on an item of a list, such as a task. */
type Entry = {label: string; text: Line; style?: Style; isWarning?: boolean; position?: {index: number; count: number}};

const labelWidth = 10;
const listedItems = 5;
const linesPerEntry = 3;

// Below this, sending the context again costs too little to mention.
const largeContextTokens = 100_000;

/** When the briefing does not fit, the labels at the end of this list are left out first. */
const labelsByPriority = [
	'Waiting',
	'Directory',
	'Rejected',
	'Damaged',
	'Schedule',
	'Failed',
	'Pending',
	'Running',
	'Memory',
	'Recap',
	'Team',
	'Tasks',
	'Unread',
	'Denied',
	'Shells',
	'Context',
	'Resume',
];

/**
The lines that apply to a session, of which there may be none. Without a `width` they are not wrapped.
With `isWhole`, no task or message is left out, and no line is cut short.
*/
export function briefingLines(session: FleetSession, {now, width, isWhole = false}: {now: number; width?: number; isWhole?: boolean}): Line[] {
	const entries = allEntries(session, now);
	return layOut(isWhole ? entries : shortenLists(entries), width, isWhole);
}

/** The briefing in at most `height` lines. If it is too long, each entry gets one line, and the least urgent are left out. */
export function fittedBriefing(session: FleetSession, {now, width, height}: Record<'now' | 'width' | 'height', number>): {lines: Line[]; isCut: boolean} {
	const all = allEntries(session, now);
	const entries = shortenLists(all);
	const lines = layOut(entries, width);
	if (lines.length <= height) {
		return {lines, isCut: JSON.stringify(lines) !== JSON.stringify(layOut(all, width, true))};
	}

	// The first entry of every label comes before the second of any.
	const rank = (entry: Entry, index: number) => (entries[index - 1]?.label === entry.label ? labelsByPriority.length : 0) + labelsByPriority.indexOf(entry.label);
	const ranked = entries.map((entry, index) => ({entry, rank: rank(entry, index)})).sort((a, b) => a.rank - b.rank);
	const kept = new Set(ranked.slice(0, height).map(({entry}) => entry));
	return {lines: layOut(entries.filter(entry => kept.has(entry))).map(row => truncate(row, width)), isCut: true};
}

/** The part that must be said before any resume. */
export function resumeWarningLines(session: FleetSession): Line[] {
	const entries = [...problemEntries(session), ...teamEntries(session), ...backgroundEntries(session), ...memoryEntries(session)];
	return layOut(entries.filter(({isWarning}) => isWarning));
}

function allEntries(session: FleetSession, now: number): Entry[] {
	return [
		...progressEntries(session, now),
		...problemEntries(session),
		...teamEntries(session),
		...backgroundEntries(session),
		...memoryEntries(session),
		...contextEntries(session),
		...resumePlanEntries(session),
	];
}

function layOut(entries: Entry[], width?: number, isWhole = false): Line[] {
	return entries.flatMap(({label, text, style, isWarning}, index) => {
		const heading = span((entries[index - 1]?.label === label ? '' : label).padEnd(labelWidth), style ?? (isWarning ? styles.warning : styles.faint));
		if (width === undefined) {
			return [line(heading, text)];
		}

		const room = width - labelWidth;
		const isUncut = isWhole || isWarning === true;
		const rows = wrap(isUncut ? text : truncate(text, room * linesPerEntry), room);
		const last = linesPerEntry - 1;
		const kept = isUncut || rows.length <= linesPerEntry ? rows : [...rows.slice(0, last), truncate(line(rows[last], '…'), room)];
		return indent(kept, [heading]);
	});
}

function progressEntries(session: FleetSession, now: number): Entry[] {
	const {recap, failure, denied, tasks} = session;
	const open = tasks.filter(({status}) => status !== 'completed');
	return [
		...recap === undefined ? [] : [{label: 'Recap', text: line(recap)}],
		...pendingEntries(session, now),
		...failure === undefined ? [] : [{label: 'Failed', text: line(failureWords[failure]), style: styles.bad}],
		// In a terminal it was the user who said no.
		...denied && session.isLastLaunchHeadless ? [{label: 'Denied', text: line(plural(denied, 'call'))}] : [],
		...open.length > 0 ? [{label: 'Tasks', text: line(`${tasks.length - open.length} of ${tasks.length} done`)}] : [],
		...listEntries('Tasks', open.map(task => taskLine(task))),
	];
}

function pendingEntries(session: FleetSession, now: number): Entry[] {
	const {process, interruption} = session;
	const text = shortPendingText(session);
	const waitingFor = (process ?? interruption)?.waitingFor;
	const need = waitingFor && {permission: 'for permission', question: 'for an answer', dialog: 'in a dialog'}[waitingFor];
	if (process?.status === 'waiting') {
		// The picker's clock moves a minute at a time, so seconds would stand still.
		const waited = now - (process.statusSince ?? now);
		const wait = waited < minute ? '' : `${formatDuration(waited)} `;
		return [{label: 'Waiting', text: dotted(`${wait}${need}`, text), style: styles.attention}];
	}

	if (text === undefined && interruption && session.ending === 'cut-off') {
		return [{label: 'Pending', text: dotted('its last prompt is unanswered', span('a resume does not continue the turn', styles.faint))}];
	}

	const note = need ? `was waiting ${need}` : 'not finished';
	return text === undefined ? [] : [process?.status === 'busy' ? {label: 'Running', text: line(text)} : {label: 'Pending', text: dotted(text, span(note, styles.faint))}];
}

function problemEntries(session: FleetSession): Entry[] {
	return resumeProblems(session).map(({label, text}) => ({label, text: line(text), isWarning: true}));
}

function taskLine({subject, status, owner}: Task): Line {
	return dotted(line(status === 'in_progress' ? span('◐ ', styles.accent) : span('○ ', styles.faint), subject), span(owner ?? '', styles.faint));
}

function teamEntries({team, process}: FleetSession): Entry[] {
	if (!team) {
		return [];
	}

	const {name, lead, member, members, unread} = team;
	const messages = listEntries('Unread', unread.map(({from, to, text}) => line(span(`${from} to ${to}: `, styles.faint), text)));
	if (member !== undefined) {
		const role = `${member} in ${lead === undefined ? name : `the team of ${shortId(lead)}`}`;
		return [{label: 'Team', text: dotted(role, !process && 'a resumed teammate cannot rejoin'), isWarning: !process || undefined}, ...messages];
	}

	const loss = `teammates do not come back${unread.length > 0 ? `, and resuming deletes ${plural(unread.length, 'unread message')}` : ''}`;
	return [{label: 'Team', text: dotted(`leads ${members.join(', ') || name}`, !process && loss), isWarning: !process || undefined}, ...messages];
}

function backgroundEntries({process, state, backgroundShells = [], schedules = []}: FleetSession): Entry[] {
	const willResume = !process && state !== 'expired';
	return [
		...listEntries('Shells', backgroundShells.map(shell => dotted(shell, willResume && span('a resume does not restart it', styles.faint)))),
		...schedules.map(({cron, prompt}) => ({
			label: 'Schedule',
			text: dotted(willResume && span('will start firing again', styles.warning), cron, truncate(line(prompt), 200)),
			isWarning: willResume || undefined,
		})),
	];
}

function memoryEntries({hasStaleMemory, agent}: FleetSession): Entry[] {
	const text = line(`works from an old MEMORY.md of ${agent}. Run /compact in it to load today’s`);
	return hasStaleMemory ? [{label: 'Memory', text, isWarning: true}] : [];
}

function contextEntries({contextTokens = 0, process, state}: FleetSession): Entry[] {
	const isWorthSaying = contextTokens >= largeContextTokens && !process && state !== 'expired';
	return isWorthSaying ? [{label: 'Context', text: line(`resuming sends ${formatCompact(contextTokens)} tokens again; a handoff starts small`)}] : [];
}

function resumePlanEntries({id, resumePlan}: FleetSession): Entry[] {
	const advice = `is gone. If it has moved, run \`ccmuster move OLD NEW\`. If not, \`ccmuster resume ${shortId(id)} --cwd DIR\` or \`ccmuster restore --dismiss ${shortId(id)}\``;
	return [
		...resumePlan?.isDirectoryGone ? [{label: 'Directory', text: line(advice), isWarning: true}] : [],
		...(resumePlan ? replayLines(resumePlan) : []).map(text => ({label: 'Resume', text, style: styles.faint, isWarning: true})),
	];
}

function listEntries(label: string, items: Line[]): Entry[] {
	return items.map((text, index) => ({label, text, position: {index, count: items.length}}));
}

/** A long list ends in a count of the rest. */
function shortenLists(entries: Entry[]): Entry[] {
	return entries.flatMap(entry => {
		const {index = 0, count = 0} = entry.position ?? {};
		if (count <= listedItems + 1 || index < listedItems) {
			return [entry];
		}

		return index === listedItems ? [{label: entry.label, text: line(span(`and ${count - listedItems} more`, styles.faint))}] : [];
	});
}
