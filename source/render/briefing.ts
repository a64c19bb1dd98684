// Where a session stands and what resuming it will do. The preview, the checklist and `restore` all show these lines.
import type {Task} from '../claude/tasks.js';
import type {FleetSession} from '../fleet/types.js';
import {formatCompact, formatDuration, plural, shortId} from './format.js';
import {replayLines} from './launch.js';
import {indent, truncate, wrap} from './layout.js';
import {failureWords, pendingText} from './status-words.js';
import {
	dotted, line, span, styles, type Line, type Style,
} from './text.js';

/** A warning is never cut short. */
type Entry = {label: string; text: Line; style?: Style; isWarning?: boolean};

const labelWidth = 10;
const listedItems = 5;
const linesAnEntry = 3;

/** Only the lines that apply, so there may be none. Without a width they are left unwrapped. */
export function briefingLines(session: FleetSession, {now, width}: {now: number; width?: number}): Line[] {
	return layOut([...progressOf(session, now), ...teamOf(session), ...consequencesOf(session), ...contextOf(session), ...forecastOf(session)], width);
}

/** The part that must be said before any resume. */
export function resumeWarningLines(session: FleetSession): Line[] {
	return layOut([...teamOf(session), ...consequencesOf(session)].filter(({isWarning}) => isWarning));
}

function layOut(entries: Entry[], width?: number): Line[] {
	return entries.flatMap(({label, text, style, isWarning}, index) => {
		const heading = span((entries[index - 1]?.label === label ? '' : label).padEnd(labelWidth), style ?? (isWarning ? styles.warning : styles.faint));
		if (width === undefined) {
			return [line(heading, text)];
		}

		const room = width - labelWidth;
		const rows = wrap(isWarning ? text : truncate(text, room * linesAnEntry), room);
		const last = linesAnEntry - 1;
		const kept = isWarning ?? rows.length <= linesAnEntry ? rows : [...rows.slice(0, last), truncate(line(rows[last], '…'), room)];
		return indent(kept, [heading]);
	});
}

function progressOf(session: FleetSession, now: number): Entry[] {
	const {recap, failure, denied, tasks} = session;
	const open = tasks.filter(({status}) => status !== 'completed');
	return [
		...recap === undefined ? [] : [{label: 'Recap', text: line(recap)}],
		...pendingOf(session, now),
		...failure === undefined ? [] : [{label: 'Failed', text: line(failureWords[failure]), style: styles.bad}],
		...denied ? [{label: 'Denied', text: line(plural(denied, 'call'))}] : [],
		...open.length > 0 ? [{label: 'Tasks', text: line(`${tasks.length - open.length} of ${tasks.length} done`)}] : [],
		...listed('Tasks', open.map(task => taskLine(task))),
	];
}

function pendingOf(session: FleetSession, now: number): Entry[] {
	const {process, interruption} = session;
	const text = pendingText(session);
	const waitingFor = (process ?? interruption)?.waitingFor;
	const need = waitingFor && {permission: 'for permission', question: 'for an answer', dialog: 'in a dialog'}[waitingFor];
	if (process?.status === 'waiting') {
		const wait = process.statusSince === undefined ? '' : `${formatDuration(Math.max(0, now - process.statusSince))} `;
		return [{label: 'Waiting', text: dotted(span(`${wait}${need}`, styles.warning), text), style: styles.warning}];
	}

	const note = need ? `was waiting ${need}` : 'not finished';
	return text === undefined ? [] : [process ? {label: 'Running', text: line(text)} : {label: 'Pending', text: dotted(text, span(note, styles.faint))}];
}

function taskLine({subject, status, owner}: Task): Line {
	return dotted(line(status === 'in_progress' ? span('◐ ', styles.accent) : span('○ ', styles.faint), subject), span(owner ?? '', styles.faint));
}

function teamOf({team, process}: FleetSession): Entry[] {
	if (!team) {
		return [];
	}

	const {name, lead, member, members, unread} = team;
	const messages = listed('Unread', unread.map(({from, to, text}) => line(span(`${from} to ${to}: `, styles.faint), text)));
	if (member !== undefined) {
		const place = `${member} in ${lead === undefined ? name : `the team of ${shortId(lead)}`}`;
		return [{label: 'Team', text: dotted(place, !process && 'a resumed teammate cannot rejoin'), isWarning: !process || undefined}, ...messages];
	}

	const loss = `teammates do not come back${unread.length > 0 ? `, and resuming deletes ${plural(unread.length, 'unread message')}` : ''}`;
	return [{label: 'Team', text: dotted(`leads ${members.join(', ') || name}`, !process && loss), isWarning: !process || undefined}, ...messages];
}

function consequencesOf({process, state, backgroundShells = [], schedules = []}: FleetSession): Entry[] {
	const willResume = !process && state !== 'expired';
	return [
		...listed('Shells', backgroundShells.map(shell => dotted(shell, willResume && span('a resume does not restart it', styles.faint)))),
		...schedules.map(({cron, prompt}) => ({
			label: 'Schedule',
			text: dotted(willResume && span('will start firing again', styles.warning), cron, truncate(line(prompt), 200)),
			isWarning: willResume || undefined,
		})),
	];
}

function contextOf({contextTokens, process}: FleetSession): Entry[] {
	return contextTokens ? [{label: 'Context', text: line(`${formatCompact(contextTokens)} tokens${process ? '' : ' to reload'}`)}] : [];
}

function forecastOf({id, forecast}: FleetSession): Entry[] {
	const wayOut = `is gone. Run \`ccmuster resume ${shortId(id)} --cwd DIR\`, or \`ccmuster restore --dismiss ${shortId(id)}\``;
	return [
		...forecast?.isDirectoryGone ? [{label: 'Directory', text: line(wayOut), isWarning: true}] : [],
		...(forecast ? replayLines(forecast) : []).map(text => ({label: 'Resume', text, style: styles.faint, isWarning: true})),
	];
}

function listed(label: string, items: Line[]): Entry[] {
	const shown = items.length > listedItems + 1 ? [...items.slice(0, listedItems), line(span(`and ${items.length - listedItems} more`, styles.faint))] : items;
	return shown.map(text => ({label, text}));
}
