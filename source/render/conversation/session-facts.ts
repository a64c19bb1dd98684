// The facts of a session in a few lines. The picker's first frame draws this, so it imports nothing heavy.
import {formatPath, plural} from '../../basics/wording.js';
import type {Session} from '../../catalog/session.js';
import type {ProcessStatus} from '../../claude/state/pid-files.js';
import type {Ending, Summary} from '../../transcript/summary.js';
import {formatAgo, formatCompact, formatDuration, formatTime, shortId} from '../text/format.js';
import {graphemes, lineWidth, textWidth, truncate} from '../text/layout.js';
import {dotted, line, span, styles, type Line, type Span} from '../text/line.js';

type Fact = string | Span | Line | undefined | false;

const maxLines = 4;

const activities: Partial<Record<ProcessStatus, Span>> = {
	busy: span('● busy', styles.good),
	waiting: span('▲ waiting', styles.attention),
};

// Most sessions end with an answer, so that goes without saying.
const endings: Partial<Record<Ending, Span>> = {
	'cut-off': span('! cut off mid-turn', styles.warning),
	failed: span('✗ failed', styles.bad),
};

/**
The lines that say where a session ran and how it went. The caller draws the title.
Without `now` they give a date in place of “2h ago”, for a document that will be read on another day.
*/
export function sessionFactLines(session: Session & {process?: {status: ProcessStatus}}, width: number, now?: number): Line[] {
	const {cwd, branch, kind, forkOf, isAfterClear, pullRequest, continuedIn} = session;
	const place = [cwd !== undefined && keepEnd(formatPath(cwd), Math.max(width - textWidth(branch ?? '') - 3, Math.ceil(width / 2))), branch];
	const links = [
		pullRequest && span(pullRequest.number === undefined ? 'PR' : `PR #${pullRequest.number}`, styles.place),
		forkOf !== undefined && `fork of ${shortId(forkOf)}`,
		isAfterClear && 'after /clear',
		continuedIn !== undefined && `continued in ${shortId(continuedIn)}`,
	];
	const agentAndModel = [session.agent !== undefined && `agent ${session.agent}`, modelFact(session), kind !== 'interactive' && kind];
	if (session.path === undefined) {
		return arrange([place, [span('expired', styles.warning), lastActiveFact(session, now), plural(session.prompts, 'prompt')]], width);
	}

	const totals = session.isPartial ? [span('still indexing', styles.faint)] : totalFacts(session, now, session.process?.status);
	return arrange([[...place, ...agentAndModel, ...links], totals], width, session.isPartial ? undefined : session);
}

/** The facts of a subagent's run. */
export function runFactLines(summary: Summary, width: number, now: number, status?: ProcessStatus): Line[] {
	const cwd = summary.cwds[0];
	const about = [cwd !== undefined && keepEnd(formatPath(cwd), width), summary.branch, modelFact(summary)];
	return arrange([about, totalFacts({...summary, prompts: 0}, now, status)], width, summary);
}

/** `status` is that of the process that has the session open. One that was restored in mid-turn is idle, and its turn stays cut off. */
function totalFacts(summary: Summary, now: number | undefined, status: ProcessStatus | undefined): Fact[] {
	const {ending, prompts, startedAt = 0, lastActiveAt = 0, cost = 0, tokens, uncountedResponses = 0} = summary;
	const input = tokens.input + tokens.cacheRead + tokens.cacheWrite;
	const duration = lastActiveAt - startedAt >= 1000 && formatDuration(lastActiveAt - startedAt);
	return [
		line((status && activities[status]) ?? (ending && endings[ending])),
		lastActiveFact(summary, now),
		prompts > 0 ? [plural(prompts, 'prompt'), duration].filter(Boolean).join(' in ') : duration,
		cost > 0 && (cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`),
		input + tokens.output > 0 && `${formatCompact(input)} tokens in${uncountedResponses > 0 ? '' : `, ${formatCompact(tokens.output)} out`}`,
	];
}

// Each group of facts starts a line while there are lines to spare. The names of edited files take what room is left.
function arrange(groups: Fact[][], width: number, edits?: Summary): Line[] {
	const [about = [], totals = []] = groups;
	const {filesEdited = 0, editedNames = []} = edits ?? {};
	const counted = [...totals, filesEdited > 0 && `${plural(filesEdited, 'file')} edited`];
	let lines = [...pack(about, width), ...pack(counted, width)];
	if (lines.length > maxLines) {
		// How it ended matters more than the model, so it is the tail of the first group that moves down.
		const [tokens, files] = counted.slice(-2);
		const placeLine = pack(about.slice(0, 2), width).slice(0, 1);
		lines = [...placeLine, ...pack([...counted.slice(0, -2), files, ...about.slice(2), tokens], width)];
	} else if (filesEdited > 0 && editedNames.length > 0) {
		const named = line(lines.at(-1), span(`: ${editedNames.join(', ')}${filesEdited > editedNames.length ? ', …' : ''}`, styles.faint));
		lines[lines.length - 1] = width - lineWidth(lines.at(-1)!) >= 10 ? named : lines.at(-1)!;
	}

	return lines.slice(0, maxLines).map(row => truncate(row, width));
}

function pack(facts: Fact[], width: number): Line[] {
	const lines: Line[] = [];
	for (const fact of facts.map(fact => line(fact)).filter(fact => lineWidth(fact) > 0)) {
		const joined = dotted(lines.at(-1), fact);
		if (lines.length > 0 && lineWidth(joined) <= width) {
			lines[lines.length - 1] = joined;
		} else {
			lines.push(fact);
		}
	}

	return lines;
}

function lastActiveFact({lastActiveAt}: Summary, now: number | undefined): Fact {
	return lastActiveAt !== undefined && (now === undefined ? formatTime(lastActiveAt) : formatAgo(lastActiveAt, now));
}

function modelFact({model}: Summary): Fact {
	return model?.replace(/^claude-/, '').replace(/-\d{8}$/, '');
}

// Cuts a path from its start, since the end is what tells it from its neighbours.
function keepEnd(text: string, width: number): string {
	if (textWidth(text) <= width) {
		return text;
	}

	const kept = graphemes(text).slice(-width);
	while (kept.length > 0 && textWidth(kept.join('')) >= width) {
		kept.shift();
	}

	return `…${kept.join('')}`;
}
