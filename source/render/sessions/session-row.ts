// A session as a row of the picker's list, of `search` or of `list`.
import {fold} from '../../catalog/words/words.js';
import {baseName} from '../../claude/paths.js';
import type {FleetSession} from '../../fleet/types.js';
import {isFiller} from '../../search/filler.js';
import type {SessionResult} from '../../search/find.js';
import type {Snippet} from '../../search/snippet.js';
import {formatAge, formatCount, plural, shortId} from '../text/format.js';
import {blank, fit, lineWidth, spread, truncate} from '../text/layout.js';
import {costText} from './run-report.js';
import {snippetLine} from './snippet.js';
import {sessionBadges, pendingText} from './status-words.js';
import {dotted, highlight, line, span, styles, type Highlighter, type Line, type Span, type Style} from '../text/line.js';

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

type SessionRowOptions = {width: number; now: number; highlighter?: Highlighter; titleStyle?: Style; hasCost?: boolean};

type Label = Span | Line | false | undefined;

const ageWidth = 5;
const costWidth = 8;

/** The title has the first line, with as many badges as leave it room. The rest go below. */
export function sessionRowLines(row: SessionRowData, {width, now, highlighter, titleStyle}: SessionRowOptions): [Line, Line] {
	const {session, snippet, place, missing, hasDuplicateTitle, fold, team} = row;
	const badges = fold ? [span('headless', styles.faint)] : sessionBadges(team ? {...session, team: undefined} : session, now);
	const shown = badges.filter((_, index) => index === 0 || lineWidth(dotted(...badges.slice(0, index + 1))) <= width * 0.3);
	const title = line(
		fold && span(`${fold.isOpen ? '▾' : '▸'} ${formatCount(fold.count)} runs  `, styles.accent),
		team && span(`${team.isOpen ? '▾' : '▸'} team of ${teamSize(session, team.teammates)}  `, styles.accent),
		highlight([span(session.title, titleStyle ?? (session.name === undefined ? undefined : styles.strong))], highlighter),
	);
	const labels = placeLabels(session, highlighter);
	const lead = [missingWords(missing), ...badges.slice(shown.length), hasDuplicateTitle && span(distinction(session), styles.faint)];
	return [
		// The badge of a session that waits already says for how long.
		spread(title, line(dotted(...shown), !session.wait && ageColumn(session, now)), width),
		snippet
			? withSnippet([...lead, ...labels, place?.isRun && span('in a subagent', styles.faint)], snippet, width)
			: truncate(dotted(pendingRequest(session), ...lead, ...teamLabels(session), ...labels, firstPromptLabel(session)), width),
	];
}

/** What fits beside the title when a session has only one line. A label that would be cut short is left out. */
export function briefDetails({session, snippet, missing, hasDuplicateTitle}: SessionRowData, {width, highlighter}: SessionRowOptions): Line {
	const [project, branch] = placeLabels(session, highlighter);
	return snippet
		? withSnippet([missingWords(missing) ?? (!snippet.lost && project)], snippet, width)
		: leadingLabels([missingWords(missing), hasDuplicateTitle && span(distinction(session), styles.faint), project, branch], width);
}

/** Columns for `list`: id, age, cost if wanted, project, title and badges. */
export function sessionTableLine({session, missing, hasDuplicateTitle}: SessionRowData, {width, now, highlighter, hasCost}: SessionRowOptions): Line {
	const project = fit([span(session.project === undefined ? '' : baseName(session.project), styles.accent)], Math.min(20, Math.floor(width / 6)));
	const id = span(shortId(session.id).padEnd(8), styles.faint);
	const start = line(id, ageColumn(session, now), hasCost && costText(session).padStart(costWidth), '  ', project, '  ');
	const origin = hasDuplicateTitle && (session.forkOf ?? session.isAfterClear) && span(distinction(session), styles.faint);
	const badges = dotted(...sessionBadges(session, now), missingWords(missing), pendingRequest(session), origin);
	const title = highlight([span(session.title, session.name === undefined ? undefined : styles.strong)], highlighter);
	const room = width - lineWidth(start);
	return line(start, spread(title, badges.length > 0 ? truncate(line(' ', badges), Math.floor(room * 0.6)) : [], room));
}

/** The snippet is why the row is there, so the labels give way to it. */
function withSnippet(labels: Label[], snippet: Snippet, width: number): Line {
	const lead = leadingLabels(labels, Math.floor(width * 0.4));
	return dotted(lead, snippetLine(snippet, width - lineWidth(lead) - 3));
}

/** The first label, and as many of the next as fit whole. */
function leadingLabels(labels: Label[], width: number): Line {
	const present = labels.filter(label => lineWidth(line(label)) > 0);
	return truncate(dotted(...present.filter((_, index) => index === 0 || lineWidth(dotted(...present.slice(0, index + 1))) <= width)), width);
}

function placeLabels({project, branch}: FleetSession, highlighter: Highlighter | undefined): Line[] {
	return [project && baseName(project), branch].map(label => highlight([span(label ?? '', styles.faint)], highlighter));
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
	return words.length > 0 ? span(`without ${words.join(', ')}`, styles.warning) : undefined;
}

/** The question or command that a waiting session needs an answer to. */
function pendingRequest(session: FleetSession): Span | undefined {
	const waitingFor = session.wait?.for;
	return waitingFor && span(waitingFor === 'dialog' ? 'a dialog is open' : pendingText(session) ?? `${waitingFor} prompt`);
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

function ageColumn({lastActiveAt}: FleetSession, now: number): Line {
	const age = lastActiveAt === undefined ? '' : formatAge(now - lastActiveAt);
	return [blank(ageWidth - age.length), span(age, styles.faint)];
}

/** What tells a session from another with the same title. */
function distinction({id, forkOf, isAfterClear}: FleetSession): string {
	return forkOf === undefined ? (isAfterClear ? `after /clear, ${shortId(id)}` : shortId(id)) : `fork of ${shortId(forkOf)}`;
}

/** The first prompt, unless that is already the title. */
function firstPromptLabel({name, aiTitle, leafSummary, firstPrompt}: FleetSession): Span | undefined {
	const hasOtherTitle = (name ?? aiTitle ?? leafSummary) !== undefined;
	return firstPrompt !== undefined && hasOtherTitle ? span(firstPrompt.slice(0, 250).replaceAll(/\s+/g, ' '), styles.faint) : undefined;
}
