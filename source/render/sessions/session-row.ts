// A session as a row of the picker's list, of `search` or of `list`.
import {formatCount, plural} from '../../basics/wording.js';
import {fold} from '../../catalog/words/words.js';
import {baseName} from '../../claude/paths.js';
import type {FleetSession} from '../../fleet/types.js';
import {isFiller} from '../../search/filler.js';
import type {SessionResult} from '../../search/find.js';
import type {Snippet} from '../../search/snippet.js';
import {formatAge, shortId} from '../text/format.js';
import {blank, fit, lineWidth, spread, textWidth, truncate} from '../text/layout.js';
import {dotted, highlight, line, span, styles, type Highlighter, type Line, type Span} from '../text/line.js';
import {costText} from './run-report.js';
import {snippetLine} from './snippet.js';
import {lastSentence, needText, sessionBadges, shortPendingText} from './status-words.js';

export type SessionRowData = Pick<SessionResult, 'session' | 'snippet' | 'place'> & {
	/** The words of the query that it lacks. */
	missing?: string[];
	/** Another row has the same title, so this one must say how it differs. */
	hasDuplicateTitle?: boolean;
	/** It stands for this many repeated runs. */
	fold?: {count: number; isOpen: boolean};
	/** It leads these sessions, which follow it while the group is open. */
	team?: {teammates: FleetSession[]; isOpen: boolean};
};

type SessionRowOptions = {width: number; now: number; highlighter?: Highlighter; hasCost?: boolean};

type Label = Span | Line | false | undefined;

const ageWidth = 5;
const costWidth = 8;
// As wide as “◆ interrupted?”.
const statusWidth = 14;
const minRowWidthToPadStatus = 44;
const projectColumn = {minRowWidth: 56, minWidth: 10, maxWidth: 18, share: 1 / 6};
// The shares of a line that the labels before a snippet, and the badges in a table, may take.
const shares = {labels: 0.4, tableBadges: 0.6};

/** The first line has the title, the status, the project and the age. The second has the other badges, and the details. */
export function sessionRowLines(row: SessionRowData, options: SessionRowOptions): [Line, Line] {
	const {session, snippet, place, missing, hasDuplicateTitle} = row;
	const {width, highlighter} = options;
	const {status, otherBadges} = splitBadges(row, options.now);
	const first = titleLine(row, status, options);
	const [project, branch] = placeLabels(session, highlighter);
	const labels = [fitMissingWords(missing, width), ...otherBadges, hasDuplicateTitle && span(distinction(session), styles.faint)];
	// A branch's name can take half of the line, so beside a snippet it shows only if it has a match too.
	const isBranchWanted = branch!.some(({isMatch}) => isMatch) || (!snippet && session.branch !== 'main' && session.branch !== 'master');
	const places = [getProjectWidth(width) === 0 && project, isBranchWanted && branch];
	if (snippet) {
		return [first, withSnippet([...labels, ...places, place?.isRun && span('in a subagent', styles.faint)], snippet, width)];
	}

	const reason = needText(session);
	const details = reason === undefined ? [...labels, ...teamLabels(session), ...places, workLabel(session)] : [line(span('└ ', styles.attention), reason), ...labels, places[0]];
	return [first, truncate(dotted(...details), width)];
}

/** A session in one line. What the second line would begin with follows the title, as far as it fits whole. */
export function compactSessionLine(row: SessionRowData, options: SessionRowOptions): Line {
	const {status, otherBadges} = splitBadges(row, options.now);
	return titleLine(row, status, options, [row.hasDuplicateTitle && span(distinction(row.session), styles.faint), ...otherBadges]);
}

/** The status column takes the most pressing badge, less any reason, as in “✗ failed: rate limit”. */
function splitBadges({session, fold, team}: SessionRowData, now: number): {status?: Span; otherBadges: Span[]} {
	const badges = fold ? [span('headless', styles.faint)] : sessionBadges(team ? {...session, team: undefined} : session, now);
	const [first, ...rest] = badges;
	const [text = '', reason] = first?.text.startsWith('✗') ? first.text.split(': ') : [first?.text];
	if (!first || textWidth(text) > statusWidth) {
		return {otherBadges: badges};
	}

	// The row of a session that needs the user gives the reason in a sentence.
	return {status: {...first, text}, otherBadges: reason === undefined || session.need ? rest : [span(reason, first.style), ...rest]};
}

function titleLine({session, fold, team}: SessionRowData, status: Span | undefined, {width, now, highlighter}: SessionRowOptions, remarks: Label[] = []): Line {
	const title = line(
		fold && span(`${fold.isOpen ? '▾' : '▸'} ${formatCount(fold.count)} runs  `, styles.accent),
		team && span(`${team.isOpen ? '▾' : '▸'} team of ${teamSize(session, team.teammates)}  `, styles.accent),
		highlight([span(session.title, session.name === undefined && !session.need ? undefined : styles.strong)], highlighter),
	);
	const projectWidth = getProjectWidth(width);
	const project = projectWidth > 0 && line(' ', fit(placeLabels(session, highlighter)[0]!, projectWidth));
	// A title runs on into an empty status column.
	const columns = line(status && line(' ', width >= minRowWidthToPadStatus ? fit([status], statusWidth) : status), project, ageColumn(session, now));
	const room = width - lineWidth(columns) - lineWidth(title) - 3;
	const shown = dotted(...remarks.filter((_, index) => lineWidth(dotted(...remarks.slice(0, index + 1))) <= room));
	return spread(line(title, shown.length > 0 && line('  ', shown)), columns, width);
}

/** It depends only on the room, so that the column stays where it is while rows come and go. A narrow row has none. */
function getProjectWidth(width: number): number {
	const {minRowWidth, minWidth, maxWidth, share} = projectColumn;
	return width < minRowWidth ? 0 : Math.min(maxWidth, Math.max(minWidth, Math.floor(width * share)));
}

/** What fits beside the title when a match has only one line. `titleWidth` is the room that the title's part has. */
export function briefDetails({session, snippet, missing}: SessionRowData, {width, highlighter}: SessionRowOptions, titleWidth: number): Line {
	const [project, branch] = placeLabels(session, highlighter);
	const labels = [fitMissingWords(missing, width), getProjectWidth(titleWidth) === 0 && project];
	return snippet ? withSnippet(labels, snippet, width) : leadingLabels([...labels, branch], width);
}

/** Columns for `list`: id, age, cost if wanted, project, title and badges. */
export function sessionTableLine({session, missing, hasDuplicateTitle}: SessionRowData, {width, now, highlighter, hasCost}: SessionRowOptions): Line {
	const project = fit([span(session.project === undefined ? '' : baseName(session.project), styles.place)], Math.min(20, Math.floor(width / 6)));
	const id = span(shortId(session.id).padEnd(8), styles.faint);
	const start = line(id, ageColumn(session, now), hasCost && costText(session).padStart(costWidth), '  ', project, '  ');
	const origin = hasDuplicateTitle && (session.forkOf ?? session.isAfterClear) && span(distinction(session), styles.faint);
	const badges = dotted(...sessionBadges(session, now), missingWords(missing), needText(session), origin);
	const title = highlight([span(session.title, session.name === undefined ? undefined : styles.strong)], highlighter);
	const room = width - lineWidth(start);
	return line(start, spread(title, badges.length > 0 ? truncate(line(' ', badges), Math.floor(room * shares.tableBadges)) : [], room));
}

/** The snippet is why the row is there, so the labels give way to it. */
function withSnippet(labels: Label[], snippet: Snippet, width: number): Line {
	const lead = leadingLabels(labels, Math.floor(width * shares.labels));
	return dotted(lead, snippetLine(snippet, width - lineWidth(lead) - 3));
}

function leadingLabels(labels: Label[], width: number): Line {
	const present = labels.filter(label => lineWidth(line(label)) > 0);
	return truncate(dotted(...leadingParts(present, width)), width);
}

/** The first part, and as many of the next as fit whole. */
function leadingParts<Part extends Label>(parts: Part[], width: number): Part[] {
	return parts.filter((_, index) => index === 0 || lineWidth(dotted(...parts.slice(0, index + 1))) <= width);
}

function placeLabels({project, branch}: FleetSession, highlighter: Highlighter | undefined): Line[] {
	const labels = [span(project === undefined ? '' : baseName(project), styles.place), span(branch ?? '', styles.faint)];
	return labels.map(label => highlight([label], highlighter));
}

/** Returns a test of whether a session shares its title with another of these. */
export function createDuplicateTitleTest(sessions: FleetSession[]): (session: FleetSession) => boolean {
	const counts = new Map<string, number>();
	for (const {title} of sessions) {
		counts.set(title, (counts.get(title) ?? 0) + 1);
	}

	return ({title}) => counts.get(title)! > 1;
}

export function missingWords(missing: string[] = []): Span | undefined {
	const words = missing.filter(word => !isFiller(fold(word)));
	return words.length > 0 ? span(`(no “${words.join('”, “')}”)`, {...styles.faint, italic: true}) : undefined;
}

/** A list of words that is cut short says less than one word does. */
export function fitMissingWords(missing: string[] | undefined, width: number): Span | undefined {
	const label = missingWords(missing);
	return label && textWidth(label.text) > width * shares.labels ? {...label, text: 'partial'} : label;
}

/** The size of a team, counting its lead and the members that have no session of their own. */
function teamSize({team}: FleetSession, teammates: FleetSession[]): number {
	return 1 + new Set([...team?.members ?? [], ...teammates.map(teammate => teammate.team?.member)]).size;
}

function teamLabels({team, tasks}: FleetSession): Span[] {
	if (!team || team.member !== undefined) {
		return [];
	}

	const done = tasks.filter(({status}) => status === 'completed').length;
	return [
		span(team.members.join(', '), styles.faint),
		span(tasks.length > 0 ? `${done} of ${plural(tasks.length, 'task')} done` : '', styles.faint),
		span(team.unread.length > 0 ? plural(team.unread.length, 'unread message') : '', styles.faint),
	];
}

/** How long it has waited or needed the user, or else how long ago it was active. */
function ageColumn({wait, need, lastActiveAt}: FleetSession, now: number): Line {
	const since = wait?.since ?? need?.since ?? lastActiveAt;
	const age = since === undefined ? '' : formatAge(now - since);
	return [blank(ageWidth - age.length), span(age, styles.faint)];
}

/** What tells a session from another with the same title. */
function distinction({id, forkOf, isAfterClear}: FleetSession): string {
	return forkOf === undefined ? (isAfterClear ? `after /clear, ${shortId(id)}` : shortId(id)) : `fork of ${shortId(forkOf)}`;
}

/** What an open session is doing or last said. A closed one is easier to recognise by how it began, unless that is already its title. */
function workLabel(session: FleetSession): Span {
	const {process, name, aiTitle, leafSummary, firstPrompt} = session;
	const hasOtherTitle = (name ?? aiTitle ?? leafSummary) !== undefined;
	const beginning = hasOtherTitle ? firstPrompt?.slice(0, 250).replaceAll(/\s+/g, ' ') : undefined;
	const latest = (process?.status === 'busy' ? shortPendingText(session) : undefined) ?? lastSentence(session);
	return span((process ? latest ?? beginning : beginning ?? latest) ?? '', styles.faint);
}
