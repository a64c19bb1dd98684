// Where a session stands, in a page. The picker, `show --brief` and the prompt of a handoff all show the same sections.
import {plural} from '../../basics/wording.js';
import {saysSomething} from '../../claude/records/user-text.js';
import type {FleetSession} from '../../fleet/types.js';
import type {KeyMessages, KeyMessage} from '../../transcript/key-messages.js';
import {markdownLines} from '../conversation/markdown.js';
import {flow, flowText, narrower, type RenderOptions} from '../conversation/render-options.js';
import {heading, joinSections, transcriptTarget, widestPage, type PageRow} from '../memory/page.js';
import {excerpt} from '../prompts/quote.js';
import {formatTime} from '../text/format.js';
import {indent} from '../text/layout.js';
import {line, plainText, span, styles} from '../text/line.js';
import {briefingLines} from './briefing.js';

export type Brief = Omit<KeyMessages, 'lastCalls'> & {
	session: FleetSession;
	/** The prompts between the goal and the last one, a line each. */
	otherPrompts: KeyMessage[];
	lastCalls: KeyMessage[];
	files: Array<{name: string; added: number; removed: number; isNew: boolean}>;
	commits: Array<{sha?: string; subject: string}>;
};

/** A message, or a list. `start` is where in the transcript it comes from. */
type BriefSection = {title: string; message?: KeyMessage; isMarkdown?: boolean; items?: Array<{text: string; start?: number}>};

// In characters, and for lists in items.
const limits = {
	goal: 1200, recap: 2500, earlierReply: 1200, lastPrompt: 800, lastReply: 2000, shortReply: 300, item: 160, prompts: 10, files: 15, commits: 10,
};

export function briefSections(brief: Brief): BriefSection[] {
	const {session, goal, recap, otherPrompts, lastPrompt, lastReply, earlierReply, lastCalls, files, commits} = brief;
	const tasks = session.tasks.filter(({status}) => status !== 'completed');
	const isAnswered = lastReply !== undefined && lastReply.start !== earlierReply?.start;
	// “Pushed.” says little of where the work stands, and the reply before it says more.
	const needsEarlierReply = !isAnswered || lastReply.text.length < limits.shortReply;
	const recapTitle = recap?.isCompaction ? 'Summary at its last compaction' : 'Recap';
	const isRecapOlder = (recap?.start ?? 0) < Math.max(lastPrompt?.start ?? 0, lastReply?.start ?? 0);
	// When not all fit, answers such as “yes” go first.
	const prompts = otherPrompts.length > limits.prompts ? otherPrompts.filter(({text}) => saysSomething(text, true)) : otherPrompts;
	const sections: BriefSection[] = [
		{title: 'What it was for', message: shorten(goal, limits.goal, 0)},
		{title: 'Asked along the way', items: shortenList(prompts, limits.prompts, 3)},
		{title: isRecapOlder ? `${recapTitle}, older than what follows` : recapTitle, message: recap && shorten(withoutHistory(recap), limits.recap), isMarkdown: true},
		{title: 'Reply before the last prompt', message: needsEarlierReply ? shorten(earlierReply, limits.earlierReply) : undefined, isMarkdown: true},
		{title: 'Last prompt', message: lastPrompt?.start === goal?.start ? undefined : shorten(lastPrompt, limits.lastPrompt)},
		{title: 'Last reply', message: isAnswered ? shorten(lastReply, limits.lastReply) : undefined, isMarkdown: true},
		{title: 'How it stopped', items: shortenList([...describeStop(brief).map(text => ({text})), ...lastCalls], limits.prompts, 0)},
		{
			title: `Open tasks (${session.tasks.length - tasks.length} of ${session.tasks.length} done)`,
			items: tasks.map(({subject, status, owner}) => ({text: [subject, status === 'in_progress' && 'in progress', owner].filter(Boolean).join(' · ')})),
		},
		{
			title: `${plural(files.length, 'file')} changed`,
			items: shortenList(files.map(({name, added, removed, isNew}) => ({text: `${name}  +${added} -${removed}${isNew ? ', new' : ''}`})), limits.files, limits.files),
		},
		{title: plural(commits.length, 'commit'), items: shortenList(commits.map(({sha, subject}) => ({text: `${sha ?? ''} ${subject}`.trim()})), limits.commits, 0)},
	];
	return sections.filter(({message, items = []}) => message !== undefined || items.length > 0);
}

/** The page without its title. It opens with what is true of the session right now, such as what it is waiting for. */
export function briefRows(brief: Brief, options: RenderOptions): PageRow[] {
	const {session} = brief;
	const {width, now} = options;
	const isWrapped = Number.isFinite(width);
	const status = briefingLines({...session, recap: undefined, tasks: []}, {now, width: isWrapped ? width : undefined, isWhole: true});
	const targetAt = (start: number | undefined) => start === undefined || session.path === undefined
		? undefined
		: transcriptTarget({sessionId: session.id, path: session.path, start});
	const sections = briefSections(brief).map(({title, message, isMarkdown, items = []}): PageRow[] => {
		const time = line(message?.timestamp !== undefined && span(formatTime(message.timestamp, now), styles.faint));
		const text = message ? (isMarkdown ? markdownLines : flowText)(message.text, narrower(options, 2)) : [];
		const itemRows = items.flatMap(item => indent(flow(line(item.text), narrower(options, 4)), line(span('  · ', styles.faint)))
			.map((row, index) => ({line: row, target: index === 0 ? targetAt(item.start) : undefined})));
		return [
			{line: heading(title, time, isWrapped ? width : widestPage / 1.5), target: targetAt(message?.start)},
			...indent(text, line('  ')).map(row => ({line: row})),
			...itemRows,
		];
	});
	return joinSections([status.map(row => ({line: row})), ...sections]);
}

export function briefMarkdown(brief: Brief, now: number): string {
	const status = briefingLines({...brief.session, recap: undefined, tasks: []}, {now, isWhole: true}).map(row => `- ${plainText(row).replace(/ {2,}/, ': ')}`);
	const sections = briefSections(brief).map(section => `## ${section.title}\n\n${sectionText(section)}`);
	return [`# ${brief.session.title}`, ...status.length > 0 ? [status.join('\n')] : [], ...sections].join('\n\n');
}

export function sectionText({message, items = []}: BriefSection): string {
	return message?.text ?? items.map(({text}) => `- ${text}`).join('\n');
}

/** Nothing, for a session that simply ended with a reply. */
function describeStop({session, lastPrompt, lastReply, lastCalls, wasInterrupted}: Brief): string[] {
	if (session.path === undefined) {
		return ['The transcript has expired. Only the prompts are left.'];
	}

	const isUnanswered = lastPrompt !== undefined && lastPrompt.start > (lastReply?.start ?? -1);
	const isWorking = (session.process?.status ?? 'idle') !== 'idle' && session.ending === 'cut-off';
	const sentences = [
		wasInterrupted && 'It was interrupted by the user.',
		!wasInterrupted && !isWorking && session.ending === 'cut-off' && 'It was cut off in the middle of a turn.',
		session.ending === 'failed' && 'Its last turn failed.',
		isWorking && 'It has not: its turn is still under way.',
		isUnanswered && 'The last prompt has no reply.',
		lastCalls.length > 0 && `Its last ${lastCalls.length === 1 ? 'call' : 'calls'}:`,
	].filter(Boolean);
	return sentences.length === 0 ? [] : [sentences.join(' ')];
}

/** A compaction's summary retells the whole session under numbered headings. Where the work stands is under the last three. */
function withoutHistory(recap: KeyMessage): KeyMessage {
	const start = recap.text.search(/^[#*\s]*\d+\.[*\s]*pending tasks/im);
	const text = recap.text.slice(Math.max(0, start)).replace(/\n+(?:If you need specific details from before compaction|Please continue the conversation|Continue the conversation)[^]*$/, '');
	return {...recap, text};
}

function shorten(message: KeyMessage | undefined, limit: number, endShare?: number): KeyMessage | undefined {
	return message && {...message, text: excerpt(message.text, limit, endShare)};
}

/** A long list keeps its first `head` items and fills up from its end. */
function shortenList(items: NonNullable<BriefSection['items']>, limit: number, head: number): BriefSection['items'] {
	const hidden = items.length - limit;
	const kept = hidden <= 1 ? items : [...items.slice(0, head), {text: `… ${hidden} more`}, ...items.slice(head + hidden)];
	return kept.map(item => ({...item, text: item.text.length > limits.item ? `${item.text.slice(0, limits.item).toWellFormed()}…` : item.text}));
}
